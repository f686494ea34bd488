// Darkens each sample that sees the ground by the share of the light that shadows keep from it.

import constants::SAMPLES;
import package::gpu::math::luminance;
import package::shading::punctual::{arriving_at, light_at};
import package::shading::shadows::shadow_at;
import package::view::depths::sample_depth;
import package::view::rays::{distance_at_depth, position_at};
import package::view::stored::store_color;
import package::view::uniform::view;

struct Ground {
    // Positive above it.
    plane: vec4f,
    padding: vec3f,
    opacity: f32,
}

@group(2) @binding(0) var<uniform> ground: Ground;

fn shadowed_share(position: vec3f) -> f32 {
    let up = ground.plane.xyz;
    // The light that would arrive, and that which does.
    var sums = vec2f(0.0);
    @if(SHADOWS) {
        for (var i = view.lighting.first_light; i < view.lighting.light_count; i++) {
            let light = light_at(i);
            let arriving = arriving_at(position, light);
            let amount = luminance(light.intensity) * arriving.w * dot(up, arriving.xyz);
            if light.shadow != 0u && amount > 0.0 {
                sums += amount * vec2f(1.0, luminance(shadow_at(light.shadow, light.directional, position, up, arriving.xyz)));
            }
        }
        @if(GROUND_HAS_OWN_SUN) sums = vec2f(1.0, luminance(shadow_at(1u, 1u, position, up, up)));
    }
    return select(0.0, saturate(1.0 - sums.y / sums.x), sums.x > 0.0);
}

@compute @workgroup_size(8, 8)
fn shade_ground(@builtin(global_invocation_id) id: vec3u) {
    if any(id.xy >= vec2u(view.size)) {
        return;
    }
    let centre = vec2f(id.xy) + 0.5;
    let start = position_at(centre, 0.0);
    let fall = -dot(ground.plane.xyz, position_at(centre, 1.0) - start);
    let along = dot(ground.plane, vec4f(start, 1.0)) / fall;
    var alpha = 0.0;
    if fall > 1e-6 && (along > 0.0 || view.orthographic != 0u) {
        alpha = ground.opacity * shadowed_share(position_at(centre, along));
    }
    for (var sample = 0u; sample < SAMPLES; sample++) {
        // A face that lies on the ground is not under it.
        let depth = sample_depth(id.xy, sample);
        let is_seen = depth == 0.0 || along + 1e-3 * abs(along) < distance_at_depth(depth);
        store_color(id.xy, sample, vec4f(0.0, 0.0, 0.0, select(0.0, alpha, is_seen && alpha > 1e-3)));
    }
}
