// The fragment stage of caps in the colour pass. A cap has its solid's material, without the textures.

import constants::BLENDED;
import pass::write_color;
import package::gpu::discarding::discard_fragment;
import package::draws::color::{ColorAtDepth, Shaded};
import package::gpu_scene::looks::tint_of;
import package::shading::cap::cap_surface;
import package::shading::lighting::shade;
import package::shading::surface::surface_at;
import package::shading::types::Fragment;
import package::view::sections::{is_off_cut, onto_section, section_depth};
import super::draw::{CapVaryings, cap_normal};

@fragment
fn color_cap(in: CapVaryings, @builtin(sample_mask) coverage: u32) -> ColorAtDepth {
    var fragment: Fragment;
    fragment.position = onto_section(in.section, in.position);
    fragment.position_dx = dpdxFine(in.position);
    fragment.position_dy = dpdyFine(in.position);
    fragment.normal = cap_normal(in);
    fragment.color = tint_of(in.slot);
    fragment.front_facing = true;
    fragment.material = in.material;
    fragment.slot = in.slot;
    if is_off_cut(in.section, fragment.position) {
        discard_fragment();
    }
    let surface = cap_surface(surface_at(fragment), fragment.position, in.section, in.pattern);
    let color = vec4f(shade(surface, fragment.position), 1.0) * select(1.0, surface.color.a, BLENDED);
    let depth = section_depth(in.section, in.clip.xy);
    let slope = vec2f(section_depth(in.section, in.clip.xy + vec2f(1.0, 0.0)), section_depth(in.section, in.clip.xy + vec2f(0.0, 1.0))) - depth;
    return ColorAtDepth(write_color(Shaded(in.clip.xy, depth, slope, coverage, color, in.slot, 0u)), depth);
}
