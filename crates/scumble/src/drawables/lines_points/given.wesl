// The source for vertices that a node lists. A sprite lists none, and has one at its origin.

import constants::{DASHED, SEGMENTS, SPRITES, TRAILS};
import package::gpu_scene::geometry::vertex_index_at;
import super::mapping::{mapped_color, value_at};
import super::shape::MAPPED;
import super::source::{
    Job, Link, OWN_ROW, Spot, Style, color_at, float_at, particle_and_step, stored_style, styled_spot, trail_fade,
    trail_link,
};

fn listed_position(stream: u32, index: u32) -> vec3f {
    let word = stream + 3u * index;
    return vec3f(float_at(word), float_at(word + 1u), float_at(word + 2u));
}

fn style_of(job: Job) -> Style {
    return stored_style(job.style);
}

// The job of a cloud starts at the first of a run of its chunks.
fn number_of(job: Job, index: u32) -> u32 {
    return select(job.own.x + index, 0xffffffffu, SPRITES);
}

fn spot_of(job: Job, style: Style, index: u32) -> Spot {
    let at = particle_and_step(style, job.own.x + index);
    var positions = style.positions;
    if at.y > 0u {
        positions = vertex_index_at(4u * (job.style + OWN_ROW) + at.y - 1u);
    }
    var local = vec3f(0.0);
    if !SPRITES {
        local = listed_position(positions, at.x);
    }
    var color = trail_fade(style, at.y);
    if style.colors != 0u {
        color *= color_at(style.colors, at.x);
    }
    if !SEGMENTS && (style.flags & MAPPED) != 0u {
        color *= mapped_color(job.style, vec2f(value_at(job.style, at.x)), 0.0);
    }
    var size = 1.0;
    if style.sizes != 0u {
        size = float_at(style.sizes + at.x);
    }
    return styled_spot(job, style, local, color, size, true);
}

// A segment is five words: two vertices, two steps to neighbours, and a distance.
fn link_of(job: Job, style: Style, number: u32) -> Link {
    if TRAILS {
        return trail_link(style, number);
    }
    let word = style.segments + 5u * number;
    let ends = vec2u(vertex_index_at(word), vertex_index_at(word + 1u));
    let neighbours = bitcast<vec2i>(vec2u(vertex_index_at(word + 2u), vertex_index_at(word + 3u)));
    let after = vertex_index_at(word + bitcast<u32>(5 * neighbours.y) + 1u);
    let shown = ends.x != 0xffffffffu;
    var distances = vec2f(0.0);
    if DASHED && shown {
        let span = listed_position(style.positions, ends.y) - listed_position(style.positions, ends.x);
        distances = float_at(word + 4u) + vec2f(0.0, length(span));
    }
    return Link(ends, after, neighbours, distances, shown);
}
