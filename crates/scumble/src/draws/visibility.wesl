// Puts what a software rasteriser drew into the pass's targets, through the usual depth test.

import package::gpu::math::unpack_half4;
import package::view::samples::sample_number;
import super::color::ColorAtDepth;

// What a sample of a visibility buffer holds, once its 64-bit atomic is settled.
struct Visible {
    // One more than the place in drawing order of what is nearest, or 0 for nothing.
    rank: u32,
    depth: f32,
}

@group(3) @binding(8) var<storage> visibility: array<Visible>;
@group(3) @binding(9) var<storage> colors: array<vec2u>;

// What `atomicMax` keeps the greatest of: the nearer wins, and at equal depth the later.
fn visibility_key(depth: f32, rank: u32) -> u64 {
    return (u64(bitcast<u32>(min(abs(depth), 1.0))) << 32u) | u64(rank);
}

fn composite(position: vec2f, sample: u32) -> ColorAtDepth {
    let index = sample_number(vec2u(position), sample);
    let visible = visibility[index];
    if visible.rank == 0u {
        discard;
    }
    return ColorAtDepth(unpack_half4(colors[index]), visible.depth);
}

@fragment
fn composite_pixel(@builtin(position) position: vec4f) -> ColorAtDepth {
    return composite(position.xy, 0u);
}

@fragment
fn composite_sample(@builtin(position) position: vec4f, @builtin(sample_index) sample: u32) -> ColorAtDepth {
    return composite(position.xy, sample);
}
