// The vertex stage of caps, and what their fragment stages share.

struct CapVaryings {
    @builtin(position) clip: vec4f,
    // For each sample, as one section cuts another's caps.
    @location(0) @interpolate(perspective, sample) position: vec3f,
    // With an alpha of 0 for the material's.
    @location(1) @interpolate(flat) color: vec4f,
    @location(2) @interpolate(flat) slot: u32,
    @location(3) @interpolate(flat) material: u32,
    @location(4) @interpolate(flat) section: u32,
}

@vertex
fn place_cap(
    @location(0) local: vec3f,
    @location(1) slot: u32,
    @location(2) color: vec4f,
    @location(3) material_and_section: vec2u,
) -> CapVaryings {
    let position = place(placement_of(slot), local);
    return CapVaryings(to_clip(position), position, color, slot, material_and_section.x, material_and_section.y);
}

// The fragment's position, moved onto its plane so that its own section never cuts it.
fn cap_position(in: CapVaryings) -> vec3f {
    let plane = view.sections.planes[in.section];
    return in.position - plane.xyz * dot(plane, vec4f(in.position, 1.0));
}

// On the side that is seen.
fn cap_normal(in: CapVaryings) -> vec3f {
    let normal = view.sections.planes[in.section].xyz;
    return select(normal, -normal, dot(normal, to_camera(in.position)) < 0.0);
}

// It comes from the plane and not from the triangle, so that caps that overlap have the very same depth.
fn cap_depth(in: CapVaryings) -> f32 {
    let plane = view.sections.device_planes[in.section];
    return saturate(-(dot(plane.xy, to_device(in.clip.xy)) + plane.w) / plane.z);
}
