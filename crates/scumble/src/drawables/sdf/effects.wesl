// A shape's halo, glow and outline, from how closely a ray that misses the shape passes it.
//
// The effects' rows are: the greatest width in world units, the greatest in pixels, the field's reach, and the shape's
// own dimming; then for each effect its colour, and a row of both its widths and its dimming, which is negative if it is
// drawn on top.

import constants::{IN_PIXELS, ON_TOP, WHERE_HIDDEN};
import pass::{may_be_due, write_color};
import package::gpu::discarding::discard_fragment;
import package::draws::color::ColorAtDepth;
import package::draws::entry::unpack_entry;
import package::draws::removed::is_removed;
import package::gpu::math::{direction_or, max_component};
import package::view::uniform::view;
import super::field::{field, field_slope};
import super::hit::{Crossing, MARCH_STEPS, creep, crossing_of, first_hit, slope_step, tolerance_at};
import super::placed::{Placed, depth_at, distance_at, pixel_size, point_on, ray_through, sample_position};
import super::record::{Shape, numbers};
import super::varyings::{ShapeVaryings, placed_of, shaded_sample};

// The greatest width, in world units.
fn widest_band(placed: Placed, scale_factor: f32) -> f32 {
    let widths = numbers(placed.shape.effects);
    let m = placed.world_from_local;
    let center = m * ((placed.shape.low + placed.shape.high) * 0.5) + placed.translation;
    let farthest = dot(view.forward, center) + dot(abs(view.forward * m), (placed.shape.high - placed.shape.low) * 0.5);
    return max(widths.x, 1.25 * widths.y * scale_factor * pixel_size(farthest));
}

// How far a world unit can reach along each local axis.
fn local_reach(placed: Placed) -> vec3f {
    let rows = transpose(placed.local_from_world);
    return vec3f(length(rows[0]), length(rows[1]), length(rows[2]));
}

fn margin_of(placed: Placed, scale_factor: f32) -> vec3f {
    return local_reach(placed) * widest_band(placed, scale_factor) * numbers(placed.shape.effects).z;
}

// What the search along a ray minimises: the field, as an angle for widths in pixels. The slight slope settles on the
// nearest point where the ray runs along a flat face, so that depth does not flicker there.
fn closeness(crossing: Crossing, s: f32, value: f32) -> f32 {
    let biased = value + 1e-3 * s * length(crossing.direction);
    return biased / select(1.0, pixel_size(crossing.t + s), IN_PIXELS);
}

const GOLDEN = 0.381966;

// The point of the crossing at which the field is least, and the field there. Steps of a third of the distance find every
// dip, and a golden-section search then finds the bottom of the lowest, which is what keeps the bands free of grain.
fn lowest_point(shape: Shape, crossing: Crossing, limit: f32) -> vec2f {
    let speed = length(crossing.direction);
    // Its place, its field and its closeness.
    var best = vec3f(0.0, 1e30, 1e30);
    var around = vec2f(0.0);
    var previous = 0.0;
    var s = 0.0;
    for (var step = 0u; step < MARCH_STEPS; step++) {
        let value = field(shape, crossing.start + crossing.direction * s);
        let least = max(value / 3.0, max(value - min(best.y, limit), 0.02 * limit));
        let next = min(s + max(least / speed, creep(step, crossing.length)), crossing.length);
        if closeness(crossing, s, value) < best.z {
            best = vec3f(s, value, closeness(crossing, s, value));
            around = vec2f(previous, next);
        }
        if s >= crossing.length {
            break;
        }
        previous = s;
        s = next;
    }
    for (var step = 0u; step < 16u && best.y < 1.5 * limit; step++) {
        let upwards = around.y - best.x > best.x - around.x;
        let probe = mix(best.x, select(around.x, around.y, upwards), GOLDEN);
        let value = field(shape, crossing.start + crossing.direction * probe);
        if closeness(crossing, probe, value) < best.z {
            around = select(vec2f(around.x, best.x), vec2f(best.x, around.y), upwards);
            best = vec3f(probe, value, closeness(crossing, probe, value));
        } else {
            around = select(vec2f(probe, around.y), vec2f(around.x, probe), upwards);
        }
    }
    return best.xy;
}

struct Approach {
    t: f32,
    // In world units.
    distance: f32,
    // From the shape to the ray.
    offset: vec3f,
}

