//! The items of splats and volumes.

use super::items::Builder;
use crate::list::{Blend, DrawState, Geometry};
use crate::node::Content;
use crate::scene::traverse::Visit;

impl Builder<'_> {
    /// Adds the item of a node's splats or volume, or of its instance in `slot`.
    pub(super) fn add_medium(&mut self, node: &Visit, slot: u32, content: &Content) {
        let Some(state) = content.medium_state() else { return };
        let is_faded = self.has_translucent_tint(node, slot) || self.scene.overrides_at(node.slot).fades();
        let state = self.number_state(if is_faded { state.faded() } else { state });
        let number = self.list.media.put(node.slot.into(), node.slot, self.list.structure);
        self.push(node.traits, slot, number, 0, state);
    }
}

impl Content {
    /// The state of splats or of a volume under an opaque tint, which is all that the render list depends on.
    pub(crate) fn medium_state(&self) -> Option<DrawState> {
        match self {
            Self::Splats(_) => Some(DrawState::plain(Geometry::Splats, Blend::Over)),
            Self::Volume(volume) if volume.is_solid() => Some(DrawState::plain(Geometry::Volume, Blend::Masked)),
            Self::Volume(_) => Some(DrawState::plain(Geometry::Volume, Blend::Over)),
            _ => None,
        }
    }
}
