// Darkens each sample by how steeply the same samples of eight neighbours rise above it. Slopes are the same at any scale, and in
// either kind of projection.

import constants::SAMPLES;
import package::view::depths::sample_depth;
import package::view::rays::distance_at_depth;
import package::view::stored::store_color;
import package::view::uniform::view;

struct Dome {
    strength: f32,
    // In physical pixels.
    radius: f32,
}

@group(2) @binding(0) var<uniform> dome: Dome;

// Any step in depth counts for less than this slope, so that what shows through a gap is dim and not black.
const STEEPEST = 8.0;
const DARKNESS = 0.5;

@compute @workgroup_size(8, 8)
fn darken(@builtin(global_invocation_id) id: vec3u) {
    if any(id.xy >= vec2u(view.size)) {
        return;
    }
    let straight = max(round(dome.radius), 1.0);
    let slanted = max(round(dome.radius * 0.7071), 1.0);
    for (var sample = 0u; sample < SAMPLES; sample++) {
        let depth = sample_depth(id.xy, sample);
        var sum = 0.0;
        if depth != 0.0 {
            let own = distance_at_depth(depth);
            let pixel_size = select(own, 1.0, view.orthographic != 0u) * length(view.across[0]);
            for (var number = 0; number < 9; number++) {
                let way = vec2f(vec2i(number % 3, number / 3) - 1);
                let offset = way * select(straight, slanted, way.x * way.y != 0.0);
                let other = sample_depth(vec2u(clamp(vec2f(id.xy) + offset, vec2f(0.0), view.size - 1.0)), sample);
                if other > depth {
                    let slope = (own - distance_at_depth(other)) / (pixel_size * length(offset));
                    sum += slope / (1.0 + slope / STEEPEST);
                }
            }
        }
        store_color(id.xy, sample, vec4f(0.0, 0.0, 0.0, 1.0 - exp(-DARKNESS * dome.strength * sum / 8.0)));
    }
}
