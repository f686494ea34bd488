// Where a compute pass leaves the samples of a view: a layer for each.

import package::gpu::math::{pack_half4, unpack_half4};

// An opaque sample has no use for its alpha. It holds how far its depth was pushed back, as a share of it, times this.
const PUSH_SCALE = 1024.0;

// Premultiplied, and all zero where there is nothing.
@group(3) @binding(8) var stored_colors: texture_storage_2d_array<rgba16float, write>;
@group(3) @binding(9) var stored_depths: texture_storage_2d_array<r32float, write>;

// A driver may round what it stores towards zero, so this rounds to the nearest first.
fn store_color(pixel: vec2u, sample: u32, color: vec4f) {
    textureStore(stored_colors, pixel, sample, unpack_half4(pack_half4(color)));
}
