// Puts the compute rasteriser's winners into the id pass's planes, through the usual depth test.

@group(2) @binding(3) var<storage> winners: array<vec2u>;

@fragment
fn identify_winner(@builtin(position) position: vec4f) -> TexelAtDepth {
    let pixel = vec2u(position.xy);
    let winner = winners[first_sample(pixel)];
    if winner.x == 0u {
        discard;
    }
    let fragment = fragment_at(triangle_of(winner.x - 1u), pixel);
    let texel = texel_of(Found(fragment.slot, fragment.position, smooth_normal(fragment), KIND_SURFACE, NO_PRIMITIVE));
    return texel_at_depth(texel, bitcast<f32>(winner.y));
}
