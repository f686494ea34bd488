// What the steps of drawing splats hand to one another. A splat on the screen has a number, and a row in each of two tables:
//
//   shapes   its centre in pixels; u; s
//   paints   v; its distance along the view axis; its colour and its opacity, at half precision
//
// At an offset from its centre, its alpha is its opacity times 2 to the power of -(u x + s y)² - (v y)². Unlike a conic, that stays
// exact along a needle. The opacity is negative if it blends in linear light.

import package::gpu::split_table::BUCKETS;

const TILE = 16u;
// As in the reference rasteriser.
const FAINTEST = 1.0 / 255.0;
const MOST_ALPHA = 0.99;

const JOB_LINEAR = 1u;
const JOB_ANTIALIASED = 2u;
const JOB_CLIPPED = 4u;

// One node or instance.
struct Job {
    // To positions relative to the eye.
    linear: mat3x3f,
    inverse: mat3x3f,
    tint: vec4f,
    translation: vec3f,
    slot: u32,
    // The number of its first splat.
    first: u32,
    flags: u32,
    draw: u32,
    // Which job has this one's place in the order that has those of one cloud together.
    by_cloud: u32,
}

struct Grid {
    region: vec4u,
    // Of the first bin.
    corner: vec2u,
    // Of a bin, in pixels.
    side: u32,
    columns: u32,
    // The entries that there is room for, besides one for each splat.
    spare: u32,
    // From this block of the order on, splats are in no bin but the last, which every tile reads after its own.
    first_spilled: u32,
    job_count: u32,
    // The pixels in a unit of that one's boxes.
    spilled_unit: u32,
    // From here on, the entries are each job's `first` and its tint's alpha, as the colour pass has no binding left for the jobs.
    first_job: u32,
}

const SPILLED = BUCKETS - 1u;

struct Bins {
    grid: Grid,
    ranges: array<vec2u, BUCKETS>,
    // A splat's number, and its box from the bin's corner with a byte for each side.
    entries: array<vec2u>,
}

// A box of pixels, with its last ones inside it, as the entries of a bin have it.
fn box_in_bin(grid: Grid, bin: u32, box: vec4u) -> vec4u {
    let corner = grid.corner + vec2u(bin % grid.columns, bin / grid.columns) * select(grid.side, 0u, bin == SPILLED);
    let unit = select((grid.side + 255u) / 256u, grid.spilled_unit, bin == SPILLED);
    return min((max(box, corner.xyxy) - corner.xyxy) / unit, vec4u(255u));
}

// How many times the square root of its exponent a splat reaches before it is too faint.
fn reach_of(opacity: f32) -> f32 {
    return sqrt(max(log2(opacity / FAINTEST), 0.0));
}
