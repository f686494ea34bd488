// Puts the software rasteriser's lines and points into the id pass's planes, through the usual depth test.

import pass::write_id;
import package::gpu::discarding::discard_fragment;
import package::draws::ids::{Found, TexelAtDepth, found_albedo, texel_at_depth};
import package::draws::visibility::visibility;
import package::view::rays::position_at;
import package::view::samples::sample_number;
import package::view::uniform::view;
import super::resolve::Resolved;

@group(3) @binding(3) var<storage> resolved: array<Resolved>;

@fragment
fn resolved_mark_id(@builtin(position) pixel: vec4f) -> TexelAtDepth {
    let at = sample_number(vec2u(pixel.xy), 0u);
    if visibility[at].rank == 0u {
        discard_fragment();
    }
    let mark = resolved[at];
    let found = Found(mark.slot, position_at(pixel.xy, mark.distance), -view.forward, mark.kind & 0xffu, mark.primitive);
    found_albedo = (mark.kind >> 8u) | 0xff000000u;
    return texel_at_depth(write_id(pixel.xy, found), visibility[at].depth);
}
