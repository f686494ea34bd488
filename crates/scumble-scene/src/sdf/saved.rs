//! A shape as a scene file holds one that was built in code: its program, and where it can be.

use std::sync::Arc;

use super::{Extent, Op, Primitive, Sdf};

/// As many values as an evaluation keeps at once.
const MAX_DEPTH: u32 = 14;

impl Sdf {
    /// The numbers that bound it.
    pub(crate) fn extent_numbers(&self) -> [f32; 10] {
        self.extent.to_array()
    }
}

/// The shape that has this program and these bounds. If they are not sound, a scene refuses it.
pub fn sdf_from_program(ops: Vec<Op>, extent: [f32; 10]) -> Sdf {
    let depth = depth_of(&ops).filter(|&depth| depth <= MAX_DEPTH && ops.len() <= Sdf::MAX_NODES);
    let Some(depth) = depth else {
        return Sdf::sphere(0.0).require(false, || "a shape's program is too long, too deep or not balanced".into());
    };
    let is_sound = ops.iter().all(is_sound);
    let fault =
        ops.iter().find_map(|op| if let Op::Leaf(leaf) = op { leaf.primitive.profile()?.fault() } else { None });
    Sdf { ops: Arc::new(ops), extent: Extent::from_array(extent), symmetry: [None; 3], depth, fault }
        .require(is_sound, || "a number in a shape's program is out of its range".into())
}

/// The most values on the stack, if every step finds its operands and one is left.
fn depth_of(ops: &[Op]) -> Option<u32> {
    let (mut values, mut most) = (0u32, 0);
    for op in ops {
        let operands = match op {
            Op::Leaf(_) => 0,
            Op::Join { .. } => 2,
            Op::Offset(_) | Op::Shell { .. } => 1,
        };
        values = values.checked_sub(operands)? + 1;
        most = most.max(values);
    }
    (values == 1).then_some(most)
}

pub(super) fn is_sound(op: &Op) -> bool {
    let are_sizes = |sizes: &[f32]| sizes.iter().all(|size| size.is_finite() && *size >= 0.0);
    let leaf = match *op {
        Op::Leaf(ref leaf) => leaf,
        Op::Join { sign, blend, .. } => return sign.abs() == 1.0 && are_sizes(&[blend]),
        Op::Offset(offset) => return offset.is_finite(),
        Op::Shell { sign, offset } => return sign.abs() == 1.0 && offset.is_finite(),
    };
    let has_size = match leaf.primitive {
        Primitive::Sphere { radius } => are_sizes(&[radius]),
        Primitive::Cuboid { half_size } => are_sizes(half_size.as_ref()),
        Primitive::Capsule { radius, half_height }
        | Primitive::Cylinder { radius, half_height }
        | Primitive::Cone { radius, half_height } => are_sizes(&[radius, half_height]),
        Primitive::Torus { major_radius, minor_radius } => are_sizes(&[major_radius, minor_radius]),
        Primitive::Ellipsoid { radii } => radii.is_finite() && radii.min_element() > 0.0,
        Primitive::HalfSpace { normal } => normal.is_normalized(),
        Primitive::Extrusion { half_depth, .. } => are_sizes(&[half_depth]),
        Primitive::Revolution { .. } => true,
    };
    let is_folded =
        leaf.folds.iter().all(|it| it.axis.is_finite() && are_sizes(&[it.origin.abs(), it.spacing.abs(), it.further]));
    has_size
        && is_folded
        && leaf.scale.is_finite()
        && leaf.offset.is_finite()
        && leaf.color.is_none_or(|it| it.is_finite())
}
