// Stands in for `surroundings.wgsl` in a view with no environment.

const HAS_ENVIRONMENT = false;

fn surroundings(direction: vec3f, roughness: f32) -> vec3f {
    return vec3f(0.0);
}
