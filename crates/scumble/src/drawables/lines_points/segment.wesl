// The shape of a line: a segment's body, its caps, and the wedge that joins it to the next.

import constants::DASHED;
import package::gpu::math::unpack_half4;
import super::axis::{fraction_at, in_axes, in_perspective, scene_fraction, swath_along};
import super::mapping::mapped_color;
import super::shape::{CAP, CAP_ROUND, CAP_SQUARE, JOIN, JOIN_BEVEL, JOIN_ROUND, MARGIN, Record, Swath};
@publish import super::axis::{core_at, distance_at};

const START_CAPPED = 1u << 8u;
const END_CAPPED = 1u << 9u;
const END_JOINED = 1u << 10u;
// A wedge reaches this far into the next segment, so that rounding leaves no crack between them.
const SEAM = 0.01;

struct Mark {
    start: vec2f,
    // A unit vector.
    direction: vec2f,
    // At the start and the end, as are all other pairs. 0 if it is not drawn.
    radii: vec2f,
    length: f32,
    // A miter past its limit has become a bevel.
    flags: u32,
    // How far the quad reaches past the ends, and its depths there.
    overhangs: vec2f,
    depths: vec2f,
    // Under a colour map: what multiplies its colours, and the values at the ends of the whole segment.
    colors: vec4u,
    distances: vec2f,
    // The direction of the next segment, in this one's axes.
    turn: vec2f,
    slot: u32,
    primitive: u32,
    neighbours: vec2i,
    // Where each dash and gap ends, and where in that pattern the segment's ends are.
    pattern: vec4f,
    phases: vec2f,
    // For that: the row of its style, and the shares of the whole segment at which it starts and ends.
    mapping: vec2u,
}

fn pack_mark(mark: Mark) -> Record {
    return Record(
        bitcast<vec4u>(vec4f(mark.start, mark.direction)),
        vec4u(bitcast<vec3u>(vec3f(mark.radii, mark.length)), mark.flags),
        bitcast<vec4u>(vec4f(mark.overhangs, mark.depths)),
        mark.colors,
        bitcast<vec4u>(vec4f(mark.distances, mark.turn)),
        vec4u(mark.slot, mark.primitive, bitcast<vec2u>(mark.neighbours)),
        bitcast<vec4u>(mark.pattern),
        vec4u(bitcast<vec2u>(mark.phases), mark.mapping),
    );
}

fn unpack_mark(record: Record) -> Mark {
    let axis = bitcast<vec4f>(record[0]);
    let sizes = bitcast<vec3f>(record[1].xyz);
    let quad = bitcast<vec4f>(record[2]);
    let ends = bitcast<vec4f>(record[4]);
    return Mark(
        axis.xy, axis.zw,
        sizes.xy, sizes.z, record[1].w,
        quad.xy, quad.zw,
        record[3],
        ends.xy, ends.zw,
        record[5].x, record[5].y, bitcast<vec2i>(record[5].zw),
        bitcast<vec4f>(record[6]), bitcast<vec2f>(record[7].xy), record[7].zw,
    );
}

fn corner_of_mark(mark: Mark, side: vec2f) -> vec3f {
    let at_end = side.x > 0.0;
    let x = select(-mark.overhangs.x, mark.length + mark.overhangs.y, at_end);
    let radius = max(mark.radii.x, mark.radii.y);
    let y = side.y * (radius + select(0.0, MARGIN, radius > 0.0));
    let offset = mark.direction * x + vec2f(-mark.direction.y, mark.direction.x) * y;
    return vec3f(mark.start + offset, select(mark.depths.x, mark.depths.y, at_end));
}

fn swath_of(mark: Mark, region: vec4f) -> Swath {
    let along = vec2f(-mark.overhangs.x, mark.length + mark.overhangs.y);
    return swath_along(mark, along, max(mark.radii.x, mark.radii.y), region);
}

