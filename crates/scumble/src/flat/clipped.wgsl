// Whether the clips above a slot cut away a point of it, which is given relative to the eye.
fn is_clipped(slot: u32, position: vec3f) -> bool {
    return clip_coverage(art_word(4u * art(0u).x + slot), position, vec3f(0.0), vec3f(0.0)) == 0.0;
}
