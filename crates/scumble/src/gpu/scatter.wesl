// Copies uploaded records to their places in one window of a table. A thread copies one row.

import super::dispatch::workgroup_number;

struct Job {
    count: u32,
    rows_each: u32,
    // Where in the window the record with index 0 would start. It wraps around below 0.
    first_row: u32,
    // Whether each record's last word is its index, and `indices` is empty.
    is_numbered: u32,
}

@group(0) @binding(0) var<uniform> job: Job;
@group(0) @binding(1) var<storage> indices: array<u32>;
@group(0) @binding(2) var<storage> uploaded: array<vec4u>;
@group(0) @binding(3) var<storage, read_write> window: array<vec4u>;

@compute @workgroup_size(256)
fn scatter(@builtin(workgroup_id) workgroup: vec3u, @builtin(local_invocation_index) thread: u32) {
    let row = workgroup_number(workgroup) * 256u + thread;
    if row < job.count * job.rows_each {
        let record = row / job.rows_each;
        var index = uploaded[(record + 1u) * job.rows_each - 1u].w;
        if job.is_numbered == 0u {
            index = indices[record];
        }
        let place = job.first_row + index * job.rows_each + row % job.rows_each;
        // A record may lie across the edge of a window.
        if place < arrayLength(&window) {
            window[place] = uploaded[row];
        }
    }
}
