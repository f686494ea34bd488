// Finds a triangle by its id, and puts it on the screen as the hardware would.
//
// Several shaders must snap a corner to the very same subpixel, or cracks would open. So every product here is written as
// an `fma`, which leaves a compiler no choice in how to round.

import package::draws::groups::{GROUP_DOUBLE_SIDED, GROUP_MIRRORED};
import package::draws::vertex::posed_position;
import package::gpu_scene::clusters::CLUSTER;
import package::gpu_scene::geometry::{mesh_at, vertex_index_at};
@if(BATCHED) import package::view::batch::enter_view;
import package::view::samples::{SAMPLE_X, SAMPLE_Y};
import package::view::transform::{Transform, transform_of};
import package::view::uniform::view;
import constants::SAMPLES;
import super::work::{RECORD_ORDERED, Record, entry_of, region_in_view, work};

struct Triangle {
    record: Record,
    // The word at which its indices start.
    first_index: u32,
    // Of its corners in the mesh.
    indices: vec3u,
    // Relative to the eye.
    corners: mat3x3f,
    // Where its mesh's origin is, which bounds how its corners were rounded.
    origin: vec3f,
}

// The word of the geometry table at which a triangle's indices start. It ascends with the triangle's number in its mesh.
fn first_index_of(record: Record, id: u32) -> u32 {
    if (record.flags & RECORD_ORDERED) != 0u {
        return vertex_index_at(record.first + id % CLUSTER);
    }
    return record.first + 3u * (id % CLUSTER);
}

fn place(transform: Transform, local: vec3f) -> vec3f {
    let m = transform.linear;
    return fma(m[0], local.xxx, fma(m[1], local.yyy, m[2] * local.z)) + transform.translation;
}

// In a batch, the thread has the triangle's view from then on.
fn triangle_of(record: Record, id: u32) -> Triangle {
    @if(BATCHED) enter_view(record.view);
    let first = first_index_of(record, id);
    let indices = vec3u(vertex_index_at(first), vertex_index_at(first + 1u), vertex_index_at(first + 2u));
    let transform = transform_of(record.slot);
    let mesh = mesh_at(record.mesh);
    let deformation = entry_of(record).detail;
    let corners = mat3x3f(
        place(transform, posed_position(mesh, indices.x, deformation)),
        place(transform, posed_position(mesh, indices.y, deformation)),
        place(transform, posed_position(mesh, indices.z, deformation)),
    );
    return Triangle(record, first, indices, corners, transform.translation);
}

// The hardware snaps corners to this fraction of a pixel.
const SUBPIXELS = 256.0;
// In subpixels from the view's corner. Within it, a position is exact both as a float and in edge functions.
const GUARD_BAND = 8388608.0;

struct Corner {
    // Its x, y and w in clip space.
    clip: vec3f,
    // In subpixels from the view's top left.
    at: vec2f,
    // Whether it is before the eye and within the guard band. If not, `at` means nothing.
    is_snapped: bool,
}

fn corner_of(position: vec3f) -> Corner {
    let m = view.clip_from_relative;
    let clip = fma(m[0].xyw, position.xxx, fma(m[1].xyw, position.yyy, fma(m[2].xyw, position.zzz, m[3].xyw)));
    let half = view.size * (0.5 * SUBPIXELS);
    let at = round(fma(clip.xy * (1.0 / clip.z), vec2f(half.x, -half.y), half));
    return Corner(clip, at, clip.z > 0.0 && all(abs(at) < vec2f(GUARD_BAND)));
}

// From a pixel's top left corner, in eighths of a pixel.
const EIGHTHS_X = select(vec4i(4.0 + 8.0 * SAMPLE_X), vec4i(4), SAMPLES == 1u);
const EIGHTHS_Y = select(vec4i(4.0 + 8.0 * SAMPLE_Y), vec4i(4), SAMPLES == 1u);
// The least of those on either axis, in subpixels.
const FIRST_OFFSET = select(32.0, 128.0, SAMPLES == 1u);

// A sum of products is exact in integers that wrap, if its estimate in floats says that it is small.
const SMALL = 536870912.0;

fn exact_or_large(wrapped: vec3i, estimate: vec3f) -> vec3i {
    return select(vec3i(sign(estimate) * SMALL), wrapped, abs(estimate) < vec3f(SMALL));
}

// A triangle on the screen.
struct Outline {
    a: Corner,
    b: Corner,
    c: Corner,
    // The pixels of the region that have a sample within its box. There are none if it is not drawn.
    start: vec2i,
    end: vec2i,
    // 1 if its corners run clockwise on a screen whose y runs down, and else -1.
    winding: i32,
    // Whether one thread draws it.
    is_small: bool,
}

