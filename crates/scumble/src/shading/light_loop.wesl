// Sums what a surface reflects of the lights: of all if they are few, or else of those in its cluster, whose masks
// `passes/light_clusters` makes.

import package::view::uniform::{to_clip, view};
import super::brdf::Brdf;
import super::punctual::{light_at, punctual_light};

const SLABS = 64u;
// The rows of 128 bits in a mask.
const MASK_ROWS = 8u;

// Where the three masks of a position start.
fn masks_at(position: vec3f) -> vec3u {
    let clip = to_clip(position);
    let depth = max(dot(view.forward, position) - view.light_clusters.start, 0.0);
    let slice = log2(1.0 + depth * view.light_clusters.inverse_unit) * view.light_clusters.slices_per_doubling;
    let slabs = vec3u(clamp(vec3f((clip.xy / clip.w * 0.5 + 0.5) * f32(SLABS), slice), vec3f(0.0), vec3f(f32(SLABS - 1u))));
    // Behind the eye there are no columns or rows.
    return select(vec3u(slabs.z + 2u * SLABS), slabs + vec3u(0u, SLABS, 2u * SLABS), clip.w > 0.0) * MASK_ROWS;
}

@if(!LIGHT_CLUSTERS)
fn punctual_lights(brdf: Brdf, position: vec3f) -> vec3f {
    var sum = vec3f(0.0);
    for (var i = view.lighting.first_light; i < view.lighting.light_count; i++) {
        sum += punctual_light(brdf, position, light_at(i));
    }
    return sum;
}

@if(LIGHT_CLUSTERS)
fn punctual_lights(brdf: Brdf, position: vec3f) -> vec3f {
    let first = masks_at(position);
    var sum = vec3f(0.0);
    for (var row = view.lighting.first_light; 128u * row < view.lighting.light_count; row++) {
        var bits = view.light_clusters.masks[first.x + row]
            & view.light_clusters.masks[first.y + row]
            & view.light_clusters.masks[first.z + row];
        while any(bits != vec4u(0u)) {
            let lowest = select(firstTrailingBit(bits) + vec4u(0u, 32u, 64u, 96u), vec4u(128u), bits == vec4u(0u));
            let next = min(min(lowest.x, lowest.y), min(lowest.z, lowest.w));
            bits = select(bits, bits & (bits - 1u), lowest == vec4u(next));
            sum += punctual_light(brdf, position, light_at(128u * row + next));
        }
    }
    return sum;
}