// How many pixels along the line it is from a place on it to the nearest dash.
fn gap_at(mark: Mark, fraction: f32) -> f32 {
    let along = in_perspective(mark, fraction);
    let span = mark.phases.y - mark.phases.x;
    let ends = mark.pattern;
    let at = mark.phases.x + span * along.x;
    let phase = fract(at / ends.w) * ends.w;
    // To the dash before and the dash after. One of them is negative within a dash.
    var gaps = select(vec2f(phase - ends.x, ends.y - phase), vec2f(phase - ends.z, ends.w - phase), phase >= ends.y);
    // A dash that lies wholly past an end of the polyline must not show its cap.
    let past = gaps > vec2f(at - mark.phases.x, mark.phases.y - at) + 1e-4 * ends.w;
    let capped = (vec2u(mark.flags) & vec2u(START_CAPPED, END_CAPPED)) != vec2u(0u);
    gaps = select(gaps, vec2f(1e9 * ends.w), past & capped);
    return max(min(gaps.x, gaps.y), 0.0) * max(mark.length, 1e-6) / max(span * along.y, 1e-30);
}

// Whether a cap covers a position this far past its end and off its axis.
fn cap_covers(flags: u32, offset: vec2f, radius: f32) -> bool {
    let rounded = (flags & CAP) == CAP_ROUND && dot(offset, offset) < radius * radius;
    return rounded || ((flags & CAP) == CAP_SQUARE && abs(offset.x) < radius);
}

// The same for the wedge on the outside of a corner.
fn join_covers(mark: Mark, offset: vec2f, radius: f32) -> bool {
    let in_next = in_axes(mark.turn, offset);
    if in_next.x > SEAM || abs(in_next.y) > radius {
        return false;
    }
    let join = mark.flags & JOIN;
    // The bevel's edge is square to the difference of the two directions.
    let bevelled = offset.x - in_next.x <= radius * abs(mark.turn.y) + SEAM;
    return select(join != JOIN_BEVEL || bevelled, dot(offset, offset) <= radius * radius, join == JOIN_ROUND);
}

fn covers(mark: Mark, at: vec2f) -> bool {
    let local = in_axes(mark.direction, at - mark.start);
    let fraction = fraction_at(mark, local.x);
    let radius = mix(mark.radii.x, mark.radii.y, fraction);
    // Half open, so that a line one pixel wide between two rows of samples covers one of them.
    if local.y < -radius || local.y >= radius {
        return false;
    }
    var gap = 0.0;
    if DASHED {
        gap = gap_at(mark, fraction);
    }
    if local.x >= 0.0 && local.x < mark.length {
        return gap == 0.0 || cap_covers(mark.flags, vec2f(gap, local.y), radius);
    }
    let before = local.x < 0.0;
    let offset = vec2f(select(local.x - mark.length, local.x, before), local.y);
    let joined = !before && (mark.flags & END_JOINED) != 0u;
    if joined && gap <= SEAM {
        return join_covers(mark, offset, radius);
    }
    // The cap of a dash that stops short of the end may reach past it.
    let capped = (mark.flags & select(END_CAPPED, START_CAPPED, before)) != 0u;
    let in_wedge = DASHED && joined && join_covers(mark, offset, radius);
    return (capped || in_wedge) && cap_covers(mark.flags, vec2f(abs(offset.x) + gap, offset.y), radius);
}

fn depth_at(mark: Mark, at: vec2f) -> f32 {
    let x = dot(mark.direction, at - mark.start) + mark.overhangs.x;
    return mark.depths.x + (mark.depths.y - mark.depths.x) * (x / (mark.length + mark.overhangs.x + mark.overhangs.y));
}

fn straight_color(mark: Mark, at: vec2f) -> vec4f {
    let first = unpack_half4(mark.colors.xy);
    @if(MAPPED_LINES) {
        let ends = unpack2x16unorm(mark.mapping.y);
        return first * mapped_color(mark.mapping.x, bitcast<vec2f>(mark.colors.zw), mix(ends.x, ends.y, scene_fraction(mark, at)));
    }
    @else return first + (unpack_half4(mark.colors.zw) - first) * scene_fraction(mark, at);
}
