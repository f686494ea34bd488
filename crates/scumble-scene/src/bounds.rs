//! Axis-aligned boxes.

use glam::{DAffine3, DVec3};

/// An axis-aligned box. It is empty when `min` exceeds `max` on any axis.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Aabb {
    /// The corner with the lowest coordinates.
    pub min: DVec3,
    /// The corner with the highest coordinates.
    pub max: DVec3,
}

impl Aabb {
    /// The box that holds nothing, and leaves any other unchanged in a [`union`](Self::union).
    pub const EMPTY: Self = Self { min: DVec3::INFINITY, max: DVec3::NEG_INFINITY };

    /// The smallest box around the points. Points that are not finite are left out.
    pub fn from_points(points: impl IntoIterator<Item = DVec3>) -> Self {
        let finite = points.into_iter().filter(|point| point.is_finite());
        finite.fold(Self::EMPTY, |all, point| all.union(Self { min: point, max: point }))
    }

    /// Whether the box holds no point.
    pub fn is_empty(&self) -> bool {
        !self.min.cmple(self.max).all()
    }

    /// The middle of the box, or the origin if it is empty.
    pub fn center(&self) -> DVec3 {
        if self.is_empty() { DVec3::ZERO } else { (self.min + self.max) * 0.5 }
    }

    /// Width, height and depth; zero if the box is empty.
    pub fn size(&self) -> DVec3 {
        if self.is_empty() { DVec3::ZERO } else { self.max - self.min }
    }

    /// The smallest box around both.
    #[must_use]
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// The smallest box around this one after a transform; empty if the result is not finite.
    #[must_use]
    pub fn transformed(&self, transform: &DAffine3) -> Self {
        let center = transform.transform_point3(self.center());
        let half = transform.matrix3.abs() * (self.size() * 0.5);
        if self.is_empty() || !(center + half).is_finite() {
            return Self::EMPTY;
        }
        Self { min: center - half, max: center + half }
    }

    /// The eight corners.
    pub fn corners(&self) -> [DVec3; 8] {
        std::array::from_fn(|i| DVec3::select([i & 1 != 0, i & 2 != 0, i & 4 != 0].into(), self.max, self.min))
    }
}

impl Default for Aabb {
    fn default() -> Self {
        Self::EMPTY
    }
}
