// A sheet as one view sees it. `projection.rs` writes these.

// A command's slot if that is the sheet's.
const SHEET_SLOT = 0xffffffffu;
const NOT_CACHED = 1u << 31u;
// The pixels that one workgroup paints.
const CACHE_BLOCK = 64u;

struct Sheet {
    // Of its frame, as pairs of 16-bit numbers.
    corner: u32,
    size: u32,
    block: u32,
    program: u32,
    // The rows of the map from the frame's pixels to the plane are `map_x`, `map_y` and `map_w`.
    map_x: vec3f,
    slot: u32,
    map_y: vec3f,
    clip: u32,
    map_w: vec3f,
    shows_back: u32,
    // Its change over a pixel to the right and one down, and its value at the frame's corner.
    depth: vec3f,
    // Of the plane, relative to the eye.
    origin: vec3f,
    is_label: u32,
    x_axis: vec3f,
    y_axis: vec3f,
}

struct Sheets {
    count: u32,
    // The view's mask.
    layers: u32,
    cached_blocks: u32,
    all: array<Sheet>,
}

@group(1) @binding(0) var<storage> sheets: Sheets;

// The pixels that a sheet may touch.
struct SheetFrame {
    corner: vec2u,
    size: vec2u,
    // Its first block in the cache. It may have the flag `NOT_CACHED`, and then takes none.
    block: u32,
    program: u32,
}

fn sheet_frame(sheet: u32) -> SheetFrame {
    let own = &sheets.all[sheet];
    let halves = (vec4u(own.corner, own.corner, own.size, own.size) >> vec4u(0u, 16u, 0u, 16u)) & vec4u(0xffffu);
    return SheetFrame(halves.xy, halves.zw, own.block, own.program);
}

// A frame is cached in strips four pixels high, column by column, so that threads which run together paint a patch.
fn place_in_frame(width: u32, pixel: vec2u) -> u32 {
    return (pixel.y / 4u * width + pixel.x) * 4u + pixel.y % 4u;
}

// Where a pixel's centre meets a sheet. Each matrix holds a point, and its change over one pixel right and one down.
struct SheetSpot {
    // False beyond the horizon.
    meets: bool,
    point: mat3x2f,
    // Relative to the eye.
    position: mat3x3f,
}

// `pixel` counts from the frame's corner.
fn spot_of(sheet: u32, pixel: vec2u) -> SheetSpot {
    let own = &sheets.all[sheet];
    let rows = mat3x3f(own.map_x, own.map_y, own.map_w);
    let projective = vec3f(vec2f(pixel) + 0.5, 1.0) * rows;
    let point = projective.xy / projective.z;
    let dx = (vec2f(rows[0].x, rows[1].x) - point * rows[2].x) / projective.z;
    let dy = (vec2f(rows[0].y, rows[1].y) - point * rows[2].y) / projective.z;
    let axes = mat2x3f(own.x_axis, own.y_axis);
    let position = mat3x3f(own.origin + axes * point, axes * dx, axes * dy);
    return SheetSpot(projective.z > 0.0, mat3x2f(point, dx, dy), position);
}
