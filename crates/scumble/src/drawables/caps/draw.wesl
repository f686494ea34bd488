// The vertex stage of caps, and what their fragment stages share.

import package::gpu::math::{direction_or, unpack_direction};
import package::view::transform::{transform_of, transform_point};
import package::view::uniform::{to_camera, to_clip, view};

struct CapVaryings {
    @builtin(position) clip: vec4f,
    // For each sample, as one section cuts another's caps. A blended one has one fragment in a pixel.
    @if(!BLENDED) @location(0) @interpolate(perspective, sample) position: vec3f,
    @if(BLENDED) @location(0) position: vec3f,
    @location(1) @interpolate(flat) slot: u32,
    @location(2) @interpolate(flat) material: u32,
    @location(3) @interpolate(flat) section: u32,
    @location(4) @interpolate(flat) pattern: u32,
}

// Caps that touch have different corners, which the hardware rounds apart. So each grows by this many pixels.
const GROWTH = 1.0 / 32.0;

// `rest` has the material, the section with the pattern above it, and the way out of the cap.
@vertex
fn place_cap(@location(0) local: vec3f, @location(1) slot: u32, @location(2) rest: vec3u) -> CapVaryings {
    let transform = transform_of(slot);
    let corner = transform_point(transform, local);
    let pixel = abs(to_clip(corner).w) * length(view.across[0]);
    let position = corner + direction_or(transform.linear * unpack_direction(rest.z), vec3f(0.0)) * (GROWTH * pixel);
    return CapVaryings(to_clip(position), position, slot, rest.x, rest.y & 0xffu, rest.y >> 8u);
}

// On the side that is seen.
fn cap_normal(in: CapVaryings) -> vec3f {
    let normal = view.sections.planes[in.section].xyz;
    return select(normal, -normal, dot(normal, to_camera(in.position)) < 0.0);
}
