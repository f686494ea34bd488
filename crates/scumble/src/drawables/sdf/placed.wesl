// A shape in its place, the rays that meet it, and its rectangle on the screen.

import package::gpu::math::max_component;
import package::view::rays::across_axis;
import package::view::samples::sample_offset;
import package::view::transform::Transform;
import package::view::uniform::{to_clip, view};
import super::record::{Shape, shape_at};

struct Job {
    // The first pixel, and the one just past the last.
    region: vec4u,
    // Physical pixels to a logical one.
    scale_factor: f32,
    // Of the queue's entries.
    item_count: u32,
}

// Not for fragment stages, which have few bindings to spare.
@group(3) @binding(0) var<storage> job: Job;

struct Placed {
    shape: Shape,
    world_from_local: mat3x3f,
    local_from_world: mat3x3f,
    // Relative to the eye.
    translation: vec3f,
    // The world length of the longest local axis; 0 if the shape is squashed flat, and so has no inside to draw.
    stretch: f32,
    slot: u32,
}

fn place_shape(slot: u32, record: u32, transform: Transform) -> Placed {
    let m = transform.linear;
    let largest = max_component(abs(m[0]) + abs(m[1]) + abs(m[2]));
    let s = m * (1.0 / largest);
    let cofactors = mat3x3f(cross(s[1], s[2]), cross(s[2], s[0]), cross(s[0], s[1]));
    let volume = dot(s[0], cofactors[0]);
    let stretch = largest * sqrt(max_component(vec3f(dot(s[0], s[0]), dot(s[1], s[1]), dot(s[2], s[2]))));
    let inverse = transpose(cofactors) * (1.0 / (volume * largest));
    return Placed(shape_at(record), m, inverse, transform.translation, select(0.0, stretch, largest > 1e-30 && abs(volume) > 1e-18), slot);
}

fn to_local(placed: Placed, position: vec3f) -> vec3f {
    return placed.local_from_world * (position - placed.translation);
}

// A ray's parameter is the distance along the view axis.
struct Ray {
    origin: vec3f,
    direction: vec3f,
}

fn point_on(ray: Ray, t: f32) -> vec3f {
    return ray.origin + ray.direction * t;
}

// The ray through a position in pixels.
fn ray_through(pixel: vec2f) -> Ray {
    let across = across_axis(pixel);
    if view.orthographic != 0u {
        return Ray(across, view.forward);
    }
    return Ray(vec3f(0.0), view.forward + across);
}

fn sample_position(pixel: vec2u, sample: u32) -> vec2f {
    return vec2f(pixel) + 0.5 + sample_offset(sample);
}

// Clip-space z is `x * t + y`.
fn depth_mapping() -> vec2f {
    let row = transpose(view.clip_from_relative)[2];
    return vec2f(dot(row.xyz, view.forward), row.w);
}

fn depth_at(t: f32) -> f32 {
    let mapping = depth_mapping();
    return saturate(select(mapping.x + mapping.y / t, mapping.x * t + mapping.y, view.orthographic != 0u));
}

// Undoes `depth_at`.
fn distance_at(depth: f32) -> f32 {
    let mapping = depth_mapping();
    return select(mapping.y / max(depth - mapping.x, 1e-30), (depth - mapping.y) / mapping.x, view.orthographic != 0u);
}

// The world length of a pixel.
fn pixel_size(t: f32) -> f32 {
    return select(t, 1.0, view.orthographic != 0u) * 2.0 / (view.size.y * view.projection_scale.y);
}

// Whole pixels that hold a box.
struct Rectangle {
    // Empty unless `low` is below `high`.
    low: vec2f,
    high: vec2f,
    // No point of the box is nearer.
    depth: f32,
}

// The rectangle of a shape's box, grown by a margin in local units, within the job's region.
fn rectangle_of(placed: Placed, margin: vec3f) -> Rectangle {
    let half = (placed.shape.high - placed.shape.low) * 0.5 + margin;
    let m = placed.world_from_local;
    let center = to_clip(m * ((placed.shape.low + placed.shape.high) * 0.5) + placed.translation);
    let axes = view.clip_from_relative * mat3x4f(vec4f(m[0], 0.0), vec4f(m[1], 0.0), vec4f(m[2], 0.0));
    var low = vec2f(1e30);
    var high = vec3f(-1e30);
    var all_below = vec3(true);
    var all_above = vec3(true);
    var passes_eye = false;
    for (var i = 0u; i < 8u; i++) {
        let corner = center + axes * select(-half, half, (vec3u(i) & vec3u(1u, 2u, 4u)) != vec3u(0u));
        all_below &= corner.xyz < vec3f(-corner.w, -corner.w, 0.0);
        all_above &= corner.xyz > vec3f(corner.w);
        passes_eye |= !(corner.w > 1e-30);
        low = min(low, corner.xy / corner.w);
        high = max(high, corner.xyz / corner.w);
    }
    if any(all_below | all_above) || placed.stretch == 0.0 {
        return Rectangle(vec2f(0.0), vec2f(0.0), 0.0);
    }
    let region = vec4f(job.region);
    if passes_eye {
        return Rectangle(region.xy, region.zw, 1.0);
    }
    let first = floor(vec2f(1.0 + low.x, 1.0 - high.y) * 0.5 * view.size - 0.05);
    let last = ceil(vec2f(1.0 + high.x, 1.0 - low.y) * 0.5 * view.size + 0.05);
    let slack = select(0.0, 1e-6, view.orthographic != 0u);
    return Rectangle(max(first, region.xy), min(last, region.zw), saturate(high.z * 1.0001 + slack));
}
