// The camera and its exposure. All positions in shaders are relative to its eye, along the world's axes.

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

struct View {
    sections: Sections,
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
    tone_mapper: u32,
    // The tables of shadows and of clusters, in a view that has them.
    @align(1024) tail: array<vec4u, 2560>,
}

@group(0) @binding(0) var<uniform> view: View;

fn to_clip(position: vec3f) -> vec4f {
    return view.clip_from_relative * vec4f(position, 1.0);
}

// From pixels to normalised device coordinates.
fn to_device(pixel: vec2f) -> vec2f {
    return (pixel / view.size - 0.5) * vec2f(2.0, -2.0);
}

// Whether a point is on the positive side of a plane by more than rounding, so that a face in the plane stays whole.
fn is_beyond(plane: vec4f, point: vec4f) -> bool {
    return dot(plane, point) > 1e-5 * dot(abs(plane), abs(point));
}

// Whether a section removes a position.
fn is_cut(position: vec3f) -> bool {
    var cut = false;
    for (var i = 0u; i < view.sections.count; i++) {
        cut |= is_beyond(view.sections.planes[i], vec4f(position, 1.0));
    }
    return cut;
}

// The nearest point of a section's plane, which that section never cuts.
fn onto_section(section: u32, position: vec3f) -> vec3f {
    let plane = view.sections.planes[section];
    return position - plane.xyz * dot(plane, vec4f(position, 1.0));
}

// The depth of a section's plane. All caps take theirs from here, so that those that overlap have the very same.
fn section_depth(section: u32, pixel: vec2f) -> f32 {
    let plane = view.sections.device_planes[section];
    return saturate(-(dot(plane.xy, to_device(pixel)) + plane.w) / plane.z);
}

// The unit vector from a position towards the camera.
fn to_camera(position: vec3f) -> vec3f {
    return select(direction_or(-position, -view.forward), -view.forward, view.orthographic != 0u);
}
