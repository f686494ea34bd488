// A stable split of a list into up to 256 buckets, of which an element may go into any number. A workgroup takes one block of the
// list. The first step counts each block's elements in each bucket, the second sums those along the blocks, and the third places
// the elements. It ranks them by the bits that they set for their buckets, so it needs no subgroups.
//
// The module that is linked as `buckets` declares:
//
//   load_element(index)
//   buckets_of(element, block, is_placing)
//   store_element(element, bucket, place)
//   note_bucket(bucket, start, end)            where a bucket ends up

import buckets::{buckets_of, load_element, note_bucket, store_element};
import super::dispatch::workgroup_number;
import super::prefix_sum::{share_of, sum_before};
import super::split_table::{BLOCK, BUCKETS, Buckets, count_at, split_table, split_step};

const THREADS = 256u;
const WORDS = THREADS / 32u;

var<workgroup> list_length: u32;
var<workgroup> block_counts: array<atomic<u32>, BUCKETS + 1u>;
// For each 32 threads and each bucket, a bit for each thread that has an element for it.
var<workgroup> members: array<atomic<u32>, WORDS * BUCKETS>;
var<workgroup> next_places: array<u32, BUCKETS>;

fn length_of_list(thread: u32) -> u32 {
    if thread == 0u {
        list_length = split_table.lengths[split_step];
    }
    return workgroupUniformLoad(&list_length);
}

fn bucket_at(buckets: Buckets, number: u32) -> u32 {
    if number == 0u {
        return buckets.first;
    }
    return buckets.first + number / buckets.columns * buckets.stride + number % buckets.columns;
}

@compute @workgroup_size(THREADS)
fn count_elements(@builtin(workgroup_id) workgroup: vec3u, @builtin(local_invocation_index) thread: u32) {
    let block = workgroup_number(workgroup);
    let count = length_of_list(thread);
    if block * BLOCK >= count {
        return;
    }
    var all = 0u;
    for (var index = block * BLOCK + thread; index < min((block + 1u) * BLOCK, count); index += THREADS) {
        let buckets = buckets_of(load_element(index), block, false);
        for (var number = 0u; number < buckets.count; number++) {
            atomicAdd(&block_counts[bucket_at(buckets, number)], 1u);
        }
        all += buckets.count;
    }
    atomicAdd(&block_counts[BUCKETS], all);
    workgroupBarrier();
    split_table.counts[count_at(thread, block)] = atomicLoad(&block_counts[thread]);
    if thread == 0u {
        split_table.counts[count_at(BUCKETS, block)] = atomicLoad(&block_counts[BUCKETS]);
    }
}

// A workgroup for each bucket.
@compute @workgroup_size(THREADS)
fn sum_counts(@builtin(workgroup_id) workgroup: vec3u, @builtin(local_invocation_index) thread: u32) {
    let blocks = share_of(thread, (split_table.lengths[split_step] + BLOCK - 1u) / BLOCK);
    var own = 0u;
    for (var block = blocks.x; block < blocks.y; block++) {
        own += split_table.counts[count_at(workgroup.x, block)];
    }
    var sum = sum_before(thread, vec2u(own, 0u)).x;
    for (var block = blocks.x; block < blocks.y; block++) {
        let count = split_table.counts[count_at(workgroup.x, block)];
        split_table.counts[count_at(workgroup.x, block)] = sum;
        sum += count;
    }
    if thread == THREADS - 1u {
        split_table.totals[workgroup.x] = sum;
    }
}

@compute @workgroup_size(THREADS)
fn place_elements(@builtin(workgroup_id) workgroup: vec3u, @builtin(local_invocation_index) thread: u32) {
    let block = workgroup_number(workgroup);
    let count = length_of_list(thread);
    if block * BLOCK >= max(count, 1u) {
        return;
    }
    let total = split_table.totals[thread];
    let start = sum_before(thread, vec2u(total, 0u)).x;
    next_places[thread] = start + split_table.counts[count_at(thread, block)];
    if block == 0u {
        note_bucket(thread, start, start + total);
        if thread == THREADS - 1u {
            split_table.lengths[split_step + 1u] = start + total;
        }
    }

    let word = thread / 32u;
    let bit = 1u << (thread % 32u);
    let last = max(count, 1u) - 1u;
    var following = load_element(min(block * BLOCK + thread, last));
    for (var first = block * BLOCK; first < min((block + 1u) * BLOCK, count); first += THREADS) {
        let element = following;
        following = load_element(min(first + THREADS + thread, last));
        var buckets = buckets_of(element, block, true);
        buckets.count *= u32(first + thread < count);
        for (var number = 0u; number < buckets.count; number++) {
            atomicOr(&members[word * BUCKETS + bucket_at(buckets, number)], bit);
        }
        workgroupBarrier();

        for (var number = 0u; number < buckets.count; number++) {
            let bucket = bucket_at(buckets, number);
            var place = next_places[bucket] + countOneBits(atomicLoad(&members[word * BUCKETS + bucket]) & (bit - 1u));
            for (var earlier = 0u; earlier < word; earlier++) {
                place += countOneBits(atomicLoad(&members[earlier * BUCKETS + bucket]));
            }
            store_element(element, bucket, place);
        }
        workgroupBarrier();

        var placed = 0u;
        for (var own = 0u; own < WORDS; own++) {
            placed += countOneBits(atomicExchange(&members[own * BUCKETS + thread], 0u));
        }
        next_places[thread] += placed;
        workgroupBarrier();
    }
}
