//! The specular, clearcoat, sheen, iridescence and anisotropy extensions.

use scumble_scene::{Material, TextureSlot};

use super::material_schema::{MaterialExtensions, TextureInfo};

pub(super) fn read_factors(source: &MaterialExtensions, material: &mut Material) {
    let MaterialExtensions { specular, clearcoat, sheen, iridescence, anisotropy, .. } = source;
    material.specular = specular.specular_factor.unwrap_or(material.specular);
    material.specular_color = specular.specular_color_factor.map_or(material.specular_color, |color| color.0.into());
    material.clearcoat = clearcoat.clearcoat_factor;
    material.clearcoat_roughness = clearcoat.clearcoat_roughness_factor;
    material.clearcoat_normal_scale =
        clearcoat.clearcoat_normal_texture.as_ref().and_then(|info| info.scale).unwrap_or(1.0);
    material.sheen_color = sheen.sheen_color_factor.0.into();
    material.sheen_roughness = sheen.sheen_roughness_factor;
    material.iridescence = iridescence.iridescence_factor;
    material.iridescence_ior = iridescence.iridescence_ior.unwrap_or(material.iridescence_ior);
    let [thinnest, thickest] = &mut material.iridescence_thickness;
    *thinnest = iridescence.iridescence_thickness_minimum.unwrap_or(*thinnest);
    *thickest = iridescence.iridescence_thickness_maximum.unwrap_or(*thickest);
    material.anisotropy = anisotropy.anisotropy_strength;
    material.anisotropy_rotation = anisotropy.anisotropy_rotation;
}

pub(super) fn slots(source: &MaterialExtensions) -> [(TextureSlot, &Option<TextureInfo>); 10] {
    [
        (TextureSlot::Specular, &source.specular.specular_texture),
        (TextureSlot::SpecularColor, &source.specular.specular_color_texture),
        (TextureSlot::Clearcoat, &source.clearcoat.clearcoat_texture),
        (TextureSlot::ClearcoatRoughness, &source.clearcoat.clearcoat_roughness_texture),
        (TextureSlot::ClearcoatNormal, &source.clearcoat.clearcoat_normal_texture),
        (TextureSlot::SheenColor, &source.sheen.sheen_color_texture),
        (TextureSlot::SheenRoughness, &source.sheen.sheen_roughness_texture),
        (TextureSlot::Iridescence, &source.iridescence.iridescence_texture),
        (TextureSlot::IridescenceThickness, &source.iridescence.iridescence_thickness_texture),
        (TextureSlot::Anisotropy, &source.anisotropy.anisotropy_texture),
    ]
}
