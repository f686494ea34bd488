// The fragment stage of the colour pass.

@group(1) @binding(1) var<storage> cache: array<vec2u>;

@fragment
fn color_sheet(in: SheetVaryings, @builtin(sample_mask) coverage: u32) -> @location(0) vec4f {
    let pixel = vec2u(in.clip.xy) - in.frame.xy;
    var packed: vec2u;
    if in.sheet.y == NOT_CACHED {
        packed = packed_color(in.sheet.x, pixel);
    } else {
        packed = cache[in.sheet.y * CACHE_BLOCK + place_in_frame(in.frame.z, pixel)];
    }
    let color = unpack_half4(packed);
    if all(packed == vec2u(0u)) || !is_in_phase(color.a) || is_sheet_cut(in.sheet.x, pixel) {
        discard;
    }
    return deliver(Layer(in.clip.xy, in.clip.z, in.depth_slope, coverage, color, in.sheet.z, 0u));
}
