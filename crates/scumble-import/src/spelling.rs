//! The scene file's words for values, where both its reader and its writer need them.

use std::fmt::Debug;

use scumble_scene::{Animated, TextureSlot};

/// The name of a variant, in lower case with `separator` between its words.
pub(crate) fn word(variant: impl Debug, separator: char) -> String {
    let mut word = String::new();
    for letter in format!("{variant:?}").chars().take_while(char::is_ascii_alphanumeric) {
        word.extend((letter.is_uppercase() && !word.is_empty()).then_some(separator));
        word.push(letter.to_ascii_lowercase());
    }
    word
}

/// The value of a track, as `"rotation"`, `"morph-weight/2"` or `"uv-transform/color"`.
pub(crate) fn animated_word(animated: Animated) -> String {
    match animated {
        Animated::MorphWeight(target) => format!("morph-weight/{target}"),
        Animated::UvTransform(slot) => format!("uv-transform/{}", word(slot, '_')),
        _ => word(animated, '-'),
    }
}

pub(crate) fn animated_named(name: &str) -> Option<Animated> {
    use Animated::*;
    use TextureSlot as Slot;
    #[rustfmt::skip]
    const PLAIN: [Animated; 39] = [
        Translation, Rotation, Scale, MorphWeights, Visible, LightColor, LightIntensity, LightRange, InnerAngle, OuterAngle,
        Fov, Aspect, HalfSize, NearAndFar, Color, Metallic, Roughness, Emissive, AlphaCutoff, NormalScale, OcclusionStrength,
        Transmission, Ior, Thickness, AttenuationColor, AttenuationDistance, Dispersion, Specular, SpecularColor, Clearcoat,
        ClearcoatRoughness, ClearcoatNormalScale, SheenColor, SheenRoughness, Iridescence, IridescenceIor,
        IridescenceThickness, Anisotropy, AnisotropyRotation,
    ];
    #[rustfmt::skip]
    const SLOTS: [Slot; 17] = [
        Slot::Color, Slot::MetallicRoughness, Slot::Normal, Slot::Occlusion, Slot::Emissive, Slot::Transmission,
        Slot::Thickness, Slot::Specular, Slot::SpecularColor, Slot::Clearcoat, Slot::ClearcoatRoughness,
        Slot::ClearcoatNormal, Slot::SheenColor, Slot::SheenRoughness, Slot::Iridescence, Slot::IridescenceThickness,
        Slot::Anisotropy,
    ];
    let weight = name.strip_prefix("morph-weight/").and_then(|target| target.parse().ok()).map(MorphWeight);
    weight.or_else(|| PLAIN.into_iter().chain(SLOTS.map(UvTransform)).find(|&it| animated_word(it) == name))
}
