// The `pass` of exact transparency, which adds a fragment to its pixel's list. The hardware's depth test comes too late to
// stop that, so the test is made here.

import constants::{IS_FACE, SAMPLES};
import package::gpu::discarding::is_discarded;
import package::draws::color::Shaded;
import package::gpu::math::pack_half4;
import package::view::samples::{SAMPLE_X, SAMPLE_Y};
import package::view::ties::tie_margin;
import super::blending::blending;
import super::due::is_due;
import super::exact_list::{LINK_BITS, Listed, SUM_UNIT, TIE_SCALE, list_heads, list_of, listed, sums_of};
@publish import super::due::may_be_due;

@group(2) @binding(3) var sample_depths: texture_2d<f32>;

fn depths_at_samples(shaded: Shaded) -> vec4f {
    return shaded.depth + (shaded.depth_slope.x * SAMPLE_X + shaded.depth_slope.y * SAMPLE_Y) * f32(SAMPLES > 1u);
}

// 1 for each sample of a fragment that nothing opaque hides. Its colour is not read.
fn shown_samples(shaded: Shaded) -> vec4u {
    var covered = vec4u(1u, 0u, 0u, 0u);
    // Lets a layer that lies on an opaque surface pass, although its depths are not rounded as the hardware's were.
    var slack = 0.0;
    if SAMPLES > 1u {
        covered = (vec4u(shaded.coverage) >> vec4u(0u, 1u, 2u, 3u)) & vec4u(1u);
        slack = 4e-7 * shaded.depth + dot(abs(shaded.depth_slope), vec2f(1.0 / 256.0));
    }
    return covered * vec4u(depths_at_samples(shaded) + slack >= textureLoad(sample_depths, vec2u(shaded.pixel), 0));
}

// Returns false if the lists are full.
fn append(shaded: Shaded, shown: vec4u) -> bool {
    let number = atomicAdd(&list_heads[0], 1u) + 1u;
    if number <= blending.capacity {
        // The pixel's centre may lie outside a sliver, where its depth means nothing, so sort by the samples shown.
        let count = dot(shown, vec4u(1u));
        let mean = shaded.depth + dot(vec4f(shown), depths_at_samples(shaded) - shaded.depth) / f32(count);
        let depth = select(mean, shaded.depth, count == 4u);
        let next = atomicExchange(&list_heads[list_of(vec2u(shaded.pixel))], number);
        let link = (dot(shown, vec4u(1u, 2u, 4u, 8u)) << LINK_BITS) | next;
        let tie = vec2f(shaded.depth - depth, tie_margin(depth, shaded.depth_slope)) * f32(IS_FACE) / max(depth, 1e-30);
        let packed = pack2x16float(clamp(tie, vec2f(-1.0), vec2f(1.0)) * TIE_SCALE);
        let color = pack_half4(shaded.color);
        listed[number] = Listed(array(color.x, color.y), depth, packed, link, shaded.slot, shaded.detail);
    }
    return number <= blending.capacity;
}

fn write_color(shaded: Shaded) -> vec4f {
    let shown = shown_samples(shaded);
    if is_discarded || all(shown == vec4u(0u)) || all(shaded.color == vec4f(0.0)) || !is_due(shaded) || append(shaded, shown) {
        discard;
    }
    return shaded.color;
}

// For a compute rasteriser, which has no blending to fall back on. What finds the lists full joins its pixel's sums.
fn list_color(shaded: Shaded, shown: vec4u) {
    if any(shaded.color != vec4f(0.0)) && !append(shaded, shown) {
        let color = min(shaded.color * f32(dot(shown, vec4u(1u))) / f32(SAMPLES), vec4f(64.0));
        let first = sums_of(vec2u(shaded.pixel));
        for (var channel = 0u; channel < 4u; channel++) {
            atomicAdd(&list_heads[first + channel], u32(color[channel] * SUM_UNIT));
        }
        atomicAdd(&list_heads[first + 4u], u32(-log(1.0 - min(color.a, 0.9999)) * SUM_UNIT));
    }
}
