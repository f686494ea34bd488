// The fragment stage of shapes in the id pass.

import constants::{BLENDED, ON_TOP};
import package::gpu::discarding::discard_fragment;
import package::draws::ids::{TexelAtDepth, is_faint};
import package::shading::surface::base_color;
import super::ids::identified;
import super::solid::solid_at;
import super::varyings::ShapeVaryings;

@fragment
fn shape_id(in: ShapeVaryings) -> TexelAtDepth {
    let solid = solid_at(in, 0u);
    if BLENDED && is_faint(base_color(solid.fragment).a) {
        discard_fragment();
    }
    // What is drawn on top takes the nearest depth, so that nothing covers it here either.
    return identified(in.clip.xy, solid.fragment, select(solid.depth, 1.0, ON_TOP));
}
