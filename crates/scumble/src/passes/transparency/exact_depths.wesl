// Copies the depths of a pixel's samples into one texel.

import constants::SAMPLES;
import package::view::samples::FrameDepth;

@group(0) @binding(0) var frame_depth: FrameDepth;
@group(0) @binding(1) var sample_depths: texture_storage_2d<rgba32float, write>;

@compute @workgroup_size(8, 8)
fn copy_depths(@builtin(global_invocation_id) id: vec3u) {
    if all(id.xy < min(textureDimensions(frame_depth), textureDimensions(sample_depths))) {
        var samples = vec4f(0.0);
        for (var sample = 0u; sample < SAMPLES; sample++) {
            samples[sample] = textureLoad(frame_depth, id.xy, i32(sample));
        }
        textureStore(sample_depths, id.xy, samples);
    }
}
