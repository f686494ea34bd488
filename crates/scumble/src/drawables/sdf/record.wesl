// The header of a shape's record. `records.rs` writes it.

@group(3) @binding(1) var<storage> shapes: array<vec4u>;

const HEADER_ROWS = 4u;
const OP_ROWS = 6u;

fn numbers(row: u32) -> vec4f {
    return bitcast<vec4f>(shapes[row]);
}

struct Shape {
    // The first row of its record.
    record: u32,
    // The box around it.
    low: vec3f,
    high: vec3f,
    // 0 for a lone primitive.
    op_count: u32,
    // Where its grid starts among the cells; 0 if it has none.
    grid: u32,
    grid_origin: vec3f,
    cell_size: f32,
    // In fine cells.
    grid_size: vec3u,
    // The first row of its effects; 0 if it has none.
    effects: u32,
}

fn shape_at(record: u32) -> Shape {
    let low = shapes[record];
    let high = shapes[record + 1u];
    let grid = numbers(record + 2u);
    let rest = shapes[record + 3u];
    return Shape(record, bitcast<vec3f>(low.xyz), bitcast<vec3f>(high.xyz), low.w, high.w, grid.xyz, grid.w, rest.xyz, rest.w);
}

// The table starts with a word for each node, which says where its record is.
fn record_of(number: u32) -> u32 {
    return shapes[number / 4u][number % 4u];
}
