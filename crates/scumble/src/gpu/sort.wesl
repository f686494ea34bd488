// One step of a stable merge sort of several lists at once. Sorted runs of `width` elements merge in pairs: a thread
// finds its element's place by a binary search of the other run, so threads share nothing and need no order.

import super::dispatch::workgroup_number;

struct Merge {
    width: u32,
    list_count: u32,
}

@group(0) @binding(0) var<uniform> merge: Merge;
// Where each list starts, and then where the last ends.
@group(0) @binding(1) var<storage> starts: array<u32>;
@group(0) @binding(2) var<storage> unmerged: array<vec2u>;
@group(0) @binding(3) var<storage, read_write> merged: array<vec2u>;

@compute @workgroup_size(256)
fn merge_runs(@builtin(workgroup_id) workgroup: vec3u, @builtin(local_invocation_index) thread: u32) {
    let index = workgroup_number(workgroup) * 256u + thread;
    if index >= starts[merge.list_count] {
        return;
    }
    var list = 0u;
    for (var stride = 1u << firstLeadingBit(merge.list_count); stride > 0u; stride >>= 1u) {
        if list + stride < merge.list_count && starts[list + stride] <= index {
            list += stride;
        }
    }
    let element = unmerged[index];
    let position = index - starts[list];
    let in_second = (position & merge.width) != 0u;
    let run = index - (position & (merge.width - 1u));
    let other = select(run + merge.width, run - merge.width, in_second);

    // The number of the other run's elements that come first. Of equal keys, those of the first run do.
    var ahead = 0u;
    for (var stride = merge.width; stride > 0u; stride >>= 1u) {
        if ahead + stride <= merge.width && other + ahead + stride <= starts[list + 1u] {
            let key = unmerged[other + ahead + stride - 1u].x;
            ahead += select(0u, stride, key < element.x || (in_second && key == element.x));
        }
    }
    merged[min(run, other) + (index - run) + ahead] = element;
}
