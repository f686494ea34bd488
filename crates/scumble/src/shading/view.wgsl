// The camera and its exposure. All positions in shaders are relative to its eye, along the world's axes.

struct View {
    clip_from_relative: mat4x4f,
    eye_high: vec3f,
    orthographic: u32,
    eye_low: vec3f,
    light_count: u32,
    forward: vec3f,
    exposure: f32,
    // In pixels.
    size: vec2f,
    // From view-space x and y, over the distance if in perspective, to normalised device coordinates.
    projection_scale: vec2f,
    panorama_from_world: mat3x3f,
    // Both scales include the exposure.
    environment_scale: f32,
    light_scale: f32,
    roughest_level: f32,
}

@group(0) @binding(0) var<uniform> view: View;

fn to_clip(position: vec3f) -> vec4f {
    return view.clip_from_relative * vec4f(position, 1.0);
}

// The unit vector from a position towards the camera.
fn to_camera(position: vec3f) -> vec3f {
    return select(direction_or(-position, -view.forward), -view.forward, view.orthographic != 0u);
}
