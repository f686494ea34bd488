//! Signed-distance shapes.
//!
//! An [`Sdf`] is kept in the form that is evaluated: a postfix program (`program.rs`), and a bound on where its surface
//! can be (`extent.rs`). Each builder method rewrites both, so nothing is compiled later and nothing recurses.

mod combine;
mod effects;
mod extent;
mod primitive;
mod profile;
mod program;
mod query;
mod reach;
mod saved;
mod space;

use std::sync::Arc;

pub use effects::{Effect, Effects, SelectionOutline, WhenHidden};
use extent::Extent;
use glam::Vec3;
pub use primitive::Primitive;
pub use profile::Profile;
pub use program::{Fold, Leaf, Op};
pub use saved::sdf_from_program;

use crate::color::Color;
use crate::handle::MaterialId;

/// A solid, as the signed distance to its surface: negative inside, positive outside.
///
/// Start from a primitive, which is centred on the origin and stands along Y, then move, modify and combine. A size that
/// is negative or not finite is reported when the shape is given to a scene. Clones share their memory, on the GPU too.
///
/// ```
/// use scumble_scene::{Color, Sdf};
///
/// let head = Sdf::sphere(0.5).translated([0.0, 0.9, 0.0]).color(Color::YELLOW);
/// let body = Sdf::rounded_cuboid([1.0, 1.0, 0.6], 0.2).color(Color::BLUE);
/// let figure = body.smooth_union(head, 0.2).subtract(Sdf::sphere(0.2).translated([0.0, 0.0, 0.3]));
/// assert!((figure.distance([0.0, 2.0, 0.0]) - 0.6).abs() < 1e-6);
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct Sdf {
    ops: Arc<Vec<Op>>,
    extent: Extent,
    /// For each axis, the plane across it that every operand is its own mirror image in, if one is known.
    symmetry: [Option<f32>; 3],
    /// The most values on the stack at once.
    depth: u32,
    /// The first thing that was wrong with an argument.
    fault: Option<Arc<str>>,
}

impl Sdf {
    /// The most nodes in one shape: primitives, and operations that join, round or hollow them.
    pub const MAX_NODES: usize = 8192;
    /// The most nodes, profile points and folds that one evaluation may have to visit.
    const MAX_WORK: usize = 24_576;

    /// A ball.
    pub fn sphere(radius: f32) -> Self {
        Self::of(Primitive::Sphere { radius }).sizes("a sphere's radius", [radius])
    }

    /// A box with this width, height and depth.
    pub fn cuboid(size: impl Into<Vec3>) -> Self {
        let size = size.into();
        Self::of(Primitive::Cuboid { half_size: size / 2.0 }).sizes("a box's size", size.to_array())
    }

    /// A box of this outer size whose edges are rounded. The radius stops at half of the shortest side.
    pub fn rounded_cuboid(size: impl Into<Vec3>, radius: f32) -> Self {
        let size = size.into();
        let fitting = radius.min(size.min_element() / 2.0).max(0.0);
        let rounded = Self::of(Primitive::Cuboid { half_size: size / 2.0 - fitting }).grown(fitting);
        rounded.sizes("a box's size", size.to_array()).sizes("a box's radius", [radius])
    }

    /// A cylinder with a half ball on each end. `height` is that of the cylinder alone.
    pub fn capsule(radius: f32, height: f32) -> Self {
        Self::of(Primitive::Capsule { radius, half_height: height / 2.0 })
            .sizes("a capsule's radius and height", [radius, height])
    }

    /// A cylinder with flat ends.
    pub fn cylinder(radius: f32, height: f32) -> Self {
        Self::of(Primitive::Cylinder { radius, half_height: height / 2.0 })
            .sizes("a cylinder's radius and height", [radius, height])
    }

    /// A cone with its tip at the top, and a base of this radius.
    pub fn cone(radius: f32, height: f32) -> Self {
        Self::of(Primitive::Cone { radius, half_height: height / 2.0 })
            .sizes("a cone's radius and height", [radius, height])
    }

    /// A ring about the Y axis: a tube of `minor_radius` along a circle of `major_radius`.
    pub fn torus(major_radius: f32, minor_radius: f32) -> Self {
        Self::of(Primitive::Torus { major_radius, minor_radius }).sizes("a torus's radii", [major_radius, minor_radius])
    }

    /// A ball with another radius along each axis. All three must be positive.
    pub fn ellipsoid(radii: impl Into<Vec3>) -> Self {
        let radii = radii.into();
        Self::of(Primitive::Ellipsoid { radii })
            .sizes("an ellipsoid's radii", radii.to_array())
            .require(radii.min_element() > 0.0, || "an ellipsoid's radii must be positive".into())
    }

