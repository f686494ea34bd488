// The fragment stage of caps in the id pass. A cap is picked as its solid.

import pass::write_id;
import package::gpu::discarding::discard_fragment;
import package::draws::ids::{Found, KIND_SURFACE, NO_PRIMITIVE, TexelAtDepth, note_albedo, texel_at_depth};
import package::gpu_scene::looks::tint_of;
import package::gpu_scene::materials::material_of;
import package::shading::cap::cap_color;
import package::view::sections::{is_off_cut, onto_section, section_depth};
import super::draw::{CapVaryings, cap_normal};

@fragment
fn cap_id(in: CapVaryings) -> TexelAtDepth {
    let position = onto_section(in.section, in.position);
    if is_off_cut(in.section, position) {
        discard_fragment();
    }
    @if(ALBEDO) note_albedo(cap_color((material_of(in.material).color * tint_of(in.slot)).rgb, in.section));
    let texel = write_id(in.clip.xy, Found(in.slot, position, cap_normal(in), KIND_SURFACE, NO_PRIMITIVE));
    return texel_at_depth(texel, section_depth(in.section, in.clip.xy));
}
