// Whether a clip or a section cuts away a point of a slot, which is given relative to the eye.
fn is_removed(slot: u32, position: vec3f) -> bool {
    return is_clipped(slot, position) || (SECTIONED && is_cut(position));
}
