// The `pass` of sorted transparency, which leaves what is due to the hardware's depth test and blending.

import package::draws::color::Shaded;
import super::due::is_due;
@publish import super::due::may_be_due;

fn write_color(shaded: Shaded) -> vec4f {
    @if(PEELED) if !is_due(shaded) {
        discard;
    }
    return shaded.color;
}