fn outline_of(triangle: Triangle) -> Outline {
    let corners = triangle.corners;
    let a = corner_of(corners[0]);
    let b = corner_of(corners[1]);
    let c = corner_of(corners[2]);
    let least = min(a.at, min(b.at, c.at));
    let most = max(a.at, max(b.at, c.at));
    let region = region_in_view();
    var start = max(ceil((least - (SUBPIXELS - FIRST_OFFSET)) / SUBPIXELS), region.xy);
    var end = min(floor((most - FIRST_OFFSET) / SUBPIXELS) + 1.0, region.zw);
    var winding = 0;
    let is_snapped = a.is_snapped && b.is_snapped && c.is_snapped;
    if is_snapped {
        let to_b = b.at - a.at;
        let to_c = c.at - a.at;
        let area = i32(to_b.x) * i32(to_c.y) - i32(to_b.y) * i32(to_c.x);
        winding = sign(exact_or_large(vec3i(area), vec3f(to_b.x * to_c.y - to_b.y * to_c.x)).x);
    } else {
        let clips = transpose(mat3x3f(a.clip, b.clip, c.clip));
        let w = clips[2];
        let is_outside = all(w <= vec3f(0.0)) || all(clips[0] > w) || all(clips[0] < -w) || all(clips[1] > w) || all(clips[1] < -w);
        let is_finite = all((bitcast<vec3u>(corners[0] + corners[1] + corners[2]) & vec3u(0x7f800000u)) != vec3u(0x7f800000u));
        let normal = cross(corners[1] - corners[0], corners[2] - corners[0]);
        let away = dot(normal, select(corners[0], view.forward, view.orthographic != 0u));
        winding = select(0, i32(sign(away)), is_finite && !is_outside);
        start = region.xy;
        end = region.zw;
    }
    let flags = triangle.record.flags;
    let shows_front = (winding > 0) == ((flags & GROUP_MIRRORED) != 0u);
    let is_drawn = winding != 0 && (shows_front || (flags & GROUP_DOUBLE_SIDED) != 0u);
    let size = end - start;
    let is_small = is_snapped && all(most - least < vec2f(256.0 * SUBPIXELS)) && i32(max(size.x, size.y)) <= work.job.small_size;
    return Outline(a, b, c, vec2i(start), vec2i(select(start, end, is_drawn)), winding, is_small);
}

// Each lane is one edge. A sample, in eighths of a pixel, is inside it where
// `per_x * (x - anchor_x) + per_y * (y - anchor_y) - least` is not negative.
struct Edges {
    per_x: vec3i,
    per_y: vec3i,
    anchor_x: vec3i,
    anchor_y: vec3i,
    least: vec3i,
}

// From a point of each edge in subpixels, and its direction. It keeps the hardware's top-left rule, so neighbouring triangles
// leave no crack and cover no sample twice.
fn edges_through(x: vec3i, y: vec3i, along_x: vec3i, along_y: vec3i, winding: i32) -> Edges {
    let per_x = -along_y * winding;
    let per_y = along_x * winding;
    // A sample exactly on an edge is inside only if that is a left edge or a level top one.
    let threshold = select(vec3i(1), vec3i(0), select(per_x, per_y, per_x == vec3i(0)) > vec3i(0));
    let least = (per_x * (x & vec3i(31)) + per_y * (y & vec3i(31)) + threshold + 31) >> vec3u(5u);
    return Edges(per_x, per_y, x >> vec3u(5u), y >> vec3u(5u), least);
}

// The edge functions at a pixel's corner, but for multiples of 2^32.
fn edges_at(edges: Edges, pixel: vec2i) -> vec3i {
    return edges.per_x * (8 * pixel.x - edges.anchor_x) + edges.per_y * (8 * pixel.y - edges.anchor_y) - edges.least;
}

// Which of a pixel's samples are inside, given the edge functions at its corner.
fn samples_inside(edges: Edges, at_corner: vec3i) -> vec4<bool> {
    let first = at_corner.x + (edges.per_x.x * EIGHTHS_X + edges.per_y.x * EIGHTHS_Y);
    let second = at_corner.y + (edges.per_x.y * EIGHTHS_X + edges.per_y.y * EIGHTHS_Y);
    let third = at_corner.z + (edges.per_x.z * EIGHTHS_X + edges.per_y.z * EIGHTHS_Y);
    return ((first | second | third) >= vec4i(0)) & (vec4u(0u, 1u, 2u, 3u) < vec4u(SAMPLES));
}
