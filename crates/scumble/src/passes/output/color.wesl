// Puts the background behind the frame, resolves its samples, and encodes it.
//
// The frame is drawn on transparent black and the background joins it only here, so that it keeps its exact colour.

import constants::{ADDS_LIGHT, CLIPS, ENCODES_SRGB, SAMPLES, STRAIGHT};
import package::gpu::math::{max_component, to_srgb};
import package::view::samples::FrameColor;

struct Output {
    origin: vec2u,
    size: vec2u,
    // Premultiplied.
    background: vec4f,
}

@group(0) @binding(0) var<uniform> output: Output;
@group(0) @binding(1) var frame_color: FrameColor;
@group(0) @binding(2) var opaque_colors: texture_2d_array<f32>;
@group(0) @binding(3) var blended_colors: texture_2d_array<f32>;
@group(0) @binding(4) var to_finish: texture_storage_2d<rgba32float, write>;
@group(0) @binding(5) var finished: texture_2d<f32>;
@group(0) @binding(6) var overlay: texture_2d<f32>;

// The alpha to divide by for straight colour. Added light has no alpha of its own, so in a frame that has any, a pixel
// gets the least alpha that holds its colour.
fn weight_of(color: vec4f) -> f32 {
    return clamp(max(color.a, select(0.0, max_component(color.rgb), ADDS_LIGHT)), 1e-8, 1.0);
}

fn sample_at(pixel: vec2u, sample: u32) -> vec4f {
    @if(STORED) {
        var opaque = vec4f(0.0);
        @if(HAS_OPAQUE) {
            let stored = textureLoad(opaque_colors, pixel, sample, 0);
            opaque = vec4f(stored.rgb, sign(stored.a));
        }
        @if(LAYERED) {
            let over = textureLoad(blended_colors, pixel, sample, 0);
            return over + opaque * (1.0 - over.a);
        }
        @else return opaque;
    }
    @else return textureLoad(frame_color, pixel, i32(sample));
}

fn finished_color(pixel: vec2u) -> vec4f {
    var color = vec4f(0.0);
    for (var sample = 0u; sample < SAMPLES; sample++) {
        var own = sample_at(pixel, sample);
        own += output.background * (1.0 - own.a);
        // One sample far above the display's range would otherwise fill its pixel, and leave the edge jagged.
        if CLIPS {
            own = min(own, vec4f(1.0));
        }
        color += own / f32(SAMPLES);
    }
    @if(OVERLAID) {
        let over = textureLoad(overlay, pixel, 0);
        color = over + color * (1.0 - over.a);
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

@fragment
fn output_color(@builtin(position) position: vec4f) -> @location(0) vec4f {
    return finished_color(vec2u(position.xy) - output.origin);
}

// Samples that never went through the hardware are finished in compute too, which leaves the fragment stage a copy.
@compute @workgroup_size(8, 8)
fn finish_stored(@builtin(global_invocation_id) id: vec3u) {
    if all(id.xy < output.size) {
        textureStore(to_finish, id.xy, finished_color(id.xy));
    }
}

@fragment
fn output_finished(@builtin(position) position: vec4f) -> @location(0) vec4f {
    return textureLoad(finished, vec2u(position.xy) - output.origin, 0);
}
