// Marches opaque shapes in compute, into a visibility buffer. `marcher.rs` describes the steps.

import constants::SAMPLES;
import pass::is_wanted;
import package::draws::entry::unpack_entry;
import package::gpu::dispatch::{Workgroups, workgroup_number, workgroups_in_rows};
import package::gpu::prefix_sum::{SUM_THREADS, share_of, sum_before};
import package::view::samples::sample_number;
import package::view::transform::transform_of;
import super::hit::{first_hit, hit_depth};
import super::placed::{Placed, Rectangle, job, place_shape, ray_through, rectangle_of, sample_position};
import super::record::record_of;

@group(3) @binding(3) var<storage> entries: array<vec4u>;
// A bit for each entry that is drawn this way.
@group(3) @binding(4) var<storage> chosen: array<u32>;
// One for each entry. Then, with nothing but `tiles_before`, one for each block and one for all.
@group(3) @binding(5) var<storage, read_write> plans: array<Plan>;
@group(3) @binding(6) var<storage, read_write> visibility: array<atomic<u64>>;
// Its depths again, as 64-bit atomics cannot be read while they are written.
@group(3) @binding(7) var<storage, read_write> nearest: array<atomic<u32>>;
@group(1) @binding(0) var<storage, read_write> dispatch: Workgroups;

// The pixels that a shape may touch, as pairs of 16-bit numbers.
struct Plan {
    first_pixel: u32,
    size: u32,
    // The bits of its nearest depth.
    nearest: u32,
    // Those of the entries before it in its block.
    tiles_before: u32,
}

const PLAN_BLOCK = SUM_THREADS;
const TILE = 8u;
// More tiles than this are shared out, so that the dispatch fits its limits.
const MAX_WORKGROUPS = 1u << 23u;

// The tiles are marched in several dispatches. The last row has the number of this one, and how many there are.
fn turn() -> vec2u {
    let both = plans[job.item_count + block_count() + 1u].tiles_before;
    return vec2u(both & 0xffffu, both >> 16u);
}

fn placed_entry(index: u32) -> Placed {
    let entry = unpack_entry(entries[index]);
    return place_shape(entry.slot, record_of(entry.mesh), transform_of(entry.slot));
}

fn block_count() -> u32 {
    return (job.item_count + PLAN_BLOCK - 1u) / PLAN_BLOCK;
}

@compute @workgroup_size(PLAN_BLOCK)
fn plan_tiles(@builtin(workgroup_id) workgroup: vec3u, @builtin(local_invocation_index) thread: u32) {
    let block = workgroup_number(workgroup);
    let index = block * PLAN_BLOCK + thread;
    var rectangle: Rectangle;
    if index < job.item_count && ((chosen[index / 32u] >> (index % 32u)) & 1u) != 0u && is_wanted(unpack_entry(entries[index]).slot) {
        rectangle = rectangle_of(placed_entry(index), vec3f(0.0));
    }
    let first = vec2u(rectangle.low);
    let size = select(vec2u(0u), vec2u(rectangle.high - rectangle.low), all(rectangle.low < rectangle.high));
    let across = (size + TILE - 1u) / TILE;
    let tiles = across.x * across.y * SAMPLES;
    let before = sum_before(thread, vec2u(tiles, 0u)).x;
    if index < job.item_count {
        plans[index] = Plan(first.x | (first.y << 16u), size.x | (size.y << 16u), bitcast<u32>(rectangle.depth), before);
    }
    if thread == PLAN_BLOCK - 1u && block < block_count() {
        plans[job.item_count + block].tiles_before = before + tiles;
    }
}

@compute @workgroup_size(PLAN_BLOCK)
fn sum_tiles(@builtin(local_invocation_index) thread: u32) {
    let rows = job.item_count + share_of(thread, block_count());
    var tiles = 0u;
    for (var row = rows.x; row < rows.y; row++) {
        tiles += plans[row].tiles_before;
    }
    tiles = sum_before(thread, vec2u(tiles, 0u)).x;
    for (var row = rows.x; row < rows.y; row++) {
        let own = plans[row].tiles_before;
        plans[row].tiles_before = tiles;
        tiles += own;
    }
    if thread == PLAN_BLOCK - 1u {
        plans[job.item_count + block_count()].tiles_before = tiles;
        dispatch = workgroups_in_rows(min(tiles / turn().y + 1u, MAX_WORKGROUPS));
    }
}

// The last of some rows that has no more than `tile` tiles before it.
fn row_holding(first: u32, end: u32, tile: u32) -> u32 {
    var rows = vec2u(first, end);
    while rows.y - rows.x > 1u {
        let middle = (rows.x + rows.y) / 2u;
        rows = select(vec2u(rows.x, middle), vec2u(middle, rows.y), plans[middle].tiles_before <= tile);
    }
    return rows.x;
}

fn march_tile(tile: u32, thread: vec2u) {
    let block_row = row_holding(job.item_count, job.item_count + block_count(), tile);
    let first = (block_row - job.item_count) * PLAN_BLOCK;
    let in_block = tile - plans[block_row].tiles_before;
    let index = row_holding(first, min(first + PLAN_BLOCK, job.item_count), in_block);
    let plan = plans[index];
    let size = vec2u(plan.size & 0xffffu, plan.size >> 16u);
    let sample = (in_block - plan.tiles_before) % SAMPLES;
    let own = (in_block - plan.tiles_before) / SAMPLES;
    let across = (size.x + TILE - 1u) / TILE;
    let offset = vec2u(own % across, own / across) * TILE + thread;
    let pixel = vec2u(plan.first_pixel & 0xffffu, plan.first_pixel >> 16u) + offset;
    let at = sample_number(pixel, sample);
    if any(offset >= size) || plan.nearest < atomicLoad(&nearest[at]) {
        return;
    }
    let position = sample_position(pixel, sample);
    let hit = first_hit(placed_entry(index), ray_through(position));
    if hit.found {
        let depth = min(bitcast<u32>(abs(hit_depth(hit, position))), plan.nearest);
        atomicMax(&nearest[at], depth);
        atomicMax(&visibility[at], (u64(depth) << 32u) | u64(16u * (index + 1u) + 2u * hit.cap + u32(hit.inside)));
    }
}

@compute @workgroup_size(TILE, TILE)
fn march_tiles(@builtin(workgroup_id) workgroup: vec3u, @builtin(local_invocation_id) thread: vec3u) {
    let tiles = plans[job.item_count + block_count()].tiles_before;
    let stride = MAX_WORKGROUPS * turn().y;
    for (var tile = workgroup_number(workgroup) * turn().y + turn().x; tile < tiles; tile += min(stride, tiles - tile)) {
        march_tile(tile, thread.xy);
    }
}
