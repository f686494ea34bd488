// The colour of a shape's surface.

import constants::{ADDITIVE, BLENDED, WHERE_HIDDEN};
import pass::write_color;
import package::draws::color::ColorAtDepth;
import package::draws::entry::unpack_entry;
import package::shading::lighting::shade;
import super::material::shape_surface;
import super::record::{numbers, shape_at};
import super::solid::solid_at;
import super::varyings::{ShapeVaryings, shaded_sample};

fn paint(in: ShapeVaryings, sample: u32) -> ColorAtDepth {
    let solid = solid_at(in, sample);
    let surface = shape_surface(solid.fragment, solid.cap);
    var alpha = select(1.0, surface.color.a, BLENDED);
    if WHERE_HIDDEN {
        alpha *= numbers(shape_at(unpack_entry(in.entry).mesh).effects).w;
    }
    let color = vec4f(shade(surface, solid.fragment.position) * alpha, select(alpha, 0.0, ADDITIVE));
    return ColorAtDepth(write_color(shaded_sample(in, sample, solid.depth, color)), solid.depth);
}
