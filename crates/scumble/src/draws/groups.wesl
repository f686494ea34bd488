// What `groups.rs` writes.

const GROUP_DEFORMED = 1u;
const GROUP_MIRRORED = 2u;
const GROUP_DOUBLE_SIDED = 4u;

// The instances of one level of one mesh, in one draw state.
struct Group {
    first_entry: u32,
    entry_count: u32,
    // A row of the geometry table.
    first_cluster: u32,
    cluster_count: u32,
    center: vec3f,
    // The sizes on screen that this level of detail takes; 0 for no limit.
    from_size: f32,
    half_extent: vec3f,
    below_size: f32,
    first_index: u32,
    triangles: u32,
    mesh: u32,
    // The row of its automatic levels of detail, if it takes those.
    hierarchy: u32,
    // The upper half is the render layer.
    flags: u32,
    draw: u32,
    raster_class: u32,
    // The constant and the slope, at half precision.
    bias: u32,
}
