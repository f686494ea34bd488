// The fragment stage of meshes in the id pass.

@fragment
fn identify_mesh(in: Varyings, @builtin(front_facing) front_facing: bool) -> Texel {
    let fragment = fragment_of(in, front_facing);
    // What leaves no trace in the picture is no surface.
    if (MASKED && is_cut_out(fragment)) || (BLENDED && base_color(fragment).a == 0.0) {
        discard;
    }
    return identify(in.clip.xy, Found(in.slot, in.position, smooth_normal(fragment), KIND_SURFACE, NO_PRIMITIVE));
}
