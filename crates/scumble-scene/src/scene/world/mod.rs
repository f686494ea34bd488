//! World transforms, and which of them have changed.
//!
//! Only *branches*, the nodes with children or instances, keep a world matrix. A leaf's is its branch's times its own,
//! worked out where it is needed, so a million moving leaves go from their transforms to the GPU with no array between.

mod branches;
pub(super) mod deform;

use branches::Branches;
use deform::Deformation;
use glam::DAffine3;
use rayon::prelude::*;

use super::derived::worth_threads;
use super::{Revision, Scene, StepPose};
use crate::grown::grown;
use crate::stamps::merged;

#[derive(Debug, Default)]
pub(super) struct World {
    revision: Revision,
    branches: Branches,
    /// The scene's rig, as last seen.
    rig: u64,
    deformations: Vec<Deformation>,
    /// Whether each slot is a node with a skin or one of its instances, up to the last that is.
    skinned: Vec<bool>,
}

impl World {
    fn update(scene: &Scene, revision: Revision, stale: Option<Self>) -> Self {
        let _span = tracing::debug_span!("update_hierarchy").entered();
        let mut world = stale.unwrap_or_default();
        let settled = revision.settled_since(&world.revision);
        world.revision = revision;
        world.branches.update(scene, revision.step, settled);
        if std::mem::replace(&mut world.rig, scene.rig) != scene.rig {
            world.find_deformations(scene);
        }

        let mut deformations = std::mem::take(&mut world.deformations);
        let posed = Posed { scene, world: &world };
        if worth_threads(deformations.len(), 16) {
            deformations.par_iter_mut().for_each(|deformation| deformation.update(&posed, settled));
        } else {
            deformations.iter_mut().for_each(|deformation| deformation.update(&posed, settled));
        }
        let carried = &mut world.branches.carried;
        for deformation in deformations.iter().filter(|it| scene.skin_at(it.slot).is_some()) {
            carried.touch_chunk_of(deformation.slot, deformation.stamp);
        }
        world.deformations = deformations;
        world
    }

    fn find_deformations(&mut self, scene: &Scene) {
        let slots = &scene.slots;
        let deformed = slots.deformed.iter().copied().filter(|&slot| slots.is_node(slot));
        self.deformations = deformed.map(Deformation::new).collect();
        self.skinned.clear();
        let skinned = self.deformations.iter().map(|it| it.slot).filter(|&node| scene.skin_at(node).is_some());
        for slot in skinned.flat_map(|node| slots.with_instances(node)) {
            *grown(&mut self.skinned, slot as usize, false) = true;
            // The frame of a skinned node's instances follows the node, as their branch does, but also the rig.
            self.branches.carried.touch_chunk_of(slot, scene.rig);
        }
    }
}

/// A scene in one pose, with its world transforms up to date.
#[derive(Clone, Copy)]
pub struct Posed<'a> {
    /// The scene.
    pub scene: &'a Scene,
    world: &'a World,
}

impl<'a> Posed<'a> {
    /// The moment and pose that this shows.
    pub fn revision(&self) -> Revision {
        self.world.revision
    }

    /// One more than the highest slot.
    pub fn slot_count(&self) -> usize {
        self.scene.slots.len()
    }

    /// The matrix that takes the coordinates of a slot's items to the world's. Those of a skinned mesh are in its frame.
    #[inline]
    pub fn world_from_local(&self, slot: u32) -> DAffine3 {
        if self.is_skinned(slot)
            && let Some(world_from_frame) = self.deformation_of(slot).and_then(|own| own.world_from_frame)
        {
            return match self.scene.slots.owner(slot) {
                Some(_) => world_from_frame * self.scene.local(slot, self.world.revision.step),
                None => world_from_frame,
            };
        }
        self.world_from_node(slot)
    }

    /// A slot's own transform.
    pub(crate) fn local(&self, slot: u32) -> DAffine3 {
        self.scene.local(slot, self.world.revision.step)
    }

    /// The product of the transforms of a slot and its ancestors.
    #[inline]
    pub fn world_from_node(&self, slot: u32) -> DAffine3 {
        let local = self.scene.local(slot, self.world.revision.step);
        match self.world.branches.parents[slot as usize] {
            0 => local,
            branch => self.world.branches.all[branch as usize].world_from_local * local,
        }
    }

    /// The clock at the last change to a slot's [`world_from_local`](Self::world_from_local).
    #[inline]
    pub fn moved(&self, slot: u32) -> u64 {
        let moved = self.node_moved(slot);
        if !self.is_skinned(slot) {
            moved
        } else if self.scene.slots.owner(slot).is_some() {
            moved.max(self.scene.rig)
        } else {
            self.deformation_of(slot).map_or(moved, |deformation| deformation.stamp)
        }
    }

    /// The clock at the last move of a slot or any of its ancestors.
    #[inline]
    pub fn node_moved(&self, slot: u32) -> u64 {
        let carried = self.world.branches.all[self.world.branches.parents[slot as usize] as usize].moved;
        carried.max(self.scene.slots.moved[slot as usize])
    }

    /// The chunks with a slot that may have [moved](Self::moved) after a stamp, ascending.
    pub fn chunks_moved_since(&self, stamp: u64) -> Vec<u32> {
        merged([self.scene.slots.chunk_moved.since(stamp), self.world.branches.carried.since(stamp)])
    }

    /// The clock at the last change to which nodes deform, and so to their [indices](Self::deformation_index).
    pub fn rig(&self) -> u64 {
        self.scene.rig
    }

    pub(super) fn visited(&self) -> u64 {
        self.world.branches.visited
    }

    /// Every node that has a skin or morph weights, in the order of their slots.
    pub fn deformations(&self) -> &'a [Deformation] {
        &self.world.deformations
    }

    /// The position in [`deformations`](Self::deformations) of what deforms a slot: its own, or its owner's.
    pub fn deformation_index(&self, slot: u32) -> Option<usize> {
        let node = self.scene.slots.owner(slot).unwrap_or(slot);
        self.world.deformations.binary_search_by_key(&node, |deformation| deformation.slot).ok()
    }

    #[inline]
    fn is_skinned(&self, slot: u32) -> bool {
        self.world.skinned.get(slot as usize) == Some(&true)
    }

    #[cold]
    fn deformation_of(&self, slot: u32) -> Option<&'a Deformation> {
        Some(&self.world.deformations[self.deformation_index(slot)?])
    }
}

impl Scene {
    /// Brings the world transforms of a pose up to date.
    pub(crate) fn posed(&self, pose: StepPose) -> Posed<'_> {
        let revision = self.revision(pose);
        let world = self.worlds[usize::from(revision.step != self.step)].get(|old| World::update(self, revision, old));
        Posed { scene: self, world }
    }
}
