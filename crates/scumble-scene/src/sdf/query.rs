//! Questions about a shape, answered on the CPU in the shape's own coordinates.

use glam::{Vec3, vec3};

use super::{Sdf, program};
use crate::bounds::Aabb;
use crate::color::Color;

impl Sdf {
    /// The signed distance to the surface. It is exact for a primitive and outside a sharp union; other operations can
    /// understate it, and never overstate it.
    pub fn distance(&self, point: impl Into<Vec3>) -> f32 {
        program::evaluate(&self.ops, point.into()).0
    }

    /// The colour at a point, which multiplies the material's.
    pub fn color_at(&self, point: impl Into<Vec3>) -> Color {
        program::evaluate(&self.ops, point.into()).1.to_array().into()
    }

    /// The direction in which the distance grows, which on the surface is the outward normal. Zero if there is none.
    pub fn normal(&self, point: impl Into<Vec3>) -> Vec3 {
        let point = point.into();
        let step = 2e-4 * point.abs().max_element().max(0.05 * self.size());
        let corners = [vec3(1.0, 1.0, 1.0), vec3(1.0, -1.0, -1.0), vec3(-1.0, 1.0, -1.0), vec3(-1.0, -1.0, 1.0)];
        corners.iter().map(|&corner| corner * self.distance(point + corner * step)).sum::<Vec3>().normalize_or_zero()
    }

    /// A box that holds the solid. It is tight for a primitive that is not turned, and may be loose for more.
    pub fn bounds(&self) -> Aabb {
        let (min, max) = self.extent.corners();
        Aabb { min: min.as_dvec3(), max: max.as_dvec3() }
    }

    /// The least `t` ≥ 0 at which `origin + t * direction` is on the surface, from outside the solid or from within.
    pub fn cast_ray(&self, origin: impl Into<Vec3>, direction: impl Into<Vec3>) -> Option<f32> {
        const MAX_STEPS: usize = 100_000;
        let (origin, direction) = (origin.into(), direction.into());
        let (unit, (min, max)) = (direction.try_normalize()?, self.extent.corners());
        let (middle, radius) = ((min + max) / 2.0, 0.51 * (max - min).length());
        let to_middle = (middle - origin).dot(unit);
        // Marching from near the shape keeps the steps large beside the distance gone.
        let skipped = (to_middle - radius).max(0.0);
        let start = origin + unit * skipped;
        let (side, tolerance) = (self.distance(start).signum(), 2e-6 * (radius + middle.length()));
        let mut gone = 0.0;
        for _ in 0..MAX_STEPS {
            let distance = side * self.distance(start + unit * gone);
            gone += distance;
            if distance <= tolerance {
                return Some((skipped + gone) / direction.length());
            } else if skipped + gone > to_middle + radius {
                break;
            }
        }
        None
    }

    /// How far outside [`bounds`](Self::bounds), along an axis, a point can be for each unit of its distance.
    pub(crate) fn axial_reach(&self) -> f32 {
        self.extent.axial_reach
    }

    fn size(&self) -> f32 {
        self.bounds().size().max_element() as f32
    }
}
