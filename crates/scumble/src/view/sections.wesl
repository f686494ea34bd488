// What a view's section planes remove.

import super::uniform::{to_device, view};

// Whether a point is on the positive side of a plane by more than rounding, so that a face in the plane stays whole.
fn is_beyond(plane: vec4f, point: vec4f) -> bool {
    return dot(plane, point) > 1e-5 * dot(abs(plane), abs(point));
}

// Whether a section removes a position.
fn is_cut(position: vec3f) -> bool {
    var cut = false;
    @if(!BATCHED) for (var i = 0u; i < view.sections.count; i++) {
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
