// Stands in for `clipped.wgsl` in a draw state that no clip cuts.
fn is_clipped(slot: u32, position: vec3f) -> bool {
    return false;
}
