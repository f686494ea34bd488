// Copies the depths of a pixel's samples into one texel.

@group(0) @binding(0) var frame_depth: FrameDepth;
@group(0) @binding(1) var depths: texture_storage_2d<rgba32float, write>;

@compute @workgroup_size(8, 8)
fn copy_depths(@builtin(global_invocation_id) id: vec3u) {
    if all(id.xy < min(textureDimensions(frame_depth), textureDimensions(depths))) {
        var samples = vec4f(0.0);
        for (var sample = 0u; sample < SAMPLES; sample++) {
            samples[sample] = textureLoad(frame_depth, id.xy, i32(sample));
        }
        textureStore(depths, id.xy, samples);
    }
}
