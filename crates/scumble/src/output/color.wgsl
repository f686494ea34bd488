// Tone-maps the frame, puts the background behind it, and encodes it.
//
// The frame is drawn on transparent black and the background joins it only here, so that it keeps its exact colour.

struct Output {
    origin: vec2u,
    // Premultiplied.
    background: vec4f,
}

@group(0) @binding(0) var<uniform> output: Output;
@group(0) @binding(1) var frame_color: texture_2d<f32>;

// The alpha to divide by for straight colour. Added light has no alpha of its own, so in a frame that has any, a pixel
// gets the least alpha that holds its colour.
fn weight_of(color: vec4f) -> f32 {
    return clamp(max(color.a, select(0.0, max_component(color.rgb), ADDS_LIGHT)), 1e-8, 1.0);
}

@fragment
fn output_color(@builtin(position) position: vec4f) -> @location(0) vec4f {
    var color = textureLoad(frame_color, vec2u(position.xy) - output.origin, 0);
    if TONE_MAPPING != 0u {
        let weight = weight_of(color);
        color = vec4f(tone_map(min(color.rgb, vec3f(65504.0)) / weight) * weight, color.a);
    }
    color += output.background * (1.0 - color.a);
    if !(ENCODES_SRGB || STRAIGHT) {
        return color;
    }
    let weight = weight_of(color);
    var straight = color.rgb / weight;
    if ENCODES_SRGB {
        straight = to_srgb(saturate(straight));
    }
    return select(vec4f(straight * weight, color.a), vec4f(straight, weight), STRAIGHT);
}
