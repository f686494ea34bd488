// How much of a light reaches a point, by its shadow maps.

struct ShadowedLight {
    first_map: u32,
    map_count: u32,
    first_layer: u32,
    // In texels.
    resolution: f32,
    softness: f32,
}

struct ShadowMap {
    // From positions relative to its own eye, which is relative to the view's.
    clip_from_relative: mat4x4f,
    eye: vec3f,
    // The width of a texel; in perspective, at a distance of 1.
    texel: f32,
}

const FIRST_MAP_ROW = 256u;

fn tail_numbers(row: u32) -> vec4f {
    return bitcast<vec4f>(view.tail[row]);
}

fn shadowed_light(index: u32) -> ShadowedLight {
    let row = view.tail[2u * index];
    return ShadowedLight(row.x, row.y, row.z, bitcast<f32>(row.w), tail_numbers(2u * index + 1u).x);
}

fn shadow_map(index: u32) -> ShadowMap {
    let row = FIRST_MAP_ROW + 5u * index;
    let matrix = mat4x4f(tail_numbers(row), tail_numbers(row + 1u), tail_numbers(row + 2u), tail_numbers(row + 3u));
    return ShadowMap(matrix, tail_numbers(row + 4u).xyz, tail_numbers(row + 4u).w);
}

@group(0) @binding(9) var cascade_maps: texture_depth_2d_array;
@group(0) @binding(10) var local_maps: texture_depth_2d_array;
@group(0) @binding(11) var shadow_sampler: sampler_comparison;

// The share of a cascade's half width over which it fades into the next.
const CASCADE_BLEND = 0.15;

// A position in a map: its texel coordinates, and its depth. `lift` moves it first, and is in texels.
fn in_shadow_map(own: ShadowedLight, number: u32, position: vec3f, lift: vec3f) -> vec3f {
    let map = shadow_map(own.first_map + number);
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

fn shadow_at(light: Light, position: vec3f, normal: vec3f, to_light: vec3f) -> f32 {
    if light.shadow == 0u {
        return 1.0;
    }
    let own = shadowed_light(light.shadow - 1u);
    // Just so far off the surface that a plane stays clear of its own depths under all of the filter.
    let sine = length(cross(normal, to_light));
    let lift = normal * (0.5 + own.softness * (0.2 + sine)) + to_light;
    if light.directional != 0u {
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
