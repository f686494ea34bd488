//! Punctual lights, with the units and falloff of glTF's `KHR_lights_punctual`.

use crate::color::Color;
use crate::shadow::Shadow;

/// Where a light's rays go.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub enum LightKind {
    /// Parallel rays along the node's -Z axis.
    Directional,
    /// From the node's origin in all directions.
    Point,
    /// From the node's origin in a cone about its -Z axis.
    Spot {
        /// The angle from the axis at which the light starts to fade, in radians.
        inner_angle: f32,
        /// The angle from the axis at which it ends, in radians.
        outer_angle: f32,
    },
}

/// A light, placed by the node that holds it. It shines in the views that see the node's layers.
///
/// A white matte surface that faces a directional light of intensity π comes out white.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Light {
    /// Where the rays go.
    pub kind: LightKind,
    /// Its alpha is ignored.
    pub color: Color,
    /// In lux for a directional light, and in candela for the others.
    pub intensity: f32,
    /// The distance at which a point or spot light has faded to nothing; `None` for no limit.
    pub range: Option<f32>,
    /// How it casts shadows; `None`, the default, for not at all.
    pub shadow: Option<Shadow>,
    /// Whether a view's `light_scale` applies to it, as it does by default. A sun taken from a panorama is exempt.
    pub scaled: bool,
}

impl Light {
    /// A white light with parallel rays.
    pub fn directional(intensity: f32) -> Self {
        Self { kind: LightKind::Directional, color: Color::WHITE, intensity, range: None, shadow: None, scaled: true }
    }

    /// A white light that shines in all directions.
    pub fn point(intensity: f32) -> Self {
        Self { kind: LightKind::Point, ..Self::directional(intensity) }
    }

    /// A white cone of light. See [`LightKind::Spot`].
    pub fn spot(intensity: f32, inner_angle: f32, outer_angle: f32) -> Self {
        Self { kind: LightKind::Spot { inner_angle, outer_angle }, ..Self::directional(intensity) }
    }

    /// Sets the colour.
    #[must_use]
    pub fn color(self, color: impl Into<Color>) -> Self {
        Self { color: color.into(), ..self }
    }

    /// Sets the range.
    #[must_use]
    pub fn range(self, range: f32) -> Self {
        Self { range: Some(range), ..self }
    }

    /// Makes it cast shadows.
    #[must_use]
    pub fn shadow(self, shadow: Shadow) -> Self {
        Self { shadow: Some(shadow), ..self }
    }

    pub(crate) fn validate(&self) -> Result<(), &'static str> {
        self.shadow.iter().try_for_each(Shadow::validate)?;
        if !(self.color.is_finite() && self.intensity.is_finite() && self.intensity >= 0.0) {
            return Err("a light's colour and intensity must be finite, and the intensity not negative");
        }
        if !self.range.is_none_or(|range| range > 0.0) {
            return Err("a light's range must be positive");
        }
        match self.kind {
            LightKind::Spot { inner_angle, outer_angle } if !(inner_angle.is_finite() && outer_angle.is_finite()) => {
                Err("a spot light's angles must be finite")
            }
            _ => Ok(()),
        }
    }
}
