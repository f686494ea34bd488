// Puts a feature edge on the screen, as two marks: a strip on each side of its axis.
//
// Each strip lies on the nearest face on its side, as a decal would, so it shows exactly where that face does. Where a
// side has too little face, as at a silhouette, the other takes up to a pixel of the width. What is left goes on past
// the faces, in their planes.

import tables::geometry;
import package::draws::vertex::mesh_vertex;
import package::gpu::math::{direction_or, max_component};
import package::view::uniform::{to_clip, view};
import super::axis::in_axes;
import super::clip_segment::{between, heading, visible_range};
import super::edge::Mark;
import super::mesh::{entry_of, first_index, spot_of, style_of};
import super::shape::LARGEST_RADIUS;
import super::source::{Job, depth_per_pixel, job_of, pack_color, pack_flags, radius_parts, scale_of, to_pixel};

// A strip is nearer than its face by this share of its depth, and this share of the change over a pixel.
const EDGE_BIAS = vec2f(2e-6, 1.0 / 128.0);
// Past its face, a strip's depth changes by no more than this many pixels' lengths for each pixel. A steeper one
// gets no more bias, which would lift it through whatever covers its face.
const STEEPEST = 8.0;
// A strip runs past an end of its axis by no more than this many widths.
const LONGEST_SLANT = 4.0;
// A face or a strip that is narrower than this many pixels counts for nothing.
const NARROWEST = 1.0 / 32.0;

// A face beside an edge, as it lies on the screen.
struct Wing {
    // As in a `Mark`, and 0 for no face.
    side: f32,
    // How far from the axis it reaches at both ends, in pixels.
    extents: vec2f,
    slants: vec2f,
    // The change in depth over a pixel outwards.
    slope: f32,
}

// How far a step from a point takes it, in the mark's axes and in depth, to first order. Both are in clip space.
fn step_on_screen(mark: Mark, point: vec4f, step: vec4f) -> vec3f {
    let change = (step.xyz - point.xyz / point.w * step.w) / point.w;
    return vec3f(in_axes(mark.direction, change.xy * vec2f(0.5, -0.5) * view.size), change.z);
}

// `face` is an `EdgeFace`. The edge runs between `ends`, and the part of it that shows between `clips`.
fn wing_of(job: Job, mark: Mark, ends: mat2x3f, clips: mat2x4f, face: vec2u) -> Wing {
    let apex = mesh_vertex(entry_of(job), face.x).position - ends[0];
    let along = direction_or(ends[1] - ends[0], vec3f(0.0));
    let across = view.clip_from_relative * vec4f(apex - along * dot(apex, along), 0.0);
    let at_start = step_on_screen(mark, clips[0], across);
    let at_end = step_on_screen(mark, clips[1], across);
    let heights = max(abs(vec2f(at_start.y, at_end.y)), vec2f(1e-20));
    let extents = heights * bitcast<f32>(face.y);
    if !(max(extents.x, extents.y) >= NARROWEST) {
        return Wing();
    }
    let slants = vec2f(at_start.x, at_end.x) / heights;
    return Wing(sign(at_start.y), extents, slants, (at_start.z - mark.depth_slope.x * at_start.x) / heights.x);
}

// The nearer of two faces on a side, if any is there.
fn wing_on(side: f32, first: Wing, second: Wing) -> Wing {
    if first.side == side && (second.side != side || first.slope >= second.slope) {
        return first;
    }
    if second.side == side {
        return second;
    }
    return Wing();
}

// The width of the strip on the side that has more face.
fn wider_share(radii: vec2f, wider: Wing, narrower: Wing) -> vec2f {
    if wider.side == 0.0 {
        return radii;
    }
    return min(wider.extents, max(radii, 1.0 - narrower.extents));
}

fn mark_at(index: u32) -> Mark {
    let job = job_of(index);
    let style = style_of(job);
    let edge = (index - job.first) / 2u;
    let a = spot_of(job, style, 2u * edge);
    let b = spot_of(job, style, 2u * edge + 1u);
    let whole_a = to_clip(a.position);
    let whole_b = to_clip(b.position);
    let parts = radius_parts(style.size, max_component(scale_of(job.slot)));
    let range = visible_range(whole_a, whole_b, 8.0 * parts);
    let clips = mat2x4f(between(whole_a, whole_b, range.x), between(whole_a, whole_b, range.y));
    let w = vec2f(clips[0].w, clips[1].w);
    if !(a.shown && b.shown && parts.x + parts.y > 0.0 && range.x <= range.y && min(w.x, w.y) > 0.0) {
        return Mark();
    }

    var mark = Mark();
    mark.start = to_pixel(clips[0]);
    mark.direction = heading(whole_a, whole_b);
    mark.length = dot(mark.direction, to_pixel(clips[1]) - mark.start);
    if !(mark.length > 1e-3) {
        return Mark();
    }
    let depths = vec2f(clips[0].z, clips[1].z) / w;
    mark.depth_slope.x = (depths.y - depths.x) / mark.length;
    mark.side = select(-1.0, 1.0, (index - job.first) % 2u == 0u);

    // The faces follow the indices, which are as many as the job's marks.
    let faces = geometry((first_index(job) + job.count + 3u) / 4u + edge);
    let first = wing_of(job, mark, mat2x3f(a.position, b.position), clips, faces.xy);
    let second = wing_of(job, mark, mat2x3f(a.position, b.position), clips, faces.zw);
    var own = wing_on(mark.side, first, second);
    let other = wing_on(-mark.side, first, second);
    let radii = clamp(parts.x / w + parts.y, vec2f(0.5), vec2f(LARGEST_RADIUS));
    let lead = (own.extents.x + own.extents.y) - (other.extents.x + other.extents.y);
    if lead > 0.0 || (lead == 0.0 && mark.side > 0.0) {
        mark.widths = wider_share(radii, own, other);
    } else {
        mark.widths = 2.0 * radii - wider_share(radii, other, own);
    }
    if max(mark.widths.x, mark.widths.y) < NARROWEST {
        return Mark();
    }
    if own.side == 0.0 {
        own = Wing(mark.side, vec2f(0.0), -other.slants, -other.slope);
    }
    mark.slants = own.slants;
    mark.depth_slope.y = own.slope;
    let steepest = STEEPEST * depth_per_pixel(max(w.x, w.y));
    if all(mark.widths > own.extents + NARROWEST) && abs(own.slope) > steepest {
        // This turns the strip about its axis, which leaves its ends square to the edge.
        mark.slants *= steepest / abs(own.slope);
        mark.depth_slope.y = steepest * sign(own.slope);
    }
    // An end may fall short of its face's, but never reach past it.
    mark.slants = vec2f(max(mark.slants.x, -LONGEST_SLANT), min(mark.slants.y, LONGEST_SLANT));
    mark.depth = depths.x + dot(EDGE_BIAS, vec2f(max(depths.x, depths.y), min(length(mark.depth_slope), steepest)));

    let distances = vec2f(dot(view.forward, a.position), dot(view.forward, b.position));
    mark.distances = select(w, mix(distances.xx, distances.yy, range), view.orthographic != 0u);
    mark.color = pack_color(a.color);
    mark.flags = pack_flags(style);
    mark.slot = job.slot;
    mark.primitive = edge;
    return mark;
}
