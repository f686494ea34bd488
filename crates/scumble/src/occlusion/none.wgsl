// In a view with no ambient occlusion, all of the environment is open.

fn openness_at(position: vec3f) -> f32 {
    return 1.0;
}
