//! The render list: everything that a scene draws, in traversal order, and its opaque part by batch.
//!
//! It depends on the scene's structure alone, so it serves all views and survives any motion. An edit cuts the items of
//! what it touched, and inserts new ones (`edit.rs`). All else here is a count or a stamp that follows those two.

mod batches;
mod blend;
mod candidates;
mod edit;
mod flat;
mod geometry;
mod interned;
mod item;
mod numbered;
mod ranking;
mod rope;
mod state;
mod traits;

use std::sync::{Arc, OnceLock};

pub use batches::{BatchKey, Batches, ListedBatch, Splice, Tally};
pub use blend::Blend;
pub use candidates::{PickCandidate, PickTable};
pub(crate) use edit::Shape;
pub(crate) use flat::Step;
pub use flat::{FlatList, Sheet};
pub use geometry::{Geometry, MarkRole, MarkSource, Marks, Overlay, ShapeDraw, ShapePart};
pub use interned::Interned;
pub use item::Item;
pub(crate) use item::Key;
pub use numbered::Numbered;
pub use ranking::{Ranking, Record};
pub use rope::Rope;
pub(crate) use state::MaterialState;
pub use state::{DrawState, TextureBinding, TextureSet, TextureSource};
pub use traits::Traits;

use crate::handle::NodeId;
use crate::stamps::Stamps;

/// The two kinds of item, which never share a draw.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Phase {
    /// Writes depth.
    Opaque,
    /// Blends over what is there.
    Blended,
}

/// What a scene draws.
#[derive(Debug, Default)]
pub struct RenderList {
    /// The scene's clock at the last change of structure. Equal values mean equal lists.
    pub structure: u64,
    /// The same when the list was last built from nothing. No number, index or stamp from before that holds.
    pub epoch: u64,
    /// All items, and those that stand for lights and other things that are not drawn.
    pub(crate) all: Rope,
    /// The items that write depth.
    pub batches: Batches,
    blended: Rope,
    /// Those that stand for lights, and for what is not finite.
    notes: Rope,
    /// Each distinct draw state. Some may be no item's any more.
    pub states: Interned<DrawState>,
    /// For each of those, the state that it is drawn in as a ghost.
    pub(crate) ghost_states: Vec<u32>,
    /// Each distinct set of textures; the first is empty.
    pub texture_sets: Interned<TextureSet>,
    /// What items inherit from their nodes and ancestors.
    pub traits: Interned<Traits>,
    /// Painter groups, paths, text and clips.
    pub flat: FlatList,
    /// The slots of the nodes that show lines, points, sprites, particles or a grid.
    pub marks: Numbered<u32>,
    /// The slots of the nodes that show signed-distance shapes.
    pub shapes: Numbered<u32>,
    /// The slots of the nodes that show splats or a volume.
    pub media: Numbered<u32>,
    /// Each light's node and layer mask.
    pub lights: Vec<(NodeId, u32)>,
    /// The nodes left out because their transform, or that of the given instance, is not finite.
    pub non_finite: Vec<(NodeId, Option<u32>)>,
    /// What has changed when.
    pub stamps: ListStamps,
    pub(crate) records: ranking::Records,
    /// For each slot.
    pub(crate) slot_shapes: Vec<Shape>,
    counts: Counts,
    /// Made from the rest when first asked for.
    flattened: [OnceLock<Vec<Item>>; 2],
    ranking: OnceLock<Arc<Ranking>>,
}

/// The clock at the last change to parts of a render list.
#[derive(Debug, Default)]
pub struct ListStamps {
    /// By chunk: a slot's items.
    pub items: Stamps,
    /// By chunk: the layer mask in a slot's record, or whether it can be picked.
    pub masks: Stamps,
    /// By chunk: the rank in a slot's record.
    pub ranks: Stamps,
    /// By index: when a mesh came into use.
    pub meshes: Stamps,
    /// The same for a material with textures.
    pub materials: Stamps,
    /// The blended items.
    pub blended: u64,
    /// The opaque items that are no meshes.
    pub others: u64,
    /// The lights, and what is not finite.
    pub notes: u64,
    /// Which states are in use.
    pub states: u64,
}

/// Numbers of items.
#[derive(Debug, Default)]
struct Counts {
    of_states: Vec<u32>,
    of_meshes: Vec<u32>,
    /// Of items with textures alone.
    of_materials: Vec<u32>,
    opaque: u32,
    /// With an explicit order.
    ordered: u32,
    /// Opaque, and exempt from batching.
    alone: u32,
}

impl RenderList {
    /// The items of one phase, in traversal order. The first call after a change visits all of them.
    pub fn items(&self, phase: Phase) -> &[Item] {
        self.flattened[phase as usize].get_or_init(|| match phase {
            Phase::Opaque => self.drawn().filter(|item| self.state(item).blend.is_opaque()).copied().collect(),
            Phase::Blended => self.blended.iter().copied().collect(),
        })
    }

    /// The items of both phases, in traversal order.
    pub fn drawn(&self) -> impl Iterator<Item = &Item> {
        self.all.iter().filter(|item| item.is_drawn())
    }

    /// The number of items in a phase.
    pub fn count(&self, phase: Phase) -> usize {
        if phase == Phase::Opaque { self.counts.opaque as usize } else { self.blended.len() }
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

    /// The states that items have.
    pub fn states_in_use(&self) -> impl Iterator<Item = &DrawState> {
        self.states.iter().zip(&self.counts.of_states).filter(|(_, count)| **count > 0).map(|(state, _)| state)
    }

    /// The numbers of the sheets, in traversal order.
    pub fn sheets_in_order(&self) -> Vec<u32> {
        let of_sheets =
            self.batches.of_others().filter(|batch| self.states[batch.key.state as usize].geometry == Geometry::Flat);
        let mut items: Vec<&Item> = of_sheets.flat_map(|batch| batch.items.iter()).collect();
        items.sort_by_key(|item| item.key());
        items.into_iter().map(|item| item.mesh).collect()
    }

    /// Whether any item shows the mesh with this index.
    pub fn shows_mesh(&self, mesh: u32) -> bool {
        self.counts.of_meshes.get(mesh as usize).is_some_and(|&count| count > 0)
    }

    /// Whether any item reads the textures of the material with this index.
    pub fn reads_textures_of(&self, material: u32) -> bool {
        self.counts.of_materials.get(material as usize).is_some_and(|&count| count > 0)
    }

    /// Whether any item has an explicit order.
    pub fn has_explicit_order(&self) -> bool {
        self.counts.ordered > 0
    }

    /// Whether any opaque item is exempt from batching.
    pub fn has_unbatched(&self) -> bool {
        self.counts.alone > 0
    }

    /// What a slot was when it was last listed.
    #[inline]
    pub fn record(&self, slot: u32) -> &Record {
        self.records.get(slot)
    }

    /// What gives picks their meaning, now and after any later change.
    pub fn ranking(&self) -> &Arc<Ranking> {
        let (items, records) = (&self.all, &self.records);
        self.ranking.get_or_init(|| {
            Arc::new(Ranking { items: items.clone(), records: records.clone(), table: OnceLock::new() })
        })
    }
}
