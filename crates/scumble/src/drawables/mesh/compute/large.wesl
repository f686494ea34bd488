// A few dozen threads draw each part of a large triangle, in blocks of pixels along its strips.
//
// Nothing is clipped. An edge to a corner behind the eye or far off the screen is still a line there, which homogeneous
// coordinates give (Olano and Greer, 1997), and the near plane is a test of each sample's depth.

import package::gpu::dispatch::workgroup_number;
import package::gpu_scene::clusters::CLUSTER;
import package::view::uniform::view;
import super::small::STRIP;
import super::triangle::{
    Corner, Edges, GUARD_BAND, Outline, SUBPIXELS, edges_at, edges_through, exact_or_large, outline_of, samples_inside,
    triangle_of,
};
import super::visit::{begin_visit, visit};
import super::work::{
    LANES, PARTS, PART_WORDS, RECORDS, SPILLED, THREADS, WINNERS, current_number, current_step, id_for, list_at, of_class,
    record_of, work,
};

const BLOCK = 8;
// In a part's second word.
const MAY_WIN = 0x80000000u;

fn comes_before(a: vec3f, b: vec3f) -> bool {
    let weights = vec3u(4u, 2u, 1u);
    return dot(vec3u(a < b), weights) > dot(vec3u(a > b), weights);
}

// A point of the edge from one corner to another, and its direction. Both triangles beside it get the very same line.
fn line_between(start: Corner, end: Corner) -> vec4f {
    if start.is_snapped && end.is_snapped {
        return vec4f(start.at, end.at - start.at);
    }
    let is_reversed = end.is_snapped || (!start.is_snapped && comes_before(end.clip, start.clip));
    // In subpixels from the view's centre, times w.
    let half = view.size * (0.5 * SUBPIXELS);
    let scale = vec3f(half.x, -half.y, 1.0);
    let first = select(start.clip, end.clip, is_reversed);
    let second = select(end.clip, start.clip, is_reversed);
    let b = second / dot(abs(second), vec3f(1.0)) * scale;
    var point = select(start.at, end.at, is_reversed) - half;
    var along = b.xy - point * b.z;
    if !start.is_snapped && !end.is_snapped {
        let line = cross(first / dot(abs(first), vec3f(1.0)) * scale, b);
        let size = max(length(line.xy), 1e-20);
        let normal = select(line.xy / size, vec2f(1.0, 0.0), size == 1e-20);
        along = vec2f(normal.y, -normal.x);
        // A line that passes far from the screen may as well pass a little nearer.
        point = -normal * clamp(line.z / size, -0.7 * GUARD_BAND, 0.7 * GUARD_BAND);
    }
    let length = GUARD_BAND / max(max(abs(along.x), abs(along.y)), 1e-30);
    return vec4f(round(point + half), round(along * length) * select(1.0, -1.0, is_reversed));
}

fn edges_of(outline: Outline) -> Edges {
    var corners = array(outline.a, outline.b, outline.c, outline.a);
    var lines: mat3x4f;
    for (var i = 0u; i < 3u; i++) {
        lines[i] = line_between(corners[i], corners[i + 1u]);
    }
    let lanes = transpose(lines);
    return edges_through(vec3i(lanes[0]), vec3i(lanes[1]), vec3i(lanes[2]), vec3i(lanes[3]), outline.winding);
}

// The first column of a strip that may be inside, and the one just past the last.
fn columns_of(edges: Edges, outline: Outline, top: i32) -> vec2i {
    let per_x = vec3f(edges.per_x);
    let per_y = vec3f(edges.per_y);
    let best_y = vec3f(8 * select(vec3i(top), vec3i(top + STRIP), per_y > vec3f(0.0)) - edges.anchor_y);
    let crossings = (vec3f(edges.anchor_x) + (vec3f(edges.least) - per_y * best_y) / per_x) / 8.0;
    let lefts = select(vec3f(-3e38), crossings, per_x > vec3f(0.0));
    let rights = select(vec3f(3e38), crossings, per_x < vec3f(0.0));
    let range = vec2f(max(lefts.x, max(lefts.y, lefts.z)) - 0.25, min(rights.x, min(rights.y, rights.z)) + 1.25);
    return vec2i(clamp(range, vec2f(f32(outline.start.x)), vec2f(f32(outline.end.x))));
}

// Returns whether this thread's pixels may be won.
fn draw_part(id: u32, part: i32, parts: i32, lane: i32) -> bool {
    let record = record_of(id);
    if id == 0u || id % CLUSTER >= record.count {
        return false;
    }
    let triangle = triangle_of(record, id);
    let outline = outline_of(triangle);
    if any(outline.start >= outline.end) || outline.is_small || !begin_visit(triangle, id) {
        return false;
    }
    let edges = edges_of(outline);
    var may_win = false;
    for (var top = outline.start.y + part * STRIP; top < outline.end.y; top += parts * STRIP) {
        let columns = columns_of(edges, outline, top);
        let y = top + lane / BLOCK;
        let at_left = vec3f(edges.per_y) * vec3f(8 * y - edges.anchor_y) - vec3f(edges.least);
        for (var x = columns.x + lane % BLOCK; x < columns.y && y < outline.end.y; x += BLOCK) {
            let estimate = vec3f(edges.per_x) * vec3f(8 * x - edges.anchor_x) + at_left;
            let inside = samples_inside(edges, exact_or_large(edges_at(edges, vec2i(x, y)), estimate));
            if any(inside) {
                may_win |= visit(vec2i(x, y), inside);
            }
        }
    }
    return may_win;
}

@compute @workgroup_size(THREADS)
fn rasterise_large(@builtin(workgroup_id) workgroup: vec3u, @builtin(local_invocation_index) thread: u32) {
    let number = workgroup_number(workgroup) * (THREADS / LANES) + thread / LANES;
    let parts = list_at(of_class(PARTS, current_number()));
    let at = parts.first + (parts.start + number) * PART_WORDS;
    for (var i = 0u; i < select(1u, SPILLED, parts.spills); i++) {
        var id = 0u;
        var word = MAY_WIN | (1u << 12u);
        if parts.spills {
            id = id_for(list_at(of_class(RECORDS, current_number())), number * SPILLED + i);
        } else if parts.start + number < parts.end {
            id = work.words[at];
            word = work.words[at + 1u];
        }
        if current_step() == WINNERS && (word & MAY_WIN) == 0u {
            return;
        }
        if draw_part(id, i32(word & 0xfffu), i32((word >> 12u) & 0xfffu), i32(thread % LANES)) && !parts.spills {
            work.words[at + 1u] = word | MAY_WIN;
        }
    }
}
