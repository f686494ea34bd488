// How much of a light reaches a point, by its shadow maps.

import package::gpu::math::from_srgb;
@if(BATCHED) import package::gpu_scene::worlds::worlds;
@if(BATCHED) import package::view::uniform::atlas;
import package::view::uniform::{ShadowMap, ShadowedLight, view};

@group(0) @binding(9) var cascade_maps: texture_depth_2d_array;
@group(0) @binding(10) var local_maps: texture_depth_2d_array;
@group(0) @binding(11) var shadow_sampler: sampler_comparison;
// A batch has all of its maps in this, in place of those.
@group(0) @binding(12) var map_atlas: texture_2d_array<f32>;

// The share of a cascade's half width over which it fades into the next.
const CASCADE_BLEND = 0.15;

@if(!BATCHED)
fn shadowed_light(shadow: u32) -> ShadowedLight {
    return view.shadows.lights[shadow - 1u];
}

@if(!BATCHED)
fn map_of(own: ShadowedLight, number: u32) -> ShadowMap {
    return view.shadows.maps[own.first_map + number];
}

@if(BATCHED)
fn shadowed_light(shadow: u32) -> ShadowedLight {
    let row = worlds[shadow - 1u];
    return ShadowedLight(row.x, row.y, row.z, bitcast<f32>(row.w), bitcast<f32>(worlds[shadow].x), 0u, vec2u(0u));
}

@if(BATCHED)
fn map_of(own: ShadowedLight, number: u32) -> ShadowMap {
    let row = own.first_map + 5u * number;
    let last = bitcast<vec4f>(worlds[row + 4u]);
    let columns = array(worlds[row], worlds[row + 1u], worlds[row + 2u], worlds[row + 3u]);
    let matrix = mat4x4f(bitcast<vec4f>(columns[0]), bitcast<vec4f>(columns[1]), bitcast<vec4f>(columns[2]), bitcast<vec4f>(columns[3]));
    return ShadowMap(matrix, last.xyz, last.w);
}

// With glass in the scene, each map has two more layers: the depth of the nearest glass, and the colour that it takes away.
fn passing_in(maps: texture_depth_2d_array, map: u32, texel: vec2f, depth: f32) -> vec3f {
    let uv = texel / vec2f(textureDimensions(maps));
    @if(GLASS_SHADOWS) {
        let taken = u32(textureLoad(maps, min(vec2u(texel), textureDimensions(maps) - 1u), 3u * map + 2u, 0) * 16777216.0);
        let before_glass = textureSampleCompareLevel(maps, shadow_sampler, uv, 3u * map + 1u, depth);
        let tint = mix(from_srgb(unpack4x8unorm(~taken).rgb), vec3f(1.0), before_glass);
        return tint * textureSampleCompareLevel(maps, shadow_sampler, uv, 3u * map, depth);
    }
    @else return vec3f(textureSampleCompareLevel(maps, shadow_sampler, uv, map, depth));
}

// The light that reaches a depth through the four texels around a place, blended bilinearly.
@if(!BATCHED)
fn passing(is_local: bool, map: u32, texel: vec2f, depth: f32) -> vec3f {
    if is_local {
        return passing_in(local_maps, map, texel, depth);
    }
    return passing_in(cascade_maps, map, texel, depth);
}

@if(BATCHED)
fn passing(is_local: bool, map: u32, texel: vec2f, depth: f32) -> vec3f {
    let side = atlas.tiles.map_side;
    let origin = vec2u(map % atlas.tiles.map_columns, map / atlas.tiles.map_columns) * side;
    let at = min(vec4u(vec4f(texel - 0.5, texel + 0.5)), vec4u(side - 1u)) + origin.xyxy;
    let depths = vec4f(
        textureLoad(map_atlas, at.xy, 0, 0).x,
        textureLoad(map_atlas, at.zy, 0, 0).x,
        textureLoad(map_atlas, at.xw, 0, 0).x,
        textureLoad(map_atlas, at.zw, 0, 0).x,
    );
    let lit = step(depths, vec4f(depth));
    let share = fract(texel - 0.5);
    let rows = mix(lit.xz, lit.yw, share.x);
    return vec3f(mix(rows.x, rows.y, share.y));
}

