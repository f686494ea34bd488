//! Operations on a shape's distances: joining, cutting, rounding and hollowing.

use std::sync::Arc;

use glam::Vec3;

use super::{Extent, Op, Primitive, Sdf};

impl Sdf {
    /// What is in either.
    #[must_use]
    pub fn union(self, other: Self) -> Self {
        self.smooth_union(other, 0.0)
    }

    /// What is in this one and not in `other`. If `other` has no colour, the cut has that of this one's first primitive.
    #[must_use]
    pub fn subtract(self, other: Self) -> Self {
        self.smooth_subtract(other, 0.0)
    }

    /// What is in both. Colours are as for [`subtract`](Self::subtract).
    #[must_use]
    pub fn intersect(self, other: Self) -> Self {
        self.smooth_intersect(other, 0.0)
    }

    /// Cuts away all that is more than `offset` from the origin in the direction of `normal`.
    #[must_use]
    pub fn cut(self, normal: impl Into<Vec3>, offset: f32) -> Self {
        self.smooth_cut(normal, offset, 0.0)
    }

    /// A [`union`](Self::union) with a fillet where the two distances are within `blend` of each other. The surface moves
    /// by at most a quarter of that.
    #[must_use]
    pub fn smooth_union(self, other: Self, blend: f32) -> Self {
        let extent = self.extent.union(other.extent, blend);
        self.joined(other, 1.0, blend, extent)
    }

    /// [`subtract`](Self::subtract), with the edge rounded as by [`smooth_union`](Self::smooth_union).
    #[must_use]
    pub fn smooth_subtract(self, other: Self, blend: f32) -> Self {
        let (mut other, extent) = (self.lending_color(other), self.extent);
        other.ops_mut().iter_mut().for_each(Op::negate);
        self.joined(other, -1.0, blend, extent)
    }

    /// [`intersect`](Self::intersect), with the edge rounded as by [`smooth_union`](Self::smooth_union).
    #[must_use]
    pub fn smooth_intersect(self, other: Self, blend: f32) -> Self {
        let (extent, other) = (self.extent.intersection(other.extent), self.lending_color(other));
        self.joined(other, -1.0, blend, extent)
    }

    /// [`cut`](Self::cut), with the edge rounded as by [`smooth_union`](Self::smooth_union).
    #[must_use]
    pub fn smooth_cut(self, normal: impl Into<Vec3>, offset: f32, blend: f32) -> Self {
        let direction = normal.into().try_normalize();
        let normal = direction.unwrap_or(Vec3::Y);
        let mut kept = Self::of(Primitive::HalfSpace { normal }).grown(offset);
        kept.extent = Extent::below(normal, offset);
        self.require(direction.is_some() && offset.is_finite(), || {
            "a cut needs a finite normal that is not zero, and a finite offset".into()
        })
        .smooth_intersect(kept, blend)
    }

    /// Grows the shape by `radius` all round, which rounds the edges of its primitives.
    #[must_use]
    pub fn round(self, radius: f32) -> Self {
        self.sizes("a rounding's radius", [radius]).grown(radius)
    }

    /// Replaces the solid with a wall of this thickness, centred on its surface.
    #[must_use]
    pub fn shell(mut self, thickness: f32) -> Self {
        self.extent = self.extent.grown(thickness / 2.0);
        self.sizes("a shell's thickness", [thickness]).followed_by(Op::Shell { sign: 1.0, offset: thickness / 2.0 })
    }

    pub(super) fn grown(mut self, distance: f32) -> Self {
        self.extent = self.extent.grown(distance);
        if let Some(Op::Leaf(super::Leaf { offset, .. }) | Op::Offset(offset) | Op::Shell { offset, .. }) =
            self.ops_mut().last_mut()
        {
            *offset += distance;
            return self;
        }
        self.followed_by(Op::Offset(distance))
    }

    /// Fails the shape unless it has room for more nodes.
    pub(super) fn with_room_for(self, nodes: usize) -> Self {
        let fits = self.ops.len().saturating_add(nodes) <= Self::MAX_NODES;
        self.require(fits, || format!("a shape has more than {} nodes; split it in several", Self::MAX_NODES))
    }

    fn followed_by(self, op: Op) -> Self {
        let mut shape = self.with_room_for(1);
        if shape.fault.is_none() {
            shape.ops_mut().push(op);
        }
        shape
    }

    fn lending_color(&self, other: Self) -> Self {
        match self.leaves().next().and_then(|leaf| leaf.color) {
            Some(color) => other.color(color),
            None => other,
        }
    }

    fn joined(mut self, mut other: Self, sign: f32, blend: f32, extent: Extent) -> Self {
        self.fault = self.fault.or(other.fault.take());
        self = self.sizes("a blend", [blend]).with_room_for(other.ops.len() + 1);
        if self.fault.is_some() {
            return self;
        }
        if other.depth > self.depth {
            std::mem::swap(&mut self, &mut other);
        }
        self.extent = extent;
        self.depth = self.depth.max(other.depth + 1);
        self.symmetry = [0, 1, 2].map(|axis| self.symmetry[axis].filter(|&plane| other.symmetry[axis] == Some(plane)));
        self.ops_mut().extend(Arc::unwrap_or_clone(other.ops));
        self.followed_by(Op::Join { sign, blend, locked: false })
    }
}
