// The vertex stage of caps, and what their fragment stages share.

import package::view::transform::{transform_of, transform_point};
import package::view::uniform::{to_camera, to_clip, view};

struct CapVaryings {
    @builtin(position) clip: vec4f,
    // For each sample, as one section cuts another's caps.
    @location(0) @interpolate(perspective, sample) position: vec3f,
    @location(1) @interpolate(flat) slot: u32,
    @location(2) @interpolate(flat) material: u32,
    @location(3) @interpolate(flat) section: u32,
}

@vertex
fn place_cap(@location(0) local: vec3f, @location(1) slot: u32, @location(2) material_and_section: vec2u) -> CapVaryings {
    let position = transform_point(transform_of(slot), local);
    return CapVaryings(to_clip(position), position, slot, material_and_section.x, material_and_section.y);
}

// On the side that is seen.
fn cap_normal(in: CapVaryings) -> vec3f {
    let normal = view.sections.planes[in.section].xyz;
    return select(normal, -normal, dot(normal, to_camera(in.position)) < 0.0);
}
