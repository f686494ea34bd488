// The fragment stage of shapes in the id pass.

@fragment
fn identify_shape(in: ShapeVaryings) -> TexelAtDepth {
    let solid = solid_at(in, 0u);
    if BLENDED && base_color(solid.fragment).a == 0.0 {
        discard;
    }
    // What is drawn on top takes the nearest depth, so that nothing covers it here either.
    return identified(in.clip.xy, solid.fragment, select(solid.depth, 1.0, ON_TOP));
}
