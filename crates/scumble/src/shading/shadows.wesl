// How much of a light reaches a point, by its shadow maps.

import package::view::uniform::{ShadowedLight, view};

@group(0) @binding(9) var cascade_maps: texture_depth_2d_array;
@group(0) @binding(10) var local_maps: texture_depth_2d_array;
@group(0) @binding(11) var shadow_sampler: sampler_comparison;

// The share of a cascade's half width over which it fades into the next.
const CASCADE_BLEND = 0.15;

// A position in a map: its texel coordinates, and its depth. `lift` moves it first, and is in texels.
fn in_shadow_map(own: ShadowedLight, number: u32, position: vec3f, lift: vec3f) -> vec3f {
    let map = view.shadows.maps[own.first_map + number];
    let unlifted = map.clip_from_relative * vec4f(position - map.eye, 1.0);
    let clip = unlifted + map.clip_from_relative * vec4f(lift * map.texel * unlifted.w, 0.0);
    let device = clip.xyz / max(clip.w, 1e-30);
    // The last term outweighs the rounding of depths, where the scene is far deeper than a texel is wide.
    return vec3f((device.xy * vec2f(0.5, -0.5) + 0.5) * own.resolution, saturate(device.z * 1.000001));
}

// The lit share of the texels under a tent. It has no noise, so an edge is the same from every camera. One bilinear
// comparison, placed by their weights, reads each block of four texels.
fn lit_share(maps: texture_depth_2d_array, own: ShadowedLight, number: u32, at: vec3f) -> f32 {
    let first = ceil(at.xy - own.softness - 0.5) + 0.5;
    let per_texel = 1.0 / vec2f(textureDimensions(maps));
    var sums = vec2f(0.0);
    for (var y = 0.0; y < own.softness; y += 1.0) {
        for (var x = 0.0; x < own.softness; x += 1.0) {
            let texel = first + 2.0 * vec2f(x, y);
            let second = max(own.softness - abs(texel + 1.0 - at.xy), vec2f(0.0));
            let both = max(own.softness - abs(texel - at.xy), vec2f(0.0)) + second;
            let uv = (texel + second / max(both, vec2f(1e-6))) * per_texel;
            let lit = textureSampleCompareLevel(maps, shadow_sampler, uv, own.first_layer + number, at.z);
            sums += vec2f(lit, 1.0) * both.x * both.y;
        }
    }
    return sums.x / max(sums.y, 1e-6);
}

// The finest cascade that holds the position, fading into the next at its rim. Outside them all, the light arrives.
fn cascaded_share(own: ShadowedLight, position: vec3f, lift: vec3f) -> f32 {
    let half = 0.5 * own.resolution;
    var lit = 0.0;
    var left = 1.0;
    for (var number = 0u; number < own.map_count && left > 0.0; number++) {
        let at = in_shadow_map(own, number, position, lift);
        let inside = half - own.softness - 1.0 - max(abs(at.x - half), abs(at.y - half));
        let fade = select(CASCADE_BLEND * half, 1.0, number + 1u == own.map_count);
        let weight = left * saturate(inside / fade);
        if weight > 0.0 {
            lit += weight * lit_share(cascade_maps, own, number, at);
            left -= weight;
        }
    }
    return lit + left;
}

// `shadow` and `directional` are those of a `Light`.
fn shadow_at(shadow: u32, directional: u32, position: vec3f, normal: vec3f, to_light: vec3f) -> f32 {
    if shadow == 0u {
        return 1.0;
    }
    let own = view.shadows.lights[shadow - 1u];
    // Just so far off the surface that a plane stays clear of its own depths under all of the filter.
    let sine = length(cross(normal, to_light));
    let lift = normal * (0.5 + own.softness * (0.2 + sine)) + to_light;
    if directional != 0u {
        return cascaded_share(own, position, lift);
    }
    var face = 0u;
    if own.map_count > 1u {
        let size = abs(to_light);
        let axis = select(select(2u, 1u, size.y >= size.z), 0u, size.x >= max(size.y, size.z));
        face = 2u * axis + u32(to_light[axis] > 0.0);
    }
    return lit_share(local_maps, own, face, in_shadow_map(own, face, position, lift));
}
