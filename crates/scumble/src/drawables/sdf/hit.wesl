// Where a ray meets a shape. Every pass, in fragment and compute stages alike, comes through here.

import constants::SECTIONED;
import package::gpu::math::{direction_or, max_component};
import package::view::sections::{NO_SECTION, kept_of, onto_section, section_depth};
import package::view::uniform::{to_camera, view};
import super::field::{field, field_slope, is_tree};
import super::placed::{Placed, Ray, depth_at, distance_at, pixel_size, point_on, to_local};
import super::primitives::{box_span, overlap, primitive_span};
import super::program::{op_of, to_leaf};
import super::record::numbers;

struct Hit {
    found: bool,
    // Along the view axis.
    t: f32,
    // Whether the surface is seen from within the solid.
    inside: bool,
    // The section whose plane it is on, or `NO_CAP`.
    cap: u32,
}

const NO_CAP = NO_SECTION;
const MISS = Hit(false, 0.0, false, NO_CAP);

// The part of a ray within a box, in the shape's coordinates. Starting afresh at the box keeps the numbers small.
struct Crossing {
    start: vec3f,
    // For each unit of `t`.
    direction: vec3f,
    // At the start.
    t: f32,
    // In units of `t`; negative if the ray misses the box.
    length: f32,
    // Whether it starts within the box.
    cut_short: bool,
}

// The crossing through the shape's box grown by a margin, from `after` to the far plane.
fn crossing_of(placed: Placed, ray: Ray, margin: vec3f, after: f32) -> Crossing {
    let shape = placed.shape;
    let origin = to_local(placed, ray.origin);
    let direction = placed.local_from_world * ray.direction;
    let half = (shape.high - shape.low) * 0.5 + margin;
    let span = box_span(origin - (shape.low + shape.high) * 0.5, direction, half);
    // A surface can lie on the box, and rounding must not put it outside.
    let slack = 1e-4 * length(half) / length(direction) + 1e-6 * abs(span.y);
    let seen = overlap(span + vec2f(-slack, slack), vec2f(after, distance_at(0.0)));
    let length = select(-1.0, seen.y - seen.x, span.x <= span.y);
    return Crossing(origin + direction * seen.x, direction, seen.x, length, seen.x == after);
}

const MARCH_STEPS = 256u;

// The least length of a march's step. It starts as next to nothing, and grows so that the steps add up to more than the
// crossing: a march that grazes a surface ends less exactly, but it always ends at a surface or beyond the box.
fn creep(step: u32, crossing: f32) -> f32 {
    return crossing * exp2((f32(step) - f32(MARCH_STEPS)) / 14.0 - 4.0);
}

// A hundredth of a pixel in the shape's units, or what rounding allows.
fn tolerance_at(placed: Placed, t: f32) -> f32 {
    let size = max_component(max(abs(placed.shape.low), abs(placed.shape.high)));
    return max(0.01 * pixel_size(t) / placed.stretch, 5e-7 * size);
}

// Sphere tracing. A step that lands beyond the surface is followed by bisection, and a hit by up to two secant steps,
// which are kept if they get closer. With `leaving`, the crossing starts on the surface, and the hit is where it comes out.
fn march(placed: Placed, crossing: Crossing, leaving: bool) -> Hit {
    let speed = length(crossing.direction);
    var side = select(1.0, -1.0, leaving);
    var s = 0.0;
    // The last point on the starting side, with its distance.
    var before = vec2f(0.0, select(1e30, -1e30, leaving));
    var beyond = -1.0;
    // The point nearest to the surface, with its distance, once one is within the tolerance.
    var best = vec2f(0.0, 1e30);
    var polished = 0u;
    for (var step = 0u; step < MARCH_STEPS + 16u; step++) {
        let value = field(placed.shape, crossing.start + crossing.direction * s);
        if step == 0u && crossing.cut_short && value < 0.0 {
            side = -1.0;
        }
        let distance = side * value;
        let tolerance = tolerance_at(placed, crossing.t + s);
        let arrives = distance < tolerance && distance <= before.y;
        if polished != 0u || (arrives && (distance > -tolerance || step == 0u)) {
            if abs(distance) >= best.y {
                break;
            }
            best = vec2f(s, abs(distance));
            let closing = select((before.y - distance) / (s - before.x), speed, step == 0u);
            if polished == 2u || best.y < 0.01 * tolerance || !(closing > 0.01 * speed) {
                break;
            }
            before = vec2f(s, distance);
            s += distance / closing;
            polished++;
            continue;
        }
        if arrives {
            beyond = s;
        } else {
            before = vec2f(s, distance);
        }
        if beyond >= 0.0 {
            s = 0.5 * (before.x + beyond);
        } else if s >= crossing.length {
            return MISS;
        } else {
            s = min(s + max(max(distance, tolerance) / speed, creep(step, crossing.length)), crossing.length);
        }
    }
    return Hit(best.y < 1e30 || beyond >= 0.0, crossing.t + max(select(s, best.x, best.y < 1e30), 0.0), side < 0.0, NO_CAP);
}

