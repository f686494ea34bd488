// In a view with no shadows, all light arrives.

fn shadow_at(light: Light, position: vec3f, normal: vec3f, to_light: vec3f) -> f32 {
    return 1.0;
}
