// The `pass` of glass. Its colour follows glTF's transmission, ior, volume and dispersion extensions.

import package::gpu::discarding::discard_fragment;
import package::draws::color::Shaded;
import package::gpu::math::max_component;
import package::gpu_scene::materials::Material;
import package::passes::transparency::blending::blending;
import package::shading::brdf::brdf_of;
import package::shading::lighting::{BRIGHTEST, radiance, surroundings_mirrored};
import package::shading::refraction::Passage;
import package::shading::tone_map::tone_map_with;
import package::shading::types::Surface;
import package::view::uniform::{to_clip, view};
import super::backdrop::{backdrop_depth, behind_glass, on_screen, picture_corners, reflected_in_picture};
@publish import super::peel::claims_peel_layer;

// The pixel that a passage shows. A ray that has turned is followed to the depth of what lies behind its exit.
fn seen_through(passage: Passage) -> vec2f {
    let exit = to_clip(passage.exit);
    let heading = view.clip_from_relative * vec4f(passage.onward, 0.0);
    let depth = backdrop_depth(on_screen(exit).xy);
    let to_backdrop = (depth * exit.w - exit.z) / min(heading.z - depth * heading.w, -1e-20);
    // Following it far would only lead out of the picture, which holds nothing of what lies there.
    return on_screen(exit + heading * clamp(to_backdrop, 0.0, 2.0 * passage.distance)).xy;
}

// The premultiplied colour of a glass fragment, with all that shows through it.
fn glass_color(shaded: Shaded, surface: Surface, position: vec3f, material: Material, passage: Passage) -> vec4f {
    let brdf = brdf_of(surface, position);
    let reflectance = brdf.specular.albedo;
    var own = surface.color.rgb;
    if !surface.unlit {
        own = radiance(surface, position);
    }
    let sharpness = 1.0 - smoothstep(0.15, 0.45, surface.roughness);
    if sharpness > 0.0 {
        let mirrored = reflected_in_picture(position, reflect(-brdf.to_camera, brdf.normal));
        let replaced = surroundings_mirrored(brdf) * surface.occlusion;
        own = max(own + reflectance * (mirrored.rgb - replaced) * mirrored.a * sharpness, vec3f(0.0));
    }

    let bends = blending.refracts != 0u;
    let pixel = select(shaded.pixel, seen_through(passage), bends && passage.distance > 0.0);
    // As Khronos's sample viewer blurs a picture of 1,024 pixels.
    let spread = (exp2(10.0 * surface.roughness * saturate(2.0 * material.ior - 2.0)) - 1.0) * (picture_corners().w - picture_corners().y) / 1024.0;
    let blur = select(0.0, log2(1.0 + spread), bends);
    let depth = shaded.depth * (1.0 + 1e-6) + dot(abs(shaded.depth_slope), vec2f(1.0));
    var behind = behind_glass(shaded.pixel, pixel, blur, depth);
    if material.dispersion > 0.0 && bends {
        // The shift is about in proportion to 1 - 1 / ior, and red's and blue's indices lie this far from green's.
        let shift = (pixel - shaded.pixel) * 0.025 * material.dispersion / max(material.ior, 1.0);
        behind.r = behind_glass(shaded.pixel, pixel - shift, blur, depth).r;
        behind.b = behind_glass(shaded.pixel, pixel + shift, blur, depth).b;
    }
    let absorbed = exp(-material.absorption * passage.distance);
    let passed = saturate(surface.color.rgb * surface.transmission * brdf.entering * absorbed);
    var color = passed * behind.rgb;
    if surface.unlit || view.lighting.tone_mapper == 0u {
        color += own;
    } else {
        // What is behind is tone-mapped already. The glass's own light adds as much as it would have at that level.
        color += tone_map_with(view.lighting.tone_mapper, color + own) - tone_map_with(view.lighting.tone_mapper, color);
        color = max(color, vec3f(0.0));
    }

    // Where nothing is behind, one alpha cannot tint. These values give the right colour over a white page.
    let clear = -max_component(-passed) * (1.0 - behind.a);
    color += passed * (1.0 - behind.a) - clear;
    let glass = vec4f(min(color, vec3f(BRIGHTEST)), max(1.0 - clear, min(max_component(color), 1.0)));
    if surface.color.a < 1.0 {
        return mix(behind_glass(shaded.pixel, shaded.pixel, 0.0, depth), glass, surface.color.a);
    }
    return glass;
}

// For what has a glass material and no `glass_color`, such as a line. It too replaces what is behind it.
fn write_color(shaded: Shaded) -> vec4f {
    if !claims_peel_layer(shaded) {
        discard_fragment();
    }
    return shaded.color;
}
