//! The items of a shape. Its surface writes depth and its effects never do, so they are separate items.

use super::items::{Builder, Variant};
use crate::list::{Blend, DrawState, Geometry, Overlay, ShapeDraw, ShapePart};
use crate::scene::traverse::Visit;
use crate::sdf::{Effects, SdfShape, WhenHidden};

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
    pub(crate) fn has_items_of(&self, other: &Self) -> bool {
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
    /// Adds the items of a shape's node, or of its instance in `slot`.
    pub(super) fn add_shape(&mut self, node: &Visit, slot: u32, shape: &SdfShape) {
        let number = self.list.shapes.put(node.slot.into(), node.slot, self.list.structure);
        let overrides = self.scene.overrides_at(node.slot);
        let (material, tree) = (overrides.material.unwrap_or(shape.material).index(), shape.sdf.is_tree());
        let geometry = |part, overlay, own_blend| Geometry::Sdf(ShapeDraw { tree, part, overlay, own_blend });
        let plain = self.state_of(Variant {
            material,
            geometry: geometry(ShapePart::Surface, None, None),
            mirrored: false,
            translucent_tint: self.has_translucent_tint(node, slot) || shape.is_translucent(),
            faded: overrides.fades(),
        });
        let (state, effects) = (self.list.states[plain as usize], self.scene.effects_at(node.slot));
        let shows_exit = state.double_sided && matches!(state.blend, Blend::Over | Blend::Add);
        for &overlay in effects.when_hidden.overlays() {
            let own_blend = overlay.map(|_| state.blend);
            let blend = if overlay.is_some() && state.blend.is_opaque() { Blend::Over } else { state.blend };
            for &part in &[ShapePart::Exit, ShapePart::Surface][usize::from(!shows_exit)..] {
                let own = DrawState { geometry: geometry(part, overlay, own_blend), blend, ..state };
                let own = if own == state { plain } else { self.number_state(own) };
                self.push(node.traits, slot, number, material, own);
            }
        }
        for (part, overlay) in effects.parts() {
            let blend = if effects.glow.is_some() { Blend::Add } else { Blend::Over };
            let own = self.number_state(DrawState::plain(geometry(part, overlay, None), blend));
            self.push(node.traits, slot, number, material, own);
        }
    }
}
