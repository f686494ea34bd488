// What the cull pass is asked, and where it leaves its sums for the compute rasteriser.
//
// The work buffer's rows are:
//
//   1 of totals            hardware instances, small instances, small triangles
//   8 for each block       a word's hardware and small bits, and the counts of both before it in its block
//   1 for each block       the counts of both before the block
//   2 for each group that  its first rank, where its first small entry is, its first index, its triangles;
//     may be rasterised    then the last row of its description

struct Culling {
    // Left, right, bottom, top, far, near. Inside is positive.
    planes: array<vec4f, 6>,
    // The first pixel, and the one just past the last.
    region: vec4u,
    entry_count: u32,
    block_count: u32,
    // Where the queue lists the groups that the compute rasteriser may draw.
    rasterised_row: u32,
    rasterised_count: u32,
    // In pixels; negative if the compute rasteriser is off.
    small_size: f32,
    culls: u32,
    // Whether an indirect draw may have a first instance.
    offsets_instances: u32,
}

const BLOCK = 256u;

const GROUP_DEFORMED = 1u;
const GROUP_RASTERISED = 2u;
const GROUP_MIRRORED = 4u;
const GROUP_DOUBLE_SIDED = 8u;

fn word_row(word: u32) -> u32 {
    return 1u + word;
}

fn block_row(block: u32) -> u32 {
    return 1u + 8u * culling.block_count + block;
}

fn rasterised_row(number: u32) -> u32 {
    return 1u + 9u * culling.block_count + 2u * number;
}
