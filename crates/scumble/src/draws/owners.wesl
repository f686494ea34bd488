// Which opaque mesh owns each pixel. `owners.rs` says who asks.

import package::gpu_scene::looks::is_later;
import package::view::ties::tie_margin;

@group(2) @binding(20) var owners: texture_2d<u32>;

// The depth is that at the pixel's centre.
fn owner_texel(slot: u32, depth: f32) -> vec2u {
    return vec2u(slot + 1u, bitcast<u32>(depth));
}

// Whether a face lies in the plane of the pixel's owner, and comes before it.
fn is_outranked(pixel: vec2f, depth: f32, slope: vec2f, slot: u32) -> bool {
    @if(OWNED) {
        let owner = textureLoad(owners, vec2u(pixel), 0).xy;
        return owner.x != 0u && abs(depth - bitcast<f32>(owner.y)) <= 1.5 * tie_margin(depth, slope) && is_later(owner.x - 1u, slot);
    }
    @else return false;
}
