// `identify` for the id pass, where the depth test keeps the nearest texel.

// Of several surfaces that one fragment holds, those behind the first are not wanted.
fn notice(pixel: vec2f, found: Found) -> bool {
    return false;
}

fn identify(pixel: vec2f, found: Found) -> Texel {
    if !is_wanted(found.slot) {
        discard;
    }
    return texel_of(found);
}
