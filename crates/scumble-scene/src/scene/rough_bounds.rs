//! A box around the items' own boxes, for what runs in every frame: it visits no vertex.
//!
//! Each chunk of slots has a box, and so has each chunk of those, so a change measures its own chunk and their ancestors.

use rayon::prelude::*;

use super::derived::worth_threads;
use super::{Posed, Revision, Scene, StepPose};
use crate::bounds::Aabb;
use crate::grown::grown;
use crate::list::{Item, Shape};
use crate::stamps::{CHUNK, merged, slots_in};
use crate::transform::collapses;

/// A moment, for a reader of [`Posed::chunks_changed_since`].
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Moment {
    revision: Revision,
    epoch: Option<u64>,
}

#[derive(Debug, Default)]
pub(super) struct BoundsTree {
    seen: Moment,
    /// The boxes of chunks first. The last has one box.
    levels: Vec<Vec<Aabb>>,
    pub(super) visited: u64,
}

impl BoundsTree {
    fn update(mut self, posed: &Posed<'_>) -> Self {
        let count = posed.slot_count();
        let mut stale = posed.chunks_changed_since(&self.seen);
        self.seen = posed.moment();
        self.visited += (stale.len() * CHUNK) as u64;
        let measure =
            |&chunk: &u32| slots_in(chunk, count).map(|slot| posed.slot_bounds(slot)).fold(Aabb::EMPTY, Aabb::union);
        let mut boxes: Vec<Aabb> = match worth_threads(stale.len(), 256) {
            true => stale.par_iter().with_min_len(64).map(measure).collect(),
            false => stale.iter().map(measure).collect(),
        };
        let mut length = count.div_ceil(CHUNK);
        for height in 0.. {
            let level = grown(&mut self.levels, height, Vec::new());
            level.resize(length, Aabb::EMPTY);
            for (&index, bounds) in stale.iter().zip(boxes) {
                level[index as usize] = bounds;
            }
            if length == 1 {
                break;
            }
            length = length.div_ceil(CHUNK);
            stale.iter_mut().for_each(|index| *index /= CHUNK as u32);
            // What was the top has never been a part of anything.
            stale = merged([stale, Vec::from_iter((height + 1 == self.levels.len()).then_some(0))]);
            let parts = self.levels[height].chunks(CHUNK);
            let join = |&index: &u32| parts.clone().nth(index as usize).into_iter().flatten().copied();
            boxes = stale.iter().map(|index| join(index).fold(Aabb::EMPTY, Aabb::union)).collect();
        }
        self
    }
}

impl Scene {
    /// Around all that is drawn, and perhaps well beyond it.
    pub(crate) fn rough_bounds(&self) -> Aabb {
        self.bounds_tree().levels.last().map_or(Aabb::EMPTY, |top| top[0])
    }

    /// The slots whose boxes pass a test, which must hold for any box around one that passes. It stops after so many tests.
    pub(crate) fn slots_where(&self, passes: impl Fn(Aabb) -> bool, most_tests: usize) -> Vec<u32> {
        let (posed, levels) = (self.posed(StepPose::Interpolated), &self.bounds_tree().levels);
        let chunks = (0..)
            .zip(levels.first().into_iter().flatten())
            .filter(|(_, bounds)| !bounds.is_empty() && passes(**bounds));
        let slots = chunks.flat_map(|(chunk, _)| slots_in(chunk, posed.slot_count())).take(most_tests);
        slots.filter(|&slot| Some(posed.slot_bounds(slot)).is_some_and(|own| !own.is_empty() && passes(own))).collect()
    }

    /// The node of a slot, and which of its instances that is.
    pub(crate) fn node_at(&self, slot: u32) -> (crate::handle::NodeId, Option<u32>) {
        (self.slots.id(self.slots.owner(slot).unwrap_or(slot)), self.render_list().record(slot).instance())
    }

    pub(super) fn bounds_tree(&self) -> &BoundsTree {
        self.rough_bounds.get(|stale| stale.unwrap_or_default().update(&self.posed(StepPose::Interpolated)))
    }
}

impl<'a> Posed<'a> {
    /// What this shows.
    pub fn moment(&self) -> Moment {
        Moment { revision: self.revision(), epoch: Some(self.scene.render_list().epoch) }
    }

    /// The chunks with a slot whose items may differ in number, place or shape from those at an earlier moment, ascending.
    pub fn chunks_changed_since(&self, earlier: &Moment) -> Vec<u32> {
        let (scene, list) = (self.scene, self.scene.render_list());
        let (slots, seen) = (&scene.slots, earlier.revision.clock);
        let all = || (0..slots.len().div_ceil(CHUNK) as u32).collect();
        let meshes = || scene.meshes.changed_since(seen).into_iter().filter_map(|mesh| scene.meshes.at(mesh));
        if earlier.epoch != Some(list.epoch)
            || meshes().map(|mesh| mesh.user_slots.len()).sum::<usize>() > slots.len() / 4
        {
            return all();
        }
        let settled = self.revision().settled_since(&earlier.revision);
        let mut nodes: Vec<u32> = meshes().flat_map(|mesh| mesh.user_slots.iter().copied()).collect();
        nodes.extend(self.deformations().iter().filter(|it| it.stamp > settled).map(|it| it.slot));
        // A sprite has the shape of its texture.
        if scene.textures.stamp() > seen {
            nodes.extend(list.marks.iter().map(|(_, &slot)| slot));
        }
        let others = nodes.into_iter().flat_map(|node| slots.with_instances(node));
        let others = others.chain(slots.edited.since(seen)).chain(self.groups_changed_since(settled));
        let others = others.map(|slot| slot / CHUNK as u32).collect();
        merged([self.chunks_moved_since(settled), list.stamps.items.since(seen), others])
    }

    /// The items of one node or instance.
    pub fn items_at(&self, slot: u32) -> impl Iterator<Item = &'a Item> + use<'a> {
        let listing = self.scene.listing();
        let has_items = listing.list.slot_shapes.get(slot as usize).is_some_and(|&shape| shape != Shape::NOTHING);
        has_items.then(|| listing.items_at(self.scene, slot)).into_iter().flatten()
    }

    /// Around those, in the world.
    #[inline]
    pub fn slot_bounds(&self, slot: u32) -> Aabb {
        let list = self.scene.render_list();
        let shape = list.slot_shapes.get(slot as usize).copied().unwrap_or(Shape::NOTHING);
        if shape == Shape::NOTHING {
            return Aabb::EMPTY;
        }
        let world = self.world_from_local(slot);
        match shape {
            _ if collapses(&world.matrix3) => Aabb::EMPTY,
            Shape::OTHER => {
                let boxes = self.items_at(slot).map(|item| self.item_bounds(list, item).transformed(&world));
                boxes.fold(Aabb::EMPTY, Aabb::union)
            }
            Shape(mesh) => self.scene.meshes.at(mesh).map_or(Aabb::EMPTY, |it| it.value.bounds.transformed(&world)),
        }
    }
}
