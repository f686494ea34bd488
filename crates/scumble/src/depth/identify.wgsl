// `identify` for the depth pass, which has nowhere to put a texel.

fn identity_of(slot: u32) -> vec2u {
    return vec2u(0u);
}

fn notice(pixel: vec2f, found: Found) -> bool {
    return false;
}

fn identify(pixel: vec2f, found: Found) -> Texel {
    return Texel();
}
