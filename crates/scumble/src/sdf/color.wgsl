// The fragment stages of the colour pass, around the `paint` of a surface, of glass or of effects. A fragment has one
// depth, so with MSAA each sample is a fragment with a ray of its own.

fn sample_layer(in: ShapeVaryings, sample: u32, depth: f32, color: vec4f) -> Layer {
    return Layer(floor(in.clip.xy) + 0.5, depth, vec2f(0.0), 1u << sample, color, in.entry.x, u32(!EXIT));
}

@fragment
fn color_shape(in: ShapeVaryings) -> ColorAtDepth {
    return paint(in, 0u);
}

@fragment
fn color_shape_sample(in: ShapeVaryings, @builtin(sample_index) sample: u32) -> ColorAtDepth {
    return paint(in, sample);
}
