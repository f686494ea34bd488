// Puts samples that a compute pass stored into the targets of a render pass.

import constants::PULLED;
import super::stored::PUSH_SCALE;

@group(3) @binding(0) var stored_colors: texture_2d_array<f32>;
@group(3) @binding(1) var stored_depths: texture_2d_array<f32>;

struct Sample {
    @builtin(position) position: vec4f,
    @if(MULTISAMPLED) @builtin(sample_index) number: u32,
}

fn number_of(sample: Sample) -> u32 {
    @if(MULTISAMPLED) return sample.number;
    @else return 0u;
}

fn stored_depth(pixel: vec2f, number: u32) -> f32 {
    let depth = textureLoad(stored_depths, vec2u(pixel), number, 0).x;
    if depth == 0.0 {
        discard;
    }
    return depth;
}

struct Opaque {
    @location(0) color: vec4f,
    @builtin(frag_depth) depth: f32,
}

@fragment
fn composite_opaque(sample: Sample) -> Opaque {
    let depth = stored_depth(sample.position.xy, number_of(sample));
    let color = textureLoad(stored_colors, vec2u(sample.position.xy), number_of(sample), 0);
    return Opaque(vec4f(color.rgb, 1.0), select(depth, min(depth * (1.0 + color.a / PUSH_SCALE), 1.0), PULLED));
}

@fragment
fn composite_depth(sample: Sample) -> @builtin(frag_depth) f32 {
    return stored_depth(sample.position.xy, number_of(sample));
}

@fragment
fn composite_blended(sample: Sample) -> @location(0) vec4f {
    let color = textureLoad(stored_colors, vec2u(sample.position.xy), number_of(sample), 0);
    if all(color == vec4f(0.0)) {
        discard;
    }
    return color;
}