fn uncut_hit_after(placed: Placed, ray: Ray, after: f32, leaving: bool) -> Hit {
    let crossing = crossing_of(placed, ray, vec3f(0.0), after);
    if !(crossing.length >= 0.0) {
        return MISS;
    }
    let leaf = op_of(placed.shape, 0u);
    if is_tree(placed.shape) || !leaf.special {
        return march(placed, crossing, leaving);
    }
    let origin = to_leaf(leaf, vec4f(crossing.start, 1.0));
    let speed = length(crossing.direction);
    let direction = to_leaf(leaf, vec4f(crossing.direction / speed, 0.0));
    let span = primitive_span(leaf.kind, numbers(leaf.row + 4u).xyz, origin, direction) / speed;
    let inside = leaving || (crossing.cut_short && span.x < 0.0);
    let s = select(span.x, span.y, inside);
    return Hit(span.x <= span.y && span.y >= 0.0 && s <= crossing.length, crossing.t + max(s, 0.0), inside, NO_CAP);
}

// The same within a span whose ends may be capped.
fn hit_within(placed: Placed, ray: Ray, kept: vec2f, caps: vec2u, leaving: bool) -> Hit {
    if kept.x > kept.y {
        return MISS;
    }
    let hit = uncut_hit_after(placed, ray, kept.x, leaving);
    if hit.found && hit.inside && !leaving && caps.x != NO_CAP {
        return Hit(true, kept.x, false, caps.x);
    }
    // A face that lies in a plane stays.
    if hit.found && hit.t > kept.y + 1e-6 * abs(kept.y) {
        return Hit(hit.inside && caps.y != NO_CAP, kept.y, true, caps.y);
    }
    return hit;
}

// The same on what the view's sections leave of the shape: before a corner's gap, or else after it.
fn hit_after(placed: Placed, ray: Ray, after: f32, leaving: bool) -> Hit {
    let kept = kept_of(placed.slot, ray.origin, ray.direction, after);
    let has_gap = kept.gap.x < kept.gap.y;
    var span = vec2f(kept.span.x, select(kept.span.y, kept.gap.x, has_gap));
    var caps = vec2u(kept.span_caps.x, select(kept.span_caps.y, kept.gap_caps.x, has_gap));
    var hit = MISS;
    for (var part = 0u; part <= u32(SECTIONED && has_gap) && !hit.found; part++) {
        hit = hit_within(placed, ray, span, caps, leaving);
        span = vec2f(kept.gap.y, kept.span.y);
        caps = vec2u(kept.gap_caps.y, kept.span_caps.y);
    }
    return hit;
}

// The depth of a hit by the ray through a position in pixels.
fn hit_depth(hit: Hit, pixel: vec2f) -> f32 {
    if hit.cap != NO_CAP {
        return section_depth(hit.cap, pixel);
    }
    return depth_at(hit.t);
}

// The first surface beyond the near plane. From within the solid, that is its inner wall.
fn first_hit(placed: Placed, ray: Ray) -> Hit {
    return hit_after(placed, ray, distance_at(1.0), false);
}

// Where a ray that is in the solid from `t` on comes out. The ray may be any, such as a refracted one.
fn exit_after(placed: Placed, ray: Ray, t: f32) -> Hit {
    return hit_after(placed, ray, t, true);
}

// The step of a slope at a local point: a twentieth of a pixel, or what rounding allows.
fn slope_step(placed: Placed, local: vec3f, t: f32) -> f32 {
    return max(5.0 * tolerance_at(placed, t), 1e-4 * max_component(abs(local)));
}

struct SurfacePoint {
    // Relative to the eye.
    position: vec3f,
    // A unit vector that points out of the solid.
    normal: vec3f,
    local: vec3f,
    local_normal: vec3f,
}

fn surface_point(placed: Placed, ray: Ray, hit: Hit) -> SurfacePoint {
    let position = point_on(ray, hit.t);
    let local = to_local(placed, position);
    if hit.cap != NO_CAP {
        let outward = view.sections.planes[hit.cap].xyz;
        return SurfacePoint(onto_section(hit.cap, position), outward, local, outward * placed.world_from_local);
    }
    let gradient = field_slope(placed.shape, local, slope_step(placed, local, hit.t)).xyz;
    let normal = direction_or(gradient * placed.local_from_world, to_camera(position));
    return SurfacePoint(position, normal, local, gradient);
}
