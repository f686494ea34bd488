//! How lights cast shadows, and how the surroundings are kept out of corners.

/// How a [`Light`](crate::Light) casts shadows.
///
/// Opaque and alpha-masked surfaces cast them, with the faces that a camera at the light would see.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Shadow {
    /// The texels along a side of each of the light's maps. `None` is 2048 for a directional light and 1024 for others.
    pub resolution: Option<u32>,
    /// How far an edge is blurred to either side, in texels, from 1 to 8. The default is 3.
    pub softness: f32,
    /// The most maps that a directional light spreads over the view, from 1 to 4, the default.
    pub cascades: u32,
    /// How far from the camera a directional light's shadows must reach. `None` is the whole scene.
    pub distance: Option<f32>,
    /// Of the nodes that a view sees, those whose layer masks share a bit with this one cast. All bits by default.
    pub casters: u32,
    /// How large the light looks from the scene's middle: half its angle, in radians. It softens shadows as they lengthen, in a view
    /// of some [quality](field@crate::View::quality). The default is 2°.
    pub spread: f32,
}

setters!(Shadow: spread: f32);

impl Default for Shadow {
    fn default() -> Self {
        Self {
            resolution: None,
            softness: 3.0,
            cascades: 4,
            distance: None,
            casters: u32::MAX,
            spread: 2f32.to_radians(),
        }
    }
}

impl Shadow {
    /// The default settings.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the resolution, from 64 to 8192.
    #[must_use]
    pub fn resolution(self, resolution: u32) -> Self {
        Self { resolution: Some(resolution), ..self }
    }

    /// Sets the softness.
    #[must_use]
    pub fn softness(self, softness: f32) -> Self {
        Self { softness, ..self }
    }

    /// Sets the most cascades.
    #[must_use]
    pub fn cascades(self, cascades: u32) -> Self {
        Self { cascades, ..self }
    }

    /// Sets the distance.
    #[must_use]
    pub fn distance(self, distance: f32) -> Self {
        Self { distance: Some(distance), ..self }
    }

    /// Sets the layer mask of the casters.
    #[must_use]
    pub fn casters(self, casters: u32) -> Self {
        Self { casters, ..self }
    }

    pub(crate) fn validate(&self) -> Result<(), &'static str> {
        if !self.resolution.is_none_or(|resolution| (64..=8192).contains(&resolution)) {
            Err("a shadow's resolution must be from 64 to 8192")
        } else if !(1.0..=8.0).contains(&self.softness) {
            Err("a shadow's softness must be from 1 to 8")
        } else if !(0.0..=std::f32::consts::FRAC_PI_4).contains(&self.spread) {
            Err("a shadow's spread must be from 0° to 45°")
        } else if !(1..=4).contains(&self.cascades) {
            Err("a shadow's cascades must be from 1 to 4")
        } else if !self.distance.is_none_or(|distance| distance.is_normal() && distance > 0.0) {
            Err("a shadow's distance must be positive")
        } else {
            Ok(())
        }
    }
}

/// Dims the environment's light in creases and corners, as far as the view's depth shows them.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct AmbientOcclusion {
    /// How far away a surface still dims another, in world units. `None` is a tenth of the view's height there.
    pub radius: Option<f32>,
    /// The power that the open share of the sky is raised to. The default is 1.
    pub strength: f32,
}

impl Default for AmbientOcclusion {
    fn default() -> Self {
        Self { radius: None, strength: 1.0 }
    }
}

impl AmbientOcclusion {
    /// The default settings.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the radius.
    #[must_use]
    pub fn radius(self, radius: f32) -> Self {
        Self { radius: Some(radius), ..self }
    }

    /// Sets the strength.
    #[must_use]
    pub fn strength(self, strength: f32) -> Self {
        Self { strength, ..self }
    }

    pub(crate) fn validate(&self) -> Result<(), &'static str> {
        if !self.radius.is_none_or(|radius| radius.is_normal() && radius > 0.0) {
            Err("the radius of ambient occlusion must be positive")
        } else if !(self.strength.is_finite() && self.strength >= 0.0) {
            Err("the strength of ambient occlusion must be finite and not negative")
        } else {
            Ok(())
        }
    }
}
