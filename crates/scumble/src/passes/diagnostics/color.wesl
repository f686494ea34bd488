// Colours each pixel by the id pass's planes and the tally.

import package::gpu::math::{depth_of_nearness, from_srgb, nearness_of, unpack_direction};
import super::tally::DRAW_MASK;

const MODE_DRAW_CALLS = 0u;
const MODE_OVERDRAW = 1u;
const MODE_DEPTH = 2u;
const MODE_NORMALS = 3u;

struct Job {
    overdraw_colors: array<vec4f, 6>,
    forward: vec3f,
    mode: u32,
    size: vec2u,
}

@group(0) @binding(0) var<uniform> job: Job;
@group(0) @binding(1) var identities: texture_2d<u32>;
@group(0) @binding(2) var geometries: texture_2d<u32>;
@group(0) @binding(3) var<storage, read_write> tally: array<atomic<u32>>;

// Leaves the greatest nearness in the tally's first word, and the complement of the least in its second.
@compute @workgroup_size(8, 8)
fn find_depth_range(@builtin(global_invocation_id) pixel: vec3u) {
    if any(pixel.xy >= job.size) || textureLoad(identities, pixel.xy, 0).x == 0u {
        return;
    }
    let nearness = nearness_of(textureLoad(geometries, pixel.xy, 0).x);
    // Nearly every pixel is within the range so far, and need not contend for it.
    if nearness > atomicLoad(&tally[0]) || ~nearness > atomicLoad(&tally[1]) {
        atomicMax(&tally[0], nearness);
        atomicMax(&tally[1], ~nearness);
    }
}

// Steps of the golden ratio around the hues keep neighbouring numbers far apart, and three tones tell more apart.
fn color_of_number(number: u32) -> vec3f {
    let hue = f32((number * 0x9e3779b9u + 0x94000000u) >> 8u) / 16777216.0;
    let pure = saturate(abs(fract(hue + vec3f(0.0, 2.0, 1.0) / 3.0) * 6.0 - 3.0) - 1.0);
    let tone = number % 3u;
    return from_srgb(mix(vec3f(select(0.2, 0.55, tone == 1u)), vec3f(select(1.0, 0.7, tone == 2u)), pure));
}

@fragment
fn color_diagnostic(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let pixel = vec2u(position.xy);
    let identity = textureLoad(identities, pixel, 0).x;
    if identity == 0u {
        discard;
    }
    let geometry = textureLoad(geometries, pixel, 0).xy;
    let normal = unpack_direction(geometry.y);
    let tallied = atomicLoad(&tally[pixel.y * job.size.x + pixel.x]);
    // Flat colours would hide the shapes.
    let shade = 0.3 + 0.7 * abs(dot(normal, job.forward));
    var color: vec3f;
    switch job.mode {
        case MODE_DRAW_CALLS: {
            // A section's cap is in no draw of the scene's.
            color = select(color_of_number(tallied & DRAW_MASK), vec3f(0.2), tallied == 0u) * shade;
        }
        case MODE_OVERDRAW: {
            let level = min(log2(f32(max(tallied, 1u))), 5.0);
            let below = min(u32(level), 4u);
            color = mix(job.overdraw_colors[below], job.overdraw_colors[below + 1u], level - f32(below)).rgb;
        }
        case MODE_DEPTH: {
            let near = depth_of_nearness(atomicLoad(&tally[0]));
            // One flat face has no range but that of rounding.
            let range = max(depth_of_nearness(~atomicLoad(&tally[1])) - near, max(1e-3 * abs(near), 1e-30));
            color = from_srgb(vec3f(1.0 - 0.9 * saturate((bitcast<f32>(geometry.x) - near) / range)));
        }
        case MODE_NORMALS: {
            color = from_srgb(saturate(0.5 * normal + 0.5));
        }
        default: {
            color = color_of_number(identity) * shade;
        }
    }
    return vec4f(color, 1.0);
}
