// Reads a view's environment.

const HAS_ENVIRONMENT = true;

@group(0) @binding(5) var environment_cube: texture_cube<f32>;

// What a surface of some roughness mirrors along a direction. `filter.rs` gives each level its roughness.
fn surroundings(direction: vec3f, roughness: f32) -> vec3f {
    let level = view.roughest_level * pow(max(roughness, 1e-9), 0.75);
    let turned = view.panorama_from_world * direction;
    return textureSampleLevel(environment_cube, environment_sampler, turned, level).rgb * view.environment_scale;
}
