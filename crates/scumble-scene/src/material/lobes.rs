//! The optional layers of a material, after glTF's specular, clearcoat, sheen, iridescence and anisotropy extensions.

use super::{Material, TextureSlot};
use crate::color::Color;

bitflags::bitflags! {
    /// The optional layers that a material uses. Its shader has code for no others.
    #[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
    pub struct Lobes: u8 {
        /// A dielectric's reflection is weakened or tinted.
        const SPECULAR = 1;
        /// A clear layer lies on top.
        const CLEARCOAT = 1 << 1;
        /// Fibres catch grazing light.
        const SHEEN = 1 << 2;
        /// A thin film colours the reflection.
        const IRIDESCENCE = 1 << 3;
        /// Highlights are stretched.
        const ANISOTROPY = 1 << 4;
        /// Scalars give the colour.
        const COLOR_MAP = 1 << 5;
    }
}

impl Material {
    /// Sets the strength of a dielectric's reflection, and its tint face on.
    #[must_use]
    pub fn specular(self, specular: f32, color: impl Into<Color>) -> Self {
        Self { specular, specular_color: color.into(), ..self }
    }

    /// Sets the strength and the roughness of a clear layer on top.
    #[must_use]
    pub fn clearcoat(self, clearcoat: f32, roughness: f32) -> Self {
        Self { clearcoat, clearcoat_roughness: roughness, ..self }
    }

    /// Sets the colour and the roughness of the sheen of cloth.
    #[must_use]
    pub fn sheen(self, color: impl Into<Color>, roughness: f32) -> Self {
        Self { sheen_color: color.into(), sheen_roughness: roughness, ..self }
    }

    /// Sets the strength of a thin film, and its greatest thickness in nanometres.
    #[must_use]
    pub fn iridescence(self, iridescence: f32, thickness: f32) -> Self {
        Self { iridescence, iridescence_thickness: [self.iridescence_thickness[0], thickness], ..self }
    }

    /// Sets how far highlights are stretched, and along which angle from the tangent, in radians.
    #[must_use]
    pub fn anisotropy(self, anisotropy: f32, rotation: f32) -> Self {
        Self { anisotropy, anisotropy_rotation: rotation, ..self }
    }

    /// The optional layers that have any effect.
    pub(crate) fn lobes(&self) -> Lobes {
        let maps_specular = self.textures.keys().any(|slot| slot.lobe() == Lobes::SPECULAR);
        let tinted = self.specular_color.with_alpha(1.0) != Color::WHITE;
        let used = [
            (Lobes::SPECULAR, self.specular != 1.0 || tinted || maps_specular),
            (Lobes::CLEARCOAT, self.clearcoat > 0.0),
            (Lobes::SHEEN, self.sheen_color.with_alpha(1.0) != Color::BLACK),
            (Lobes::IRIDESCENCE, self.iridescence > 0.0),
            (Lobes::ANISOTROPY, self.anisotropy > 0.0),
        ];
        let layers = used.into_iter().filter(|&(_, used)| used && !self.unlit).map(|(lobe, _)| lobe);
        layers.chain(self.color_map.is_some().then_some(Lobes::COLOR_MAP)).collect()
    }
}

impl TextureSlot {
    /// The layer that the slot belongs to, if any.
    pub(crate) fn lobe(self) -> Lobes {
        match self {
            Self::Specular | Self::SpecularColor => Lobes::SPECULAR,
            Self::Clearcoat | Self::ClearcoatRoughness | Self::ClearcoatNormal => Lobes::CLEARCOAT,
            Self::SheenColor | Self::SheenRoughness => Lobes::SHEEN,
            Self::Iridescence | Self::IridescenceThickness => Lobes::IRIDESCENCE,
            Self::Anisotropy => Lobes::ANISOTROPY,
            _ => Lobes::empty(),
        }
    }
}
