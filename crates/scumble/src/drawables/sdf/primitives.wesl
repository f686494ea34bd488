// The distance to each primitive, as `primitive.rs` in the scene has it, and where a ray meets the convex ones.

import package::gpu::math::max_component;
import super::record::numbers;

const SPHERE = 0u;
const CUBOID = 1u;
const CAPSULE = 2u;
const CYLINDER = 3u;
const CONE = 4u;
const ELLIPSOID = 5u;
const TORUS = 6u;
const HALF_SPACE = 7u;
// 8 is an extrusion.
const REVOLUTION = 9u;

fn corner_distance(beyond: vec2f) -> f32 {
    return length(max(beyond, vec2f(0.0))) + min(max(beyond.x, beyond.y), 0.0);
}

// From the nearest point of an edge, given the offset from its start.
fn off_edge(offset: vec2f, edge: vec2f) -> vec2f {
    return offset - edge * saturate(dot(offset, edge) / max(dot(edge, edge), 1e-30));
}

fn cone_distance(section: vec2f, radius: f32, half_height: f32) -> f32 {
    let from_rim = section - vec2f(radius, -half_height);
    let slant = vec2f(-radius, 2.0 * half_height);
    let inside = from_rim.y > 0.0 && slant.x * from_rim.y > slant.y * from_rim.x;
    return min(length(vec2f(max(from_rim.x, 0.0), from_rim.y)), length(off_edge(from_rim, slant))) * select(1.0, -1.0, inside);
}

fn newton_step(shifted: f32, product: vec3f, excess: vec3f) -> f32 {
    let inverse = 1.0 / (shifted + excess);
    let q = product * inverse;
    return shifted + (length(q) - 1.0) * dot(q, q) / dot(q, q * inverse);
}

fn ellipsoid_distance(point: vec3f, radii: vec3f) -> f32 {
    let unit = max_component(radii);
    let p = max(abs(point / unit), vec3f(1e-6));
    let r = radii / unit;
    let least = -max_component(-r * r);
    let excess = max(r * r - least, vec3f(0.0));
    // Written out, as some drivers count the steps of every loop against one budget.
    var shifted = newton_step(newton_step(max_component(r * p - excess), r * p, excess), r * p, excess);
    shifted = newton_step(newton_step(shifted, r * p, excess), r * p, excess);
    shifted = newton_step(newton_step(shifted, r * p, excess), r * p, excess);
    return (shifted - least) * length(p / (shifted + excess)) * unit;
}

// A row for each edge: its start and its end.
fn profile_distance(point: vec2f, first: u32, count: u32, revolved: bool) -> f32 {
    var nearest = 1e30;
    var inside = false;
    for (var row = first; row < first + count; row++) {
        let ends = numbers(row);
        let edge = ends.zw - ends.xy;
        let offset = point - ends.xy;
        if !(revolved && count > 1u && ends.x == 0.0 && ends.z == 0.0) {
            let off = off_edge(offset, edge);
            nearest = min(nearest, dot(off, off));
        }
        let crosses = (ends.y > point.y) != (ends.w > point.y) && (edge.x * offset.y - edge.y * offset.x) * edge.y > 0.0;
        inside = inside != crosses;
    }
    return sqrt(nearest) * select(1.0, -1.0, inside);
}

fn primitive_distance(kind: u32, words: vec4u, p: vec3f) -> f32 {
    let size = bitcast<vec3f>(words.xyz);
    let section = vec2f(length(p.xz), p.y);
    switch kind {
        case SPHERE: {
            return length(p) - size.x;
        }
        case CUBOID: {
            let beyond = abs(p) - size;
            return length(max(beyond, vec3f(0.0))) + min(max_component(beyond), 0.0);
        }
        case CAPSULE: {
            return length(vec2f(section.x, max(abs(p.y) - size.y, 0.0))) - size.x;
        }
        case CYLINDER: {
            return corner_distance(abs(section) - size.xy);
        }
        case CONE: {
            return cone_distance(section, size.x, size.y);
        }
        case ELLIPSOID: {
            return ellipsoid_distance(p, size);
        }
        case TORUS: {
            return length(vec2f(section.x - size.x, p.y)) - size.y;
        }
        case HALF_SPACE: {
            return dot(p, size);
        }
        default: {
            let revolved = kind == REVOLUTION;
            let flat = profile_distance(select(p.xy, section, revolved), words.z, words.w, revolved) - size.x;
            return select(corner_distance(vec2f(flat, abs(p.z) - size.y)), flat, revolved);
        }
    }
}

