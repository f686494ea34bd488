//! A shape as a postfix program over a stack of distances.
//!
//! Transforms, mirrors and repeats are pushed down into the leaves, and so is the negation in a subtraction, by De
//! Morgan's laws. What is left between the leaves is minima, maxima and offsets. None of those changes faster than its
//! operands do, and a join can be replaced by the operand that decides it: the two facts that pruning relies on.

use glam::{Affine3A, Vec3, Vec4};

use super::Primitive;
use super::join;
use crate::color::Color;

/// One node of a shape.
#[derive(Debug, Clone, PartialEq)]
pub enum Op {
    /// Pushes a distance.
    Leaf(Leaf),
    /// Replaces two distances with one.
    Join {
        /// 1 for the minimum, -1 for the maximum.
        sign: f32,
        /// Operands that differ by less than this are blended.
        blend: f32,
        /// Whether the operands may jump, as the parts of a repeat do, so that neither may be pruned.
        locked: bool,
    },
    /// Subtracts from a distance.
    Offset(f32),
    /// Replaces a distance `d` with `sign * |d| - offset`.
    Shell {
        /// 1, or -1 within what is subtracted.
        sign: f32,
        /// Half the thickness, with that sign.
        offset: f32,
    },
}

/// A primitive in its place.
#[derive(Debug, Clone, PartialEq)]
pub struct Leaf {
    /// The solid.
    pub primitive: Primitive,
    /// Applied to the point first, from the last to the first.
    pub folds: Vec<Fold>,
    /// Applied to the point next.
    pub leaf_from_shape: Affine3A,
    /// Multiplies the primitive's distance; negative within what is subtracted.
    pub scale: f32,
    /// Subtracted from that.
    pub offset: f32,
    /// `None` is white.
    pub color: Option<Color>,
}

/// Takes many places to one, along an axis.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Fold {
    /// A unit vector.
    pub axis: Vec3,
    /// Where the mirror, or the middle of the first copy, is along the axis.
    pub origin: f32,
    /// From one copy to the next; 0 for a mirror.
    pub spacing: f32,
    /// The number of copies after the first.
    pub further: f32,
}

impl Fold {
    fn apply(&self, point: Vec3) -> Vec3 {
        let along = point.dot(self.axis) - self.origin;
        let back = match self.spacing {
            0.0 => 2.0 * along.min(0.0),
            spacing => spacing * (along / spacing).round().max(0.0).min(self.further),
        };
        point - self.axis * back
    }
}

impl Leaf {
    pub(super) fn new(primitive: Primitive) -> Self {
        Self { primitive, folds: Vec::new(), leaf_from_shape: Affine3A::IDENTITY, scale: 1.0, offset: 0.0, color: None }
    }

    /// The steps of the loops that its distance takes.
    pub(super) fn work(&self) -> usize {
        self.folds.len() + self.primitive.profile().map_or(0, |profile| profile.parts().0.len())
    }

    fn distance(&self, point: Vec3) -> f32 {
        let folded = self.folds.iter().rev().fold(point, |point, fold| fold.apply(point));
        self.primitive.distance(self.leaf_from_shape.transform_point3(folded)) * self.scale - self.offset
    }
}

impl Op {
    /// If done to all of a program's nodes, this swaps its inside and its outside.
    pub(super) fn negate(&mut self) {
        match self {
            Self::Leaf(Leaf { scale: sign, offset, .. }) | Self::Shell { sign, offset } => {
                (*sign, *offset) = (-*sign, -*offset);
            }
            Self::Join { sign: value, .. } | Self::Offset(value) => *value = -*value,
        }
    }
}

/// The distance and the colour at a point.
pub(super) fn evaluate(ops: &[Op], point: Vec3) -> (f32, Vec4) {
    // The deeper operand of a join comes first, so `n` leaves need 1 + log₂ n places.
    let mut stack = [(0.0, Vec4::ONE); 16];
    let mut top = 0;
    for op in ops {
        match *op {
            Op::Leaf(ref leaf) => {
                top += 1;
                stack[top] = (leaf.distance(point), leaf.color.unwrap_or(Color::WHITE).to_array().into());
            }
            Op::Join { sign, blend, .. } => {
                top -= 1;
                let (a, b) = (stack[top], stack[top + 1]);
                let (distance, share) = join(a.0, b.0, sign, blend);
                stack[top] = (distance, a.1.lerp(b.1, share));
            }
            Op::Offset(offset) => stack[top].0 -= offset,
            Op::Shell { sign, offset } => stack[top].0 = sign * stack[top].0.abs() - offset,
        }
    }
    stack[top]
}
