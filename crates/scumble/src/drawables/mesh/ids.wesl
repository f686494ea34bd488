// The fragment stage of meshes in the id pass.

import constants::{BLENDED, MASKED};
import pass::write_id;
import package::draws::ids::{Found, KIND_SURFACE, NO_PRIMITIVE, Texel};
import package::shading::normals::smooth_normal;
import package::shading::surface::{base_color, is_cut_out};
import super::draw::{Varyings, fragment_of};

@fragment
fn mesh_id(in: Varyings, @builtin(front_facing) front_facing: bool) -> Texel {
    let fragment = fragment_of(in, front_facing);
    // What leaves no trace in the picture is no surface.
    if (MASKED && is_cut_out(fragment)) || (BLENDED && base_color(fragment).a == 0.0) {
        discard;
    }
    return write_id(in.clip.xy, Found(in.slot, in.position, smooth_normal(fragment), KIND_SURFACE, NO_PRIMITIVE));
}
