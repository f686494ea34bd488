// From a point on any kind of geometry to what its material is like there.
//
// Derivatives are arguments and not built-ins, so that compute shaders can call these functions too.

import material::{
    HAS_NORMAL_TEXTURE, NORMAL_SLOT, sample_color, sample_emissive, sample_metallic_roughness, sample_normal,
    sample_occlusion, sample_transmission,
};
import package::gpu::math::direction_or;
import package::gpu_scene::looks::{fade_of, tint_of};
import package::gpu_scene::materials::{material_of, palette_color};
import package::shading::custom::helpers::customised;
import package::view::uniform::view;
import super::lobes::{with_lobes, with_valid_lobes};
import super::normals::{mapped_normal, smooth_normal, tangent_axes};
import super::types::{Fragment, Surface};

fn stock_color(fragment: Fragment) -> vec4f {
    let own = material_of(fragment.material).color * fragment.color * sample_color(fragment);
    @if(COLOR_MAPPED) if fragment.palette_place != 0.0 {
        return palette_color(fragment.material, fragment.palette_place) * vec4f(tint_of(fragment.slot).rgb, own.a);
    }
    return own;
}

fn valid_color(fragment: Fragment, color: vec4f) -> vec4f {
    let material = material_of(fragment.material);
    @if(FADES) let rounds = material.rounds_alpha;
    @else let rounds = material.rounds_alpha && material.transmission > 0.0;
    var alpha = select(saturate(color.a), step(material.alpha_cutoff, saturate(color.a)), rounds);
    @if(FADES) alpha *= fade_of(fragment.slot);
    return vec4f(max(color.rgb, vec3f(0.0)), alpha);
}

// The colour of `surface_at`, without the rest of its work.
fn base_color(fragment: Fragment) -> vec4f {
    @if(CUSTOM_SURFACE) return valid_color(fragment, customised(fragment, stock_surface(fragment)).color);
    @else return valid_color(fragment, stock_color(fragment));
}

// Whether an alpha-masked material has a hole here.
fn is_cut_out(fragment: Fragment) -> bool {
    return base_color(fragment).a < material_of(fragment.material).alpha_cutoff;
}

// The surface as the material's numbers and textures have it.
fn stock_surface(fragment: Fragment) -> Surface {
    let material = material_of(fragment.material);
    let normal = smooth_normal(fragment);
    let metallic_roughness = sample_metallic_roughness(fragment);
    let amplitude = (material.ior - 1.0) / (material.ior + 1.0);
    var surface: Surface;
    surface.color = stock_color(fragment);
    surface.normal = normal;
    if HAS_NORMAL_TEXTURE {
        let axes = tangent_axes(fragment, normal, NORMAL_SLOT);
        surface.normal = mapped_normal(axes, sample_normal(fragment), material.normal_scale);
    }
    surface.emissive = material.emissive * sample_emissive(fragment).rgb;
    surface.metallic = material.metallic * metallic_roughness.b;
    surface.roughness = material.roughness * metallic_roughness.g;
    surface.occlusion = mix(1.0, sample_occlusion(fragment).r, material.occlusion_strength);
    surface.unlit = material.unlit;
    surface.is_mapped = fragment.palette_place != 0.0;
    surface.reflectance = amplitude * amplitude;
    surface.transmission = material.transmission * sample_transmission(fragment).r;
    return with_lobes(surface, fragment, normal);
}

fn surface_at(fragment: Fragment) -> Surface {
    var surface = stock_surface(fragment);
    @if(CUSTOM_SURFACE) {
        let normal = surface.normal;
        surface = customised(fragment, surface);
        surface.normal = direction_or(surface.normal, normal);
        surface.reflectance = saturate(surface.reflectance);
        // Only glass is drawn with anything behind it to show.
        surface.transmission *= f32(material_of(fragment.material).transmission > 0.0);
    }
    surface.color = valid_color(fragment, surface.color);
    @if(BLANK) {
        surface.color = vec4f(view.picture.paper, surface.color.a);
        surface.unlit = true;
        surface.transmission = 0.0;
    }
    surface.metallic = saturate(surface.metallic);
    surface.roughness = saturate(surface.roughness);
    surface.transmission = saturate(surface.transmission);
    return with_valid_lobes(surface);
}
