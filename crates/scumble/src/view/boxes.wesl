// Boxes against a view's sides and sections.

import package::gpu_scene::looks::is_sectioned;
import super::sections::{is_beyond, removes};
import super::transform::{Transform, transform_point};
import super::uniform::view;

// An oriented box, relative to the eye. Its axes need not be perpendicular.
struct Box {
    center: vec3f,
    half_axes: mat3x3f,
    // How far rounding may put a vertex outside it.
    rounding: f32,
}

fn box_of(transform: Transform, center: vec3f, half: vec3f) -> Box {
    let m = transform.linear;
    let magnitude = mat3x3f(abs(m[0]), abs(m[1]), abs(m[2])) * (abs(center) + half) + abs(transform.translation);
    let half_axes = mat3x3f(m[0] * half.x, m[1] * half.y, m[2] * half.z);
    return Box(transform_point(transform, center), half_axes, 5e-7 * dot(magnitude, vec3f(1.0)));
}

// How far the box reaches from its centre along a direction.
fn reach(box: Box, direction: vec3f) -> f32 {
    return dot(abs(direction * box.half_axes) + abs(direction) * box.rounding, vec3f(1.0));
}

// Whether the whole box is on the negative side of a plane.
fn is_behind(box: Box, plane: vec4f) -> bool {
    let rounding = 1e-5 * dot(abs(plane), vec4f(abs(box.center), 1.0));
    return dot(plane, vec4f(box.center, 1.0)) + reach(box, plane.xyz) + rounding < 0.0;
}

// Whether the box is outside the planes around a region, with a pixel to spare.
fn is_outside(box: Box, region: vec4f) -> bool {
    let ends = (region + vec4f(-1.0, -1.0, 1.0, 1.0)) / view.size.xyxy * 2.0 - 1.0;
    let m = transpose(view.clip_from_relative);
    let is_aside = is_behind(box, m[0] - ends.x * m[3]) | is_behind(box, ends.z * m[3] - m[0]);
    let is_above_or_below = is_behind(box, m[1] + ends.w * m[3]) | is_behind(box, -ends.y * m[3] - m[1]);
    let is_out_of_range = is_behind(box, m[2]) | is_behind(box, m[3] - m[2]);
    return any(region.xy >= region.zw) | is_aside | is_above_or_below | is_out_of_range;
}

// Whether the sections may remove any of a slot's box, and whether they remove all of it.
fn cut_of(slot: u32, box: Box) -> vec2<bool> {
    var beyond = vec2u(0u);
    @if(!BATCHED) for (var i = 0u; i < view.sections.count; i++) {
        let plane = view.sections.planes[i];
        let spread = reach(box, plane.xyz);
        let is_gone = is_beyond(plane, vec4f(box.center - 1.001 * spread * plane.xyz, 1.0));
        beyond |= vec2u(vec2(dot(plane, vec4f(box.center, 1.0)) + spread > 0.0, is_gone)) << vec2u(i);
    }
    if !removes(beyond.x) || !is_sectioned(slot) {
        return vec2(false);
    }
    return vec2(true, removes(beyond.y));
}

// Around a box on the screen, in normalised device coordinates.
struct Extent {
    least: vec2f,
    // With its nearest depth.
    most: vec3f,
    // The box reaches behind the eye unless this is positive.
    least_w: f32,
}

fn extent_of(box: Box, clip_from_relative: mat4x4f) -> Extent {
    let middle = clip_from_relative * vec4f(box.center, 1.0);
    let axes = mat3x4f(clip_from_relative[0], clip_from_relative[1], clip_from_relative[2]) * box.half_axes;
    let least_w = middle.w - abs(axes[0].w) - abs(axes[1].w) - abs(axes[2].w) - box.rounding * f32(view.orthographic == 0u);
    var extent = Extent(vec2f(3e38), vec3f(-3e38), least_w);
    for (var i = 0u; i < 8u; i++) {
        let corner = middle + axes * (vec3f(vec3u(i, i >> 1u, i >> 2u) & vec3u(1u)) * 2.0 - 1.0);
        extent.least = min(extent.least, corner.xy / corner.w);
        extent.most = max(extent.most, corner.xyz / corner.w);
    }
    return extent;
}
