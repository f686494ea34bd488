// The lists of exact transparency. Fragments are numbered from 1, so that 0 ends a list.

import package::view::uniform::target_size;
import super::blending::blending;

struct Listed {
    // In four halves.
    color: array<u32, 2>,
    // The mean over the samples that it covers.
    depth: f32,
    // Two halves, as shares of that times `TIE_SCALE`: how much nearer its plane is at the pixel's centre, and the margin of a
    // tie. The margin is 0 for what is no face.
    tie: u32,
    // | samples covered: 4 | next fragment: 28 |
    link: u32,
    slot: u32,
    detail: u32,
}

// The number of fragments so far, each pixel's latest, and perhaps five sums for each.
@group(2) @binding(1) var<storage, read_write> list_heads: array<atomic<u32>>;
@group(2) @binding(2) var<storage, read_write> listed: array<Listed>;

const TIE_SCALE = 256.0;
const LINK_BITS = 28u;
const LINK_MASK = (1u << LINK_BITS) - 1u;

fn next_of(fragment: u32) -> u32 {
    return listed[fragment].link & LINK_MASK;
}

fn color_of(fragment: u32) -> vec2u {
    return vec2u(listed[fragment].color[0], listed[fragment].color[1]);
}

// 1 for each sample that it covers.
fn samples_of(fragment: u32) -> vec4f {
    return vec4f((vec4u(listed[fragment].link >> LINK_BITS) >> vec4u(0u, 1u, 2u, 3u)) & vec4u(1u));
}

fn list_of(pixel: vec2u) -> u32 {
    return 1u + (pixel.y - blending.band.x) * target_size().x + pixel.x;
}

const SUM_UNIT = 65536.0;

// Where a pixel's sums start: of the premultiplied colours that found no room, and of their optical depths.
fn sums_of(pixel: vec2u) -> u32 {
    return 1u + (blending.band.y - blending.band.x) * target_size().x + 5u * (list_of(pixel) - 1u);
}
