//! What a node changes about the look of its whole subtree.

use crate::color::Color;
use crate::handle::MaterialId;
use crate::marks::PointShape;
use crate::style::{Size, is_length};

/// Changes how a node and everything below it look, and leaves their own settings as they are.
///
/// Tints multiply down the tree. Of the others, the nearest one above a node counts.
///
/// ```
/// # use scumble_scene::*;
/// let mut scene = Scene::new();
/// let (root, clay) = (scene.add(Node::empty())?, scene.add_material(Material::new(Color::WHITE))?);
/// scene.set_overrides(root, Overrides::new().material(clay).point_size(Size::Pixels(5.0)))?;
/// # Ok::<(), Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Overrides {
    /// Multiplies every colour. An alpha below 1 makes all of it translucent, whatever the alpha modes of its materials.
    pub tint: Color,
    /// Takes the place of the materials of meshes and shapes. [Edges](crate::Edges) keep theirs.
    pub material: Option<MaterialId>,
    /// The width of lines, and of meshes of lines. Edges keep theirs.
    pub line_width: Option<Size>,
    /// The size of points, and of meshes of points.
    pub point_size: Option<Size>,
    /// Their outline. A [soft](PointShape::Soft) one cannot be given here.
    pub point_shape: Option<PointShape>,
}

impl Default for Overrides {
    fn default() -> Self {
        Self::NONE
    }
}

setters!(Overrides: tint: impl Into<Color>, material: MaterialId, line_width: Size, point_size: Size, point_shape: PointShape);

impl Overrides {
    /// Changes nothing.
    pub const NONE: Self =
        Self { tint: Color::WHITE, material: None, line_width: None, point_size: None, point_shape: None };

    /// Changes nothing, until its builders are called.
    pub fn new() -> Self {
        Self::NONE
    }

    /// Whether it makes everything translucent.
    #[inline]
    pub(crate) fn fades(&self) -> bool {
        self.tint.a < 1.0
    }

    /// What holds below a descendant that has overrides of its own.
    pub(crate) fn then(&self, inner: &Self) -> Self {
        Self {
            tint: self.tint * inner.tint.with_alpha(inner.tint.a.clamp(0.0, 1.0)),
            material: inner.material.or(self.material),
            line_width: inner.line_width.or(self.line_width),
            point_size: inner.point_size.or(self.point_size),
            point_shape: inner.point_shape.or(self.point_shape),
        }
    }

    pub(crate) fn validate(&self) -> Result<(), &'static str> {
        if !self.tint.is_finite() {
            Err("the tint of its overrides is not finite")
        } else if ![self.line_width, self.point_size].into_iter().flatten().all(|size| is_length(size.value())) {
            Err("a size in its overrides is negative or not finite")
        } else if self.point_shape == Some(PointShape::Soft) {
            Err("its overrides cannot make points soft")
        } else {
            Ok(())
        }
    }
}
