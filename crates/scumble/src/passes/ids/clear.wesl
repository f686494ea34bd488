// Empties the id pass's planes within the scissor.

struct Nothing {
    @location(0) identity: u32,
    @location(1) geometry: vec2u,
    @location(2) primitive: u32,
}

@fragment
fn clear_ids() -> Nothing {
    return Nothing();
}