// A span is the part of a ray that is inside something: from x to y, and empty if x is the greater.
const NO_SPAN = vec2f(1e30, -1e30);
const WHOLE_SPAN = vec2f(-1e30, 1e30);

fn overlap(a: vec2f, b: vec2f) -> vec2f {
    return vec2f(max(a.x, b.x), min(a.y, b.y));
}

fn slab_span(origin: f32, direction: f32, half: f32) -> vec2f {
    if abs(direction) < 1e-25 {
        return select(NO_SPAN, WHOLE_SPAN, abs(origin) <= half);
    }
    return (vec2f(-half, half) * sign(direction) - origin) / direction;
}

fn box_span(origin: vec3f, direction: vec3f, half: vec3f) -> vec2f {
    let across = overlap(slab_span(origin.x, direction.x, half.x), slab_span(origin.y, direction.y, half.y));
    return overlap(across, slab_span(origin.z, direction.z, half.z));
}

// Measured from the ray's closest point, as the usual discriminant loses its digits at a silhouette.
fn ball_span(origin: vec3f, direction: vec3f, radius: f32) -> vec2f {
    let speed2 = dot(direction, direction);
    let middle = -dot(origin, direction) / max(speed2, 1e-36);
    let closest = origin + direction * middle;
    let chord2 = radius * radius - dot(closest, closest);
    let span = select(middle + vec2f(-1.0, 1.0) * sqrt(max(chord2, 0.0) / speed2), WHOLE_SPAN, speed2 < 1e-30);
    return select(NO_SPAN, span, chord2 >= 0.0);
}

fn cylinder_span(origin: vec3f, direction: vec3f, size: vec2f) -> vec2f {
    let flat = vec3f(1.0, 0.0, 1.0);
    let span = overlap(ball_span(origin * flat, direction * flat, size.x), slab_span(origin.y, direction.y, size.y));
    return select(NO_SPAN, span, span.x <= span.y);
}

// Of the cone x² + z² ≤ y², below its tip at the origin.
fn nappe_span(origin: vec3f, direction: vec3f) -> vec2f {
    let signs = vec3f(1.0, -1.0, 1.0);
    let a = dot(direction * signs, direction);
    let b = dot(direction * signs, origin);
    let moment = cross(origin, direction);
    let discriminant = dot(moment * signs, moment);
    if discriminant < 0.0 && a > 0.0 {
        return NO_SPAN;
    }
    let q = -b - select(-1.0, 1.0, b >= 0.0) * sqrt(max(discriminant, 0.0));
    let one = q / select(a, 1e-25, abs(a) < 1e-25);
    let other = select(dot(origin * signs, origin) / q, one, q == 0.0);
    let roots = vec2f(min(one, other), max(one, other));
    // A steep ray is inside both halves of the double cone, one on each side of the roots.
    let steep = select(vec2f(-1e30, roots.x), vec2f(roots.y, 1e30), direction.y < 0.0);
    return select(roots, steep, a <= -1e-25);
}

// For the kinds up to the ellipsoid.
fn primitive_span(kind: u32, size: vec3f, origin: vec3f, direction: vec3f) -> vec2f {
    switch kind {
        case CUBOID: {
            return box_span(origin, direction, size);
        }
        case CYLINDER: {
            return cylinder_span(origin, direction, size.xy);
        }
        case CAPSULE: {
            let side = cylinder_span(origin, direction, size.xy);
            let top = ball_span(origin - vec3f(0.0, size.y, 0.0), direction, size.x);
            let bottom = ball_span(origin + vec3f(0.0, size.y, 0.0), direction, size.x);
            return vec2f(min(side.x, min(top.x, bottom.x)), max(side.y, max(top.y, bottom.y)));
        }
        case CONE: {
            let unit = vec3f(size.x, 2.0 * size.y, size.x);
            let nappe = nappe_span((origin - vec3f(0.0, size.y, 0.0)) / unit, direction / unit);
            return overlap(nappe, slab_span(origin.y, direction.y, size.y));
        }
        default: {
            return ball_span(origin / size, direction / size, 1.0);
        }
    }
}
