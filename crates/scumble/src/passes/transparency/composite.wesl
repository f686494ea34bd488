// Blends what `store.wesl` left over the frame.

import package::gpu::math::unpack_half4;

@group(0) @binding(0) var first_samples: texture_2d<u32>;
@group(0) @binding(1) var last_samples: texture_2d<u32>;

fn stored_sample(pixel: vec2u, sample: u32) -> vec4f {
    var pair: vec4u;
    if sample < 2u {
        pair = textureLoad(first_samples, pixel, 0);
    } else {
        pair = textureLoad(last_samples, pixel, 0);
    }
    let packed = select(pair.xy, pair.zw, (sample & 1u) != 0u);
    if all(packed == vec2u(0u)) {
        discard;
    }
    return unpack_half4(packed);
}

@fragment
fn blend_pixel(@builtin(position) position: vec4f) -> @location(0) vec4f {
    return stored_sample(vec2u(position.xy), 0u);
}

@fragment
fn blend_sample(@builtin(position) position: vec4f, @builtin(sample_index) sample: u32) -> @location(0) vec4f {
    return stored_sample(vec2u(position.xy), sample);
}
