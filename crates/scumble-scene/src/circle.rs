//! Circles in space, and finding the one that some points lie on.

use glam::{DMat3, DVec2, DVec3};

/// A circle, such as the rim of a bore.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Circle {
    /// Its centre.
    pub center: DVec3,
    /// Across its plane.
    pub normal: DVec3,
    /// Half of its diameter.
    pub radius: f64,
}

impl Circle {
    /// A circle from its parts.
    pub fn new(center: impl Into<DVec3>, normal: impl Into<DVec3>, radius: f64) -> Self {
        Self { center: center.into(), normal: normal.into(), radius }
    }

    /// The circle that fits some points best (Kåsa, 1976), if none is farther off it than a share of its radius. They must be in
    /// order along it.
    pub(crate) fn through(points: &[DVec3], tolerance: f64) -> Option<Self> {
        let mean = points.iter().sum::<DVec3>() / points.len() as f64;
        let area: DVec3 = points.windows(2).map(|side| (side[0] - points[0]).cross(side[1] - points[0])).sum();
        let normal = area.try_normalize()?;
        let (x, y) = normal.any_orthonormal_pair();

        let (mut sums, mut wanted) = (DMat3::ZERO, DVec3::ZERO);
        for offset in points.iter().map(|point| point - mean) {
            let flat = DVec2::new(offset.dot(x), offset.dot(y));
            let row = flat.extend(1.0);
            sums += DMat3::from_cols(row * row.x, row * row.y, row);
            wanted += row * flat.length_squared();
        }
        let solved = sums.try_inverse()? * wanted;
        let middle = solved.truncate() / 2.0;
        let radius = (solved.z + middle.length_squared()).sqrt();
        let circle = Self { center: mean + x * middle.x + y * middle.y, normal, radius };
        points.iter().all(|&point| circle.nearest(point).distance(point) <= tolerance * radius).then_some(circle)
    }

    /// Its point that is nearest to another. Its normal must be a unit vector.
    pub(crate) fn nearest(&self, point: DVec3) -> DVec3 {
        self.center + (point - self.center).reject_from_normalized(self.normal).normalize_or_zero() * self.radius
    }
}
