//! Operations on the space that a shape lies in: moving, mirroring and repeating.
//!
//! A repeat folds space onto one copy, and so costs the same for any count. Folding onto the nearest cell is a true
//! distance only for a shape that is symmetric and stays in its cell. One that is not symmetric is folded twice, onto the
//! nearest even and the nearest odd cell, and one that leaves its cell is copied.

use glam::{Affine3A, Quat, Vec3};

use super::{Fold, Op, Sdf};

impl Sdf {
    /// Moves the shape.
    #[must_use]
    pub fn translated(mut self, offset: impl Into<Vec3>) -> Self {
        let offset = offset.into();
        self.symmetry = [0, 1, 2].map(|axis| self.symmetry[axis].map(|plane| plane + offset[axis]));
        self.require(offset.is_finite(), || "a shape's translation is not finite".into()).transformed(
            Affine3A::from_translation(offset),
            Affine3A::from_translation(-offset),
            1.0,
        )
    }

    /// Turns the shape about the origin. The quaternion need not have unit length.
    #[must_use]
    pub fn rotated(mut self, rotation: Quat) -> Self {
        let unit = Quat::from_vec4(glam::Vec4::from(rotation).normalize_or(glam::Vec4::W));
        if unit != Quat::IDENTITY {
            self.symmetry = [None; 3];
        }
        self.require(rotation.is_finite(), || "a shape's rotation is not finite".into()).transformed(
            Affine3A::from_quat(unit),
            Affine3A::from_quat(unit.conjugate()),
            1.0,
        )
    }

    /// Scales the shape about the origin, by a positive factor. To stretch it along one axis, scale its node.
    #[must_use]
    pub fn scaled(mut self, factor: f32) -> Self {
        self.symmetry = self.symmetry.map(|plane| plane.map(|plane| plane * factor));
        let scaling = |factor| Affine3A::from_scale(Vec3::splat(factor));
        self.require(factor.is_normal() && factor > 0.0, || format!("a shape's scale must be positive, not {factor}"))
            .transformed(scaling(factor), scaling(factor.recip()), factor)
    }

    /// For each of X, Y and Z that is true, replaces what is on its negative side with a mirror image of the rest.
    #[must_use]
    pub fn mirror(mut self, axes: [bool; 3]) -> Self {
        for axis in (0..3).filter(|&axis| axes[axis]) {
            self = self.folded(Fold { axis: Vec3::AXES[axis], origin: 0.0, spacing: 0.0, further: 0.0 });
            (self.extent, self.symmetry[axis]) = (self.extent.mirrored(axis), Some(0.0));
        }
        self
    }

    /// A grid of copies, centred where the shape is. Their number costs nothing while they keep out of each other's cells.
    #[must_use]
    pub fn repeat(self, spacing: impl Into<Vec3>, count: [u32; 3]) -> Self {
        let spacing = spacing.into();
        let counted = count.iter().all(|count| (1..=1 << 20).contains(count));
        let shape = (self.sizes("a repeat's spacing", spacing.to_array()))
            .require(counted, || format!("a repeat's counts are from 1 to 1048576, not {count:?}"));
        (0..3).fold(shape, |shape, axis| shape.row(axis, spacing[axis], count[axis]))
    }

    fn row(self, axis: usize, spacing: f32, count: u32) -> Self {
        if count == 1 || spacing == 0.0 || self.fault.is_some() {
            return self;
        }
        let step = Vec3::AXES[axis] * spacing;
        let first = self.translated(step * -0.5 * (count - 1) as f32);
        let (min, max) = first.extent.corners();
        let middle = first.symmetry[axis].unwrap_or((min[axis] + max[axis]) / 2.0);
        if (max[axis] - middle).max(middle - min[axis]) > 0.5001 * spacing {
            let nodes = (first.ops.len() + 1).saturating_mul(count as usize - 1);
            let first = first.with_room_for(nodes);
            let copies = if first.fault.is_none() { 1..count } else { 0..0 };
            return copies.fold(first.clone(), |row, copy| row.union(first.clone().translated(step * copy as f32)));
        }

        let every = |mut shape: Self, stride: u32, count: u32| {
            let (spacing, further) = (spacing * stride as f32, (count - 1) as f32);
            shape.extent = shape.extent.swept(axis, spacing * further);
            shape.symmetry[axis] = None;
            shape.folded(Fold { axis: Vec3::AXES[axis], origin: middle, spacing, further })
        };
        if first.symmetry[axis].is_some() {
            return every(first, 1, count);
        }
        let mut row = every(first.clone(), 2, count.div_ceil(2)).union(every(first, 2, count / 2).translated(step));
        for op in row.ops_mut() {
            if let Op::Join { locked, .. } = op {
                *locked = true;
            }
        }
        row
    }

    fn folded(mut self, fold: Fold) -> Self {
        self.leaves_mut().for_each(|leaf| leaf.folds.push(fold));
        self
    }

    /// Applies a transform that scales all axes by `factor`.
    fn transformed(mut self, new_from_old: Affine3A, old_from_new: Affine3A, factor: f32) -> Self {
        self.extent = self.extent.transformed(&new_from_old, factor);
        for op in self.ops_mut() {
            match op {
                Op::Leaf(leaf) => {
                    leaf.leaf_from_shape *= old_from_new;
                    (leaf.scale, leaf.offset) = (leaf.scale * factor, leaf.offset * factor);
                    for fold in &mut leaf.folds {
                        fold.axis = new_from_old.transform_vector3(fold.axis) / factor;
                        fold.origin = fold.origin * factor + fold.axis.dot(new_from_old.translation.into());
                        fold.spacing *= factor;
                    }
                }
                Op::Join { blend: length, .. } | Op::Offset(length) | Op::Shell { offset: length, .. } => {
                    *length *= factor;
                }
            }
        }
        self
    }
}
