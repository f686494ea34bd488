//! Subtrees that are out of the scene, but can come back under their old handles, as an undo needs.
//!
//! A shelved subtree keeps its slots, and its meshes and materials stay in use. Both are freed once whoever shelved it has
//! let go.

use std::sync::{Arc, Weak};

use super::{Change, Scene};
use crate::error::{Error, Result};
use crate::handle::NodeId;

/// The claim to a shelved subtree.
#[derive(Debug, Clone)]
pub(crate) struct Shelved {
    pub(crate) node: NodeId,
    parent: Option<NodeId>,
    next: Option<NodeId>,
    claim: Arc<()>,
}

#[derive(Debug, Clone)]
pub(super) struct Shelf {
    top: u32,
    /// Of its nodes' handles, in traversal order.
    generations: Vec<u32>,
    claim: Weak<()>,
}

impl Scene {
    /// Removes a node and its subtree so that they can be [restored](Self::unshelve).
    pub(crate) fn shelve(&mut self, node: NodeId) -> Result<Shelved> {
        let (top, parent, next) = (self.slots.resolve(node)?, self.parent(node)?, self.next_sibling(node)?);
        if self.shelves.len().is_power_of_two() {
            self.clear_shelves();
        }
        self.detach(top);
        let mut generations = Vec::new();
        for slot in self.slots.subtree(top).collect::<Vec<_>>() {
            generations.push(std::mem::replace(&mut self.slots.generations[slot as usize], self.slots.source.fresh()));
            for slot in self.slots.with_instances(slot).collect::<Vec<_>>() {
                self.slots.shelved.set(slot, true);
            }
        }
        self.slots.node_count -= generations.len();
        let claim = Arc::new(());
        self.shelves.push(Shelf { top, generations, claim: Arc::downgrade(&claim) });
        Ok(Shelved { node, parent, next, claim })
    }

    /// Puts a subtree back where it was. It fails if its parent is gone.
    pub(crate) fn unshelve(&mut self, shelved: &Shelved) -> Result<()> {
        let parent = self.resolve_parent(shelved.parent)?;
        let found = self.shelves.iter().rposition(|shelf| shelf.claim.as_ptr() == Arc::as_ptr(&shelved.claim));
        let found = found.ok_or(Error::StaleHandle { kind: "node", index: shelved.node.index() })?;
        let Shelf { top, generations, .. } = self.shelves.remove(found);
        let (nodes, stamp): (Vec<u32>, _) = (self.slots.subtree(top).collect(), self.tick());
        self.slots.node_count += nodes.len();
        for (&node, generation) in nodes.iter().zip(generations) {
            self.slots.generations[node as usize] = generation;
            for slot in self.slots.with_instances(node).collect::<Vec<_>>() {
                self.slots.shelved.set(slot, false);
                self.slots.linked.touch_chunk_of(slot, stamp);
                self.slots.place(slot, self.slots.transforms[slot as usize], stamp);
            }
        }
        self.attach(top, parent, shelved.next);
        for &node in &nodes[1..] {
            self.relink(Change::Attached(node));
        }
        if self.has_had_overrides() {
            self.hand_down_afresh(top);
        }
        self.rerig(top);
        Ok(())
    }

    /// Frees the subtrees that nobody can restore any more.
    pub(super) fn clear_shelves(&mut self) {
        let unclaimed: Vec<Shelf> = self.shelves.extract_if(.., |shelf| shelf.claim.strong_count() == 0).collect();
        for shelf in unclaimed {
            self.tick();
            self.release(shelf.top);
        }
    }
}
