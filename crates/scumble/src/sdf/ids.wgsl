// What the id pass gets of a shape, from the hardware or from the compute marcher.

fn identified(pixel: vec2f, fragment: Fragment, depth: f32) -> TexelAtDepth {
    let texel = identify(pixel, Found(fragment.slot, fragment.position, smooth_normal(fragment), KIND_SURFACE, NO_PRIMITIVE));
    return texel_at_depth(texel, depth);
}
