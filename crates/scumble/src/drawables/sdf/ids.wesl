// What the id pass gets of a shape, from the hardware or from the compute marcher.

import pass::write_id;
import package::draws::albedo::note_surface;
import package::draws::ids::{Found, KIND_SURFACE, NO_PRIMITIVE, TexelAtDepth, texel_at_depth};
import package::shading::normals::smooth_normal;
import package::shading::types::Fragment;

fn identified(pixel: vec2f, fragment: Fragment, depth: f32) -> TexelAtDepth {
    note_surface(fragment);
    let texel = write_id(pixel, Found(fragment.slot, fragment.position, smooth_normal(fragment), KIND_SURFACE, NO_PRIMITIVE));
    return texel_at_depth(texel, depth);
}
