// The `pen` that drawables draw a drawing's lines with.
//
// A line is tested against the depths only along its axis, and where it shows is painted at its full width, so that no surface beside
// it can thin it (Cole and Finkelstein, 2009). It shows where a sample close by is no nearer than the plane of its own face, which
// needs no lift towards the camera. Each pixel keeps the most that any line covers of it.

import constants::{DASHED, SAMPLES, SECTIONED};
import package::draws::removed::is_clipped;
import package::gpu_scene::looks::{fade_of, solid_layers_of};
import package::view::boxes::{Box, extent_of};
import package::view::samples::{SAMPLE_X, SAMPLE_Y};
import package::view::sections::{NO_SECTION, is_cut, is_off_cut};
import package::view::ties::tie_margin;
import package::view::uniform::{on_view, to_clip, view};

struct Nib {
    // In physical pixels.
    width: f32,
    // The least share of their strength that the lines of ghosts have.
    ghost_strength: f32,
    padding: vec2f,
}

@group(2) @binding(0) var<uniform> nib: Nib;
// For each pixel, as the bits of a share.
@group(2) @binding(1) var<storage, read_write> coverage: array<atomic<u32>>;
// The depths of each pixel's samples, and a pyramid of the farthest in each 2 × 2 pixels.
@group(2) @binding(2) var sample_depths: texture_2d<f32>;
@group(2) @binding(3) var farthest_depths: texture_2d<f32>;

// The most steps of a line that one thread should draw alone.
const SHORT = 12u;
// A face whose depth changes by more than this many pixels' lengths over a pixel is seen too nearly edge on to go by.
const STEEPEST = 8.0;
// How much nearer than its face a sample may be, in pixels' lengths, as the face may go on in a curve.
const CURVING = 1.0 / 32.0;
// In logical pixels: a dash, and that with its gap.
const DASH = vec2f(5.0, 8.0);
const HIDDEN_STRENGTH = 0.6;

// Positions are relative to the eye.
struct Line {
    start: vec3f,
    end: vec3f,
    // Another point of its face.
    apex: vec3f,
    slot: u32,
    // Those in whose planes it lies, or `NO_SECTION`.
    sections: vec2u,
    // Whether its other side shows what is behind, and not a face that draws this line too.
    is_end: bool,
    is_clipped: bool,
    // Whether it is known that no section removes any of it.
    is_whole: bool,
}

// Where a section crosses a triangle, whose face is on the side that the section keeps; or with a `side` of -1, on the other. If it
// does not cross it, the line is a point that draws nothing.
fn line_through(slot: u32, triangle: mat3x3f, section: u32, side: f32) -> Line {
    let plane = view.sections.planes[section] * side;
    let heights = plane.xyz * triangle + plane.w;
    let is_removed = heights > vec3f(0.0);
    if all(is_removed) || !any(is_removed) {
        return Line();
    }
    // The corner that is alone on its side.
    let first = select(select(0u, 1u, is_removed.x == is_removed.z), 2u, is_removed.x == is_removed.y);
    let others = (first + vec2u(1u, 2u)) % 3u;
    let shares = heights[first] / (heights[first] - vec2f(heights[others.x], heights[others.y]));
    let lowest = select(select(2u, 1u, heights.y <= heights.z), 0u, heights.x <= min(heights.y, heights.z));
    let start = mix(triangle[first], triangle[others.x], shares.x);
    return Line(start, mix(triangle[first], triangle[others.y], shares.y), triangle[lowest], slot, vec2u(section, NO_SECTION), true, false, false);
}

// How far from its axis a line can paint.
fn spare_pixels() -> f32 {
    return 0.5 * nib.width + 1.5;
}

// How much depth changes over the length of a pixel along the view axis.
fn depth_per_pixel(depth: f32) -> f32 {
    return abs(select(depth - view.depth_terms.y, view.depth_terms.x, view.orthographic != 0u)) * length(view.across[0]);
}

// Whether all lines between two corners on the screen, and behind some depth, are hidden. It reads so many cells each way.
fn is_behind(corners: mat2x2f, nearest: f32, cells: u32) -> bool {
    let first = clamp(min(corners[0], corners[1]) - 1.5, vec2f(0.0), view.size - 1.0);
    let last = clamp(max(corners[0], corners[1]) + 1.5, vec2f(0.0), view.size - 1.0);
    let level = u32(max(ceil(log2(max(max(last.x - first.x, last.y - first.y), 1.0) / f32(cells - 1u))), 1.0));
    if DASHED || level > textureNumLevels(farthest_depths) {
        return false;
    }
    var farthest = 1.0;
    for (var i = 0u; i < cells * cells; i++) {
        let cell = min((vec2u(first) >> vec2u(level)) + vec2u(i % cells, i / cells), vec2u(last) >> vec2u(level));
        farthest = min(farthest, textureLoad(farthest_depths, cell, i32(level) - 1).x);
    }
    return nearest + 4.0 * STEEPEST * depth_per_pixel(nearest) + 4.0 * tie_margin(nearest, vec2f(0.0)) < farthest;
}

