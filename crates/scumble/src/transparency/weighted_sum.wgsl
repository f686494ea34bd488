// A layer's terms in the sums of weighted transparency.

fn deliver(layer: Layer) -> vec4f {
    if !take_turn(layer) {
        discard;
    }
    let color = layer.color;
    if blending.sums_coverage != 0u {
        // A layer with no alpha only adds light, which needs no order and so stays out of the mean.
        return select(vec4f(0.0, 0.0, 0.0, -log(max(1.0 - color.a, 1e-4))), color, color.a == 0.0);
    }
    let terms = blending.distance_terms;
    let distance = select(terms.y / (layer.depth - terms.x), (layer.depth - terms.y) / terms.x, view.orthographic != 0u);
    // The limits keep the sums within the range of 16-bit floats.
    let nearness = clamp(blending.typical_distance / max(distance, 1e-20), 0.3, 2.0);
    return select(color * pow(nearness, 4.0), vec4f(0.0), color.a == 0.0);
}
