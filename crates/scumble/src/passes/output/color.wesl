// Puts the background behind the frame, resolves its samples, and encodes it.
//
// The frame is drawn on transparent black and the background joins it only here, so that it keeps its exact colour.

import constants::{ADDS_LIGHT, CLIPS, ENCODES_SRGB, SAMPLES, STRAIGHT};
import package::gpu::math::{max_component, to_srgb};
import package::view::samples::FrameColor;

struct Output {
    origin: vec2u,
    // Premultiplied.
    background: vec4f,
}

@group(0) @binding(0) var<uniform> output: Output;
@group(0) @binding(1) var frame_color: FrameColor;

// The alpha to divide by for straight colour. Added light has no alpha of its own, so in a frame that has any, a pixel
// gets the least alpha that holds its colour.
fn weight_of(color: vec4f) -> f32 {
    return clamp(max(color.a, select(0.0, max_component(color.rgb), ADDS_LIGHT)), 1e-8, 1.0);
}

@fragment
fn output_color(@builtin(position) position: vec4f) -> @location(0) vec4f {
    var color = vec4f(0.0);
    for (var sample = 0u; sample < SAMPLES; sample++) {
        var own = textureLoad(frame_color, vec2u(position.xy) - output.origin, i32(sample));
        own += output.background * (1.0 - own.a);
        // One sample far above the display's range would otherwise fill its pixel, and leave the edge jagged.
        if CLIPS {
            own = min(own, vec4f(1.0));
        }
        color += own / f32(SAMPLES);
    }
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
