// Moves runs of rows within a buffer. They may overlap, so all are first gathered aside. A thread moves one row.

import super::dispatch::workgroup_number;

struct Shift {
    // The rows of all earlier ones.
    before: u32,
    source: u32,
    destination: u32,
}

struct Job {
    shift_count: u32,
    row_count: u32,
}

@group(0) @binding(0) var<uniform> job: Job;
@group(0) @binding(1) var<storage> shifts: array<Shift>;
@group(0) @binding(2) var<storage, read_write> rows: array<vec4u>;
@group(0) @binding(3) var<storage, read_write> aside: array<vec4u>;

// Where a row comes from and goes to.
fn places_of(row: u32) -> vec2u {
    var number = 0u;
    for (var step = 1u << firstLeadingBit(job.shift_count); step > 0u; step >>= 1u) {
        if number + step < job.shift_count && shifts[number + step].before <= row {
            number += step;
        }
    }
    let shift = shifts[number];
    return vec2u(shift.source, shift.destination) + (row - shift.before);
}

@compute @workgroup_size(256)
fn gather(@builtin(workgroup_id) workgroup: vec3u, @builtin(local_invocation_index) thread: u32) {
    let row = workgroup_number(workgroup) * 256u + thread;
    if row < job.row_count {
        aside[row] = rows[places_of(row).x];
    }
}

@compute @workgroup_size(256)
fn put_back(@builtin(workgroup_id) workgroup: vec3u, @builtin(local_invocation_index) thread: u32) {
    let row = workgroup_number(workgroup) * 256u + thread;
    if row < job.row_count {
        rows[places_of(row).y] = aside[row];
    }
}
