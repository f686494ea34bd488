// The vertex stage of every hardware pass over shapes: a rectangle around each, at the depth of its box's nearest point.
//
// A box would be tighter, but it would need care at the near plane, and the rectangle's depth lets the hardware reject
// what is hidden before the fragment stage runs.

struct ShapeVaryings {
    @builtin(position) clip: vec4f,
    // With the record in place of the shape's number, and then the bits of the view's scale factor.
    @location(0) @interpolate(flat) entry: vec4u,
    // The placement, by rows.
    @location(1) @interpolate(flat) x: vec4f,
    @location(2) @interpolate(flat) y: vec4f,
    @location(3) @interpolate(flat) z: vec4f,
    @location(4) @interpolate(flat) tint: vec4f,
}

@vertex
fn place_rectangle(@location(0) packed: vec4u, @builtin(vertex_index) corner: u32) -> ShapeVaryings {
    let placement = placement_of(packed.x);
    let placed = place_shape(record_of(packed.z), placement);
    let rectangle = rectangle_of(placed, margin_of(placed, job.scale_factor));
    let far_side = vec2((corner & 1u) != 0u, corner >= 2u) & vec2(all(rectangle.low < rectangle.high));
    let device = (select(rectangle.low, rectangle.high, far_side) / view.size * 2.0 - 1.0) * vec2f(1.0, -1.0);
    let m = placement.linear;
    let rows = transpose(mat4x3f(m[0], m[1], m[2], placement.translation));
    let entry = vec4u(packed.xy, placed.shape.record, bitcast<u32>(job.scale_factor));
    return ShapeVaryings(vec4f(device, rectangle.depth, 1.0), entry, rows[0], rows[1], rows[2], tint_of(packed.x));
}

fn placed_of(in: ShapeVaryings) -> Placed {
    let columns = transpose(mat3x4f(in.x, in.y, in.z));
    return place_shape(in.entry.z, Placement(mat3x3f(columns[0], columns[1], columns[2]), columns[3]));
}
