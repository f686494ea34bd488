// Makes the copy that glass refracts. A texel holds a colour in four halves, a weight, and a depth.
//
// What is in front of the glass has next to no weight, so the blurred levels hold only what is behind it. It keeps its
// colour in the first level, for reflections.

import constants::SAMPLES;
import package::gpu::math::{pack_half4, unpack_half4};
import package::view::samples::{FrameColor, FrameDepth};
import package::view::uniform::view;
import super::cells::{NEAREST_BLENDED, NEAREST_GLASS, glass_cell, glass_depth, level_size};

@group(1) @binding(0) var level: texture_storage_2d<rgba32uint, write>;
// The next larger level, and the first.
@group(1) @binding(1) var larger: texture_2d<u32>;
@group(1) @binding(2) var whole: texture_2d<u32>;
@group(2) @binding(1) var frame_color: FrameColor;
@group(2) @binding(2) var frame_depth: FrameDepth;
// Premultiplied.
@group(2) @binding(3) var<uniform> background: vec4f;

fn store_texel(at: vec2u, color: vec4f, weight: f32, depth: f32) {
    if all(at < textureDimensions(level)) {
        textureStore(level, at, vec4u(pack_half4(color), bitcast<vec2u>(vec2f(weight, depth))));
    }
}

@compute @workgroup_size(8, 8)
fn copy_frame(@builtin(global_invocation_id) id: vec3u) {
    if any(id.xy >= vec2u(view.size)) {
        return;
    }
    let cell = glass_cell(id.xy);
    var depth = glass_depth(cell + NEAREST_BLENDED);
    var color = vec4f(0.0);
    for (var sample = 0u; sample < SAMPLES; sample++) {
        depth = max(depth, textureLoad(frame_depth, id.xy, i32(sample)));
        color += textureLoad(frame_color, id.xy, i32(sample)) / f32(SAMPLES);
    }
    let here = glass_depth(cell + NEAREST_GLASS);
    let in_front = depth > select(glass_depth(0u), here, here > 0.0) * (1.0 + 1e-5);
    store_texel(id.xy, color + background * (1.0 - color.a), select(1.0, 1e-6, in_front), depth);
}

// A 4 × 4 tent filter.
@compute @workgroup_size(8, 8)
fn halve_copy(@builtin(global_invocation_id) id: vec3u) {
    let size = level_size(firstLeadingBit(textureDimensions(whole).x / textureDimensions(larger).x));
    var sum = vec4f(0.0);
    var total = 0.0;
    for (var i = 0; i < 16; i++) {
        let at = 2 * vec2i(id.xy) + vec2i(i % 4, i / 4) - 1;
        if all(at >= vec2i(0)) && all(at < size) {
            let texel = textureLoad(larger, at, 0);
            let weight = bitcast<f32>(texel.z) * vec4f(1.0, 3.0, 3.0, 1.0)[i % 4] * vec4f(1.0, 3.0, 3.0, 1.0)[i / 4];
            sum += unpack_half4(texel.xy) * weight;
            total += weight;
        }
    }
    store_texel(id.xy, sum / max(total, 1e-30), total / 64.0, 0.0);
}
