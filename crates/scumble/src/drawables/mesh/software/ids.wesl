// Puts the software rasteriser's triangles into the id pass's planes, through the usual depth test.

import pass::write_id;
import package::draws::ids::{Found, KIND_SURFACE, NO_PRIMITIVE, TexelAtDepth, texel_at_depth};
import package::draws::visibility::visibility;
import package::shading::normals::smooth_normal;
import package::view::samples::sample_number;
import super::interpolate::fragment_at;
import super::triangle::triangle_of;

@fragment
fn triangle_id(@builtin(position) position: vec4f) -> TexelAtDepth {
    let pixel = vec2u(position.xy);
    let nearest = visibility[sample_number(pixel, 0u)];
    if nearest.rank == 0u {
        discard;
    }
    let fragment = fragment_at(triangle_of(nearest.rank - 1u), pixel);
    let found = Found(fragment.slot, fragment.position, smooth_normal(fragment), KIND_SURFACE, NO_PRIMITIVE);
    return texel_at_depth(write_id(position.xy, found), nearest.depth);
}
