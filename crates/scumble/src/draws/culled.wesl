// What the cull pass is asked, and what it leaves for the software rasteriser.

struct Culling {
    // Left, right, bottom, top, far, near. Inside is positive.
    planes: array<vec4f, 6>,
    // The first pixel, and the one just past the last.
    region: vec4u,
    entry_count: u32,
    block_count: u32,
    // One for each draw, if the software rasteriser is on.
    span_count: u32,
    // In pixels; negative if the software rasteriser is off.
    small_size: f32,
    culls: u32,
    // Whether an indirect draw may have a first instance.
    offsets_instances: u32,
    draw_count: u32,
    // The view's mask; 0 if the CPU has left out what the view does not show.
    layers: u32,
}

@group(3) @binding(0) var<uniform> culling: Culling;

// The triangles that one workgroup of the software rasteriser takes.
const RASTER_THREADS = 256u;

const GROUP_DEFORMED = 1u;
const GROUP_RASTERISED = 2u;
const GROUP_MIRRORED = 4u;
const GROUP_DOUBLE_SIDED = 8u;

// The small triangles of one group.
struct Span {
    // The rank of the first.
    first_rank: u32,
    // Its entry among the visible ones. The others lie before it.
    last_entry: u32,
    first_index: u32,
    // Of each instance.
    triangles: u32,
    flags: u32,
    @size(12) texture_set: u32,
}

struct Spans {
    hardware_instances: u32,
    small_instances: u32,
    small_triangles: u32,
    @align(16) of_groups: array<Span>,
}
