// The software rasteriser for opaque marks. A thread draws a small mark, and lists a large one for a workgroup to draw.
// Each sample keeps the greatest depth and rank, so the order in which they arrive is of no account.

import constants::{POINTS, SAMPLES};
@if(!WITNESSES) import pass::is_wanted;
@if(WITNESSES) import pass::{is_wanted, witness};
import placement::mark_at;
import shape::{Mark, covers, depth_at, distance_at, swath_of};
import package::draws::ids::{Found, KIND_POINT};
import package::view::rays::position_at;
import package::view::uniform::view;
import package::draws::visibility::visibility_key;
import package::gpu::dispatch::{DISPATCH_ROW, workgroup_number};
import package::view::samples::{sample_number, sample_offset};
import super::shape::Swath;
import super::source::batch;

@group(3) @binding(2) var<storage, read_write> visibility: array<atomic<u64>>;
// Their number; the first workgroup of each group that this turn has, and how many; and then the marks.
@group(3) @binding(3) var<storage, read_write> large: array<atomic<u32>>;
// The dispatch with a workgroup for each of those.
@group(3) @binding(4) var<storage, read_write> large_dispatch: array<atomic<u32>, 3>;

@group(3) @binding(5) var horizon: texture_2d<f32>;

const LARGE_HEADER = 3u;
const GROUP = 64u;
// The most pixels in the swath of a small mark.
const MAX_PIXELS = 256u;

fn draw_pixel(mark: Mark, pixel: vec2u, index: u32) {
    var farthest = 0.0;
    @if(HAS_HORIZON) farthest = textureLoad(horizon, pixel, 0).x;
    if POINTS && depth_at(mark, vec2f(0.0)) < farthest {
        return;
    }
    for (var sample = 0u; sample < SAMPLES; sample++) {
        let at = vec2f(pixel) + 0.5 + sample_offset(sample);
        let depth = depth_at(mark, at);
        if depth >= farthest && covers(mark, at) {
            @if(WITNESSES) witness(at, Found(mark.slot, position_at(at, distance_at(mark, at)), -view.forward, KIND_POINT, mark.primitive), 0u);
            @else atomicMax(&visibility[sample_number(pixel, sample)], visibility_key(depth, batch.first_rank + index));
        }
    }
}

// Draws every `stride`th pixel of a mark's swath.
fn rasterise(mark: Mark, swath: Swath, index: u32, first: u32, stride: u32) {
    for (var cell = first; cell < swath.columns * swath.rows; cell += stride) {
        let column = cell / swath.rows;
        let row = i32(floor(swath.offset + swath.slope * f32(column))) + i32(cell - column * swath.rows);
        let along = vec2i(swath.first_column + i32(column), row);
        let pixel = bitcast<vec2u>(select(along, along.yx, swath.steep));
        if all(pixel >= batch.region.xy) && all(pixel < batch.region.zw) {
            draw_pixel(mark, pixel, index);
        }
    }
}

// A point's swath is a box within the region, which needs no division.
fn rasterise_box(mark: Mark, swath: Swath, index: u32) {
    for (var row = 0u; row < swath.rows; row++) {
        for (var column = 0u; column < swath.columns; column++) {
            draw_pixel(mark, vec2u(u32(swath.first_column) + column, u32(swath.offset) + row), index);
        }
    }
}

@compute @workgroup_size(256)
fn rasterise_small(@builtin(workgroup_id) workgroup: vec3u, @builtin(local_invocation_index) thread: u32) {
    let in_turn = workgroup_number(workgroup);
    let each = atomicLoad(&large[2]);
    let index = (in_turn / each * GROUP + atomicLoad(&large[1]) + in_turn % each) * 256u + thread;
    if index >= batch.count {
        return;
    }
    let mark = mark_at(index);
    let swath = swath_of(mark, vec4f(batch.region));
    if swath.columns * swath.rows == 0u || !is_wanted(mark.slot) {
        return;
    }
    var number = 0xffffffffu;
    if swath.columns * swath.rows > MAX_PIXELS {
        number = atomicAdd(&large[0], 1u);
    }
    if number >= arrayLength(&large) - LARGE_HEADER {
        @if(POINTS) rasterise_box(mark, swath, index);
        @else rasterise(mark, swath, index, 0u, 1u);
        return;
    }
    atomicStore(&large[LARGE_HEADER + number], index);
    if number < DISPATCH_ROW || number % DISPATCH_ROW == 0u {
        atomicMax(&large_dispatch[0], min(number + 1u, DISPATCH_ROW));
        atomicMax(&large_dispatch[1], number / DISPATCH_ROW + 1u);
    }
}

@compute @workgroup_size(256)
fn rasterise_large(@builtin(workgroup_id) workgroup: vec3u, @builtin(local_invocation_index) thread: u32) {
    let number = workgroup_number(workgroup);
    if number < min(atomicLoad(&large[0]), arrayLength(&large) - LARGE_HEADER) {
        let index = atomicLoad(&large[LARGE_HEADER + number]);
        let mark = mark_at(index);
        rasterise(mark, swath_of(mark, vec4f(batch.region)), index, thread, 256u);
    }
}
