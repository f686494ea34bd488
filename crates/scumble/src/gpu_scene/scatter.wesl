// Copies uploaded transforms to their slots, which each one carries in its last word. A thread copies one row.

import package::gpu::dispatch::workgroup_number;

struct Job {
    count: u32,
    // The slot at the start of `window`.
    first_slot: u32,
}

@group(0) @binding(0) var<uniform> job: Job;
@group(0) @binding(1) var<storage> uploaded: array<vec4u>;
@group(0) @binding(2) var<storage, read_write> window: array<vec4u>;

@compute @workgroup_size(256)
fn scatter(@builtin(workgroup_id) workgroup: vec3u, @builtin(local_invocation_index) thread: u32) {
    let row = workgroup_number(workgroup) * 256u + thread;
    if row < 4u * job.count {
        let slot = uploaded[row | 3u].w - job.first_slot;
        window[4u * slot + (row & 3u)] = uploaded[row];
    }
}
