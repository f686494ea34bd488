// The fragment stage of caps in the id pass. A cap is picked as its solid.

@fragment
fn identify_cap(in: CapVaryings) -> TexelAtDepth {
    let position = onto_section(in.section, in.position);
    if is_cut(position) {
        discard;
    }
    let texel = identify(in.clip.xy, Found(in.slot, position, cap_normal(in), KIND_SURFACE, NO_PRIMITIVE));
    return texel_at_depth(texel, section_depth(in.section, in.clip.xy));
}
