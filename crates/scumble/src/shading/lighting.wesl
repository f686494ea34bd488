// From a surface to the light that leaves it.

import material::{HAS_ANISOTROPY, HAS_CLEARCOAT, HAS_SHEEN};
import package::gpu::math::{direction_or, luminance};
import package::view::uniform::view;
import super::brdf::{Brdf, LEAST_ROUGHNESS, brdf_of};
import super::environment::surroundings;
import super::headlight::headlight;
import super::light_loop::punctual_lights;
import super::occlusion::openness_at;
import super::tone_map::tone_map_with;
import super::types::Surface;

// The largest value of a 16-bit float target.
const BRIGHTEST = 65504.0;

// The environment through a lobe. A rough one leans from the mirror's direction towards the normal.
fn surroundings_in_lobe(normal: vec3f, v: vec3f, roughness: f32) -> vec3f {
    let alpha = roughness * roughness;
    // A lobe of the least roughness stands for a mirror.
    let blur = select(roughness, 0.0, roughness <= LEAST_ROUGHNESS);
    return surroundings(direction_or(mix(reflect(-v, normal), normal, alpha), normal), blur);
}

// The environment as the microfacets mirror it.
fn surroundings_mirrored(brdf: Brdf) -> vec3f {
    var normal = brdf.normal;
    if HAS_ANISOTROPY {
        // Brushed metal mirrors as a row of cylinders would, so the normal bends about their axis towards the camera.
        let axis = cross(normal, brdf.anisotropy_direction);
        let bent = direction_or(brdf.to_camera - axis * dot(axis, brdf.to_camera), normal);
        let kept = 1.0 - brdf.anisotropy * (1.0 - brdf.roughness);
        normal = direction_or(mix(bent, normal, kept * kept * kept * kept), normal);
    }
    return surroundings_in_lobe(normal, brdf.to_camera, brdf.roughness);
}

fn environment_light(brdf: Brdf) -> vec3f {
    let scattered = surroundings(brdf.normal, 1.0);
    var sum = brdf.diffuse * scattered + brdf.specular.albedo * surroundings_mirrored(brdf);
    if HAS_SHEEN {
        let wide = surroundings_in_lobe(brdf.normal, brdf.to_camera, mix(0.5, 1.0, brdf.sheen_roughness));
        sum += brdf.sheen * brdf.sheen_albedo * wide;
    }
    if HAS_CLEARCOAT {
        sum += brdf.coat.albedo * surroundings_in_lobe(brdf.coat_normal, brdf.to_camera, brdf.coat_roughness);
    }
    return sum;
}

// The light that leaves a lit surface towards the camera.
fn radiance(surface: Surface, position: vec3f) -> vec3f {
    let brdf = brdf_of(surface, position);
    var light = surface.emissive * view.lighting.exposure * (1.0 - brdf.coat.albedo);
    @if(ENVIRONMENT && AMBIENT_OCCLUSION) light += environment_light(brdf) * surface.occlusion * openness_at(position);
    @elif(ENVIRONMENT) light += environment_light(brdf) * surface.occlusion;
    light += punctual_lights(brdf, position) * view.lighting.light_scale;
    return min(max(light, vec3f(0.0)), vec3f(BRIGHTEST));
}

// The share of its colour that a surface shows if that stands for a number: all of it where it faces the camera or, in a view with
// lights of its own, as much as white chalk would send back.
fn brightness_of(normal: vec3f, position: vec3f) -> f32 {
    if view.lighting.light_count == 0u {
        @if(AMBIENT_OCCLUSION) return headlight(normal) * openness_at(position);
        @else return headlight(normal);
    }
    var chalk: Surface;
    chalk.color = vec4f(1.0);
    chalk.normal = normal;
    chalk.clearcoat_normal = normal;
    chalk.roughness = 1.0;
    chalk.occlusion = 1.0;
    chalk.specular = 1.0;
    return saturate(luminance(radiance(chalk, position)));
}

// The colour that a surface shows, not yet multiplied by alpha. Light is tone-mapped here and not at the end of the
// frame, where it could no longer be told from unlit colours.
fn shade(surface: Surface, position: vec3f) -> vec3f {
    if surface.unlit {
        return min(max(surface.color.rgb, vec3f(0.0)), vec3f(BRIGHTEST));
    }
    @if(COLOR_MAPPED) if surface.is_mapped {
        return surface.color.rgb * brightness_of(surface.normal, position);
    }
    // Glass comes here only where it shows nothing behind it, as a ghost does, and would be black.
    var solid = surface;
    solid.transmission = 0.0;
    return tone_map_with(view.lighting.tone_mapper, radiance(solid, position));
}
