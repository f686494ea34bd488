// The steps before and after the lines are drawn.

import constants::{LAYERS, SAMPLES};
import package::gpu::math::{from_srgb, luminance};
import package::view::depths::sample_depth;
import package::view::stored::store_color;
import package::view::uniform::view;

@group(2) @binding(0) var copied_depths: texture_storage_2d<rgba32float, write>;
@group(2) @binding(1) var finer: texture_2d<f32>;
@group(2) @binding(2) var coarser: texture_storage_2d<r32float, write>;
// Of the finer level, counting the pixels as 0.
@group(2) @binding(3) var<uniform> level: u32;
@group(2) @binding(4) var<storage> coverage: array<f32>;

@compute @workgroup_size(8, 8)
fn copy_depths(@builtin(global_invocation_id) id: vec3u) {
    if all(id.xy < vec2u(view.size)) {
        var depths = vec4f(0.0);
        for (var sample = 0u; sample < 4u; sample++) {
            depths[sample] = sample_depth(id.xy, sample % SAMPLES);
        }
        textureStore(copied_depths, id.xy, depths);
    }
}

@compute @workgroup_size(8, 8)
fn halve_depths(@builtin(global_invocation_id) id: vec3u) {
    let last = (vec2u(view.size) - 1u) >> vec2u(level);
    var farthest = 1.0;
    for (var i = 0u; i < 4u; i++) {
        let depths = textureLoad(finer, min(2u * id.xy + vec2u(i % 2u, i / 2u), last), 0);
        farthest = min(farthest, select(depths.x, min(min(depths.x, depths.y), min(depths.z, depths.w)), level == 0u));
    }
    if all(2u * id.xy <= last) {
        textureStore(coarser, id.xy, vec4f(farthest));
    }
}

// Ink is blended in linear light, where half of a pixel would not look half as dark. So its alpha is what mixes it as sRGB values with
// its opposite, and a line looks equally heavy wherever it falls among the pixels.
@compute @workgroup_size(8, 8)
fn store_ink(@builtin(global_invocation_id) id: vec3u) {
    if all(id.xy < vec2u(view.size)) {
        let ink = view.picture.ink;
        let covered = coverage[id.y * u32(view.size.x) + id.x] * saturate(ink.a);
        let shares = from_srgb(vec3f(1.0 - covered, covered, 0.0));
        let alpha = select(0.0, mix(1.0 - shares.x, shares.y, saturate(luminance(ink.rgb))), covered > 0.0);
        for (var sample = 0u; sample < LAYERS; sample++) {
            store_color(id.xy, sample, vec4f(max(ink.rgb, vec3f(0.0)), 1.0) * alpha);
        }
    }
}
