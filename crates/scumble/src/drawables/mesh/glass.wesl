// The colour of a glass mesh, which is taken as a slab of its material's thickness.

import material::sample_thickness;
import pass::{claims_peel_layer, glass_color};
import package::gpu::discarding::discard_fragment;
import package::draws::color::Shaded;
import package::gpu_scene::materials::material_of;
import package::shading::refraction::through_slab;
import package::shading::surface::{base_color, surface_at};
import package::shading::types::Fragment;
import super::draw::Varyings;

fn color_of_mesh(in: Varyings, fragment: Fragment, shaded: Shaded) -> vec4f {
    if base_color(fragment).a == 0.0 || !claims_peel_layer(shaded) {
        discard_fragment();
    }
    let material = material_of(in.material);
    let surface = surface_at(fragment);
    let thickness = material.thickness * sample_thickness(fragment).g * in.scale;
    let passage = through_slab(in.position, surface.normal, material.ior, thickness);
    return glass_color(shaded, surface, in.position, material, passage);
}
