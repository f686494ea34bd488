// The vertex stage of every pass over sheets: the rectangle of a sheet's frame, at the depth of its plane.

struct SheetVaryings {
    @builtin(position) @invariant clip: vec4f,
    // The sheet, its first block and its slot.
    @location(0) @interpolate(flat) sheet: vec3u,
    // The corner of its frame, and the width.
    @location(1) @interpolate(flat) frame: vec3u,
    // The change in depth over one pixel.
    @location(2) @interpolate(flat) depth_slope: vec2f,
}

@vertex
fn place_sheet(@location(0) packed: vec4u, @builtin(vertex_index) corner: u32) -> SheetVaryings {
    let sheet = unpack_entry(packed).mesh;
    let frame = sheet_frame(sheet);
    let offset = frame.size * vec2u(corner & 1u, corner >> 1u);
    let position = vec2f(frame.corner + offset) / view.size * vec2f(2.0, -2.0) + vec2f(-1.0, 1.0);
    // Depth is affine on the screen. Clipping takes away what lies before the near plane or beyond the horizon.
    let depth = sheet_vector(sheet, 4u);
    let clip = vec4f(position, dot(depth, vec3f(vec2f(offset), 1.0)), 1.0);
    return SheetVaryings(clip, vec3u(sheet, frame.block, packed.x), vec3u(frame.corner, frame.size.x), depth.xy);
}

// Whether a pixel of this alpha belongs to the phase that is being drawn.
fn is_in_phase(alpha: f32) -> bool {
    return (alpha >= 1.0) == OPAQUE_PHASE;
}

// Whether a section removes a pixel of a sheet. A label is never sliced: one that is in the view at all is whole.
fn is_sheet_cut(sheet: u32, pixel: vec2u) -> bool {
    return SECTIONED && sheet_row(sheet, 5u).w == 0u && is_cut(spot_of(sheet, pixel).position[0]);
}
