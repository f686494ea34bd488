// The camera, and the numbers that light the scene. All positions in shaders are relative to the camera's eye, along the
// world's axes.

import package::gpu::math::direction_or;

struct Sections {
    // Each is positive on the side that it removes, and has a unit normal.
    planes: array<vec4f, 6>,
    // The same in normalised device coordinates.
    device_planes: array<vec4f, 6>,
    // With an alpha of 0 for the material's.
    cap_colors: array<vec4f, 6>,
    count: u32,
    // A bit for each.
    capped: u32,
}

struct ShadowedLight {
    first_map: u32,
    map_count: u32,
    first_layer: u32,
    // In texels.
    resolution: f32,
    softness: f32,
    padding_0: u32,
    padding_1: vec2u,
}

struct ShadowMap {
    // From positions relative to its own eye, which is relative to the view's.
    clip_from_relative: mat4x4f,
    eye: vec3f,
    // The width of a texel; in perspective, at a distance of 1.
    texel: f32,
}

struct Shadows {
    lights: array<ShadowedLight, 128>,
    maps: array<ShadowMap, 128>,
}

struct LightClusters {
    // The distance at which the slices start.
    start: f32,
    inverse_unit: f32,
    slices_per_doubling: f32,
    // A bit for each light, in eight rows, for each of 64 columns, then rows, then slices.
    masks: array<vec4u, 1536>,
}

struct Lighting {
    panorama_from_world: mat3x3f,
    // Both scales include the exposure.
    environment_scale: f32,
    light_scale: f32,
    roughest_level: f32,
    tone_mapper: u32,
    light_count: u32,
    exposure: f32,
}

struct View {
    sections: Sections,
    clip_from_relative: mat4x4f,
    eye_high: vec3f,
    orthographic: u32,
    eye_low: vec3f,
    forward: vec3f,
    padding: u32,
    // In pixels.
    size: vec2f,
    // From view-space x and y, over the distance if in perspective, to normalised device coordinates.
    projection_scale: vec2f,
    // From a pixel and 1 to how far that is from the view axis; in perspective, at a distance of 1.
    across: mat3x3f,
    // Depth is x over the distance along the view axis, or times it if the view is orthographic, plus y.
    depth_terms: vec2f,
    // The rest is written only for passes that shade, and the last two only in a view that has them.
    lighting: Lighting,
    shadows: Shadows,
    light_clusters: LightClusters,
}

@group(0) @binding(0) var<uniform> view: View;

fn to_clip(position: vec3f) -> vec4f {
    return view.clip_from_relative * vec4f(position, 1.0);
}

// From pixels to normalised device coordinates.
fn to_device(pixel: vec2f) -> vec2f {
    return (pixel / view.size - 0.5) * vec2f(2.0, -2.0);
}

// The unit vector from a position towards the camera.
fn to_camera(position: vec3f) -> vec3f {
    return select(direction_or(-position, -view.forward), -view.forward, view.orthographic != 0u);
}
