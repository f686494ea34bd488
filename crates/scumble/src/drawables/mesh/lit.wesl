// The colour of a mesh that is not glass.

import constants::{ADDITIVE, BLENDED, MASKED, SIDED};
import pass::write_color;
import package::gpu::discarding::discard_fragment;
import package::draws::color::Shaded;
import package::draws::entry::{BACK_FACES, FRONT_FACES};
import package::shading::lighting::shade;
import package::shading::surface::{is_cut_out, surface_at};
import package::shading::types::Fragment;
import super::draw::Varyings;

fn color_of_mesh(in: Varyings, fragment: Fragment, uncolored: Shaded) -> vec4f {
    let is_other_side = SIDED && in.faces == select(FRONT_FACES, BACK_FACES, fragment.front_facing);
    if (MASKED && is_cut_out(fragment)) || is_other_side {
        discard_fragment();
    }
    let surface = surface_at(fragment);
    let alpha = select(1.0, surface.color.a, BLENDED);
    var shaded = uncolored;
    shaded.color = vec4f(shade(surface, fragment.position) * alpha, select(alpha, 0.0, ADDITIVE));
    return write_color(shaded);
}
