// The depth pyramid. A cell holds the farthest depth under it, with its bits inverted so that 0 is nearest.

import constants::SAMPLES;
import super::work::{atomics, places_of, work};

// A cell of the first level is two pixels wide. Each level has exactly half as many to a side as the one before.
const LEVELS = 9u;
// The cells to a side that one workgroup makes of the first level, and the levels that it makes alone.
const SIDE = 16u;
const OWN_LEVELS = 5u;

fn place_of_cell(level: u32, cell: vec2u) -> u32 {
    let region = work.job.region;
    let sides = ((region.zw - region.xy + (1u << LEVELS) - 1u) >> vec2u(LEVELS)) << vec2u(LEVELS - 1u);
    let area = sides.x * sides.y;
    return work.job.first_cell + (area - (area >> (2u * level))) / 3u * 4u + cell.y * (sides.x >> level) + cell.x;
}

// Whether everything that is drawn between two pixels, counted from the region's corner, is nearer than a depth.
fn is_covered(first: vec2u, last: vec2u, depth: f32) -> bool {
    let extent = max(last.x - first.x, last.y - first.y);
    let level = min(firstLeadingBit(max(extent / 3u, 1u)), LEVELS - 1u);
    let start = first >> vec2u(level + 1u);
    let end = last >> vec2u(level + 1u);
    var cell = start;
    var farthest = 0u;
    while cell.y <= end.y && bitcast<f32>(min(~farthest, 0x3f800000u)) > depth {
        farthest = max(farthest, atomicLoad(&atomics[place_of_cell(level, cell)]));
        cell = select(vec2u(cell.x + 1u, cell.y), vec2u(start.x, cell.y + 1u), cell.x == end.x);
    }
    return bitcast<f32>(min(~farthest, 0x3f800000u)) > depth;
}

var<workgroup> cells: array<u32, SIDE * SIDE>;

// The levels above a workgroup's own must be clear.
@compute @workgroup_size(SIDE, SIDE)
fn build_pyramid(
    @builtin(global_invocation_id) cell: vec3u,
    @builtin(local_invocation_id) own: vec3u,
    @builtin(local_invocation_index) thread: u32,
) {
    var farthest = 0u;
    for (var i = 0u; i < 4u; i++) {
        let pixel = work.job.region.xy + 2u * cell.xy + vec2u(i & 1u, i >> 1u);
        if all(pixel < work.job.region.zw) {
            let places = places_of(pixel, SAMPLES);
            for (var sample = 0u; sample < SAMPLES; sample++) {
                farthest = max(farthest, ~atomicLoad(&atomics[places.depth + sample * places.stride]));
            }
        }
    }
    for (var level = 0u; level < OWN_LEVELS; level++) {
        if ((own.x | own.y) & ((1u << level) - 1u)) == 0u {
            if level > 0u {
                let half = 1u << (level - 1u);
                let others = vec3u(cells[thread + half], cells[thread + half * SIDE], cells[thread + half * (SIDE + 1u)]);
                farthest = max(max(farthest, others.x), max(others.y, others.z));
            }
            cells[thread] = farthest;
            atomicStore(&atomics[place_of_cell(level, cell.xy >> vec2u(level))], farthest);
        }
        workgroupBarrier();
    }
    if thread < LEVELS - OWN_LEVELS {
        let level = OWN_LEVELS + thread;
        atomicMax(&atomics[place_of_cell(level, cell.xy >> vec2u(level))], cells[0]);
    }
}
