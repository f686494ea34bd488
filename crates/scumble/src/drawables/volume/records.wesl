// The volumes in view, as `placed.rs` writes them. Positions are in voxels from a volume's corner.

// The voxels to a side of a brick.
const BRICK = 8u;
// Of a palette, over the window.
const BINS = 256u;

const MODE_COMPOSITE = 0u;
const MODE_MAXIMUM = 1u;
const MODE_SURFACE = 2u;
const MODE_SLICE = 3u;

const IS_LABELLED = 1u;
const IS_LIT = 2u;
const IS_CLIPPED = 4u;

struct Volume {
    // From directions in the world.
    to_voxels: mat3x3f,
    eye: vec3f,
    step: f32,
    size: vec3f,
    // Hundredths of its diagonal in a unit of the world.
    density_scale: f32,
    tint: vec4f,
    // Of its slice.
    plane: vec4f,
    // A texel times x, plus y, is its place in the window; or, unless z is 0, the logarithm of that times z is.
    to_place: vec4f,
    // As a texel.
    level: f32,
    mode: u32,
    flags: u32,
    grid: u32,
    // Their first rows.
    bricks: u32,
    palette: u32,
    slot: u32,
    draw: u32,
}

struct Volumes {
    count: u32,
    all: array<Volume, 64>,
    rows: array<vec4u>,
}

@group(1) @binding(0) var<storage> volumes: Volumes;
