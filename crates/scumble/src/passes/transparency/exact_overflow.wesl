// What found the lists full. It lies in front of all that is in them.

import constants::SAMPLES;
import package::view::samples::FrameColor;
import super::blending::blending;
import super::exact_list::{SUM_UNIT, list_heads, sums_of};

@group(2) @binding(4) var overflow: FrameColor;

// A column for each sample.
fn overflow_at(pixel: vec2u) -> mat4x4f {
    var colors = mat4x4f();
    let overflowed = atomicLoad(&list_heads[0]) > blending.capacity;
    @if(DRAWN_ASIDE) if overflowed {
        for (var sample = 0u; sample < SAMPLES; sample++) {
            colors[sample] = textureLoad(overflow, pixel, i32(sample));
        }
    }
    @if(SUMMED) if overflowed {
        var sums: array<f32, 5>;
        for (var i = 0u; i < 5u; i++) {
            sums[i] = f32(atomicLoad(&list_heads[sums_of(pixel) + i])) / SUM_UNIT;
        }
        let alpha = 1.0 - exp(-sums[4]);
        let mean = vec4f(vec3f(sums[0], sums[1], sums[2]) * select(1.0, alpha / sums[3], sums[3] > 0.0), alpha);
        for (var sample = 0u; sample < SAMPLES; sample++) {
            colors[sample] += mean * (1.0 - colors[sample].a);
        }
    }
    return colors;
}
