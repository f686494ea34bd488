// Copies the depths of a pixel's samples into one texel.

import constants::SAMPLES;
import package::view::depths::sample_depth;
import package::view::uniform::view;

@group(1) @binding(1) var sample_depths: texture_storage_2d<rgba32float, write>;

@compute @workgroup_size(8, 8)
fn copy_depths(@builtin(global_invocation_id) id: vec3u) {
    if all(id.xy < vec2u(view.size)) {
        var samples = vec4f(0.0);
        for (var sample = 0u; sample < SAMPLES; sample++) {
            samples[sample] = sample_depth(id.xy, sample);
        }
        textureStore(sample_depths, id.xy, samples);
    }
}
