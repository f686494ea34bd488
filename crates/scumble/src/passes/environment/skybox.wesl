// Shows the environment behind the scene.

import package::shading::albedo::environment_sampler;
import package::shading::environment::blur_level;
import package::shading::tone_map::tone_map_with;
import package::view::uniform::view;
import super::panorama::panorama_coordinates;

struct Sky {
    // From normalised device coordinates and 1, to a direction.
    world_from_screen: mat3x3f,
    blur: f32,
    scale: f32,
}

@group(1) @binding(0) var<uniform> sky: Sky;
@group(1) @binding(1) var panorama: texture_2d<f32>;
@group(1) @binding(2) var sky_cube: texture_cube<f32>;

@fragment
fn show_sky(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let direction = normalize(sky.world_from_screen * vec3f((position.xy / view.size - 0.5) * vec2f(2.0, -2.0), 1.0));
    // The panorama is the sharper, but has no mipmaps, so the cube takes over as pixels grow to the size of its texels.
    let texels = length(dpdy(direction)) * 0.5 * f32(textureDimensions(sky_cube).x);
    let turned = view.lighting.panorama_from_world * direction;
    let sharp = textureSampleLevel(panorama, environment_sampler, panorama_coordinates(turned), 0.0).rgb;
    let blurred = textureSampleLevel(sky_cube, environment_sampler, turned, blur_level(sky.blur)).rgb;
    let color = mix(sharp, blurred, max(smoothstep(0.5, 1.0, texels), saturate(sky.blur * 50.0))) * sky.scale;
    return vec4f(tone_map_with(view.lighting.tone_mapper, min(color, vec3f(65504.0))), 1.0);
}
