// What the fragment stages of shapes start from.

import constants::EXIT;
import package::draws::color::Shaded;
import package::draws::entry::unpack_entry;
import package::view::transform::Transform;
import super::placed::{Placed, place_shape};

struct ShapeVaryings {
    @builtin(position) clip: vec4f,
    // With the record in place of the shape's number, and the bits of the view's scale factor as its detail.
    @location(0) @interpolate(flat) entry: vec4u,
    // The transform, by rows.
    @location(1) @interpolate(flat) x: vec4f,
    @location(2) @interpolate(flat) y: vec4f,
    @location(3) @interpolate(flat) z: vec4f,
    @location(4) @interpolate(flat) tint: vec4f,
}

fn placed_of(in: ShapeVaryings) -> Placed {
    let columns = transpose(mat3x4f(in.x, in.y, in.z));
    return place_shape(unpack_entry(in.entry).slot, unpack_entry(in.entry).mesh, Transform(mat3x3f(columns[0], columns[1], columns[2]), columns[3]));
}

fn shaded_sample(in: ShapeVaryings, sample: u32, depth: f32, color: vec4f) -> Shaded {
    let slot = unpack_entry(in.entry).slot;
    return Shaded(floor(in.clip.xy) + 0.5, depth, vec2f(0.0), 1u << sample, color, slot, u32(!EXIT));
}
