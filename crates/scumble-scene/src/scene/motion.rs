//! Moving nodes, one at a time or in bulk, and showing them between two simulation steps.
//!
//! Starting a step copies nothing. A slot's old transform is saved the first time that it moves within the step, and a
//! slot is interpolated exactly when its stamp is later than the step's start.

use rayon::prelude::*;

use super::{Change, Scene, Slots};
use crate::error::Result;
use crate::handle::NodeId;
use crate::stamps::CHUNK;
use crate::transform::Transform;

/// Fewer transforms than this are updated on the calling thread.
const PARALLEL_FROM: usize = 4096;
/// The number of slots in one thread's share of a bulk update.
const SHARE: usize = 256 * CHUNK;

/// Which moment of a simulation is meant.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum StepPose {
    /// As it is drawn: at the [step fraction](Scene::set_step_fraction) between the last step and the current one.
    #[default]
    Interpolated,
    /// At the current step, with the transforms as they were last set.
    Current,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Step {
    /// The clock when the step began; the largest value before the first one.
    pub(super) start: u64,
    pub(super) fraction: f32,
}

impl Default for Step {
    fn default() -> Self {
        Self { start: u64::MAX, fraction: 1.0 }
    }
}

impl Step {
    /// Whether something last changed at `stamp` is shown short of its current value.
    #[inline]
    pub(super) fn interpolates(&self, stamp: u64) -> bool {
        self.fraction < 1.0 && stamp > self.start
    }

    /// Whether something last changed at `stamp` must save its value before it changes again.
    #[inline]
    pub(super) fn must_save(&self, stamp: u64) -> bool {
        self.start != u64::MAX && stamp <= self.start
    }
}

/// A moment in a scene's history and a pose. The default is the moment before anything was added.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Revision {
    /// The scene's clock at its last change that could show.
    pub clock: u64,
    pub(super) step: Step,
}

impl Revision {
    /// Whatever has a stamp up to the one returned is in the same place now as at `earlier`.
    pub fn settled_since(&self, earlier: &Revision) -> u64 {
        if self.step == earlier.step {
            return earlier.clock;
        }
        let interpolating = [earlier.step, self.step].into_iter().filter(|step| step.fraction < 1.0);
        interpolating.map(|step| step.start).fold(earlier.clock, u64::min)
    }
}

/// The motion arrays of a run of slots that starts at a chunk's edge.
struct Share<'a> {
    first: usize,
    transforms: &'a mut [Transform],
    previous: &'a mut [Transform],
    moved: &'a mut [u64],
}

impl<'a> Share<'a> {
    fn of_all(Slots { transforms, previous, moved, .. }: &'a mut Slots) -> Self {
        Self { first: 0, transforms, previous, moved }
    }

    /// Returns whether the slot was mirrored or un-mirrored, or became or ceased to be finite.
    #[inline]
    fn update(&mut self, slot: u32, step: Step, stamp: u64, update: impl FnOnce(&mut Transform)) -> bool {
        let i = slot as usize - self.first;
        let transform = &mut self.transforms[i];
        if step.must_save(self.moved[i]) {
            self.previous[i] = *transform;
        }
        self.moved[i] = stamp;
        let before = transform.handedness();
        update(transform);
        before != transform.handedness()
    }
}

impl Scene {
    /// A node's transform relative to its parent, at the current step.
    pub fn transform(&self, node: NodeId) -> Result<Transform> {
        Ok(self.slots.transforms[self.slots.resolve(node)? as usize])
    }

    /// Sets a node's transform. One that is not finite leaves the subtree out of the picture, with a warning.
    pub fn set_transform(&mut self, node: NodeId, transform: impl Into<Transform>) -> Result<()> {
        self.update_transform(node, |old| *old = transform.into())
    }

    /// Changes part of a node's transform.
    pub fn update_transform(&mut self, node: NodeId, update: impl FnOnce(&mut Transform)) -> Result<()> {
        self.move_slot(self.slots.resolve(node)?, update);
        Ok(())
    }

    /// Sets a node's transform so that it is not interpolated from where it was.
    pub fn teleport(&mut self, node: NodeId, transform: impl Into<Transform>) -> Result<()> {
        let transform = transform.into();
        self.set_transform(node, transform)?;
        self.slots.place(node.index(), transform, self.clock);
        Ok(())
    }

    /// Calls `update` with each position in `nodes` and that node's transform, on several threads if there are many.
    ///
    /// It is fastest for nodes in the order of their [`NodeId::index`], which in a new scene is the order that they
    /// were added in. If any handle is stale, nothing changes.
    pub fn update_transforms(&mut self, nodes: &[NodeId], update: impl Fn(usize, &mut Transform) + Sync) -> Result<()> {
        let check = |nodes: &[NodeId]| nodes.iter().try_for_each(|&node| self.slots.resolve(node).map(drop));
        if nodes.len() < 8 * PARALLEL_FROM {
            check(nodes)?;
        } else if let Some(error) = nodes.par_chunks(2 * PARALLEL_FROM).find_map_first(|nodes| check(nodes).err()) {
            return Err(error);
        }
        self.move_slots(nodes, |node| node.index(), update);
        Ok(())
    }

