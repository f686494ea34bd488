//! Flat content: paths, text, and the painter groups and clips that gather them.
//!
//! Everything ends as an outline to fill. A stroke is expanded to one, and a text is shaped into a list of them, the
//! first time that it is needed; the result stays with the value and its clones.

mod font;
mod grouping;
mod paint;
mod path;
mod path_data;
mod shape;
mod stroke;
mod text;

use std::sync::{Arc, OnceLock};

pub use font::Font;
use glam::{DAffine2, DVec2};
pub(crate) use grouping::Grouping;
pub use grouping::{BlendSpace, Clip, Painter, PainterRole, Stance};
pub use paint::{Gradient, GradientKind, GradientSpread, Paint};
pub use path::{FillRule, Path, PathBuilder};
pub use shape::PathShape;
pub use stroke::Stroke;
pub use text::{Lettering, Text, TextAlign};

/// No coordinate or width may exceed this, so that its square fits an `f32`.
const LARGEST: f64 = 1e18;

/// A value that is worked out on first use and shared by clones. It never makes two owners differ.
#[derive(Debug, Clone)]
struct Cached<T>(Arc<OnceLock<T>>);

impl<T> Default for Cached<T> {
    fn default() -> Self {
        Self(Arc::default())
    }
}

impl<T> PartialEq for Cached<T> {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

/// An axis-aligned rectangle. It is empty unless it has an area.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Rect {
    /// The corner with the lowest coordinates.
    pub min: DVec2,
    /// The corner with the highest coordinates.
    pub max: DVec2,
}

impl Rect {
    /// Leaves any other unchanged in a union.
    pub const EMPTY: Self = Self { min: DVec2::INFINITY, max: DVec2::NEG_INFINITY };
    /// Leaves any other unchanged in an intersection.
    pub const EVERYTHING: Self = Self { min: DVec2::NEG_INFINITY, max: DVec2::INFINITY };

    /// The smallest rectangle around the points.
    pub fn around(points: impl IntoIterator<Item = DVec2>) -> Self {
        points.into_iter().fold(Self::EMPTY, |all, point| all.union(Self { min: point, max: point }))
    }

    /// Whether it has no area.
    pub fn is_empty(&self) -> bool {
        !self.min.cmplt(self.max).all()
    }

    /// The middle, or the origin if it is empty.
    pub fn center(&self) -> DVec2 {
        if self.is_empty() { DVec2::ZERO } else { self.min.midpoint(self.max) }
    }

    /// The corners, anticlockwise.
    pub fn corners(&self) -> [DVec2; 4] {
        [self.min, DVec2::new(self.max.x, self.min.y), self.max, DVec2::new(self.min.x, self.max.y)]
    }

    /// The smallest rectangle around both.
    #[must_use]
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// What lies in both.
    #[must_use]
    pub fn intersection(self, other: Self) -> Self {
        Self { min: self.min.max(other.min), max: self.max.min(other.max) }.or_empty()
    }

    /// The smallest rectangle around this one after a transform; empty if the result is not finite.
    #[must_use]
    pub fn transformed(&self, transform: &DAffine2) -> Self {
        let moved = Self::around(self.corners().map(|corner| transform.transform_point2(corner)));
        let finite = moved.min.as_vec2().is_finite() && moved.max.as_vec2().is_finite();
        if self.is_empty() || !finite { Self::EMPTY } else { moved.or_empty() }
    }

    fn or_empty(self) -> Self {
        if self.is_empty() { Self::EMPTY } else { self }
    }
}
