//! World transforms, and which of them have changed.
//!
//! Only *branches*, the nodes with children or instances, keep a world matrix. A leaf's is its branch's times its own,
//! worked out where it is needed, so a million moving leaves go from their transforms to the GPU with no array between.
//! Branches are stored level by level, and each level is updated in parallel from the one before.

pub(super) mod deform;

use std::ops::Range;

use deform::Deformation;
use glam::DAffine3;
use rayon::prelude::*;

use super::derived::worth_threads;
use super::{CHUNK, NONE, ROOT, Revision, Scene, StepPose};

#[derive(Debug, Clone)]
struct Branch {
    world_from_local: DAffine3,
    /// The latest stamp of the branch and its ancestors.
    moved: u64,
    slot: u32,
    /// Its part of `World::chunks`.
    chunks: Range<u32>,
}

#[derive(Debug, Default)]
pub(super) struct World {
    revision: Revision,
    hierarchy: u64,
    /// The hidden root first.
    branches: Vec<Branch>,
    /// Where each level of `branches` ends.
    level_ends: Vec<usize>,
    /// For each slot, the branch of its parent.
    parent_branch: Vec<u32>,
    /// For each branch, the chunks that its children lie in.
    chunks: Vec<u32>,
    /// For each chunk, the latest stamp of any ancestor of its slots.
    chunk_carried: Vec<u64>,
    deformations: Vec<Deformation>,
    /// Whether each slot is a node with a skin or one of its instances, up to the last that is.
    skinned: Vec<bool>,
}

impl World {
    fn update(scene: &Scene, revision: Revision, stale: Option<Self>) -> Self {
        let _span = tracing::debug_span!("update_hierarchy").entered();
        let mut world = stale.unwrap_or_default();
        if world.branches.is_empty() || world.hierarchy != scene.hierarchy {
            world.find_branches(scene);
        }
        let settled = revision.settled_since(&world.revision);
        world.revision = revision;
        world.move_branches(scene, settled);

        let mut deformations = std::mem::take(&mut world.deformations);
        let posed = Posed { scene, world: &world };
        if worth_threads(deformations.len(), 16) {
            deformations.par_iter_mut().for_each(|deformation| deformation.update(&posed, settled));
        } else {
            deformations.iter_mut().for_each(|deformation| deformation.update(&posed, settled));
        }
        for deformation in &deformations {
            if deformation.stamp > settled && scene.skin_at(deformation.slot).is_some() {
                let carried = &mut world.chunk_carried[deformation.slot as usize / CHUNK];
                *carried = deformation.stamp.max(*carried);
                world.carry_instances(scene, deformation.slot);
            }
        }
        world.deformations = deformations;
        world
    }

    fn find_branches(&mut self, scene: &Scene) {
        let slots = &scene.slots;
        let branch = |slot: u32| Branch { world_from_local: DAffine3::IDENTITY, moved: 0, slot, chunks: 0..0 };
        *self = Self { hierarchy: scene.hierarchy, branches: vec![branch(ROOT)], ..Self::default() };
        self.parent_branch = vec![0; slots.len()];
        self.chunk_carried = vec![0; slots.len().div_ceil(CHUNK)];
        let mut done = 0;
        while done < self.branches.len() {
            let level = done..self.branches.len();
            done = level.end;
            self.level_ends.push(done);
            for index in level {
                let (slot, first_chunk) = (self.branches[index].slot, self.chunks.len());
                let instances = slots.instances.get(slot).iter().flat_map(|instances| instances.iter());
                for child in slots.children(slot).chain(instances.map(|(_, slot)| slot)) {
                    self.parent_branch[child as usize] = index as u32;
                    let chunk = child / CHUNK as u32;
                    if self.chunks[first_chunk..].last() != Some(&chunk) {
                        self.chunks.push(chunk);
                    }
                    if slots.links[child as usize].first_child != NONE || slots.instances.get(child).is_some() {
                        self.branches.push(branch(child));
                    }
                }
                self.branches[index].chunks = first_chunk as u32..self.chunks.len() as u32;
            }
        }
        let deformed = (0..slots.deformers.len() as u32).filter(|&slot| slots.deformers.get(slot).is_some());
        self.deformations = deformed.map(Deformation::new).collect();
        for node in self.deformations.iter().map(|deformation| deformation.slot) {
            if scene.skin_at(node).is_some() {
                let instances = slots.instances.get(node).iter().flat_map(|instances| instances.iter());
                for slot in instances.map(|(_, slot)| slot as usize).chain([node as usize]) {
                    self.skinned.resize(self.skinned.len().max(slot + 1), false);
                    self.skinned[slot] = true;
                }
            }
        }
    }

