// Fills one level of a cube map, from a panorama or from another cube map.

import package::gpu::math::{PI, max_component};
import super::panorama::panorama_coordinates;

struct Filtering {
    roughness: f32,
    samples: u32,
    // Whether the level is one that is read again, and not the result.
    weighted: u32,
}

@group(0) @binding(0) var<uniform> filtering: Filtering;
@group(0) @binding(1) var linear: sampler;
@group(0) @binding(2) var faces: texture_storage_2d_array<rgba16float, write>;
@group(0) @binding(3) var panorama: texture_2d<f32>;
@group(0) @binding(4) var radiance: texture_cube<f32>;

// The direction of a point within a texel.
fn direction_of(texel: vec3u, within: vec2f) -> vec3f {
    let at = (vec2f(texel.xy) + within) / vec2f(textureDimensions(faces)) * 2.0 - 1.0;
    let side = 1.0 - 2.0 * f32(texel.z & 1u);
    let on_x = vec3f(side, -at.y, -side * at.x);
    let on_y = vec3f(at.x, side, side * at.y);
    let on_z = vec3f(side * at.x, -at.y, side);
    return normalize(select(select(on_z, on_y, texel.z < 4u), on_x, texel.z < 2u));
}

// Texels near a face's corners cover less of the sphere. So that filtering knows it, all but the result is stored
// multiplied by the texel's solid angle, which alpha holds.
fn store(texel: vec3u, mean: vec3f) {
    let cosine = max_component(abs(direction_of(texel, vec2f(0.5))));
    let weight = select(1.0, cosine * cosine * cosine, filtering.weighted != 0u);
    textureStore(faces, texel.xy, texel.z, vec4f(mean, 1.0) * weight);
}

// Averages the panorama over a square grid in each texel, with `samples` points to a side.
@compute @workgroup_size(8, 8)
fn project_panorama(@builtin(global_invocation_id) texel: vec3u) {
    let side = filtering.samples;
    var sum = vec3f(0.0);
    for (var i = 0u; i < side * side; i++) {
        let direction = direction_of(texel, (vec2f(vec2u(i % side, i / side)) + 0.5) / f32(side));
        sum += textureSampleLevel(panorama, linear, panorama_coordinates(direction), 0.0).rgb;
    }
    store(texel, sum / f32(side * side));
}

// Convolves with the GGX lobe as it is seen face on. Each sample reads the level whose texels are as large as its share
// of the lobe, after Křivánek and Colbert, "Real-time Shading with Filtered Importance Sampling" (2008). With no
// roughness and one sample, this copies or halves the first level.
@compute @workgroup_size(8, 8)
fn convolve(@builtin(global_invocation_id) texel: vec3u) {
    let normal = direction_of(texel, vec2f(0.5));
    let tangent = normalize(cross(normal, vec3f(0.0, 1.0, 0.0)));
    let bitangent = cross(normal, tangent);
    let alpha2 = pow(max(filtering.roughness, 1e-3), 4.0);
    let side = f32(textureDimensions(radiance).x);
    let texel_angle = 4.0 * PI / (6.0 * side * side);
    // The share of the lobe's normals that reflect to above the horizon.
    let above = 1.0 / (1.0 + alpha2);
    // A sun shows the pattern of the sparse samples in a narrow lobe's tail. With enough samples, each can be blurred
    // more and hardly widen the lobe.
    let blur = 0.5 + saturate(0.5 * log2(f32(filtering.samples) / 16.0)) * (1.0 - filtering.roughness);
    var sum = vec4f(0.0);
    for (var i = 0u; i < filtering.samples; i++) {
        // A spiral by the golden angle.
        let share = above * (f32(i) + 0.5) / f32(filtering.samples);
        let turn = 2.0 * PI * fract(f32(i) * 0.618034) - PI;
        let spread = 1.0 - share + alpha2 * share;
        let sin2 = alpha2 * share / spread;
        let rise = 1.0 - 2.0 * sin2;
        let direction = normal * rise + (tangent * cos(turn) + bitangent * sin(turn)) * 2.0 * sqrt(sin2 * (1.0 - sin2));
        let sample_angle = 4.0 * PI * alpha2 * above / (spread * spread * f32(filtering.samples));
        let level = max(0.5 * log2(sample_angle / texel_angle) + blur, 0.0);
        let found = textureSampleLevel(radiance, linear, direction, level);
        sum += found * (rise / found.a);
    }
    store(texel, sum.rgb / sum.a);
}
