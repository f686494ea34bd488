// Marches opaque shapes in compute, into a visibility buffer. `marcher.rs` describes the steps.

@group(3) @binding(3) var<storage> entries: array<vec4u>;
// A bit for each entry that is drawn this way.
@group(3) @binding(4) var<storage> chosen: array<u32>;
// For each entry: its first pixel; its size in pixels; its nearest depth; the tiles of the entries before it in its block.
// Then for each block, and once more for all: the tiles before it.
@group(3) @binding(5) var<storage, read_write> plans: array<vec4u>;
@group(3) @binding(6) var<storage, read_write> winners: array<atomic<u64>>;
// The winners' depths again, as 64-bit atomics cannot be read while they are written.
@group(3) @binding(7) var<storage, read_write> nearest: array<atomic<u32>>;
@group(1) @binding(0) var<storage, read_write> dispatch: array<u32>;

const PLAN_BLOCK = 256u;
const TILE = 8u;
// More tiles than this are shared out, so that the dispatch fits its limits.
const MAX_WORKGROUPS = 1u << 25u;

fn placed_entry(index: u32) -> Placed {
    let entry = unpack_entry(entries[index]);
    return place_shape(record_of(entry.mesh), placement_of(entry.slot));
}

fn block_count() -> u32 {
    return (job.item_count + PLAN_BLOCK - 1u) / PLAN_BLOCK;
}

var<workgroup> tile_sums: array<u32, PLAN_BLOCK>;

// The sum of `own` over the threads before this one.
fn tiles_before(thread: u32, own: u32) -> u32 {
    tile_sums[thread] = own;
    workgroupBarrier();
    var sum = 0u;
    for (var other = 0u; other < thread; other++) {
        sum += tile_sums[other];
    }
    return sum;
}

@compute @workgroup_size(PLAN_BLOCK)
fn plan_tiles(@builtin(workgroup_id) workgroup: vec3u, @builtin(local_invocation_index) thread: u32) {
    let block = workgroup_number(workgroup);
    let index = block * PLAN_BLOCK + thread;
    var rectangle: Rectangle;
    if index < job.item_count && ((chosen[index / 32u] >> (index % 32u)) & 1u) != 0u && is_wanted(entries[index].x) {
        rectangle = rectangle_of(placed_entry(index), vec3f(0.0));
    }
    let first = vec2u(rectangle.low);
    let size = select(vec2u(0u), vec2u(rectangle.high - rectangle.low), all(rectangle.low < rectangle.high));
    let across = (size + TILE - 1u) / TILE;
    let tiles = across.x * across.y * SHAPE_SAMPLES;
    let before = tiles_before(thread, tiles);
    if index < job.item_count {
        plans[index] = vec4u(first.x | (first.y << 16u), size.x | (size.y << 16u), bitcast<u32>(rectangle.depth), before);
    }
    if thread == PLAN_BLOCK - 1u && block < block_count() {
        plans[job.item_count + block].w = before + tiles;
    }
}

@compute @workgroup_size(PLAN_BLOCK)
fn sum_tiles(@builtin(local_invocation_index) thread: u32) {
    let each = (block_count() + PLAN_BLOCK - 1u) / PLAN_BLOCK;
    let rows = job.item_count + min(vec2u(thread, thread + 1u) * each, vec2u(block_count()));
    var tiles = 0u;
    for (var row = rows.x; row < rows.y; row++) {
        tiles += plans[row].w;
    }
    tiles = tiles_before(thread, tiles);
    for (var row = rows.x; row < rows.y; row++) {
        let own = plans[row].w;
        plans[row].w = tiles;
        tiles += own;
    }
    if thread == PLAN_BLOCK - 1u {
        plans[job.item_count + block_count()].w = tiles;
        dispatch[0] = min(tiles, DISPATCH_ROW);
        dispatch[1] = (min(tiles, MAX_WORKGROUPS) + DISPATCH_ROW - 1u) / DISPATCH_ROW;
        dispatch[2] = 1u;
    }
}

// The last of some rows that has no more than `tile` tiles before it.
fn row_holding(first: u32, end: u32, tile: u32) -> u32 {
    var rows = vec2u(first, end);
    while rows.y - rows.x > 1u {
        let middle = (rows.x + rows.y) / 2u;
        rows = select(vec2u(rows.x, middle), vec2u(middle, rows.y), plans[middle].w <= tile);
    }
    return rows.x;
}

fn march_tile(tile: u32, thread: vec2u) {
    let block_row = row_holding(job.item_count, job.item_count + block_count(), tile);
    let first = (block_row - job.item_count) * PLAN_BLOCK;
    let in_block = tile - plans[block_row].w;
    let index = row_holding(first, min(first + PLAN_BLOCK, job.item_count), in_block);
    let plan = plans[index];
    let size = vec2u(plan.y & 0xffffu, plan.y >> 16u);
    let sample = (in_block - plan.w) % SHAPE_SAMPLES;
    let own = (in_block - plan.w) / SHAPE_SAMPLES;
    let across = (size.x + TILE - 1u) / TILE;
    let offset = vec2u(own % across, own / across) * TILE + thread;
    let pixel = vec2u(plan.x & 0xffffu, plan.x >> 16u) + offset;
    let at = (pixel.y * u32(view.size.x) + pixel.x) * SHAPE_SAMPLES + sample;
    if any(offset >= size) || plan.z < atomicLoad(&nearest[at]) {
        return;
    }
    let position = sample_position(pixel, sample);
    let hit = first_hit(placed_entry(index), ray_through(position));
    if hit.found {
        let depth = min(bitcast<u32>(abs(hit_depth(hit, position))), plan.z);
        atomicMax(&nearest[at], depth);
        atomicMax(&winners[at], (u64(depth) << 32u) | u64(16u * (index + 1u) + 2u * hit.cap + u32(hit.inside)));
    }
}

@compute @workgroup_size(TILE, TILE)
fn march_tiles(@builtin(workgroup_id) workgroup: vec3u, @builtin(local_invocation_id) thread: vec3u) {
    let tiles = plans[job.item_count + block_count()].w;
    for (var tile = workgroup_number(workgroup); tile < tiles; tile += min(MAX_WORKGROUPS, tiles - tile)) {
        march_tile(tile, thread.xy);
    }
}
