//! A number for every slot that follows from marks on some nodes, and is handed down their subtrees.

use rustc_hash::FxHashMap;

use super::Scene;
use crate::grown::grown;
use crate::handle::NodeId;
use crate::stamps::{Stamps, slots_in};

/// A node, or one of its instances.
pub type Marked = (NodeId, Option<u32>);

/// It is 0 where nothing is marked. An update costs what it changes, and the number of marks.
#[derive(Debug, Default)]
pub struct Marking {
    marks: FxHashMap<Marked, u32>,
    values: Vec<u32>,
    /// The scene's hierarchy, as last seen.
    hierarchy: u64,
    /// The number of the latest update that changed anything.
    pub version: u64,
    /// By chunk, in those numbers.
    pub stamps: Stamps,
}

impl Marking {
    /// The number of a slot.
    #[inline]
    pub fn get(&self, slot: u32) -> u32 {
        self.values.get(slot as usize).copied().unwrap_or(0)
    }

    /// Follows the scene, and takes other marks if any are given. `combine` makes a slot's number from its parent's and
    /// its own mark.
    pub fn update(&mut self, scene: &Scene, marks: Option<FxHashMap<Marked, u32>>, combine: impl Fn(u32, u32) -> u32) {
        let (slots, mut pending) = (&scene.slots, Vec::new());
        let seen = std::mem::replace(&mut self.hierarchy, scene.hierarchy);
        if !(self.marks.is_empty() && self.values.is_empty()) {
            pending.extend(slots.linked.since(seen).into_iter().flat_map(|chunk| slots_in(chunk, slots.len())));
        }
        if let Some(old) = marks.map(|new| std::mem::replace(&mut self.marks, new)) {
            let differ = |marked: &&Marked| old.get(marked) != self.marks.get(marked);
            pending.extend(old.keys().chain(self.marks.keys()).filter(differ).filter_map(|&(node, instance)| {
                let slot = slots.resolve(node).ok()?;
                instance.map_or(Some(slot), |index| slots.instance_at(slot, index))
            }));
        }

        // Parents mostly have the lower slots. Where one comes later, it hands its number down again.
        pending.sort_unstable_by_key(|&slot| std::cmp::Reverse(slot));
        let version = self.version + 1;
        while let Some(slot) = pending.pop() {
            if !slots.is_used(slot) {
                continue;
            }
            let links = &slots.links[slot as usize];
            let marked = slots.owner(slot).map_or((slots.id(slot), None), |node| (slots.id(node), Some(links.next)));
            let value = combine(self.get(links.parent), self.marks.get(&marked).copied().unwrap_or(0));
            if value != self.get(slot) {
                (*grown(&mut self.values, slot as usize, 0), self.version) = (value, version);
                self.stamps.touch_chunk_of(slot, version);
                pending.extend(slots.children(slot).chain(slots.with_instances(slot).skip(1)));
            }
        }
    }
}
