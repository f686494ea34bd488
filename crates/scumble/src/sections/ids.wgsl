// The fragment stage of caps in the id pass. A cap is picked as its solid.

struct CapTexel {
    @location(0) identity: vec2u,
    @location(1) geometry: vec2u,
    @location(2) primitive: u32,
    @builtin(frag_depth) depth: f32,
}

@fragment
fn identify_cap(in: CapVaryings) -> CapTexel {
    let texel = identify(in.clip.xy, Found(in.slot, onto_section(in.section, in.position), cap_normal(in), KIND_SURFACE, NO_PRIMITIVE));
    return CapTexel(texel.identity, texel.geometry, texel.primitive, section_depth(in.section, in.clip.xy));
}