// A position in a map: its texel coordinates, and its depth. `lift` moves it first, and is in texels.
fn in_shadow_map(own: ShadowedLight, number: u32, position: vec3f, lift: vec3f) -> vec3f {
    let map = map_of(own, number);
    let unlifted = map.clip_from_relative * vec4f(position - map.eye, 1.0);
    let clip = unlifted + map.clip_from_relative * vec4f(lift * map.texel * unlifted.w, 0.0);
    let device = clip.xyz / max(clip.w, 1e-30);
    // The last term outweighs the rounding of depths, where the scene is far deeper than a texel is wide.
    return vec3f((device.xy * vec2f(0.5, -0.5) + 0.5) * own.resolution, saturate(device.z * 1.000001));
}

// The lit share of the texels under a tent. It has no noise, so an edge is the same from every camera. One bilinear
// comparison, placed by their weights, reads each block of four texels.
fn lit_share(is_local: bool, own: ShadowedLight, number: u32, at: vec3f) -> vec3f {
    let first = ceil(at.xy - own.softness - 0.5) + 0.5;
    var sums = vec4f(0.0);
    for (var y = 0.0; y < own.softness; y += 1.0) {
        for (var x = 0.0; x < own.softness; x += 1.0) {
            let texel = first + 2.0 * vec2f(x, y);
            let second = max(own.softness - abs(texel + 1.0 - at.xy), vec2f(0.0));
            let both = max(own.softness - abs(texel - at.xy), vec2f(0.0)) + second;
            let lit = passing(is_local, own.first_layer + number, texel + second / max(both, vec2f(1e-6)), at.z);
            sums += vec4f(lit, 1.0) * both.x * both.y;
        }
    }
    return sums.rgb / max(sums.a, 1e-6);
}

// The finest cascade that holds the position, fading into the next at its rim. Outside them all, the light arrives.
fn cascaded_share(own: ShadowedLight, position: vec3f, lift: vec3f) -> vec3f {
    let half = 0.5 * own.resolution;
    var lit = vec3f(0.0);
    var left = 1.0;
    for (var number = 0u; number < own.map_count && left > 0.0; number++) {
        let at = in_shadow_map(own, number, position, lift);
        let inside = half - own.softness - 1.0 - max(abs(at.x - half), abs(at.y - half));
        let fade = select(CASCADE_BLEND * half, 1.0, number + 1u == own.map_count);
        let weight = left * saturate(inside / fade);
        if weight > 0.0 {
            lit += weight * lit_share(false, own, number, at);
            left -= weight;
        }
    }
    return lit + left;
}

// `shadow` and `directional` are those of a `Light`.
fn shadow_at(shadow: u32, directional: u32, position: vec3f, normal: vec3f, to_light: vec3f) -> vec3f {
    if shadow == 0u {
        return vec3f(1.0);
    }
    let own = shadowed_light(shadow);
    // Just so far off the surface that a plane stays clear of its own depths under all of the filter.
    let sine = length(cross(normal, to_light));
    let lift = normal * (0.5 + own.softness * (0.2 + sine)) + to_light;
    if directional != 0u {
        return cascaded_share(own, position, lift);
    }
    var face = 0u;
    if own.map_count > 1u {
        // A soft shadow's maps look from beside the light's middle.
        let to_eye = map_of(own, 0u).eye - position;
        let size = abs(to_eye);
        let axis = select(select(2u, 1u, size.y >= size.z), 0u, size.x >= max(size.y, size.z));
        face = 2u * axis + u32(to_eye[axis] > 0.0);
    }
    return lit_share(true, own, face, in_shadow_map(own, face, position, lift));
}
