// The colour of a shape's surface.

fn paint(in: ShapeVaryings, sample: u32) -> ColorAtDepth {
    let solid = solid_at(in, sample);
    let surface = shape_surface(solid.fragment, solid.cap);
    var alpha = select(1.0, surface.color.a, BLENDED);
    if WHERE_HIDDEN {
        alpha *= numbers(shape_at(in.entry.z).effects).w;
    }
    let color = vec4f(shade(surface, solid.fragment.position) * alpha, select(alpha, 0.0, ADDITIVE));
    return ColorAtDepth(deliver(sample_layer(in, sample, solid.depth, color)), solid.depth);
}
