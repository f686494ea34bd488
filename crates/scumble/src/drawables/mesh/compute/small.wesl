// A thread for each triangle. It lists a large one in parts, and walks the pixels of a small one's box. Most triangles face away
// or miss every sample, so a workgroup first hands those that are left to its first threads.

import package::gpu::dispatch::workgroup_number;
import package::gpu_scene::clusters::CLUSTER;
import super::triangle::{Outline, edges_at, edges_through, outline_of, samples_inside, triangle_of};
import super::visit::{begin_visit, visit};
import super::work::{
    PARTS, PART_WORDS, RECORDS, THREADS, TOUCHED, WINNERS, append, current_number, current_step, id_for, list_at, of_class,
    record_of, work,
};

// A part is every so-manieth strip of a triangle's box.
const STRIP = 4;
const PIXELS_IN_PART = 2048;
const MOST_PARTS = 512;

// A part is a triangle's id, and a word with its own number and that of all parts.
fn list_parts(id: u32, outline: Outline) {
    let size = outline.end - outline.start;
    let count = u32(clamp(size.x * size.y / PIXELS_IN_PART, 1, min((size.y + STRIP - 1) / STRIP, MOST_PARTS)));
    let list = of_class(PARTS, current_number());
    let taken = append(list, count);
    for (var part = 0u; part < taken.y; part++) {
        let at = list_at(list).first + (taken.x + part) * PART_WORDS;
        work.words[at] = id;
        work.words[at + 1u] = part | (count << 12u);
    }
}

// Lists a large triangle's parts. Returns whether it is a small one that may cover a sample.
fn sort_out(id: u32) -> bool {
    let record = record_of(id);
    if id == 0u || id % CLUSTER >= record.count {
        return false;
    }
    let outline = outline_of(triangle_of(record, id));
    if any(outline.start >= outline.end) {
        return false;
    }
    if !outline.is_small && current_step() != WINNERS {
        list_parts(id, outline);
    }
    return outline.is_small;
}

// Returns whether it may win a sample.
fn draw_small(id: u32) -> bool {
    let triangle = triangle_of(record_of(id), id);
    let outline = outline_of(triangle);
    if !begin_visit(triangle, id) {
        return false;
    }
    let x = vec3i(vec3f(outline.a.at.x, outline.b.at.x, outline.c.at.x));
    let y = vec3i(vec3f(outline.a.at.y, outline.b.at.y, outline.c.at.y));
    let edges = edges_through(x, y, x.yzx - x, y.yzx - y, outline.winding);
    let size = vec2u(outline.end - outline.start);
    let per_column = 1.0 / f32(size.x);
    var next = outline.start;
    var may_win = false;
    // A visit waits for memory, so the covered pixels are found first, and neighbouring threads then visit theirs together.
    for (var first = 0u; first < size.x * size.y; first += 32u) {
        var covered = 0u;
        for (var i = 0u; i < min(32u, size.x * size.y - first); i++) {
            covered |= u32(any(samples_inside(edges, edges_at(edges, next)))) << i;
            next = select(vec2i(next.x + 1, next.y), vec2i(outline.start.x, next.y + 1), next.x + 1 == outline.end.x);
        }
        for (; covered != 0u; covered &= covered - 1u) {
            let place = first + firstTrailingBit(covered);
            let row = u32((f32(place) + 0.5) * per_column);
            let pixel = outline.start + vec2i(vec2u(place - row * size.x, row));
            may_win |= visit(pixel, samples_inside(edges, edges_at(edges, pixel)));
        }
    }
    return may_win;
}

var<workgroup> kept: array<u32, THREADS>;
var<workgroup> kept_count: atomic<u32>;

@compute @workgroup_size(THREADS)
fn rasterise_small(@builtin(workgroup_id) workgroup: vec3u, @builtin(local_invocation_index) thread: u32) {
    let number = workgroup_number(workgroup) * THREADS + thread;
    let touched = list_at(of_class(TOUCHED, current_number()));
    let is_listed = current_step() == WINNERS && !touched.spills;
    if !is_listed {
        let own = id_for(list_at(of_class(RECORDS, current_number())), number);
        if sort_out(own) {
            kept[atomicAdd(&kept_count, 1u)] = own;
        }
    }
    workgroupBarrier();
    if select(thread >= atomicLoad(&kept_count), number >= touched.end, is_listed) {
        return;
    }
    var id = kept[thread];
    if is_listed {
        id = work.words[touched.first + number];
    }
    if draw_small(id) {
        let taken = append(of_class(TOUCHED, current_number()), 1u);
        if taken.y != 0u {
            work.words[touched.first + taken.x] = id;
        }
    }
}
