// The lists of exact transparency. Fragments are numbered from 1, so that 0 ends a list.

import package::view::uniform::view;
import super::blending::blending;

struct Listed {
    // In four halves.
    color: vec2u,
    depth: f32,
    // | samples covered: 4 | next fragment: 28 |
    link: u32,
    slot: u32,
    detail: u32,
}

// The number of fragments so far, and then each pixel's latest.
@group(2) @binding(1) var<storage, read_write> list_heads: array<atomic<u32>>;
@group(2) @binding(2) var<storage, read_write> listed: array<Listed>;

const LINK_BITS = 28u;
const LINK_MASK = (1u << LINK_BITS) - 1u;

fn list_of(pixel: vec2u) -> u32 {
    return 1u + (pixel.y - blending.band.x) * u32(view.size.x) + pixel.x;
}
