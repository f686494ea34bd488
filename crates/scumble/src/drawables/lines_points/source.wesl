// What the sources of marks have in common. The module that is linked as `source` declares `style_of`, `spot_of`,
// `link_of`, and `number_of`, which is what a pick of a billboard reports. From those, the `mark_at` of the one linked as
// `placement` makes a mark in its shape.

import constants::TRAILS;
import tables::geometry;
import package::gpu::math::{pack_half4, unpack_half4};
import package::gpu_scene::geometry::vertex_index_at;
import package::gpu_scene::looks::{fade_of, tint_of};
import package::view::transform::{transform_of, transform_point};
import package::view::uniform::view;

struct Batch {
    region: vec4u,
    // The marks that this dispatch is about.
    first: u32,
    count: u32,
    // Where the jobs are in `work`.
    job_row: u32,
    job_count: u32,
    // The rank of mark 0 in the visibility buffer.
    first_rank: u32,
    scale_factor: f32,
}

@group(3) @binding(0) var<uniform> batch: Batch;
// A page of records, the indices of their quads, and the jobs.
@group(3) @binding(1) var<storage, read_write> work: array<vec4u>;

// A run of marks of one item.
struct Job {
    first: u32,
    count: u32,
    slot: u32,
    // The row of its style; for a mesh, its size, with its shape in the last bits.
    style: u32,
    // The source's own.
    own: vec4u,
}

fn job_of(mark: u32) -> Job {
    // The last that starts at or before the mark.
    var number = 0u;
    for (var stride = 1u << firstLeadingBit(batch.job_count); stride > 0u; stride >>= 1u) {
        if number + stride < batch.job_count && work[batch.job_row + 2u * (number + stride)].x <= mark {
            number += stride;
        }
    }
    let row = work[batch.job_row + 2u * number];
    return Job(row.x, row.y, row.z, row.w, work[batch.job_row + 2u * number + 1u]);
}

// `style.rs` writes these fields in this order.
struct Style {
    color: vec4f,
    // In world units if positive, and in logical pixels if negative.
    size: f32,
    aspect: f32,
    rotation: f32,
    lift: f32,
    // Words of the geometry table; 0 for none.
    positions: u32,
    colors: u32,
    sizes: u32,
    segments: u32,
    flags: u32,
    miter_limit: f32,
    cutoff: f32,
    trail_width: f32,
    // Where each dash and gap ends; or the matrix of the texture coordinates.
    pattern: vec4f,
    // The middle of the lines, and the offset of the dashes; or the offset of the texture coordinates, and the anchor.
    origin: vec4f,
    trail_duration: f32,
    trail_segments: u32,
    color_count: u32,
    size_count: u32,
}

// The first of a style's rows that are its source's own.
const OWN_ROW = 7u;

fn floats_at(row: u32) -> vec4f {
    return bitcast<vec4f>(geometry(row));
}

fn stored_style(row: u32) -> Style {
    let sizes = floats_at(row + 1u);
    let streams = geometry(row + 2u);
    let limits = floats_at(row + 3u);
    let counts = geometry(row + 6u);
    return Style(
        floats_at(row),
        select(sizes.x, limits.w, TRAILS), sizes.y, sizes.z, sizes.w,
        streams.x, streams.y, streams.z, streams.w,
        geometry(row + 3u).x, limits.y, limits.z, limits.w,
        floats_at(row + 4u),
        floats_at(row + 5u),
        bitcast<f32>(counts.x), counts.y, counts.z, counts.w,
    );
}

fn float_at(word: u32) -> f32 {
    return bitcast<f32>(vertex_index_at(word));
}

fn color_at(stream: u32, index: u32) -> vec4f {
    return unpack_half4(vec2u(vertex_index_at(stream + 2u * index), vertex_index_at(stream + 2u * index + 1u)));
}

// A vertex, relative to the eye.
struct Spot {
    position: vec3f,
    // With straight alpha.
    color: vec4f,
    // Multiplies the style's.
    size: f32,
    shown: bool,
}

// By the bits, as a compiler may assume that no number is NaN.
fn is_finite(v: vec3f) -> bool {
    return all((bitcast<vec3u>(v) & vec3u(0x7f800000u)) != vec3u(0x7f800000u));
}

fn styled_spot(job: Job, style: Style, local: vec3f, color: vec4f, size: f32, shown: bool) -> Spot {
    let position = transform_point(transform_of(job.slot), local);
    let finite = is_finite(local) && is_finite(position);
    return Spot(position, color * style.color * tint_of(job.slot) * vec4f(1.0, 1.0, 1.0, fade_of(job.slot)), size, shown && finite);
}

// A segment, by the indices of spots.
struct Link {
    ends: vec2u,
    // The far end of the segment that follows.
    after: u32,
    // The steps to the segments before and after; 0 for a cap.
    neighbours: vec2i,
    // How far along its polyline each end is.
    distances: vec2f,
    shown: bool,
}

// The spots of trails are numbered by particle, and then back from its head. This gives the two apart.
fn particle_and_step(style: Style, index: u32) -> vec2u {
    let spots = select(1u, style.trail_segments + 1u, TRAILS);
    return vec2u(index / spots, index % spots);
}

fn trail_fade(style: Style, steps: u32) -> vec4f {
    return vec4f(1.0, 1.0, 1.0, 1.0 - f32(steps) / f32(max(style.trail_segments, 1u)));
}

fn trail_link(style: Style, number: u32) -> Link {
    let start = number + number / style.trail_segments;
    let steps = number % style.trail_segments;
    let neighbours = vec2i(-i32(steps > 0u), i32(steps + 1u < style.trail_segments));
    return Link(vec2u(start, start + 1u), start + 2u, neighbours, vec2f(0.0), true);
}

// The lengths of a slot's axes.
fn scale_of(slot: u32) -> vec3f {
    let linear = transform_of(slot).linear;
    return vec3f(length(linear[0]), length(linear[1]), length(linear[2]));
}

// The pixels that a world unit covers where the clip-space w is 1.
fn pixels_per_unit() -> f32 {
    return 0.5 * view.projection_scale.y * view.size.y;
}

// Half a size in pixels, as a part that is divided by w and one that is not.
fn radius_parts(size: f32, scale: f32) -> vec2f {
    return 0.5 * vec2f(max(size, 0.0) * scale * pixels_per_unit(), max(-size, 0.0) * batch.scale_factor);
}

// How much the depth grows towards the camera over the length that one pixel has there.
fn depth_per_pixel(w: f32) -> f32 {
    let m = view.clip_from_relative;
    return select(m[3].z / w, length(vec3f(m[0].z, m[1].z, m[2].z)), view.orthographic != 0u) / pixels_per_unit();
}

fn lifted_depth(clip: vec4f, style: Style) -> f32 {
    return clip.z / clip.w + style.lift * batch.scale_factor * depth_per_pixel(clip.w);
}

fn to_pixel(clip: vec4f) -> vec2f {
    return (clip.xy / clip.w * vec2f(0.5, -0.5) + 0.5) * view.size;
}

fn pack_color(color: vec4f) -> vec2u {
    return pack_half4(vec4f(max(color.rgb, vec3f(0.0)), saturate(color.a)));
}

// A style's flags, with its alpha cut-off above them.
fn pack_flags(style: Style) -> u32 {
    return style.flags | pack2x16float(vec2f(0.0, clamp(style.cutoff, 0.0, 2.0)));
}
