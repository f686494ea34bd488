//! How far a shape reaches in a direction.
//!
//! A primitive that reaches `h` along a unit vector `d` has a distance of at least `p · d - h` at every point `p`. Minima,
//! maxima and offsets keep such a bound, so running the program on each leaf's `-h` gives that of the whole shape. It is
//! exact for primitives and their sharp unions; a part that is cut away may still count.

use glam::{Vec3, Vec3Swizzles, vec2};

use super::join;
use super::{Fold, Leaf, Op, Primitive, Profile, Sdf};

/// The reach of what has no end. It is finite so that blends can subtract it.
const ENDLESS: f32 = 1e30;
/// Each mirror doubles the work for a leaf, so one with more than this counts as endless.
const MAX_MIRRORS: usize = 6;

impl Sdf {
    /// No point of the solid is farther along a unit vector than this.
    pub(crate) fn reach(&self, direction: Vec3) -> f32 {
        let mut stack = [0.0; 16];
        let mut top = 0;
        for op in self.ops() {
            match *op {
                Op::Leaf(ref leaf) => {
                    top += 1;
                    stack[top] = -leaf.reach(direction);
                }
                Op::Join { sign, blend, .. } => {
                    top -= 1;
                    stack[top] = join(stack[top], stack[top + 1], sign, blend).0;
                }
                Op::Shell { sign, .. } if sign < 0.0 => stack[top] = -ENDLESS,
                Op::Offset(offset) | Op::Shell { offset, .. } => stack[top] -= offset,
            }
        }
        -stack[top]
    }
}

impl Leaf {
    fn reach(&self, direction: Vec3) -> f32 {
        let mirrors = self.folds.iter().filter(|fold| fold.spacing == 0.0).count();
        if self.scale < 0.0 || mirrors > MAX_MIRRORS {
            return ENDLESS;
        }
        self.unfolded_reach(&self.folds, direction) + self.offset
    }

    fn unfolded_reach(&self, folds: &[Fold], direction: Vec3) -> f32 {
        let mut repeated = 0.0;
        for (inner, fold) in folds.iter().enumerate().rev() {
            let along = fold.axis.dot(direction);
            if fold.spacing == 0.0 {
                let own = self.unfolded_reach(&folds[..inner], direction);
                let image = self.unfolded_reach(&folds[..inner], direction.reflect(fold.axis));
                return repeated + own.max(image + 2.0 * fold.origin * along);
            }
            repeated += (fold.spacing * fold.further * along).max(0.0);
        }
        // The leaf's matrix is a rotation divided by its scale.
        let turned = self.leaf_from_shape.transform_vector3(direction) * self.scale;
        let in_leaf = self.primitive.reach(turned) - turned.dot(self.leaf_from_shape.translation.into());
        repeated + (in_leaf * self.scale).min(ENDLESS)
    }
}

impl Primitive {
    fn reach(&self, direction: Vec3) -> f32 {
        let (across, up) = (direction.xz().length(), direction.y);
        match *self {
            Self::Sphere { radius } => radius,
            Self::Cuboid { half_size } => half_size.dot(direction.abs()),
            Self::Capsule { radius, half_height } => radius + half_height * up.abs(),
            Self::Cylinder { radius, half_height } => radius * across + half_height * up.abs(),
            Self::Cone { radius, half_height } => (radius * across - half_height * up).max(half_height * up),
            Self::Torus { major_radius, minor_radius } => major_radius * across + minor_radius,
            Self::Ellipsoid { radii } => (radii * direction).length(),
            Self::HalfSpace { .. } => f32::INFINITY,
            Self::Extrusion { ref profile, half_depth } => {
                profile.reach(direction.xy()) + half_depth * direction.z.abs()
            }
            Self::Revolution { ref profile } => profile.reach(vec2(across, up)),
        }
    }
}

impl Profile {
    fn reach(&self, direction: glam::Vec2) -> f32 {
        let (corners, rounding) = self.parts();
        corners.iter().map(|corner| corner.dot(direction)).fold(f32::MIN, f32::max) + rounding * direction.length()
    }
}
