// Puts the compute marcher's winners into the id pass's planes, through the usual depth test.

@fragment
fn identify_winning_shape(@builtin(position) position: vec4f) -> TexelAtDepth {
    let winner = winners[winner_index(vec2u(position.xy), 0u)];
    if winner.x == 0u {
        discard;
    }
    return identified(position.xy, winning_fragment(winner, vec2u(position.xy), 0u), bitcast<f32>(winner.y));
}
