//! Where glTF has each number and texture of a material. Materials are written by these tables, and animated by them.

use std::ops::Range;

use scumble_scene::{Animated, Color, Material, TextureSlot};

/// A value of a glTF material.
pub(super) struct Factor {
    pub animated: Animated,
    /// Which of the numbers of that's value it is.
    pub columns: Range<usize>,
    path: &'static str,
    /// glTF's default, for all its numbers.
    pub default: f32,
    pub limits: [f32; 2],
    pub value: fn(&Material) -> [f32; 4],
}

impl Factor {
    pub fn path(&self) -> String {
        in_full(self.path)
    }
}

/// A path that starts with `_` lies in an extension, whose name it abridges.
fn in_full(path: &str) -> String {
    if path.starts_with('_') { format!("extensions/KHR_materials{path}") } else { path.into() }
}

/// A colour within 0 to 1, and its strength.
fn emission(Color { r, g, b, .. }: Color) -> [f32; 4] {
    let strength = r.max(g).max(b).max(1.0);
    [r / strength, g / strength, b / strength, strength]
}

fn film(material: &Material) -> [f32; 4] {
    let [thinnest, thickest] = material.iridescence_thickness;
    [thinnest, thickest, 0.0, 0.0]
}

const SHARE: [f32; 2] = [0.0, 1.0];
const AMOUNT: [f32; 2] = [0.0, f32::MAX];
const INDEX: [f32; 2] = [1.0, f32::MAX];
const ANY: [f32; 2] = [f32::MIN, f32::MAX];

macro_rules! factors {
    ($($animated:ident [$columns:expr] $path:literal = $default:expr, $limits:expr, $value:expr;)*) => {
        &[$(Factor { animated: Animated::$animated, columns: $columns, path: $path, default: $default, limits: $limits, value: $value }),*]
    };
}

#[rustfmt::skip]
pub(super) const FACTORS: &[Factor] = factors! {
    Color [0..4] "pbrMetallicRoughness/baseColorFactor" = 1.0, SHARE, |it| it.color.to_array();
    Metallic [0..1] "pbrMetallicRoughness/metallicFactor" = 1.0, SHARE, |it| [it.metallic; 4];
    Roughness [0..1] "pbrMetallicRoughness/roughnessFactor" = 1.0, SHARE, |it| [it.roughness; 4];
    Emissive [0..3] "emissiveFactor" = 0.0, SHARE, |it| emission(it.emissive);
    Emissive [3..4] "_emissive_strength/emissiveStrength" = 1.0, AMOUNT, |it| emission(it.emissive);
    NormalScale [0..1] "normalTexture/scale" = 1.0, ANY, |it| [it.normal_scale; 4];
    OcclusionStrength [0..1] "occlusionTexture/strength" = 1.0, SHARE, |it| [it.occlusion_strength; 4];
    Transmission [0..1] "_transmission/transmissionFactor" = 0.0, SHARE, |it| [it.transmission; 4];
    Ior [0..1] "_ior/ior" = 1.5, AMOUNT, |it| [if it.ior == 0.0 { 0.0 } else { it.ior.max(1.0) }; 4];
    Thickness [0..1] "_volume/thicknessFactor" = 0.0, AMOUNT, |it| [it.thickness; 4];
    AttenuationColor [0..3] "_volume/attenuationColor" = 1.0, SHARE, |it| it.attenuation_color.to_array();
    AttenuationDistance [0..1] "_volume/attenuationDistance" = f32::INFINITY, [1e-30, f32::MAX], |it| [it.attenuation_distance; 4];
    Dispersion [0..1] "_dispersion/dispersion" = 0.0, AMOUNT, |it| [it.dispersion; 4];
    Specular [0..1] "_specular/specularFactor" = 1.0, SHARE, |it| [it.specular; 4];
    SpecularColor [0..3] "_specular/specularColorFactor" = 1.0, AMOUNT, |it| it.specular_color.to_array();
    Clearcoat [0..1] "_clearcoat/clearcoatFactor" = 0.0, SHARE, |it| [it.clearcoat; 4];
    ClearcoatRoughness [0..1] "_clearcoat/clearcoatRoughnessFactor" = 0.0, SHARE, |it| [it.clearcoat_roughness; 4];
    ClearcoatNormalScale [0..1] "_clearcoat/clearcoatNormalTexture/scale" = 1.0, ANY, |it| [it.clearcoat_normal_scale; 4];
    SheenColor [0..3] "_sheen/sheenColorFactor" = 0.0, SHARE, |it| it.sheen_color.to_array();
    SheenRoughness [0..1] "_sheen/sheenRoughnessFactor" = 0.0, SHARE, |it| [it.sheen_roughness; 4];
    Iridescence [0..1] "_iridescence/iridescenceFactor" = 0.0, SHARE, |it| [it.iridescence; 4];
    IridescenceIor [0..1] "_iridescence/iridescenceIor" = 1.3, INDEX, |it| [it.iridescence_ior; 4];
    IridescenceThickness [0..1] "_iridescence/iridescenceThicknessMinimum" = 100.0, AMOUNT, film;
    IridescenceThickness [1..2] "_iridescence/iridescenceThicknessMaximum" = 400.0, AMOUNT, film;
    Anisotropy [0..1] "_anisotropy/anisotropyStrength" = 0.0, SHARE, |it| [it.anisotropy; 4];
    AnisotropyRotation [0..1] "_anisotropy/anisotropyRotation" = 0.0, ANY, |it| [it.anisotropy_rotation; 4];
};

/// The texture that a value stands inside of, if it does.
pub(super) fn slot_of(animated: Animated) -> Option<TextureSlot> {
    match animated {
        Animated::NormalScale => Some(TextureSlot::Normal),
        Animated::OcclusionStrength => Some(TextureSlot::Occlusion),
        Animated::ClearcoatNormalScale => Some(TextureSlot::ClearcoatNormal),
        Animated::UvTransform(slot) => Some(slot),
        _ => None,
    }
}

pub(super) fn texture_path(slot: TextureSlot) -> Option<String> {
    Some(in_full(match slot {
        TextureSlot::Color => "pbrMetallicRoughness/baseColorTexture",
        TextureSlot::MetallicRoughness => "pbrMetallicRoughness/metallicRoughnessTexture",
        TextureSlot::Normal => "normalTexture",
        TextureSlot::Occlusion => "occlusionTexture",
        TextureSlot::Emissive => "emissiveTexture",
        TextureSlot::Transmission => "_transmission/transmissionTexture",
        TextureSlot::Thickness => "_volume/thicknessTexture",
        TextureSlot::Specular => "_specular/specularTexture",
        TextureSlot::SpecularColor => "_specular/specularColorTexture",
        TextureSlot::Clearcoat => "_clearcoat/clearcoatTexture",
        TextureSlot::ClearcoatRoughness => "_clearcoat/clearcoatRoughnessTexture",
        TextureSlot::ClearcoatNormal => "_clearcoat/clearcoatNormalTexture",
        TextureSlot::SheenColor => "_sheen/sheenColorTexture",
        TextureSlot::SheenRoughness => "_sheen/sheenRoughnessTexture",
        TextureSlot::Iridescence => "_iridescence/iridescenceTexture",
        TextureSlot::IridescenceThickness => "_iridescence/iridescenceThicknessTexture",
        TextureSlot::Anisotropy => "_anisotropy/anisotropyTexture",
        _ => return None,
    }))
}
