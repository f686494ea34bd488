// Puts the compute rasteriser's colour and depth into the frame's targets, through the usual depth test.

@group(0) @binding(1) var<storage> winners: array<vec2u>;
@group(0) @binding(2) var<storage> colors: array<vec2u>;

fn composite(position: vec2f, sample: u32) -> ColorAtDepth {
    let index = (u32(position.y) * u32(view.size.x) + u32(position.x)) * SAMPLES + sample;
    let winner = winners[index];
    if winner.x == 0u {
        discard;
    }
    return ColorAtDepth(unpack_half4(colors[index]), bitcast<f32>(winner.y));
}

@fragment
fn composite_pixel(@builtin(position) position: vec4f) -> ColorAtDepth {
    return composite(position.xy, 0u);
}

@fragment
fn composite_sample(@builtin(position) position: vec4f, @builtin(sample_index) sample: u32) -> ColorAtDepth {
    return composite(position.xy, sample);
}
