// The fragment stages of meshes that write no colour.

import constants::{BLENDED, MASKED};
import pass::{is_wanted, write_id};
import package::gpu::discarding::discard_fragment;
import package::draws::albedo::note_surface;
import package::draws::ids::{Found, KIND_TRIANGLE, NO_PRIMITIVE, Texel, is_faint};
import package::draws::owners::owner_texel;
import package::shading::normals::smooth_normal;
import package::shading::surface::{base_color, is_cut_out};
import package::shading::types::Fragment;
import super::draw::{Varyings, fragment_of, kept_samples};

// What leaves no trace in the picture is no surface.
fn surface_fragment(in: Varyings, front_facing: bool) -> Fragment {
    let fragment = fragment_of(in, front_facing);
    @if(MASKED || BLENDED) if (MASKED && is_cut_out(fragment)) || (BLENDED && is_faint(base_color(fragment).a)) {
        discard_fragment();
    }
    return fragment;
}

@fragment
fn mesh_id(in: Varyings, @builtin(front_facing) front_facing: bool) -> Texel {
    let fragment = surface_fragment(in, front_facing);
    note_surface(fragment);
    var triangle = NO_PRIMITIVE;
    @if(PULLS) triangle = in.triangle;
    return write_id(in.clip.xy, Found(in.slot, in.position, smooth_normal(fragment), KIND_TRIANGLE, triangle));
}

fn keep_if_wanted(in: Varyings, front_facing: bool) {
    surface_fragment(in, front_facing);
    if !is_wanted(in.slot) {
        discard_fragment();
    }
}

@fragment
fn mesh_depth(in: Varyings, @builtin(front_facing) front_facing: bool) {
    keep_if_wanted(in, front_facing);
}

// For a mesh that may be cut, with MSAA.
@fragment
fn cut_mesh_depth(in: Varyings, @builtin(front_facing) front_facing: bool) -> @builtin(sample_mask) u32 {
    let kept = kept_samples(in);
    keep_if_wanted(in, front_facing);
    return kept;
}

@fragment
fn mesh_owner(in: Varyings, @builtin(front_facing) front_facing: bool) -> @location(0) vec2u {
    keep_if_wanted(in, front_facing);
    return owner_texel(in.slot, in.clip.z);
}