    /// The frame of a skinned node's instances follows the node, as their branch does, but also the scene's structure.
    fn carry_instances(&mut self, scene: &Scene, node: u32) {
        let Some((_, instance)) = scene.slots.instances.get(node).iter().flat_map(|all| all.iter()).next() else {
            return;
        };
        let chunks = &self.branches[self.parent_branch[instance as usize] as usize].chunks;
        for &chunk in &self.chunks[chunks.start as usize..chunks.end as usize] {
            let carried = &mut self.chunk_carried[chunk as usize];
            *carried = scene.structure.max(*carried);
        }
    }

    fn move_branches(&mut self, scene: &Scene, settled: u64) {
        let step = self.revision.step;
        for level in self.level_ends.windows(2) {
            let (above, rest) = self.branches.split_at_mut(level[0]);
            let update = |branch: &mut Branch| {
                let parent = &above[self.parent_branch[branch.slot as usize] as usize];
                branch.moved = parent.moved.max(scene.slots.moved[branch.slot as usize]);
                if branch.moved > settled {
                    branch.world_from_local = parent.world_from_local * scene.local(branch.slot, step);
                }
            };
            let level = &mut rest[..level[1] - level[0]];
            if worth_threads(level.len(), 4096) {
                level.par_iter_mut().with_min_len(1024).for_each(update);
            } else {
                level.iter_mut().for_each(update);
            }
        }
        for branch in self.branches.iter().filter(|branch| branch.moved > settled) {
            for &chunk in &self.chunks[branch.chunks.start as usize..branch.chunks.end as usize] {
                let carried = &mut self.chunk_carried[chunk as usize];
                *carried = branch.moved.max(*carried);
            }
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

    /// The product of the transforms of a slot and its ancestors.
    #[inline]
    pub fn world_from_node(&self, slot: u32) -> DAffine3 {
        let local = self.scene.local(slot, self.world.revision.step);
        match self.world.parent_branch[slot as usize] {
            0 => local,
            branch => self.world.branches[branch as usize].world_from_local * local,
        }
    }

    /// The clock at the last change to a slot's [`world_from_local`](Self::world_from_local).
    #[inline]
    pub fn moved(&self, slot: u32) -> u64 {
        let moved = self.node_moved(slot);
        if !self.is_skinned(slot) {
            moved
        } else if self.scene.slots.owner(slot).is_some() {
            moved.max(self.scene.structure)
        } else {
            self.deformation_of(slot).map_or(moved, |deformation| deformation.stamp)
        }
    }

    /// The clock at the last move of a slot or any of its ancestors.
    #[inline]
    pub(super) fn node_moved(&self, slot: u32) -> u64 {
        let carried = self.world.branches[self.world.parent_branch[slot as usize] as usize].moved;
        carried.max(self.scene.slots.moved[slot as usize])
    }

    /// The latest of [`moved`](Self::moved) among a chunk's slots.
    #[inline]
    pub fn chunk_moved(&self, chunk: usize) -> u64 {
        self.world.chunk_carried[chunk].max(self.scene.slots.chunk_moved[chunk])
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
