// `identify` for the id pass, where the depth test keeps the nearest texel.

fn identify(pixel: vec2f, found: Found) -> Texel {
    if !is_wanted(found.slot) {
        discard;
    }
    return texel_of(found);
}
