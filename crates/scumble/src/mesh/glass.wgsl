// The colour of a glass mesh, which is taken as a slab of its material's thickness.

fn color_of_mesh(in: Varyings, fragment: Fragment, layer: Layer) -> vec4f {
    if base_color(fragment).a == 0.0 || !take_glass_turn(layer) {
        discard;
    }
    let material = material_of(in.material);
    let surface = surface_at(fragment);
    let thickness = material.thickness * sample_thickness(fragment).g * in.scale;
    let passage = through_slab(in.position, surface.normal, material.ior, thickness);
    return glass_color(layer, surface, in.position, material, passage);
}
