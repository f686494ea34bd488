// Fills a page of records, which the hardware then draws.

import constants::RECORD_ROWS;
import placement::mark_at;
import shape::pack_mark;
import source::{spot_of, style_of};
import package::gpu::dispatch::workgroup_number;
import package::gpu::math::nearness_of;
import package::view::uniform::view;
import super::source::{batch, job_of, work};

// For each place in the drawing order, a key and a mark.
@group(3) @binding(2) var<storage, read_write> order: array<vec2u>;

// Gives each mark a key that grows as it comes nearer.
@compute @workgroup_size(256)
fn key_marks(@builtin(workgroup_id) workgroup: vec3u, @builtin(local_invocation_index) thread: u32) {
    let index = workgroup_number(workgroup) * 256u + thread;
    if index < arrayLength(&order) {
        let job = job_of(index);
        let bits = bitcast<u32>(dot(view.forward, spot_of(job, style_of(job), index - job.first).position));
        order[index] = vec2u(nearness_of(bits), index);
    }
}

fn store_mark(number: u32, index: u32) {
    var record = pack_mark(mark_at(index));
    for (var row = 0u; row < RECORD_ROWS; row++) {
        work[number * RECORD_ROWS + row] = record[row];
    }
    // The indices of two quads fill three rows. They spare the vertex stage a third of its work.
    if number % 2u == 0u {
        let row = batch.count * RECORD_ROWS + number / 2u * 3u;
        work[row] = 4u * number + vec4u(0u, 1u, 2u, 2u);
        work[row + 1u] = 4u * number + vec4u(1u, 3u, 4u, 5u);
        work[row + 2u] = 4u * number + vec4u(6u, 6u, 5u, 7u);
    }
}

@compute @workgroup_size(256)
fn place_marks(@builtin(workgroup_id) workgroup: vec3u, @builtin(local_invocation_index) thread: u32) {
    let number = workgroup_number(workgroup) * 256u + thread;
    if number < batch.count {
        store_mark(number, batch.first + number);
    }
}

@compute @workgroup_size(256)
fn place_sorted_marks(@builtin(workgroup_id) workgroup: vec3u, @builtin(local_invocation_index) thread: u32) {
    let number = workgroup_number(workgroup) * 256u + thread;
    if number < batch.count {
        store_mark(number, order[batch.first + number].y);
    }
}
