// The software rasteriser for opaque marks. A thread draws a small mark, and lists a large one for a workgroup to draw.
// Each sample keeps the greatest depth and rank, so the order in which they arrive is of no account.

import constants::SAMPLES;
import pass::is_wanted;
import placement::mark_at;
import shape::{Mark, covers, depth_at, swath_of};
import package::draws::visibility::visibility_key;
import package::gpu::dispatch::{DISPATCH_ROW, workgroup_number};
import package::view::samples::{sample_number, sample_offset};
import super::shape::Swath;
import super::source::batch;

@group(3) @binding(2) var<storage, read_write> visibility: array<atomic<u64>>;
// Their number, and then the marks.
@group(3) @binding(3) var<storage, read_write> large: array<atomic<u32>>;
// The dispatch with a workgroup for each of those.
@group(3) @binding(4) var<storage, read_write> large_dispatch: array<atomic<u32>, 3>;

// The most pixels in the swath of a small mark.
const MAX_PIXELS = 256u;

// Draws every `stride`th pixel of a mark's swath.
fn rasterise(mark: Mark, swath: Swath, index: u32, first: u32, stride: u32) {
    for (var cell = first; cell < swath.columns * swath.rows; cell += stride) {
        let column = cell / swath.rows;
        let row = i32(floor(swath.offset + swath.slope * f32(column))) + i32(cell - column * swath.rows);
        let along = vec2i(swath.first_column + i32(column), row);
        let pixel = bitcast<vec2u>(select(along, along.yx, swath.steep));
        if all(pixel >= batch.region.xy) && all(pixel < batch.region.zw) {
            for (var sample = 0u; sample < SAMPLES; sample++) {
                let at = vec2f(pixel) + 0.5 + sample_offset(sample);
                let depth = depth_at(mark, at);
                if depth >= 0.0 && covers(mark, at) {
                    atomicMax(&visibility[sample_number(pixel, sample)], visibility_key(depth, batch.first_rank + index));
                }
            }
        }
    }
}

@compute @workgroup_size(256)
fn rasterise_small(@builtin(workgroup_id) workgroup: vec3u, @builtin(local_invocation_index) thread: u32) {
    let index = workgroup_number(workgroup) * 256u + thread;
    if index >= batch.count {
        return;
    }
    let mark = mark_at(index);
    let swath = swath_of(mark, vec4f(batch.region));
    if swath.columns * swath.rows == 0u || !is_wanted(mark.slot) {
        return;
    }
    if swath.columns * swath.rows <= MAX_PIXELS {
        rasterise(mark, swath, index, 0u, 1u);
        return;
    }
    let number = atomicAdd(&large[0], 1u);
    atomicStore(&large[1u + number], index);
    if number < DISPATCH_ROW || number % DISPATCH_ROW == 0u {
        atomicMax(&large_dispatch[0], min(number + 1u, DISPATCH_ROW));
        atomicMax(&large_dispatch[1], number / DISPATCH_ROW + 1u);
    }
}

@compute @workgroup_size(256)
fn rasterise_large(@builtin(workgroup_id) workgroup: vec3u, @builtin(local_invocation_index) thread: u32) {
    let number = workgroup_number(workgroup);
    if number < atomicLoad(&large[0]) {
        let index = atomicLoad(&large[1u + number]);
        let mark = mark_at(index);
        rasterise(mark, swath_of(mark, vec4f(batch.region)), index, thread, 256u);
    }
}
