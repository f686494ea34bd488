// A sheet as one view sees it. `projection.rs` writes these.

const SHEET_ROWS = 8u;
const NOT_CACHED = 0xffffffffu;
// The pixels that one workgroup paints.
const CACHE_BLOCK = 64u;

// The first row holds the number of sheets, the view's layer mask, and the number of cached blocks.
@group(1) @binding(0) var<storage> sheets: array<vec4u>;

// The pixels that a sheet may touch.
struct SheetFrame {
    corner: vec2u,
    size: vec2u,
    // Its first block in the cache, or `NOT_CACHED`.
    block: u32,
    program: u32,
}

fn sheet_row(sheet: u32, row: u32) -> vec4u {
    return sheets[1u + SHEET_ROWS * sheet + row];
}

fn sheet_vector(sheet: u32, row: u32) -> vec3f {
    return bitcast<vec3f>(sheet_row(sheet, row).xyz);
}

fn sheet_frame(sheet: u32) -> SheetFrame {
    let row = sheet_row(sheet, 0u);
    let halves = (row.xxyy >> vec4u(0u, 16u, 0u, 16u)) & vec4u(0xffffu);
    return SheetFrame(halves.xy, halves.zw, row.z, row.w);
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
    let rows = mat3x3f(sheet_vector(sheet, 1u), sheet_vector(sheet, 2u), sheet_vector(sheet, 3u));
    let projective = vec3f(vec2f(pixel) + 0.5, 1.0) * rows;
    let point = projective.xy / projective.z;
    let dx = (vec2f(rows[0].x, rows[1].x) - point * rows[2].x) / projective.z;
    let dy = (vec2f(rows[0].y, rows[1].y) - point * rows[2].y) / projective.z;
    let axes = mat2x3f(sheet_vector(sheet, 6u), sheet_vector(sheet, 7u));
    let position = mat3x3f(sheet_vector(sheet, 5u) + axes * point, axes * dx, axes * dy);
    return SheetSpot(projective.z > 0.0, mat3x2f(point, dx, dy), position);
}