    /// Starts a simulation step: what the transforms and morph weights are now becomes the pose to interpolate from.
    ///
    /// ```
    /// # use scumble_scene::*;
    /// # let mut scene = Scene::new();
    /// let ball = scene.add(Node::empty())?;
    /// scene.begin_step();
    /// scene.set_transform(ball, Transform::from_translation([4.0, 0.0, 0.0]))?;
    /// scene.set_step_fraction(0.5);
    /// assert_eq!(scene.world_transform(ball)?.translation.x, 2.0);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn begin_step(&mut self) {
        self.slots.previous.resize(self.slots.len(), Transform::IDENTITY);
        self.step.start = self.tick();
    }

    /// Draws the scene this fraction of the way from the last step to the current one, which is 1 and the default.
    /// Values outside 0 to 1 are clamped, and NaN counts as 1.
    pub fn set_step_fraction(&mut self, fraction: f32) {
        let fraction = if fraction.is_nan() { 1.0 } else { fraction.clamp(0.0, 1.0) };
        if fraction != self.step.fraction {
            self.step.fraction = fraction;
            self.tick();
        }
    }

    /// The fraction between two steps at which the scene is drawn.
    pub fn step_fraction(&self) -> f32 {
        self.step.fraction
    }

    pub(super) fn revision(&self, pose: StepPose) -> Revision {
        let fraction = if pose == StepPose::Current { 1.0 } else { self.step.fraction };
        Revision { clock: self.shown, step: Step { fraction, ..self.step } }
    }

    /// A slot's matrix relative to its parent. A change of handedness has nothing between its ends, so it jumps.
    #[inline]
    pub(super) fn local(&self, slot: u32, step: Step) -> glam::DAffine3 {
        let current = &self.slots.transforms[slot as usize];
        if step.fraction < 1.0 && step.interpolates(self.slots.moved[slot as usize]) {
            let previous = &self.slots.previous[slot as usize];
            if previous != current && previous.handedness() == current.handedness() {
                return previous.lerp(current, step.fraction).to_affine();
            }
        }
        current.to_affine()
    }

    pub(super) fn move_slot(&mut self, slot: u32, update: impl FnOnce(&mut Transform)) {
        let (step, stamp) = (self.step, self.tick());
        self.slots.chunk_moved.touch_chunk_of(slot, stamp);
        if Share::of_all(&mut self.slots).update(slot, step, stamp, update) {
            self.note_mirrored(slot);
        }
    }

    /// For a slot that was mirrored or un-mirrored, or became or ceased to be finite.
    fn note_mirrored(&mut self, slot: u32) {
        if self.slots.is_node(slot) {
            self.restructure(Change::Subtree(slot));
            self.rerig(slot);
        } else {
            self.restructure(self.change_of(slot));
        }
    }

    /// Calls `update` with each position in `keys` and the transform of that key's slot.
    pub(super) fn move_slots<K: Sync>(
        &mut self,
        keys: &[K],
        slot_of: impl Fn(&K) -> u32 + Sync,
        update: impl Fn(usize, &mut Transform) + Sync,
    ) {
        let (step, stamp) = (self.step, self.tick());
        let apply = |share: &mut Share<'_>, i: usize| share.update(slot_of(&keys[i]), step, stamp, |t| update(i, t));
        let in_order = |first: usize| keys[first..keys.len().min(first + SHARE + 1)].is_sorted_by_key(&slot_of);
        let mirrored = if keys.len() < PARALLEL_FROM {
            for key in keys {
                self.slots.chunk_moved.touch_chunk_of(slot_of(key), stamp);
            }
            let mut share = Share::of_all(&mut self.slots);
            (0..keys.len()).filter(|&i| apply(&mut share, i)).map(|i| slot_of(&keys[i])).collect()
        } else if (0..keys.len()).into_par_iter().step_by(SHARE).with_min_len(8).all(in_order) {
            self.for_each_share(keys, &slot_of, |share, position| apply(share, position))
        } else {
            let mut order: Vec<(u32, usize)> = keys.iter().map(&slot_of).zip(0..).collect();
            order.par_sort_unstable();
            self.for_each_share(&order, |pair| pair.0, |share, position| apply(share, order[position].1))
        };
        for slot in mirrored {
            self.note_mirrored(slot);
        }
    }

    /// Gives each thread a run of slots of its own, and the positions in `sorted` that fall in it. Returns the slots for
    /// which `apply` holds.
    fn for_each_share<K: Sync>(
        &mut self,
        sorted: &[K],
        slot_of: impl Fn(&K) -> u32 + Sync,
        apply: impl Fn(&mut Share<'_>, usize) -> bool + Sync,
    ) -> Vec<u32> {
        let (Slots { transforms, previous, moved, chunk_moved, .. }, stamp) = (&mut self.slots, self.clock);
        let mut previous = previous.chunks_mut(SHARE);
        let shares: Vec<Share<'_>> = (transforms.chunks_mut(SHARE).zip(moved.chunks_mut(SHARE)).enumerate())
            .map(|(i, (transforms, moved))| Share {
                first: i * SHARE,
                transforms,
                previous: previous.next().unwrap_or_default(),
                moved,
            })
            .collect();
        let position = |slot: usize| sorted.partition_point(|key| (slot_of(key) as usize) < slot);
        let run = |(mut share, chunks): (Share<'_>, &mut [u64])| {
            let mut found = Vec::new();
            let own = position(share.first)..position(share.first + SHARE);
            for (i, slot) in own.clone().zip(sorted[own].iter().map(&slot_of)) {
                chunks[(slot as usize - share.first) / CHUNK] = stamp;
                if apply(&mut share, i) {
                    found.push(slot);
                }
            }
            found
        };
        chunk_moved.update_all(|chunks| {
            shares.into_par_iter().zip(chunks.par_chunks_mut(SHARE / CHUNK)).flat_map_iter(run).collect()
        })
    }
}