    /// A profile in the XY plane, given a depth along Z.
    pub fn extrude(profile: Profile, depth: f32) -> Self {
        let fault = profile.fault();
        Self { fault, ..Self::of(Primitive::Extrusion { profile, half_depth: depth / 2.0 }) }
            .sizes("an extrusion's depth", [depth])
    }

    /// The part of a profile with positive X, swept about the Y axis.
    pub fn revolve(profile: Profile) -> Self {
        Self { fault: profile.fault(), ..Self::of(Primitive::Revolution { profile }) }
    }

    /// Colours the primitives that have no colour yet. It multiplies the material's, and blends across smooth joins.
    #[must_use]
    pub fn color(mut self, color: impl Into<Color>) -> Self {
        let color = color.into();
        self.leaves_mut().for_each(|leaf| leaf.color = leaf.color.or(Some(color)));
        self.require(color.is_finite(), || "a shape's colour is not finite".into())
    }

    /// The number of nodes, which [`MAX_NODES`](Self::MAX_NODES) limits.
    pub fn node_count(&self) -> usize {
        self.ops.len()
    }

    /// The program.
    pub(crate) fn ops(&self) -> &[Op] {
        &self.ops
    }

    /// Whether it is more than one primitive, and so needs the interpreter.
    pub(crate) fn is_tree(&self) -> bool {
        !matches!(&self.ops[..], [Op::Leaf(leaf)] if leaf.folds.is_empty())
    }

    /// Says what a scene would refuse the shape for.
    pub(crate) fn validate(&self) -> Result<(), String> {
        if let Some(fault) = &self.fault {
            return Err(fault.to_string());
        }
        let work = self.ops.len() + self.leaves().map(Leaf::work).sum::<usize>();
        if work > Self::MAX_WORK {
            return Err(format!("a shape has {work} nodes, folds and profile points; the most is {}", Self::MAX_WORK));
        }
        let (min, max) = self.extent.corners();
        let squares = min.length_squared() + max.length_squared();
        let sound = squares.is_finite() && self.leaves().all(|leaf| leaf.leaf_from_shape.is_finite());
        let sound = sound && self.ops.iter().all(saved::is_sound);
        if sound { Ok(()) } else { Err("a shape is too large or too small to work out".into()) }
    }

    fn of(primitive: Primitive) -> Self {
        let (extent, symmetry) = (primitive.extent(), primitive.symmetry().map(|known| known.then_some(0.0)));
        Self { ops: Arc::new(vec![Op::Leaf(Leaf::new(primitive))]), extent, symmetry, depth: 1, fault: None }
    }

    pub(crate) fn leaves(&self) -> impl Iterator<Item = &Leaf> {
        self.ops.iter().filter_map(|op| if let Op::Leaf(leaf) = op { Some(leaf) } else { None })
    }

    fn ops_mut(&mut self) -> &mut Vec<Op> {
        Arc::make_mut(&mut self.ops)
    }

    pub(crate) fn leaves_mut(&mut self) -> impl Iterator<Item = &mut Leaf> {
        self.ops_mut().iter_mut().filter_map(|op| if let Op::Leaf(leaf) = op { Some(leaf) } else { None })
    }

    fn require(mut self, holds: bool, fault: impl FnOnce() -> String) -> Self {
        if !holds && self.fault.is_none() {
            self.fault = Some(fault().into());
        }
        self
    }

    fn sizes<const N: usize>(self, what: &str, sizes: [f32; N]) -> Self {
        let fault = size_fault(what, sizes);
        self.require(fault.is_none(), || fault.unwrap_or_default())
    }
}

/// The complaint about the first size that is negative or not finite.
fn size_fault<const N: usize>(what: &str, sizes: [f32; N]) -> Option<String> {
    let bad = sizes.into_iter().find(|size| !(size.is_finite() && *size >= 0.0))?;
    Some(format!("{what} must be finite and not negative, but {bad} was given"))
}

/// A signed-distance shape with the material that it is drawn in.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct SdfShape {
    /// The solid.
    pub sdf: Sdf,
    /// How it looks.
    pub material: MaterialId,
}

/// The quadratic smooth minimum, or maximum if `sign` is -1, and the share that `b` has in it.
fn join(a: f32, b: f32, sign: f32, blend: f32) -> (f32, f32) {
    let overlap = (blend - (a - b).abs()).max(0.0) / blend.max(1e-30);
    let (decider, share) = if sign * b < sign * a { (b, 1.0 - overlap / 2.0) } else { (a, overlap / 2.0) };
    (decider - sign * overlap * overlap * blend / 4.0, share * share * (3.0 - 2.0 * share))
}
