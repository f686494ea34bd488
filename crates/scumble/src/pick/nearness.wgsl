// A word that grows as a depth falls, through zero too: an orthographic camera can see behind its eye.
fn nearness_of(depth_bits: u32) -> u32 {
    return select(depth_bits, depth_bits ^ 0x7fffffffu, (depth_bits >> 31u) == 0u);
}

fn depth_of_nearness(nearness: u32) -> f32 {
    return bitcast<f32>(nearness_of(nearness));
}
