// The fragment stage of glass in the colour pass. A mesh is taken as a slab of its material's thickness.

@fragment
fn glass_mesh(
    in: Varyings,
    @builtin(front_facing) front_facing: bool,
    @builtin(sample_mask) coverage: u32,
) -> @location(0) vec4f {
    let layer = layer_of(in, coverage);
    let fragment = fragment_of(in, front_facing);
    if base_color(fragment).a == 0.0 || !take_glass_turn(layer) {
        discard;
    }
    let material = material_of(in.material);
    let surface = surface_at(fragment);
    let thickness = material.thickness * sample_thickness(fragment).g * in.scale;
    let passage = through_slab(in.position, surface.normal, material.ior, thickness);
    return glass_color(layer, surface, in.position, material, passage);
}
