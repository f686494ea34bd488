// The fragment stage of the colour pass.

import pass::write_color;
import package::gpu::discarding::discard_fragment;
import package::draws::color::Shaded;
import package::gpu::math::unpack_half4;
import super::draw::{SheetVaryings, is_in_phase, is_sheet_gone};
import super::packed::packed_color;
import super::sheet::{CACHE_BLOCK, NOT_CACHED, place_in_frame};

@group(1) @binding(1) var<storage> cache: array<vec2u>;

@fragment
fn color_sheet(in: SheetVaryings, @builtin(sample_mask) coverage: u32) -> @location(0) vec4f {
    let pixel = vec2u(in.clip.xy) - in.corner;
    var packed: vec2u;
    if in.block >= NOT_CACHED {
        @if(CACHE_OVERFLOWS) packed = packed_color(in.sheet, pixel);
    } else {
        packed = cache[in.block * CACHE_BLOCK + place_in_frame(in.width, pixel)];
    }
    let color = unpack_half4(packed);
    if all(packed == vec2u(0u)) || !is_in_phase(color.a) || is_sheet_gone(in) {
        discard_fragment();
    }
    return write_color(Shaded(in.clip.xy, in.clip.z, in.depth_slope, coverage, color, in.slot, 0u));
}
