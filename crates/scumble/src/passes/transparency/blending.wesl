// What one drawing of the blended phase is to do. It changes between passes, so that pipelines and bindings need not.

// Glass's numbers are here too, as a fragment stage has no uniform buffer to spare for them.
struct Blending {
    // Which fragments around glass are drawn; see `passes/glass/peel.wesl`.
    peel_layer: u32,
    glass_layers: u32,
    glass_cell_shift: u32,
    refracts: u32,
    // Exact: the first row, and the one just past the last.
    band: vec2u,
    // Exact: the fragments that fit the lists.
    capacity: u32,
    // Exact: 0 if no item has an explicit order, 1 if that ranks above depth, 2 if below.
    explicit_order: u32,
    // Weighted: a clip position's z is x times the distance, plus y.
    distance_terms: vec2f,
    typical_distance: f32,
    // Weighted: whether this is the second of its two drawings.
    sums_coverage: u32,
    // Media: the view's, if nothing else lies behind the samples with no depth. Otherwise it is transparent.
    background: vec4f,
    // Media: the first row of this dispatch.
    strip: u32,
}

@group(2) @binding(0) var<uniform> blending: Blending;
