// The `pass` of queries that look behind the nearest surface. `gather.rs` describes the steps.

import package::gpu::discarding::is_discarded;
import package::draws::ids::{Found, KIND_POINT, Texel};
import package::gpu::math::nearness_of;
import super::texel::texel_of;
@publish import package::passes::ids::wanted::is_wanted;

const STEP_MARK = 0u;
const STEP_CLOSEST = 1u;
const STEP_NEAREST = 2u;
const STEP_LIST = 4u;
const STEP_POINTS = 5u;

struct Gather {
    // Of the footprint.
    first_pixel: vec2u,
    width: u32,
    step: u32,
}

@group(2) @binding(10) var<uniform> gather: Gather;
@group(2) @binding(11) var<storage> footprint: array<u32>;
// A bit for each slot; or four words for each: the pixel's weight, the nearness, the normal, the primitive.
@group(2) @binding(12) var<storage, read_write> results: array<atomic<u32>>;

// Records one of several surfaces that a fragment holds. The result says that those behind it are wanted too.
fn notice(pixel: vec2f, found: Found) -> bool {
    let texel = texel_of(found);
    let offset = vec2u(pixel) - gather.first_pixel;
    let weight = footprint[offset.y * gather.width + offset.x];
    if weight != 0u && !is_discarded && is_wanted(found.slot) {
        let record = 4u * found.slot;
        let nearness = nearness_of(texel.geometry.x);
        if gather.step == STEP_MARK {
            atomicOr(&results[found.slot / 32u], 1u << (found.slot % 32u));
        } else if gather.step == STEP_POINTS {
            if found.kind == KIND_POINT {
                atomicOr(&results[atomicLoad(&results[found.slot]) + found.primitive / 32u], 1u << (found.primitive % 32u));
            }
        } else if gather.step == STEP_LIST {
            let place = atomicAdd(&results[0], 1u) + 1u;
            if place < arrayLength(&results) / 2u {
                atomicStore(&results[2u * place], found.slot);
                atomicStore(&results[2u * place + 1u], weight);
            }
        } else if gather.step == STEP_CLOSEST {
            atomicMax(&results[record], weight);
        } else if atomicLoad(&results[record]) == weight {
            if gather.step == STEP_NEAREST {
                atomicMax(&results[record + 1u], nearness);
            } else if atomicLoad(&results[record + 1u]) == nearness {
                atomicMax(&results[record + 2u], texel.geometry.y);
                atomicMax(&results[record + 3u], texel.primitive);
            }
        }
    }
    return weight != 0u;
}

fn write_id(pixel: vec2f, found: Found) -> Texel {
    notice(pixel, found);
    // The condition always holds; it is there so that the function has a reachable return.
    if gather.step <= STEP_POINTS {
        discard;
    }
    return texel_of(found);
}

fn witness(pixel: vec2f, found: Found, draw: u32) {
    notice(pixel, found);
}
