// Where the weighted and exact modes leave each sample's layers, composited, for `composite.wesl`.

import constants::SAMPLES;
import package::gpu::math::pack_half4;

@group(1) @binding(0) var first_samples: texture_storage_2d<rgba32uint, write>;
@group(1) @binding(1) var last_samples: texture_storage_2d<rgba32uint, write>;

fn store_samples(pixel: vec2u, colors: array<vec4f, 4>) {
    textureStore(first_samples, pixel, vec4u(pack_half4(colors[0]), pack_half4(colors[1])));
    if SAMPLES > 1u {
        textureStore(last_samples, pixel, vec4u(pack_half4(colors[2]), pack_half4(colors[3])));
    }
}
