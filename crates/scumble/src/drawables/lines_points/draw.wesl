// Draws records as indexed quads. The hardware does no more than find the pixels: `paint_mark` decides
// which of their samples are covered.

import constants::{ADDITIVE, BLENDED, MASKED, POINTS, RECORD_ROWS, SAMPLES, SECTIONED};
import shape::{Mark, core_at, corner_of_mark, distance_at, straight_color};
import package::draws::removed::is_clipped;
import package::view::rays::position_at;
import package::view::samples::sample_offset;
import package::view::sections::is_cut;
import package::view::uniform::view;
import super::overlap::without_overlap;
import super::records::{coverage_of, load_mark, records, rest_of_mark};
import super::texture::texel_at;

struct MarkVaryings {
    @builtin(position) @invariant clip: vec4f,
    @location(0) @interpolate(flat) first_row: vec4u,
    @location(1) @interpolate(flat) second_row: vec4u,
    @location(2) @interpolate(flat) number: u32,
}

@vertex
fn place_corner(@builtin(vertex_index) vertex: u32) -> MarkVaryings {
    let number = vertex / 4u;
    let side = vec2f(vec2u(vertex, vertex >> 1u) & vec2u(1u)) * 2.0 - 1.0;
    let corner = corner_of_mark(load_mark(number), side);
    let clip = vec4f((corner.xy / view.size - 0.5) * vec2f(2.0, -2.0), corner.z, 1.0);
    return MarkVaryings(clip, records[number * RECORD_ROWS], records[number * RECORD_ROWS + 1u], number);
}

// Where a pixel of a mark is in the scene. A line or a point that lies in a section's plane is thereby kept whole.
fn position_of_mark(mark: Mark, pixel: vec2f) -> vec3f {
    return position_at(core_at(mark, pixel), distance_at(mark, pixel));
}

// What a mark puts in a pixel.
struct Painted {
    // Premultiplied, with no alpha if it is added.
    color: vec4f,
    // A bit for each sample; none if it leaves no trace.
    coverage: u32,
    slot: u32,
    straight: vec4f,
}

fn paint_mark(in: MarkVaryings) -> Painted {
    let mark = rest_of_mark(in.number, in.first_row, in.second_row);
    var color = straight_color(mark, in.clip.xy);
    @if(TEXTURED) color *= texel_at(mark, in.clip.xy);
    var coverage = coverage_of(mark, in.clip.xy);
    if (MASKED && color.a < unpack2x16float(mark.flags).y) || (BLENDED && color.a <= 0.0) {
        coverage = 0u;
    }
    if SECTIONED && !POINTS && is_cut(mark.slot, position_of_mark(mark, in.clip.xy)) {
        coverage = 0u;
    }
    @if(AVOIDS_OVERLAP) coverage = without_overlap(mark, in.number, in.clip.xy, coverage);
    @if(CLIPPED) {
        for (var sample = 0u; sample < SAMPLES; sample++) {
            let at = in.clip.xy + sample_offset(sample);
            if ((coverage >> sample) & 1u) != 0u && is_clipped(mark.slot, position_at(at, distance_at(mark, at))) {
                coverage ^= 1u << sample;
            }
        }
    }
    let alpha = select(1.0, saturate(color.a), BLENDED);
    return Painted(vec4f(color.rgb * alpha, select(alpha, 0.0, ADDITIVE)), coverage, mark.slot, vec4f(color.rgb, alpha));
}
