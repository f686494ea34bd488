// `identify` for the passes that count each pixel's surfaces, or find the draw of the one that is seen.

struct TallyStep {
    width: u32,
    counts: u32,
    // Of all the draws in this pass.
    color: u32,
}

@group(2) @binding(10) var<storage> tally_step: TallyStep;
@group(2) @binding(11) var<storage, read_write> tally: array<atomic<u32>>;
@group(2) @binding(12) var seen_identities: texture_2d<u32>;

// A fragment that holds several surfaces, as a painter group's does, counts once.
fn notice(pixel: vec2f, found: Found) -> bool {
    return false;
}

fn identify(pixel: vec2f, found: Found) -> Texel {
    let texel = texel_of(found);
    let index = u32(pixel.y) * tally_step.width + u32(pixel.x);
    if tally_step.counts != 0u {
        atomicAdd(&tally[index], 1u);
    } else if all(texel.identity == textureLoad(seen_identities, vec2u(pixel), 0).xy) {
        // The parts of a node are in different draws, so the nearest one wins.
        atomicMax(&tally[index], (nearness_of(texel.geometry.x) & ~DRAW_MASK) | tally_step.color);
    }
    // The condition always holds; it is there so that the function has a reachable return.
    if tally_step.width != 0u {
        discard;
    }
    return texel;
}
