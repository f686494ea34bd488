// The `buckets` of a radix sort: each of four splits goes by the next byte of a pair's first word.

import super::split_table::{Buckets, split_step};

// The key of a pair that is dropped.
const DROPPED = 0xffffffffu;

@group(2) @binding(0) var<storage> unsorted: array<vec2u>;
@group(2) @binding(1) var<storage, read_write> sorted: array<vec2u>;

fn load_element(index: u32) -> vec2u {
    return unsorted[index];
}

fn buckets_of(pair: vec2u, block: u32, is_placing: bool) -> Buckets {
    return Buckets((pair.x >> (8u * split_step)) & 255u, u32(pair.x != DROPPED), 1u, 0u);
}

fn store_element(pair: vec2u, bucket: u32, place: u32) {
    sorted[place] = pair;
}

fn note_bucket(bucket: u32, start: u32, end: u32) {}
