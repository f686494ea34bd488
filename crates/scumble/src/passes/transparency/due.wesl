// Whether a blended fragment belongs to this drawing of the phase. Without glass there is only one.

import peeling::{is_in_peel_layer, may_be_in_peel_layer};
import package::draws::color::Shaded;

fn is_due(shaded: Shaded) -> bool {
    @if(PEELED) return is_in_peel_layer(shaded);
    @else return true;
}

// False if no fragment at a pixel is, whatever its depth. For drawables whose depth is costly to find.
fn may_be_due(pixel: vec2f) -> bool {
    @if(PEELED) return may_be_in_peel_layer(pixel);
    @else return true;
}
