// Reduces a frame that was drawn larger, and adds it to the mean of those before it.

struct Step {
    size: vec2u,
    // The frame's pixels to a side of one of the mean's.
    factor: u32,
    // That the mean has so far.
    frames: u32,
}

@group(0) @binding(0) var<uniform> step: Step;
@group(0) @binding(1) var frame: texture_2d<f32>;
@group(0) @binding(2) var old_mean: texture_2d<f32>;
@group(0) @binding(3) var new_mean: texture_storage_2d<rgba32float, write>;

@compute @workgroup_size(8, 8)
fn add_frame(@builtin(global_invocation_id) id: vec3u) {
    if any(id.xy >= step.size) {
        return;
    }
    let count = step.factor * step.factor;
    var sum = vec4f(0.0);
    for (var i = 0u; i < count; i++) {
        sum += textureLoad(frame, id.xy * step.factor + vec2u(i % step.factor, i / step.factor), 0);
    }
    let old = select(textureLoad(old_mean, id.xy, 0), vec4f(0.0), step.frames == 0u);
    textureStore(new_mean, id.xy, old + (sum / f32(count) - old) / f32(step.frames + 1u));
}
