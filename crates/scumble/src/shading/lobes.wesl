// Reads the optional layers of a material.

import material::{
    ANISOTROPY_SLOT, CLEARCOAT_NORMAL_SLOT, HAS_ANISOTROPY, HAS_ANISOTROPY_TEXTURE, HAS_CLEARCOAT,
    HAS_CLEARCOAT_NORMAL_TEXTURE, HAS_IRIDESCENCE, HAS_NORMAL_TEXTURE, HAS_SHEEN, HAS_SPECULAR, NORMAL_SLOT,
    sample_anisotropy, sample_clearcoat, sample_clearcoat_normal, sample_clearcoat_roughness, sample_iridescence,
    sample_iridescence_thickness, sample_sheen_color, sample_sheen_roughness, sample_specular, sample_specular_color,
};
import package::gpu::math::direction_or;
import package::gpu_scene::materials::lobe_numbers;
import super::normals::{mapped_normal, tangent_axes};
import super::types::{Fragment, Surface};

// `normal` is the smooth one, which the base's normal map has not tilted.
fn with_lobes(base: Surface, fragment: Fragment, normal: vec3f) -> Surface {
    var surface = base;
    if HAS_SPECULAR {
        let specular = lobe_numbers(fragment.material, 0u);
        surface.specular_color = specular.rgb * sample_specular_color(fragment).rgb;
        surface.specular = specular.a * sample_specular(fragment).a;
    }
    if HAS_CLEARCOAT {
        let coat = lobe_numbers(fragment.material, 1u);
        surface.clearcoat = coat.x * sample_clearcoat(fragment).r;
        surface.clearcoat_roughness = coat.y * sample_clearcoat_roughness(fragment).g;
        surface.clearcoat_normal = normal;
        if HAS_CLEARCOAT_NORMAL_TEXTURE {
            let axes = tangent_axes(fragment, normal, CLEARCOAT_NORMAL_SLOT);
            surface.clearcoat_normal = mapped_normal(axes, sample_clearcoat_normal(fragment), coat.z);
        }
    }
    if HAS_SHEEN {
        let sheen = lobe_numbers(fragment.material, 2u);
        surface.sheen_color = sheen.rgb * sample_sheen_color(fragment).rgb;
        surface.sheen_roughness = sheen.a * sample_sheen_roughness(fragment).a;
    }
    if HAS_IRIDESCENCE {
        let film = lobe_numbers(fragment.material, 3u);
        surface.iridescence = film.x * sample_iridescence(fragment).r;
        surface.iridescence_ior = film.y;
        surface.iridescence_thickness = mix(film.z, film.w, sample_iridescence_thickness(fragment).g);
    }
    if HAS_ANISOTROPY {
        let brush = lobe_numbers(fragment.material, 4u);
        let texel = sample_anisotropy(fragment);
        let mapped = select(vec2f(1.0, 0.0), texel.rg * 2.0 - 1.0, HAS_ANISOTROPY_TEXTURE);
        let axes = tangent_axes(fragment, normal, select(ANISOTROPY_SLOT, NORMAL_SLOT, HAS_NORMAL_TEXTURE));
        surface.anisotropy = brush.z * texel.b;
        surface.anisotropy_direction = axes * vec3f(mat2x2f(brush.x, brush.y, -brush.y, brush.x) * mapped, 0.0);
    }
    return surface;
}

// Brings the layers' numbers into their ranges.
fn with_valid_lobes(base: Surface) -> Surface {
    var surface = base;
    if HAS_SPECULAR {
        surface.specular = saturate(base.specular);
        surface.specular_color = max(base.specular_color, vec3f(0.0));
    }
    if HAS_CLEARCOAT {
        surface.clearcoat = saturate(base.clearcoat);
        surface.clearcoat_roughness = saturate(base.clearcoat_roughness);
        surface.clearcoat_normal = direction_or(base.clearcoat_normal, base.normal);
    }
    if HAS_SHEEN {
        surface.sheen_color = saturate(base.sheen_color);
        surface.sheen_roughness = saturate(base.sheen_roughness);
    }
    if HAS_IRIDESCENCE {
        surface.iridescence = saturate(base.iridescence);
    }
    if HAS_ANISOTROPY {
        // With no tangents and no texture coordinates, any direction in the surface must do.
        let any_way = direction_or(cross(vec3f(0.0, 1.0, 0.0), base.normal), vec3f(1.0, 0.0, 0.0));
        let across = cross(base.normal, base.anisotropy_direction);
        surface.anisotropy = saturate(base.anisotropy);
        surface.anisotropy_direction = direction_or(cross(across, base.normal), any_way);
    }
    return surface;
}
