//! Applies a view's ordering rules to the distinct states, so that no rule is evaluated per instance.
//!
//! The states are sorted by render layer, pass and explicit order; ties stay in the order of their first instances.
//! Walking them then hands out *slots*, the upper half of a [`Key`](crate::key::Key): one for each batch and level of
//! detail where the sort mode ranks those, and otherwise one for all the states of an explicit order.

use glam::Vec3;
use rustc_hash::FxHashMap;

use crate::frustum::pad_for_rounding;
use crate::lod::LodTables;
use crate::sort::SortScratch;
use crate::state::State;
use crate::threads::Threads;
use crate::{Bounds, Mesh, SortMode, View};

/// What is needed to cull and key the instances of one state.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Recipe {
    pub bounds: Bounds,
    /// The slot of level 0.
    pub slot: u32,
    /// XORed with the depth bits: all ones sorts far to near.
    pub depth_flip: u32,
}

/// What is needed of a state for the instances that are known to be in view. A table of these stays in the first-level cache.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Brief {
    pub slot: u32,
    pub needs_depth: bool,
}

const _: () = assert!(size_of::<Recipe>() == 32);

/// The keys that order the instances within a slot, above submission order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SlotSort {
    None,
    Depth,
    DepthThenOrder,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Slot {
    pub sort: SlotSort,
    /// Whether its instances are sure to share program, material, mesh and level of detail.
    pub uniform: bool,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Plan {
    /// One for each state.
    pub recipes: Vec<Recipe>,
    pub briefs: Vec<Brief>,
    pub lods: LodTables,
    /// In draw order. The slot of culled instances is not among them.
    pub slots: Vec<Slot>,
    pub needs_depth: bool,
    /// How far the centre of any mesh lies from its origin, along each axis.
    pub center_reach: Vec3,
    sorted_states: Vec<u32>,
    /// The first slots of batches that span explicit orders.
    spanning_batches: FxHashMap<State, u32>,
}

impl Plan {
    pub fn build(
        &mut self,
        states: &[State],
        meshes: &FxHashMap<u32, Mesh>,
        view: &View,
        threads: Threads,
        scratch: &mut SortScratch,
    ) {
        let ranked_order = |state: &State| if view.order_is_tie_break(state.pass()) { 0 } else { state.order };
        self.sorted_states.clear();
        self.sorted_states.extend(0..states.len() as u32);
        scratch.sorter(&mut self.sorted_states).sort_then(
            threads,
            |id| states[id as usize].phase(),
            |id| ranked_order(&states[id as usize]),
        );

        self.recipes.resize(states.len(), Recipe::default());
        self.briefs.resize(states.len(), Brief::default());
        self.lods.clear();
        self.slots.clear();
        self.spanning_batches.clear();
        self.needs_depth = false;
        self.center_reach = Vec3::ZERO;
        let mut previous_group = None;
        for &id in &self.sorted_states {
            let state = &states[id as usize];
            let mode = view.sort_mode(state.pass());
            let mesh = meshes.get(&state.mesh());
            let lod_mesh = mesh.filter(|mesh| view.lod && !mesh.thresholds.is_empty());
            let sort = match (mode.ranks_depth(), view.order_is_tie_break(state.pass())) {
                (false, _) => SlotSort::None,
                (true, false) => SlotSort::Depth,
                (true, true) => SlotSort::DepthThenOrder,
            };

            let group = Some((state.phase(), ranked_order(state)));
            let free = self.culled_slot();
            let slot = match mode.ranks_batch() {
                true if sort == SlotSort::DepthThenOrder => {
                    *self.spanning_batches.entry(state.without_order()).or_insert(free)
                }
                false if group == previous_group => {
                    self.slots[free as usize - 1].uniform = false;
                    free - 1
                }
                _ => free,
            };
            if slot == free {
                let slot = Slot { sort, uniform: lod_mesh.is_none() || mode.ranks_lod() };
                self.slots.push(slot);
                if let Some(mesh) = lod_mesh.filter(|_| mode.ranks_lod()) {
                    self.slots.extend(mesh.thresholds.iter().map(|_| slot));
                }
            }
            previous_group = group;

            if let Some(mesh) = lod_mesh {
                self.lods.set(id, states.len(), mesh, mode.ranks_lod());
            }
            self.needs_depth |= mode.ranks_depth();
            let bounds = mesh.map_or(Bounds::UNBOUNDED, |mesh| pad_for_rounding(mesh.bounds));
            self.recipes[id as usize] =
                Recipe { bounds, slot, depth_flip: if mode == SortMode::FrontToBack { 0 } else { u32::MAX } };
            self.briefs[id as usize] = Brief { slot, needs_depth: mode.ranks_depth() };
            self.center_reach = self.center_reach.max(bounds.center.abs());
        }
    }

    /// The slot after all that are drawn.
    pub fn culled_slot(&self) -> u32 {
        u32::try_from(self.slots.len()).expect("a view has at most u32::MAX pairs of batch and level of detail")
    }
}
