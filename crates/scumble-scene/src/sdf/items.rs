//! The items of a shape. Its surface writes depth and its effects never do, so they are separate items.

use glam::{DMat3, DVec3};

use super::{Effects, SdfShape, WhenHidden};
use crate::bounds::Aabb;
use crate::list::{Blend, Builder, DrawState, Geometry, Variant, Visit};
use crate::node::Content;
use crate::scene::Posed;

/// Which of a shape's pixels an item draws.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum ShapePart {
    /// The first surface along each ray.
    Surface,
    /// The surface where the ray leaves the solid again, which a blended, two-sided shape shows.
    Exit,
    /// The halo, glow and outline.
    Effects {
        /// Whether any has a width in pixels.
        in_pixels: bool,
    },
}

/// A way to draw that sets depth aside. It comes after everything else that shares the depth buffer.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Overlay {
    /// Only where something is in front.
    WhereHidden,
    /// Everywhere.
    OnTop,
}

/// What decides the shader of a shape's item.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct ShapeDraw {
    /// Whether the shape is more than one primitive.
    pub tree: bool,
    /// What is drawn of it.
    pub part: ShapePart,
    /// `None` for the usual depth test.
    pub overlay: Option<Overlay>,
    /// An overlay is sorted and blended whatever its material. This is then what the material asks for.
    pub own_blend: Option<Blend>,
}

impl WhenHidden {
    fn overlays(self) -> &'static [Option<Overlay>] {
        match self {
            Self::Hide => &[None],
            Self::Dim(_) => &[None, Some(Overlay::WhereHidden)],
            Self::Show => &[Some(Overlay::OnTop)],
        }
    }
}

impl Effects {
    /// The items that the effects need.
    fn parts(&self) -> impl Iterator<Item = (ShapePart, Option<Overlay>)> {
        let needed = |overlay: &Option<Overlay>| {
            self.bands().iter().flatten().any(|(_, when_hidden)| when_hidden.overlays().contains(overlay))
        };
        let overlays = [None, Some(Overlay::WhereHidden), Some(Overlay::OnTop)].into_iter().filter(needed);
        overlays.map(|overlay| (ShapePart::Effects { in_pixels: self.widths()[1] > 0.0 }, overlay))
    }

    /// Whether a shape has the same items with either.
    pub(super) fn has_items_of(&self, other: &Self) -> bool {
        let class = |effects: &Self| (effects.when_hidden.overlays(), effects.glow.is_some());
        class(self) == class(other) && self.parts().eq(other.parts())
    }
}

impl SdfShape {
    /// Whether a node has the same items with either.
    pub(crate) fn has_items_of(&self, other: &Self) -> bool {
        let class = |shape: &Self| (shape.material, shape.sdf.is_tree(), shape.is_translucent());
        class(self) == class(other)
    }

    fn is_translucent(&self) -> bool {
        self.sdf.leaves().any(|leaf| leaf.color.is_some_and(|color| color.a < 1.0))
    }
}

impl Builder<'_> {
    /// Adds the items of a shape's node, or of its instance in `slot`. Their number is the node's place among the shapes.
    pub(crate) fn add_shape(&mut self, node: &Visit, slot: u32, shape: &SdfShape) {
        if self.list.shapes.last() != Some(&node.slot) {
            self.list.shapes.push(node.slot);
        }
        let (number, material, tree) = (self.list.shapes.len() as u32 - 1, shape.material.index(), shape.sdf.is_tree());
        let geometry = |part, overlay, own_blend| Geometry::Sdf(ShapeDraw { tree, part, overlay, own_blend });
        let plain = self.state_of(Variant {
            material,
            geometry: geometry(ShapePart::Surface, None, None),
            mirrored: false,
            translucent_tint: self.has_translucent_tint(node, slot) || shape.is_translucent(),
        });
        let (state, effects) = (self.list.states[plain as usize], self.scene.effects_at(node.slot));
        let shows_exit = state.double_sided && matches!(state.blend, Blend::Over | Blend::Add);
        for &overlay in effects.when_hidden.overlays() {
            let own_blend = overlay.map(|_| state.blend);
            let blend = if overlay.is_some() && state.blend.is_opaque() { Blend::Over } else { state.blend };
            for &part in &[ShapePart::Exit, ShapePart::Surface][usize::from(!shows_exit)..] {
                let own = DrawState { geometry: geometry(part, overlay, own_blend), blend, ..state };
                let own = if own == state { plain } else { self.number_state(own) };
                self.push_in_state(slot, number, material, own);
            }
        }
        for (part, overlay) in effects.parts() {
            let blend = if effects.glow.is_some() { Blend::Add } else { Blend::Over };
            let own = self.number_state(DrawState::plain(geometry(part, overlay, None), blend));
            self.push_in_state(slot, number, material, own);
        }
    }
}

impl Posed<'_> {
    /// The box around part of the shape in a slot, in the slot's coordinates. It leaves out widths in pixels.
    pub(crate) fn shape_bounds(&self, slot: u32, part: ShapePart) -> Aabb {
        let Content::Sdf(shape) = self.scene.content_at(slot) else { return Aabb::EMPTY };
        let bounds = shape.sdf.bounds();
        if !matches!(part, ShapePart::Effects { .. }) {
            return bounds;
        }
        let DMat3 { x_axis: x, y_axis: y, z_axis: z } = self.world_from_local(slot).matrix3;
        // The lengths of the inverse's rows: how far a ball of the world reaches along each local axis.
        let stretch = DVec3::from([y.cross(z), z.cross(x), x.cross(y)].map(DVec3::length)) / x.dot(y.cross(z)).abs();
        let margin = stretch * f64::from(self.scene.effects_at(slot).widths()[0] * shape.sdf.axial_reach());
        if margin.is_finite() { Aabb { min: bounds.min - margin, max: bounds.max + margin } } else { bounds }
    }
}
