// The `pass` of weighted transparency, which gives a fragment's terms in the sums.

import package::draws::color::Shaded;
import package::view::uniform::view;
import super::blending::blending;
import super::due::is_due;
@publish import super::due::may_be_due;

fn write_color(shaded: Shaded) -> vec4f {
    if !is_due(shaded) {
        discard;
    }
    let color = shaded.color;
    if blending.sums_coverage != 0u {
        // A layer with no alpha only adds light, which needs no order and so stays out of the mean.
        return select(vec4f(0.0, 0.0, 0.0, -log(max(1.0 - color.a, 1e-4))), color, color.a == 0.0);
    }
    let terms = blending.distance_terms;
    let distance = select(terms.y / (shaded.depth - terms.x), (shaded.depth - terms.y) / terms.x, view.orthographic != 0u);
    // The limits keep the sums within the range of 16-bit floats.
    let nearness = clamp(blending.typical_distance / max(distance, 1e-20), 0.3, 2.0);
    return select(color * pow(nearness, 4.0), vec4f(0.0), color.a == 0.0);
}
