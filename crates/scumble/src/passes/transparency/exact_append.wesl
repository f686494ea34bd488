// The `pass` of exact transparency, which adds a fragment to its pixel's list. The hardware's depth test comes too late to
// stop that, so the test is made here.

import constants::SAMPLES;
import package::draws::color::Shaded;
import package::gpu::math::pack_half4;
import package::view::samples::{SAMPLE_X, SAMPLE_Y};
import super::blending::blending;
import super::due::is_due;
import super::exact_list::{LINK_BITS, Listed, list_heads, list_of, listed};
@publish import super::due::may_be_due;

@group(2) @binding(3) var sample_depths: texture_2d<f32>;

fn write_color(shaded: Shaded) -> vec4f {
    let pixel = vec2u(shaded.pixel);
    var depths = vec4f(shaded.depth);
    var shown = vec4u(1u, 0u, 0u, 0u);
    // Lets a layer that lies on an opaque surface pass, although its depths are not rounded as the hardware's were.
    var slack = 0.0;
    if SAMPLES > 1u {
        depths += shaded.depth_slope.x * SAMPLE_X + shaded.depth_slope.y * SAMPLE_Y;
        shown = (vec4u(shaded.coverage) >> vec4u(0u, 1u, 2u, 3u)) & vec4u(1u);
        slack = 4e-7 * shaded.depth + dot(abs(shaded.depth_slope), vec2f(1.0 / 256.0));
    }
    shown *= vec4u(depths + slack >= textureLoad(sample_depths, pixel, 0));
    let count = dot(shown, vec4u(1u));
    if count == 0u || all(shaded.color == vec4f(0.0)) || !is_due(shaded) {
        discard;
    }
    let number = atomicAdd(&list_heads[0], 1u) + 1u;
    if number <= blending.capacity {
        // The pixel's centre may lie outside a sliver, where its depth means nothing, so sort by the samples shown.
        let depth = select(shaded.depth + dot(vec4f(shown), depths - shaded.depth) / f32(count), shaded.depth, count == 4u);
        let next = atomicExchange(&list_heads[list_of(pixel)], number);
        let link = (dot(shown, vec4u(1u, 2u, 4u, 8u)) << LINK_BITS) | next;
        listed[number] = Listed(pack_half4(shaded.color), depth, link, shaded.slot, shaded.detail);
        discard;
    }
    return shaded.color;
}
