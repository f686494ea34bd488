// Reads a view's environment.

import package::view::uniform::view;
import super::albedo::environment_sampler;

@group(0) @binding(5) var environment_cube: texture_cube<f32>;

// `passes/environment/prefilter.rs` gives each level its roughness.
fn blur_level(roughness: f32) -> f32 {
    return view.lighting.roughest_level * pow(max(roughness, 1e-9), 0.75);
}

// What a surface of some roughness mirrors along a direction.
@if(ENVIRONMENT)
fn surroundings(direction: vec3f, roughness: f32) -> vec3f {
    let turned = view.lighting.panorama_from_world * direction;
    let level = blur_level(roughness);
    return textureSampleLevel(environment_cube, environment_sampler, turned, level).rgb * view.lighting.environment_scale;
}

@if(!ENVIRONMENT)
fn surroundings(direction: vec3f, roughness: f32) -> vec3f {
    return vec3f(0.0);
}
