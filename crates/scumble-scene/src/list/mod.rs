//! The render list: everything that a scene draws, in traversal order.
//!
//! It depends on the scene's structure alone, so it is built once for all views and survives any motion. Each view
//! derives its own order from it with an [`Orderer`](crate::order::Orderer).

mod blend;
mod candidates;
mod flat;
mod geometry;
mod state;
mod traits;

pub use blend::Blend;
pub use candidates::{PickCandidate, PickTable, SlotEntry};
pub(crate) use flat::Step;
pub use flat::{ClipLink, FlatList, Sheet};
pub use geometry::{Geometry, MarkRole, MarkSource, Marks, Overlay, ShapeDraw, ShapePart};
pub(crate) use state::MaterialState;
pub use state::{DrawState, TextureBinding, TextureSet};
pub use traits::Traits;

use crate::handle::NodeId;

/// The two kinds of item, which never share a draw.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Phase {
    /// Writes depth.
    Opaque,
    /// Blends over what is there.
    Blended,
}

/// One mesh, or other drawable, of one node or instance.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Item {
    /// Where its transform and look are.
    pub slot: u32,
    /// The index of its mesh; for another kind of geometry, a number of that kind's own.
    pub mesh: u32,
    /// The index of its material's parameters.
    pub material: u32,
    /// An index into [`RenderList::states`].
    pub state: u32,
    /// An index into [`RenderList::traits`].
    pub traits: u32,
}

/// What a scene draws.
#[derive(Debug, Default)]
pub struct RenderList {
    /// The scene's clock at the last change of structure. Equal values mean equal lists.
    pub structure: u64,
    /// The items that write depth.
    pub opaque: Vec<Item>,
    /// The items that blend.
    pub blended: Vec<Item>,
    /// Each distinct draw state.
    pub states: Vec<DrawState>,
    /// Each distinct set of textures; the first is empty.
    pub texture_sets: Vec<TextureSet>,
    /// What items inherit from their nodes and ancestors.
    pub traits: Vec<Traits>,
    /// The indices of the meshes in use, ascending.
    pub meshes: Vec<u32>,
    /// Painter groups, paths, text and clips.
    pub flat: FlatList,
    /// The slots of the nodes that show lines, points, sprites, particles or a grid.
    pub marks: Vec<u32>,
    /// The slots of the nodes that show signed-distance shapes.
    pub shapes: Vec<u32>,
    /// Each light's node and layer mask.
    pub lights: Vec<(NodeId, u32)>,
    /// The nodes left out because their transform, or that of the given instance, is not finite.
    pub non_finite: Vec<(NodeId, Option<u32>)>,
}

impl RenderList {
    /// The items of one phase.
    pub fn items(&self, phase: Phase) -> &[Item] {
        match phase {
            Phase::Opaque => &self.opaque,
            Phase::Blended => &self.blended,
        }
    }

    /// An item's draw state.
    #[inline]
    pub fn state(&self, item: &Item) -> &DrawState {
        &self.states[item.state as usize]
    }

    /// What an item inherits.
    #[inline]
    pub fn traits(&self, item: &Item) -> &Traits {
        &self.traits[item.traits as usize]
    }
}
