// The `pass` that counts each pixel's surfaces, or finds the draw of the one that is seen.

import package::gpu::discarding::is_discarded;
import package::draws::ids::{Found, Texel};
import package::gpu::math::nearness_of;
import package::passes::ids::texel::texel_of;
@publish import package::passes::ids::wanted::is_wanted;

// The bits of a tally that hold the colour of a draw: one less than `DRAW_COLORS`.
const DRAW_MASK = 31u;

struct Tallying {
    width: u32,
    counts: u32,
    // Of all the draws in this pass.
    color: u32,
}

@group(2) @binding(10) var<storage> tallying: Tallying;
@group(2) @binding(11) var<storage, read_write> tally: array<atomic<u32>>;
@group(2) @binding(12) var seen_identities: texture_2d<u32>;

// A fragment that holds several surfaces, as a painter group's does, counts once.
fn notice(pixel: vec2f, found: Found) -> bool {
    return false;
}

fn witness(pixel: vec2f, found: Found, draw: u32) {
    let texel = texel_of(found);
    let index = u32(pixel.y) * tallying.width + u32(pixel.x);
    if is_discarded {
        return;
    } else if tallying.counts != 0u {
        atomicAdd(&tally[index], 1u);
    } else if texel.identity == textureLoad(seen_identities, vec2u(pixel), 0).x {
        // The parts of a node are in different draws, so the nearest one wins.
        atomicMax(&tally[index], (nearness_of(texel.geometry.x) & ~DRAW_MASK) | (draw & DRAW_MASK));
    }
}

fn write_id(pixel: vec2f, found: Found) -> Texel {
    witness(pixel, found, tallying.color);
    // The condition always holds; it is there so that the function has a reachable return.
    if tallying.width != 0u {
        discard;
    }
    return texel_of(found);
}
