// The `pass` of the id pass, where the depth test keeps the nearest texel.

import package::draws::ids::{Found, Texel};
import super::texel::texel_of;
@publish import package::passes::ids::wanted::is_wanted;

// Of several surfaces that one fragment holds, those behind the first are not wanted.
fn notice(pixel: vec2f, found: Found) -> bool {
    return false;
}

fn write_id(pixel: vec2f, found: Found) -> Texel {
    if !is_wanted(found.slot) {
        discard;
    }
    return texel_of(found);
}
