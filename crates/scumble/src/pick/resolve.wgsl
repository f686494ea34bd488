// Puts the compute rasteriser's winners into the id pass's planes, through the usual depth test.

@group(2) @binding(3) var<storage> winners: array<vec2u>;

struct Resolved {
    @location(0) identity: vec2u,
    @location(1) geometry: vec2u,
    @location(2) primitive: u32,
    @builtin(frag_depth) depth: f32,
}

@fragment
fn identify_winner(@builtin(position) position: vec4f) -> Resolved {
    let pixel = vec2u(position.xy);
    let winner = winners[first_sample(pixel)];
    if winner.x == 0u {
        discard;
    }
    let fragment = fragment_at(triangle_of(winner.x - 1u), pixel);
    let texel = texel_of(Found(fragment.slot, fragment.position, smooth_normal(fragment), KIND_SURFACE, NO_PRIMITIVE));
    return Resolved(texel.identity, texel.geometry, texel.primitive, bitcast<f32>(winner.y));
}
