//! Where a shape can be, and how far beyond that its field can stay small.

use glam::{Affine3A, Vec3};

use super::join;

/// A field is at most `e`, for any `e` ≥ 0, only within `radius + (e + sag) * reach` of the box.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Extent {
    min: Vec3,
    max: Vec3,
    /// Kept apart from the box so that turning a round thing does not grow it.
    radius: f32,
    /// How far smooth unions have lowered the field. Were it added to the box at each one, a chain of them would grow
    /// the box without end; kept apart, it never exceeds the widest blend by much.
    sag: f32,
    /// 1 for a true distance, and more for a field that understates it.
    reach: f32,
    /// The same, if distances to the box are measured along each axis alone. Intersections keep this one.
    pub(super) axial_reach: f32,
}

impl Extent {
    /// Of a true distance to something within `radius` of the box.
    pub(super) fn new(min: Vec3, max: Vec3, radius: f32) -> Self {
        Self { min, max, radius, sag: 0.0, reach: 1.0, axial_reach: 1.0 }
    }

    /// Its numbers, in the order of its fields.
    pub(super) fn to_array(self) -> [f32; 10] {
        let Self { min, max, radius, sag, reach, axial_reach } = self;
        [min.x, min.y, min.z, max.x, max.y, max.z, radius, sag, reach, axial_reach]
    }

    pub(super) fn from_array(numbers: [f32; 10]) -> Self {
        let [.., radius, sag, reach, axial_reach] = numbers;
        Self { min: Vec3::from_slice(&numbers), max: Vec3::from_slice(&numbers[3..]), radius, sag, reach, axial_reach }
    }

    /// Of all that is less than `offset` along a unit vector. It has an end only if that is an axis.
    pub(super) fn below(normal: Vec3, offset: f32) -> Self {
        let end =
            |side: f32| Vec3::from(normal.to_array().map(|along| side * if along == side { offset } else { 1e30 }));
        Self::new(end(-1.0), end(1.0), 0.0)
    }

    /// Of the box around the surface.
    pub(super) fn corners(&self) -> (Vec3, Vec3) {
        let margin = self.radius + self.sag * self.axial_reach;
        (self.min - margin, self.max + margin)
    }

    pub(super) fn grown(self, distance: f32) -> Self {
        Self { radius: self.radius + distance * self.reach, ..self }
    }

    /// After a transform that scales all axes by `scale`.
    pub(super) fn transformed(self, transform: &Affine3A, scale: f32) -> Self {
        let center = transform.transform_point3((self.min + self.max) / 2.0);
        let half = transform.matrix3.abs() * ((self.max - self.min) / 2.0);
        let keeps_axes = transform.matrix3.to_cols_array().iter().filter(|&&element| element != 0.0).count() == 3;
        Self {
            min: center - half,
            max: center + half,
            radius: self.radius * scale,
            sag: self.sag * scale,
            reach: self.reach,
            axial_reach: if keeps_axes { self.axial_reach } else { self.reach },
        }
    }

    pub(super) fn union(self, other: Self, blend: f32) -> Self {
        let radius = self.radius.min(other.radius);
        let (own, others) = (self.radius - radius, other.radius - radius);
        Self {
            min: (self.min - own).min(other.min - others),
            max: (self.max + own).max(other.max + others),
            radius,
            sag: join(self.sag, other.sag, -1.0, blend).0,
            reach: self.reach.max(other.reach),
            axial_reach: self.axial_reach.max(other.axial_reach),
        }
    }

    /// `other` may be infinite.
    pub(super) fn intersection(self, other: Self) -> Self {
        let ((own_min, own_max), (other_min, other_max)) = (self.corners(), other.corners());
        let (min, max) = (own_min.max(other_min), own_max.min(other_max));
        if (min, max) == (own_min, own_max) {
            return self;
        }
        let axial_reach = self.axial_reach.max(other.axial_reach);
        // Between boxes that do not meet, the field is lowest in the gap.
        Self { reach: axial_reach * 3f32.sqrt(), axial_reach, ..Self::new(min.min(max), min.max(max), 0.0) }
    }

    /// With the positive side of an axis reflected onto the negative one.
    pub(super) fn mirrored(mut self, axis: usize) -> Self {
        self.max[axis] = self.max[axis].max(0.0);
        self.min[axis] = -self.max[axis];
        self
    }

    /// With copies for `distance` further along an axis.
    pub(super) fn swept(mut self, axis: usize, distance: f32) -> Self {
        self.max[axis] += distance;
        self
    }
}