// The field measures in the shape's units, and under a stretch its nearest point is not the world's. So this slides
// that point over the surface towards the ray, keeping each move that brings it closer.
fn approach_from(placed: Placed, crossing: Crossing, lowest: vec2f) -> Approach {
    let m = placed.world_from_local;
    let gram = transpose(m * (1.0 / placed.stretch)) * (m * (1.0 / placed.stretch));
    let uneven = abs(gram[0] - vec3f(1.0, 0.0, 0.0)) + abs(gram[1] - vec3f(0.0, 1.0, 0.0)) + abs(gram[2] - vec3f(0.0, 0.0, 1.0));
    let stretched = max_component(uneven) > 0.01;
    let along = m * crossing.direction;
    var best = Approach(crossing.t + lowest.x, 1e30, vec3f(0.0));
    var anchor = vec3f(0.0);
    var probe = crossing.start + crossing.direction * lowest.x;
    var stride = max(lowest.y, tolerance_at(placed, best.t));
    for (var step = 0u; step < select(u32(IN_PIXELS), 32u, stretched); step++) {
        let slope = field_slope(placed.shape, probe, max(0.001 * stride, slope_step(placed, probe, best.t)));
        let normal = direction_or(slope.xyz, vec3f(0.0));
        let point = probe - normal * max(slope.w, 0.0);
        let s = clamp(dot(m * (point - crossing.start), along) / dot(along, along), 0.0, crossing.length);
        let offset = m * (crossing.start + crossing.direction * s - point);
        // Where the field understates the distance, the point falls short of the surface, and must not gain by that.
        let distance = length(offset) + max(field(placed.shape, point), 0.0) * placed.stretch;
        if distance < best.distance {
            best = Approach(crossing.t + s, distance, offset);
            // If the pull along the surface now points back, the move went past the nearest point.
            let pull = offset * m - normal * dot(offset * m, normal);
            stride *= select(1.5, 0.5, step != 0u && dot(point - anchor, pull) < 0.0);
            anchor = point;
        } else {
            stride *= 0.4;
        }
        probe = anchor + direction_or(best.offset * m, vec3f(0.0)) * stride;
    }
    if !stretched && !IN_PIXELS {
        return Approach(crossing.t + lowest.x, lowest.y * placed.stretch, best.offset);
    }
    return best;
}

// An effect's premultiplied colour, at a distance in world units and in logical pixels.
fn band(placed: Placed, number: u32, distance: vec2f, solid: bool) -> vec4f {
    let color = numbers(placed.shape.effects + 1u + 2u * number);
    let style = numbers(placed.shape.effects + 2u + 2u * number);
    let width = style.x + style.y;
    let remaining = select(0.0, saturate(1.0 - select(distance.x, distance.y, style.y > 0.0) / width), width > 0.0);
    let shown = select(select(f32(style.z >= 0.0), max(style.z, 0.0), WHERE_HIDDEN), f32(style.z < 0.0), ON_TOP);
    let alpha = saturate(color.a) * shown * select(remaining * remaining, f32(remaining > 0.0), solid);
    return vec4f(clamp(color.rgb, vec3f(0.0), vec3f(3e4)), 1.0) * alpha;
}

// Transparent where there is no effect. It returns and does not discard, as a software driver runs on after a discard.
fn effects_at(in: ShapeVaryings, sample: u32) -> ColorAtDepth {
    if !may_be_due(in.clip.xy) {
        return ColorAtDepth();
    }
    let placed = placed_of(in);
    let scale_factor = bitcast<f32>(unpack_entry(in.entry).detail);
    let ray = ray_through(sample_position(vec2u(in.clip.xy), sample));
    let crossing = crossing_of(placed, ray, margin_of(placed, scale_factor), distance_at(1.0));
    if !(crossing.length >= 0.0) || first_hit(placed, ray).found {
        return ColorAtDepth();
    }
    let limit = widest_band(placed, scale_factor) * length(local_reach(placed));
    let lowest = lowest_point(placed.shape, crossing, limit);
    // Within the solid and no hit: the surface is beyond the far plane.
    if lowest.y > limit || lowest.y < -tolerance_at(placed, crossing.t + lowest.x) {
        return ColorAtDepth();
    }
    let approach = approach_from(placed, crossing, lowest);
    // On the screen, an offset counts by its part across the ray, at the depth of the shape's own point.
    let offset = direction_or(approach.offset, vec3f(0.0)) * approach.distance;
    let deeper = dot(offset, view.forward);
    let pixels = length(offset - ray.direction * deeper) / max(pixel_size(approach.t - deeper), 1e-30);
    let distance = vec2f(approach.distance, pixels / scale_factor);
    let soft = band(placed, 0u, distance, false) + vec4f(band(placed, 1u, distance, false).rgb, 0.0);
    let outline = band(placed, 2u, distance, true);
    let position = point_on(ray, approach.t);
    if is_removed(unpack_entry(in.entry).slot, position) {
        return ColorAtDepth();
    }
    return ColorAtDepth(outline + soft * (1.0 - outline.a), min(depth_at(approach.t), in.clip.z));
}

fn paint(in: ShapeVaryings, sample: u32) -> ColorAtDepth {
    let found = effects_at(in, sample);
    if all(found.color == vec4f(0.0)) {
        discard_fragment();
    }
    return ColorAtDepth(write_color(shaded_sample(in, sample, found.depth, found.color)), found.depth);
}
