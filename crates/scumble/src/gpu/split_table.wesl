// What the steps of `split.wesl` tell one another.

const BUCKETS = 256u;
// The elements that one workgroup takes.
const BLOCK = 2048u;

// A rectangle in a grid of buckets.
struct Buckets {
    first: u32,
    count: u32,
    columns: u32,
    stride: u32,
}

struct SplitTable {
    // Of the list before each split in a series.
    lengths: array<u32, 7>,
    // That there is room for.
    blocks: u32,
    totals: array<u32, BUCKETS>,
    // For each bucket, and then for all together, a number for each block.
    counts: array<u32>,
}

// Which of the series this is.
@group(1) @binding(0) var<uniform> split_step: u32;
@group(1) @binding(1) var<storage, read_write> split_table: SplitTable;

fn count_at(bucket: u32, block: u32) -> u32 {
    return bucket * split_table.blocks + block;
}
