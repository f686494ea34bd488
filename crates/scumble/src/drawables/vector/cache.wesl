// Paints the frames of a view's sheets into the cache, a block to each workgroup.

import package::gpu::dispatch::workgroup_number;
import super::packed::packed_color;
import super::sheet::{CACHE_BLOCK, NOT_CACHED, sheet_frame, sheets};

@group(1) @binding(1) var<storage, read_write> cache: array<vec2u>;

@compute @workgroup_size(CACHE_BLOCK)
fn paint_sheets(@builtin(workgroup_id) workgroup: vec3u, @builtin(local_invocation_index) thread: u32) {
    let block = workgroup_number(workgroup);
    if block >= sheets.cached_blocks {
        return;
    }
    // The last sheet that starts at or before the block.
    var sheet = 0u;
    var limit = sheets.count;
    while sheet + 1u < limit {
        let middle = (sheet + limit) / 2u;
        if (sheet_frame(middle).block & ~NOT_CACHED) <= block {
            sheet = middle;
        } else {
            limit = middle;
        }
    }
    let frame = sheet_frame(sheet);
    let place = (block - frame.block) * CACHE_BLOCK + thread;
    let column = place / 4u;
    let pixel = vec2u(column % frame.size.x, column / frame.size.x * 4u + place % 4u);
    if pixel.y < frame.size.y {
        cache[block * CACHE_BLOCK + thread] = packed_color(sheet, pixel);
    }
}
