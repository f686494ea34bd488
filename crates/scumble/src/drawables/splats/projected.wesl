// The splats on the screen, as `records.wesl` describes them.

import super::records::{Bins, Job};

@group(3) @binding(0) var<storage> bins: Bins;
@group(3) @binding(1) var<storage> jobs: array<Job>;
@group(3) @binding(2) var<storage> shapes: array<vec4f>;
@group(3) @binding(3) var<storage> paints: array<vec4u>;

// The place of the last job that starts at or before a splat.
fn job_of(number: u32) -> u32 {
    var place = 0u;
    for (var stride = 1u << firstLeadingBit(bins.grid.job_count); stride > 0u; stride >>= 1u) {
        if place + stride < bins.grid.job_count && bins.entries[bins.grid.first_job + place + stride].x <= number {
            place += stride;
        }
    }
    return place;
}

fn fade_of_job(job: u32) -> f32 {
    return bitcast<f32>(bins.entries[bins.grid.first_job + job].y);
}