fn is_covered(box: Box) -> bool {
    let extent = extent_of(box, view.clip_from_relative);
    let corners = mat2x2f(on_view(vec4f(extent.least, 0.0, 1.0)), on_view(vec4f(extent.most.xy, 0.0, 1.0)));
    return extent.least_w > 0.0 && is_behind(corners, extent.most.z, 4u);
}

// What is in view of a line.
struct Shown {
    // In clip space, and how far along the line they are.
    clips: mat2x4f,
    shares: vec2f,
}

// The shares of a line between which three values, given at its ends, are not negative.
fn span_inside(start: vec3f, end: vec3f) -> vec2f {
    let crossings = select(start / (start - end), vec3f(2.0), max(start, end) < vec3f(0.0));
    let first = select(vec3f(0.0), crossings, start < vec3f(0.0));
    let last = select(vec3f(1.0), min(crossings, vec3f(1.0)), end < vec3f(0.0));
    return vec2f(max(first.x, max(first.y, first.z)), min(last.x, min(last.y, last.z)));
}

// It is cut a little outside the view.
fn shown_of(line: Line) -> Shown {
    let a = to_clip(line.start);
    let b = to_clip(line.end);
    let sides = 1.0 + 2.0 * spare_pixels() / view.size;
    // How far each end is within the lower and the upper bounds of x, y and z.
    let low = span_inside(a.xyz + vec3f(sides * a.w, 0.0), b.xyz + vec3f(sides * b.w, 0.0));
    let high = span_inside(vec3f(sides, 1.0) * a.w - a.xyz, vec3f(sides, 1.0) * b.w - b.xyz);
    let shares = vec2f(max(low.x, high.x), select(min(low.y, high.y), -1.0, all(line.start == line.end)));
    return Shown(mat2x4f(mix(a, b, shares.x), mix(a, b, shares.y)), shares);
}

// The columns or rows that it paints, or 0 if it cannot show.
fn steps_of(line: Line) -> u32 {
    let shown = shown_of(line);
    let ends = mat2x2f(on_view(shown.clips[0]), on_view(shown.clips[1]));
    let way = abs(ends[1] - ends[0]);
    let nearest = max(shown.clips[0].z / shown.clips[0].w, shown.clips[1].z / shown.clips[1].w);
    return select(0u, u32(max(way.x, way.y) + nib.width) + 2u, shown.shares.x <= shown.shares.y && !is_behind(ends, nearest, 3u));
}

// A line on the screen, with its face.
struct Axis {
    start: vec2f,
    // Unit vectors: along it, and towards its face.
    along: vec2f,
    across: vec2f,
    length: f32,
    depths: vec2f,
    // How the depth changes over a pixel: along it beyond its ends, and towards its face.
    slopes: vec2f,
    is_end: bool,
}

fn axis_of(line: Line, shown: Shown) -> Axis {
    var axis: Axis;
    axis.start = on_view(shown.clips[0]);
    let way = on_view(shown.clips[1]) - axis.start;
    axis.length = max(length(way), 1e-6);
    axis.along = select(way / axis.length, vec2f(1.0, 0.0), axis.length <= 1e-6);
    axis.depths = vec2f(shown.clips[0].z / shown.clips[0].w, shown.clips[1].z / shown.clips[1].w);
    let along_slope = (axis.depths.y - axis.depths.x) / axis.length;

    // A step towards the apex, to first order.
    let point = 0.5 * (shown.clips[0] + shown.clips[1]);
    let step = to_clip(line.apex) - point;
    let change = (step.xyz - point.xyz / point.w * step.w) / point.w;
    let moved = change.xy * vec2f(0.5, -0.5) * view.size;
    let normal = vec2f(-axis.along.y, axis.along.x);
    axis.across = select(normal, -normal, dot(normal, moved) < 0.0);
    let slope = (change.z - along_slope * dot(axis.along, moved)) / max(dot(axis.across, moved), 1e-20);

    let steepest = STEEPEST * depth_per_pixel(max(axis.depths.x, axis.depths.y));
    axis.slopes = vec2f(select(along_slope, 0.0, steepest < abs(along_slope)), select(max(slope, -steepest), 0.0, steepest < slope));
    axis.is_end = line.is_end;
    return axis;
}

