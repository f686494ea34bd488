// Puts the compute rasteriser's depths into a depth buffer. Where nothing won, the depth is that of a cleared one.

@group(0) @binding(1) var<storage> winners: array<vec2u>;

@fragment
fn winning_depth(@builtin(position) position: vec4f) -> @builtin(frag_depth) f32 {
    return bitcast<f32>(winners[u32(position.y) * u32(view.size.x) + u32(position.x)].y);
}
