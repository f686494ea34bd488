// The vertex stage of every hardware pass over shapes: a rectangle around each, at the depth of its box's nearest point.
//
// A box would be tighter, but it would need care at the near plane, and the rectangle's depth lets the hardware reject
// what is hidden before the fragment stage runs.

import package::draws::entry::unpack_entry;
import package::gpu_scene::looks::tint_of;
import package::view::transform::transform_of;
import package::view::uniform::view;
import super::effects::margin_of;
import super::placed::{job, place_shape, rectangle_of};
import super::record::record_of;
import super::varyings::ShapeVaryings;

@vertex
fn place_rectangle(@location(0) packed: vec4u, @builtin(vertex_index) corner: u32) -> ShapeVaryings {
    let slot = unpack_entry(packed).slot;
    let transform = transform_of(slot);
    let placed = place_shape(unpack_entry(packed).slot, record_of(unpack_entry(packed).mesh), transform);
    @if(EFFECTS) let margin = margin_of(placed, job.scale_factor);
    @else let margin = vec3f(0.0);
    let rectangle = rectangle_of(placed, margin);
    let far_side = vec2((corner & 1u) != 0u, corner >= 2u) & vec2(all(rectangle.low < rectangle.high));
    let device = (select(rectangle.low, rectangle.high, far_side) / view.size * 2.0 - 1.0) * vec2f(1.0, -1.0);
    let m = transform.linear;
    let rows = transpose(mat4x3f(m[0], m[1], m[2], transform.translation));
    let entry = vec4u(packed.xy, placed.shape.record, bitcast<u32>(job.scale_factor));
    return ShapeVaryings(vec4f(device, rectangle.depth, 1.0), entry, rows[0], rows[1], rows[2], tint_of(slot));
}
