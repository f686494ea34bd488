// Finds how much of its sky each pixel sees, after Jimenez and others' ground-truth ambient occlusion. In a few planes
// through the view ray it finds the horizon to either side, and integrates the cosine-weighted sky between them.
//
// The planes and steps differ over a tile of 4 × 4 pixels, which `blur.wesl` averages.

import package::gpu::math::{PI, direction_or};
import package::view::rays::position_at;
import package::view::uniform::{to_camera, view};
import super::common::{NOTHING, is_in_view, occlusion, output, pixel_length};

@group(0) @binding(2) var depths: texture_depth_2d;

const PLANES = 3u;
const STEPS = 8u;
// Of the view's height.
const DEFAULT_RADIUS = 0.1;
const LARGEST_RADIUS = 0.4;

fn distance_of(pixel: vec2i) -> f32 {
    let depth = textureLoad(depths, clamp(pixel, vec2i(0), vec2i(view.size) - 1), 0);
    let row = transpose(view.clip_from_relative)[2];
    let slope = dot(row.xyz, view.forward);
    let along = select(row.w / (depth - slope), (depth - row.w) / slope, view.orthographic != 0u);
    return select(NOTHING, along, depth > 0.0 && is_in_view(pixel));
}

fn point_of(pixel: vec2i) -> vec3f {
    return position_at(vec2f(pixel) + 0.5, distance_of(pixel));
}

// The change of position over one step, on the side where the surface goes on more evenly.
fn tangent_along(pixel: vec2i, step: vec2i, here: vec3f) -> vec3f {
    let along = dot(view.forward, here);
    let near = vec2f(distance_of(pixel + step), distance_of(pixel - step));
    let far = vec2f(distance_of(pixel + 2 * step), distance_of(pixel - 2 * step));
    let bend = abs(2.0 * near - far - along);
    let side = select(-1, 1, bend.x <= bend.y);
    return direction_or((point_of(pixel + side * step) - here) * f32(side), vec3f(0.0));
}

// The cosine-weighted sky from the view ray to a horizon, with the normal at the angle `tilt` from that ray.
fn arc(horizon: vec2f, tilt: f32) -> vec2f {
    return (cos(tilt) + 2.0 * horizon * sin(tilt) - cos(2.0 * horizon - tilt)) / 4.0;
}

@compute @workgroup_size(8, 8)
fn find_horizons(@builtin(global_invocation_id) id: vec3u) {
    let pixel = vec2i(id.xy);
    let along = distance_of(pixel);
    if along == NOTHING {
        textureStore(output, pixel, vec4f(1.0, NOTHING, 0.0, 0.0));
        return;
    }
    let here = point_of(pixel);
    let to_eye = to_camera(here);
    let normal = direction_or(cross(tangent_along(pixel, vec2i(0, 1), here), tangent_along(pixel, vec2i(1, 0), here)), to_eye);
    let wanted = select(DEFAULT_RADIUS * view.size.y, occlusion.radius / pixel_length(along), occlusion.radius > 0.0);
    let pixels = min(wanted, LARGEST_RADIUS * view.size.y);
    let radius = pixels * pixel_length(along);

    let turn = (f32(((id.x + id.y) & 3u) * 4u + (id.x & 3u)) + 0.5) / 16.0;
    let lead = (f32((id.y - id.x) & 3u) + 0.5) / 4.0;
    // What is open, and what would be with nothing in the way.
    var sums = vec2f(0.0);
    for (var plane = 0u; plane < PLANES; plane++) {
        let angle = (f32(plane) + turn) * PI / f32(PLANES);
        let heading = vec2f(cos(angle), sin(angle));
        let sideways = position_at(vec2f(pixel) + 0.5 + heading * view.size.y, along) - here;
        let across = normalize(sideways - to_eye * dot(sideways, to_eye));
        let in_plane = vec2f(dot(normal, across), max(dot(normal, to_eye), 1e-3));
        let tilt = atan2(in_plane.x, in_plane.y);

        // The cosines of the horizons, ahead and behind. They start on the tangent plane.
        let level = vec2f(-1.0, 1.0) * sin(tilt);
        var highest = level;
        for (var step = 0u; step < STEPS; step++) {
            let share = (f32(step) + lead) / f32(STEPS);
            let offset = vec2i(round(heading * (1.0 + share * share * pixels)));
            for (var side = 0; side < 2; side++) {
                let to_other = point_of(pixel + offset * (1 - 2 * side)) - here;
                let distance = length(to_other);
                // A whole pixel lies a little off the plane, so what is level with the surface must be ruled out.
                let rises = saturate(10.0 * dot(to_other, normal) / distance - 0.5);
                let weight = saturate(2.0 - 2.0 * distance / radius) * rises;
                if weight > 0.0 {
                    highest[side] = max(highest[side], mix(level[side], dot(to_other, to_eye) / distance, weight));
                }
            }
        }
        let open = arc(vec2f(1.0, -1.0) * acos(clamp(highest, vec2f(-1.0), vec2f(1.0))), tilt);
        let all_open = arc(vec2f(1.0, -1.0) * acos(level), tilt);
        sums += length(in_plane) * vec2f(open.x + open.y, all_open.x + all_open.y);
    }
    textureStore(output, pixel, vec4f(saturate(sums.x / sums.y), along, 0.0, 0.0));
}
