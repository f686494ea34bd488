//! A ground that shows nothing but shadows.

use glam::DVec3;

use crate::bounds::Aabb;

/// An endless, level plane that is invisible but for the shadows on it, so a model stands on any background.
///
/// They are those of the view's lights or, if none casts any, of a soft light from above that lights nothing else. It is in no
/// picks or labels, and does not show from below.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Ground {
    /// Where it lies along the scene's up axis; by default, under the lowest point.
    pub height: Option<f64>,
    /// How dark a full shadow is, from 0 to 1; 0.5 by default.
    pub opacity: f32,
}

setters!(Ground: height: f64, opacity: f32);

impl Default for Ground {
    fn default() -> Self {
        Self { height: None, opacity: 0.5 }
    }
}

impl Ground {
    /// Its height under a box.
    pub(crate) fn level(&self, up: DVec3, bounds: impl FnOnce() -> Aabb) -> Option<f64> {
        self.height.or_else(|| Some(bounds()).filter(|it| !it.is_empty()).map(|it| up.dot(it.min).min(up.dot(it.max))))
    }

    pub(crate) fn validate(&self) -> Result<(), &'static str> {
        match (0.0..=1.0).contains(&self.opacity) && self.height.is_none_or(|height| (height as f32).is_finite()) {
            true => Ok(()),
            false => Err("its ground needs a finite height, and an opacity from 0 to 1"),
        }
    }
}
