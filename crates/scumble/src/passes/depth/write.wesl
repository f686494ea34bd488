// The `pass` of the depth pass, which has nowhere to put a texel.

import package::draws::ids::{Found, Texel};

fn is_wanted(slot: u32) -> bool {
    return true;
}

fn notice(pixel: vec2f, found: Found) -> bool {
    return false;
}

fn write_id(pixel: vec2f, found: Found) -> Texel {
    return Texel();
}
