// The colour of a mesh that is not glass.

fn color_of_mesh(in: Varyings, fragment: Fragment, uncolored: Layer) -> vec4f {
    let is_other_side = SIDED && in.faces == select(FRONT_FACES, BACK_FACES, fragment.front_facing);
    if (MASKED && is_cut_out(fragment)) || is_other_side {
        discard;
    }
    let surface = surface_at(fragment);
    let alpha = select(1.0, surface.color.a, BLENDED);
    var layer = uncolored;
    layer.color = vec4f(shade(surface, fragment.position) * alpha, select(alpha, 0.0, ADDITIVE));
    return deliver(layer);
}