// Whether any sample of a pixel near a point of the axis lets that show.
fn shows_in(axis: Axis, point: vec2f, pixel: vec2f) -> bool {
    let depths = textureLoad(sample_depths, vec2u(clamp(pixel, vec2f(0.0), view.size - 1.0)), 0);
    let x = pixel.x + 0.5 + SAMPLE_X * f32(SAMPLES > 1u);
    let y = pixel.y + 0.5 + SAMPLE_Y * f32(SAMPLES > 1u);
    let is_near = (x - point.x) * (x - point.x) + (y - point.y) * (y - point.y) < vec4f(select(2.0, 0.5, SAMPLES > 1u));
    let along = (x - axis.start.x) * axis.along.x + (y - axis.start.y) * axis.along.y;
    let across = (x - axis.start.x) * axis.across.x + (y - axis.start.y) * axis.across.y;

    let within = clamp(along, vec4f(0.0), vec4f(axis.length));
    let on_axis = mix(axis.depths.xxxx, axis.depths.yyyy, within / axis.length) + axis.slopes.x * (along - within);
    let is_on_face = across >= vec4f(0.0);
    let rise = select(min(axis.slopes.y * across, vec4f(0.0)), axis.slopes.y * across, is_on_face);
    let margin = tie_margin(on_axis.x, axis.slopes) + CURVING * depth_per_pixel(on_axis.x);
    return any(is_near & (is_on_face | vec4(axis.is_end)) & (depths <= on_axis + rise + margin));
}

fn shows_at(axis: Axis, point: vec2f) -> bool {
    let first = floor(point - 0.5);
    return shows_in(axis, point, first) || shows_in(axis, point, first + vec2f(1.0, 0.0))
        || shows_in(axis, point, first + vec2f(0.0, 1.0)) || shows_in(axis, point, first + 1.0);
}

fn is_removed_at(line: Line, position: vec3f) -> bool {
    if line.is_clipped && is_clipped(line.slot, position) {
        return true;
    }
    if !SECTIONED || line.sections.x == NO_SECTION {
        return SECTIONED && !line.is_whole && is_cut(line.slot, position);
    }
    return is_off_cut(line.sections.x, position) || (line.sections.y != NO_SECTION && is_off_cut(line.sections.y, position));
}

// Dashes are laid over the picture along one of four directions, so those of lines that continue or cover one another fall in step.
fn dash_at(axis: Axis, pixel: vec2f) -> f32 {
    let size = abs(axis.along);
    var way = step(vec2f(0.3827), size);
    way.y *= select(1.0, sign(axis.along.x * axis.along.y), way.x != 0.0);
    let dash = DASH * view.picture.scale_factor;
    let phase = fract(dot(normalize(way), pixel + view.picture.corner) / dash.y) * dash.y;
    return saturate(0.5 * dash.x + 0.5 - abs(phase - 0.5 * dash.y));
}

// A picture with one sample in each pixel has hard edges, and so have its lines.
fn as_sampled(share: f32) -> f32 {
    return select(step(0.5, share), share, SAMPLES > 1u || any(view.picture.jitter != vec2f(0.0)));
}

// Draws every so many steps of a line, from one on.
fn draw_share(line: Line, first_step: u32, stride: u32) {
    let shown = shown_of(line);
    if !(shown.shares.x <= shown.shares.y) {
        return;
    }
    let axis = axis_of(line, shown);
    let strength = select(1.0, max(fade_of(line.slot), nib.ghost_strength), solid_layers_of(line.slot) == 0u) * min(nib.width, 1.0);
    let radius = 0.5 * max(nib.width, 1.0) + 0.5;

    // Along the longer of its two directions, and then across it. Lines are painted where they lie without the jitter.
    let is_steep = abs(axis.along.x) < abs(axis.along.y);
    let start = select(axis.start + view.picture.jitter, (axis.start + view.picture.jitter).yx, is_steep);
    let along = select(axis.along, axis.along.yx, is_steep);
    let size = select(view.size, view.size.yx, is_steep);
    let ends = start.x + vec2f(0.0, along.x * axis.length);
    let last = min(max(ends.x, ends.y) + radius, size.x);
    for (var column = max(ceil(min(ends.x, ends.y) - radius - 0.5), 0.0) + 0.5 + f32(first_step); column < last; column += f32(stride)) {
        let distance = clamp((column - start.x) / along.x, 0.0, axis.length);
        let share = distance * shown.clips[0].w / (distance * shown.clips[0].w + (axis.length - distance) * shown.clips[1].w);
        let shows = shows_at(axis, axis.start + axis.along * distance);
        if !(shows || DASHED) || is_removed_at(line, mix(line.start, line.end, mix(shown.shares.x, shown.shares.y, share))) {
            continue;
        }
        let middle = start.y + along.y * distance;
        let reach = radius / abs(along.x);
        for (var row = max(ceil(middle - reach - 0.5), 0.0) + 0.5; row < min(middle + reach, size.y); row += 1.0) {
            // A line that falls between two rows of single samples takes one of them.
            let offset = vec2f(column, row + f32(SAMPLES == 1u) / 256.0) - start;
            let pixel = select(vec2f(column, row), vec2f(row, column), is_steep);
            let apart = length(offset - along * clamp(dot(offset, along), 0.0, axis.length));
            var covered = as_sampled(saturate(radius - apart)) * strength;
            covered *= select(HIDDEN_STRENGTH * as_sampled(dash_at(axis, pixel)), 1.0, shows);
            if covered > 0.0 {
                atomicMax(&coverage[u32(pixel.y) * u32(view.size.x) + u32(pixel.x)], bitcast<u32>(covered));
            }
        }
    }
}
