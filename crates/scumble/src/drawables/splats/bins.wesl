// The `buckets` that split the sorted splats among the bins that their boxes touch.
//
// How many entries that takes is known only here. So once the bins are full, the farther splats are *spilled*: each has one entry in
// a list for the whole view. That is slower to draw, and gives the same picture.

import package::gpu::prefix_sum::{share_of, sum_before};
import package::gpu::split_table::{BLOCK, BUCKETS, Buckets, count_at, split_step, split_table};
import super::records::{Bins, SPILLED, box_in_bin};

@group(2) @binding(0) var<storage> pairs: array<vec2u>;
@group(2) @binding(1) var<storage> boxes: array<vec2u>;
@group(2) @binding(2) var<storage, read_write> bins: Bins;

struct Binned {
    number: u32,
    // Of pixels, with its last ones inside it.
    box: vec4u,
}

fn load_element(index: u32) -> Binned {
    let number = pairs[index].y;
    let box = boxes[number];
    return Binned(number, vec4u(box & vec2u(0xffffu), box >> vec2u(16u)));
}

fn buckets_of(splat: Binned, block: u32, is_placing: bool) -> Buckets {
    if is_placing && block >= bins.grid.first_spilled {
        return Buckets(SPILLED, 1u, 1u, 0u);
    }
    let touched = (splat.box - bins.grid.corner.xyxy) / bins.grid.side;
    let size = touched.zw - touched.xy + 1u;
    return Buckets(touched.y * bins.grid.columns + touched.x, size.x * size.y, size.x, bins.grid.columns);
}

fn store_element(splat: Binned, bin: u32, place: u32) {
    let box = box_in_bin(bins.grid, bin, splat.box) << vec4u(0u, 8u, 16u, 24u);
    bins.entries[place] = vec2u(splat.number, box.x | box.y | box.z | box.w);
}

fn note_bucket(bin: u32, start: u32, end: u32) {
    bins.ranges[bin] = vec2u(start, end);
}

fn splats_in(block: u32) -> u32 {
    return min(split_table.lengths[split_step] - block * BLOCK, BLOCK);
}

// The entries of a block besides one for each splat, in sixteens so that no sum can overflow.
fn surplus_of(block: u32) -> u32 {
    return (split_table.counts[count_at(BUCKETS, block)] - splats_in(block) + 15u) / 16u;
}

var<workgroup> fitting_blocks: atomic<u32>;

// Finds the first block that does not fit, and counts it and the rest as spilled.
@compute @workgroup_size(BUCKETS)
fn spill_blocks(@builtin(local_invocation_index) thread: u32) {
    let count = (split_table.lengths[split_step] + BLOCK - 1u) / BLOCK;
    let blocks = share_of(thread, count);
    var own = 0u;
    for (var block = blocks.x; block < blocks.y; block++) {
        own += surplus_of(block);
    }
    var sum = sum_before(thread, vec2u(own, 0u)).x;
    var fitting = 0u;
    for (var block = blocks.x; block < blocks.y; block++) {
        sum += surplus_of(block);
        fitting += u32(sum <= bins.grid.spare / 16u);
    }
    atomicAdd(&fitting_blocks, fitting);
    workgroupBarrier();

    let first = atomicLoad(&fitting_blocks);
    if thread == 0u {
        bins.grid.first_spilled = first;
    }
    for (var block = first; block < count; block++) {
        split_table.counts[count_at(thread, block)] = select(0u, splats_in(block), thread == SPILLED);
    }
}
