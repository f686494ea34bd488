// A triangle's depth at each sample, from its true plane and not from its snapped corners. Two triangles in one plane then
// differ by rounding alone, whatever their corners.

import package::draws::groups::{GROUP_DOUBLE_SIDED, GROUP_MIRRORED};
import package::gpu::math::direction_or;
import package::view::ties::{TIE, bias_steps};
import package::view::uniform::view;
import super::triangle::Triangle;

// As shares of a distance: how far beyond its corners a plane is followed, the most that a triangle's tolerance can be, and so
// how far before its box a triangle can reach.
const OVERSHOOT = 1e-3;
const TOLERANCE_LIMIT = 2e-3;
const WIDEST_REACH = 4e-3;
// What an orthographic view adds to that limit, in depth.
const FLAT_LIMIT = 2e-5;
// The error of a coordinate, as a share of it.
const ROUNDING = 2.4e-7;

// Its *nearness* is one over the distance along the view axis or, in an orthographic view, that distance itself. Depth is
// linear in it, and it is linear on the screen.
struct Plane {
    // A unit vector on the side from which the corners run counter-clockwise; zero if there is no area.
    normal: vec3f,
    // The cosine of the angle between that and the ray through its first corner.
    facing: f32,
    nearness: vec3f,
    range: vec2f,
    // Both are a constant, and a factor on how far the depth is from that at a nearness of 0.
    tolerance: vec2f,
    bias: vec2f,
}

fn plane_of(triangle: Triangle) -> Plane {
    let corners = triangle.corners;
    let normal = direction_or(cross(corners[1] - corners[0], corners[2] - corners[0]), vec3f(0.0));
    let distances = view.forward * corners;
    let magnitudes = max(max(abs(corners[0]), abs(corners[1])), max(abs(corners[2]), abs(triangle.origin)));
    let rounding = ROUNDING * dot(abs(normal), magnitudes);
    let offset = dot(normal, corners[0]);
    let across = normal * view.across;
    let along = dot(normal, view.forward);
    var plane = Plane();
    plane.normal = normal;
    var ends = distances;
    var divisor = along;
    if view.orthographic != 0u {
        plane.facing = along;
        plane.nearness = (vec3f(0.0, 0.0, offset) - across) / along;
        plane.tolerance = vec2f(abs(view.depth_terms.x) * rounding, 0.5 * TIE) / max(abs(along), 1.0 / 128.0) + vec2f(0.5 * ROUNDING, 0.0);
    } else {
        ends = 1.0 / distances;
        divisor = offset;
        plane.facing = offset / length(corners[0]);
        plane.nearness = (across + vec3f(0.0, 0.0, along)) / offset;
        plane.tolerance = vec2f(0.5 * TIE * view.depth_terms.x, rounding) / max(abs(offset), 1e-30);
    }
    let range = vec2f(min(ends.x, min(ends.y, ends.z)), max(ends.x, max(ends.y, ends.z)));
    plane.range = range + vec2f(-OVERSHOOT, OVERSHOOT) * abs(range);
    if view.orthographic == 0u && any(distances <= vec3f(0.0)) {
        plane.range = vec2f(-3e38, 3e38);
    }
    if !(abs(divisor) > 1e-30) {
        plane.nearness = vec3f(0.0, 0.0, ends.x);
    }
    if triangle.record.bias != 0u {
        // In the hardware's units, which are the last bit of the nearest corner's depth and the change over a pixel.
        let bias = unpack2x16float(triangle.record.bias);
        let depths = range * view.depth_terms.x + view.depth_terms.y;
        let unit = bitcast<f32>(bitcast<u32>(saturate(max(depths.x, depths.y))) & 0x7f800000u) / 8388608.0;
        let slope = abs(view.depth_terms.x) * max(abs(plane.nearness.x), abs(plane.nearness.y));
        plane.bias = vec2f(bias.x * unit + bias.y * slope, 0.0) + 3.0 * bias_steps(bias) * plane.tolerance;
    }
    return plane;
}

// Whether a one-sided triangle clearly shows its back, although snapping has turned it over. Culling its cluster by the cone of
// its normals then changes nothing.
fn is_turned_away(triangle: Triangle, plane: Plane) -> bool {
    let flags = triangle.record.flags;
    return (flags & GROUP_DOUBLE_SIDED) == 0u && select(plane.facing, -plane.facing, (flags & GROUP_MIRRORED) != 0u) > 1e-3;
}

// For a pixel's centre, which may lie outside the triangle.
fn unbounded(plane: Plane) -> Plane {
    var whole = plane;
    whole.range = vec2f(-3e38, 3e38);
    return whole;
}

fn nearness_at(plane: Plane, x: vec4f, y: vec4f) -> vec4f {
    let nearness = fma(plane.nearness.xxxx, x, fma(plane.nearness.yyyy, y, plane.nearness.zzzz));
    return clamp(nearness, plane.range.xxxx, plane.range.yyyy);
}

fn distance_of(nearness: f32) -> f32 {
    return select(1.0 / nearness, nearness, view.orthographic != 0u);
}

struct Depths {
    // Between the near plane and the far one.
    are_within: vec4<bool>,
    biased: vec4f,
    // Two triangles are coplanar where they are no farther apart than their tolerances together.
    tolerance: vec4f,
}

fn depths_of(plane: Plane, nearness: vec4f) -> Depths {
    let span = abs(view.depth_terms.x * nearness);
    let depth = fma(view.depth_terms.xxxx, nearness, view.depth_terms.yyyy);
    let limit = TOLERANCE_LIMIT * span + select(0.0, FLAT_LIMIT, view.orthographic != 0u);
    return Depths(
        (depth >= vec4f(0.0)) & (depth <= vec4f(1.0)),
        saturate(depth + fma(plane.bias.yyyy, span, plane.bias.xxxx)),
        min(fma(plane.tolerance.yyyy, span, plane.tolerance.xxxx), limit),
    );
}
