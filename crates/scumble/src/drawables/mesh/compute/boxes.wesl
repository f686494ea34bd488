// Whether a box may show: within the region, not cut away, and not behind what is drawn.

import package::view::sections::is_beyond;
import package::view::transform::{Transform, transform_point};
import package::view::uniform::view;
import super::plane::{FLAT_LIMIT, WIDEST_REACH};
import super::pyramid::is_covered;
import super::work::{LIKELY, current_step, region_in_view, work};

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

// Whether the box is outside the planes around the region, with a pixel to spare.
fn is_outside(box: Box) -> bool {
    let region = region_in_view();
    let ends = (region + vec4f(-1.0, -1.0, 1.0, 1.0)) / view.size.xyxy * 2.0 - 1.0;
    let m = transpose(view.clip_from_relative);
    let is_aside = is_behind(box, m[0] - ends.x * m[3]) | is_behind(box, ends.z * m[3] - m[0]);
    let is_above_or_below = is_behind(box, m[1] + ends.w * m[3]) | is_behind(box, -ends.y * m[3] - m[1]);
    let is_out_of_range = is_behind(box, m[2]) | is_behind(box, m[3] - m[2]);
    return any(region.xy >= region.zw) | is_aside | is_above_or_below | is_out_of_range;
}

// Whether a section removes any of the box, and whether one removes all of it.
fn cut_of(box: Box) -> vec2<bool> {
    var cut = vec2(false);
    @if(!BATCHED) for (var i = 0u; i < view.sections.count; i++) {
        let plane = view.sections.planes[i];
        let spread = reach(box, plane.xyz);
        let is_gone = is_beyond(plane, vec4f(box.center - 1.001 * spread * plane.xyz, 1.0));
        cut |= vec2(dot(plane, vec4f(box.center, 1.0)) + spread > 0.0, is_gone);
    }
    return cut;
}

// In the first step this is a guess, from the pyramid and the camera of an earlier frame. In the second it is certain.
fn is_hidden(box: Box) -> bool {
    var matrix = view.clip_from_relative;
    var center = box.center;
    if current_step() == LIKELY {
        if any(work.hint.region != work.job.region) {
            return false;
        }
        matrix = work.hint.clip_from_relative;
        center += (view.eye_high - work.hint.eye_high) + (view.eye_low - work.hint.eye_low);
    }
    let middle = matrix * vec4f(center, 1.0);
    let axes = mat3x4f(matrix[0], matrix[1], matrix[2]) * box.half_axes;
    let least_w = middle.w - abs(axes[0].w) - abs(axes[1].w) - abs(axes[2].w) - box.rounding * f32(view.orthographic == 0u);
    if !(least_w > 0.0) {
        return false;
    }
    var least = vec2f(3e38);
    var most = vec3f(-3e38);
    for (var i = 0u; i < 8u; i++) {
        let corner = middle + axes * (vec3f(vec3u(i, i >> 1u, i >> 2u) & vec3u(1u)) * 2.0 - 1.0);
        least = min(least, corner.xy / corner.w);
        most = max(most, corner.xyz / corner.w);
    }
    let rounding = box.rounding / least_w;
    let spare = 0.05 + rounding * view.size * (abs(view.projection_scale) + 1.0);
    let region = vec4f(work.job.region);
    let first = (vec2f(least.x, -most.y) * 0.5 + 0.5) * view.size - spare - region.xy;
    let last = (vec2f(most.x, -least.y) * 0.5 + 0.5) * view.size + spare - region.xy;
    let size = region.zw - region.xy;
    if !(all(first < size) && all(last >= vec2f(0.0))) {
        return false;
    }
    // A triangle that is a little behind the front may still win.
    let depth = most.z + WIDEST_REACH * abs(most.z - view.depth_terms.y) + abs(view.depth_terms.x) * rounding / least_w
        + select(0.0, 2.0 * FLAT_LIMIT, view.orthographic != 0u);
    return is_covered(vec2u(max(first, vec2f(0.0))), vec2u(min(last, size - 1.0)), depth);
}
