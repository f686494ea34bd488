// Shows the environment behind the scene.

import constants::SAMPLES;
import package::shading::albedo::environment_sampler;
import package::shading::environment::blur_level;
import package::shading::tone_map::tone_map_with;
@if(BATCHED) import package::view::batch::enter_view;
import package::view::rays::across_axis;
import package::view::stored::store_color;
@if(BATCHED) import package::view::uniform::atlas;
import package::view::uniform::view;
import super::panorama::panorama_coordinates;

struct Sky {
    blur: f32,
    scale: f32,
    padding: vec2f,
}

// Parallel rays would all show one colour, so an orthographic view shows its sky through a lens of 45 degrees.
const ORTHOGRAPHIC_FOCAL_LENGTH = 2.414;

@group(1) @binding(0) var<uniform> sky: Sky;
@group(1) @binding(1) var panorama: texture_2d<f32>;
@group(1) @binding(2) var sky_cube: texture_cube<f32>;

@group(1) @binding(3) var surface_depths: texture_2d_array<f32>;

fn direction_at(pixel: vec2f) -> vec3f {
    // A tile with parallel rays has an axis of its own.
    @if(TILED) if view.orthographic != 0u {
        let across = across_axis(pixel + view.picture.corner - 0.5 * (view.picture.size - view.size));
        let scale = view.projection_scale.y * view.size.y / (view.picture.size.y * ORTHOGRAPHIC_FOCAL_LENGTH);
        return normalize(across * scale + view.forward);
    }
    let scale = select(1.0, view.projection_scale.y / ORTHOGRAPHIC_FOCAL_LENGTH, view.orthographic != 0u);
    return normalize(across_axis(pixel) * scale + view.forward);
}

fn sky_at(pixel: vec2f) -> vec4f {
    let direction = direction_at(pixel);
    // The panorama is the sharper, but has no mipmaps, so the cube takes over as pixels grow to the size of its texels.
    let texels = distance(direction_at(pixel + vec2f(0.0, 1.0)), direction) * 0.5 * f32(textureDimensions(sky_cube).x);
    let turned = view.lighting.panorama_from_world * direction;
    let sharp = textureSampleLevel(panorama, environment_sampler, panorama_coordinates(turned), 0.0).rgb;
    let blurred = textureSampleLevel(sky_cube, environment_sampler, turned, blur_level(sky.blur)).rgb;
    let color = mix(sharp, blurred, max(smoothstep(0.5, 1.0, texels), saturate(sky.blur * 50.0))) * sky.scale;
    return vec4f(tone_map_with(view.lighting.tone_mapper, min(color, vec3f(65504.0))), 1.0);
}

@fragment
fn show_sky(@builtin(position) position: vec4f) -> @location(0) vec4f {
    return sky_at(position.xy);
}

// Stores it in the samples of a batch's atlas that no surface has, with a thread for each pixel of each view.
@if(BATCHED) @compute @workgroup_size(8, 8)
fn fill_sky(@builtin(global_invocation_id) id: vec3u) {
    enter_view(id.z);
    if all(id.xy < atlas.tiles.size) {
        let color = sky_at(vec2f(id.xy) + 0.5);
        for (var sample = 0u; sample < SAMPLES; sample++) {
            if textureLoad(surface_depths, view.origin + id.xy, sample, 0).x == 0.0 {
                store_color(view.origin + id.xy, sample, color);
            }
        }
    }
}
