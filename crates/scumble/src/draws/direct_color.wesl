// The `pass` of fragments that are left to the hardware's depth test and blending.

import super::color::Shaded;

fn write_color(shaded: Shaded) -> vec4f {
    return shaded.color;
}

fn may_be_due(pixel: vec2f) -> bool {
    return true;
}

fn is_wanted(slot: u32) -> bool {
    return true;
}
