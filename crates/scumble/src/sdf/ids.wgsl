// What the id pass gets of a shape, from the hardware or from the compute marcher.

struct ShapeTexel {
    @location(0) identity: vec2u,
    @location(1) geometry: vec2u,
    @location(2) primitive: u32,
    @builtin(frag_depth) depth: f32,
}

fn identified(pixel: vec2f, fragment: Fragment, depth: f32) -> ShapeTexel {
    let texel = identify(pixel, Found(fragment.slot, fragment.position, smooth_normal(fragment), KIND_SURFACE, NO_PRIMITIVE));
    return ShapeTexel(texel.identity, texel.geometry, texel.primitive, depth);
}
