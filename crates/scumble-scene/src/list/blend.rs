//! How a surface meets what is already drawn.

use crate::material::AlphaMode;

/// How a surface meets what is already drawn.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Blend {
    /// It replaces it.
    Opaque,
    /// It replaces it, but for holes.
    Masked,
    /// It covers it in proportion to alpha.
    Over,
    /// It adds to it.
    Add,
    /// It replaces it with a refracted copy. It is drawn among the blended items, but writes depth.
    Glass,
}

impl Blend {
    /// What an alpha mode comes to under an opaque tint, and under a translucent one.
    pub(crate) fn under_tints(alpha_mode: AlphaMode, translucent: bool) -> [Self; 2] {
        match alpha_mode {
            AlphaMode::Auto if !translucent => [Self::Opaque, Self::Over],
            AlphaMode::Auto | AlphaMode::Blend => [Self::Over; 2],
            AlphaMode::Opaque => [Self::Opaque; 2],
            AlphaMode::Mask(_) => [Self::Masked; 2],
            AlphaMode::Add => [Self::Add; 2],
        }
    }

    /// What it comes to when the surface is made translucent from outside, whatever its material.
    pub(crate) fn faded(self) -> Self {
        if self == Self::Add { Self::Add } else { Self::Over }
    }

    /// Whether the surface belongs to the opaque phase.
    pub fn is_opaque(self) -> bool {
        matches!(self, Self::Opaque | Self::Masked)
    }
}
