//! The world matrices of *branches*: the nodes with children or instances.
//!
//! A parent always comes before its children. Branches are first stored level by level, so that each level can be updated in
//! parallel from the one before. Those that edits add or move go at the end, until there are enough to store all afresh.

use std::ops::Range;

use glam::DAffine3;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::scene::derived::worth_threads;
use crate::scene::motion::Step;
use crate::scene::{NONE, ROOT, Scene, Slots};
use crate::stamps::{CHUNK, Stamps, slots_in};

/// Edits may add this many branches and links, and one for every four slots, before all are stored afresh.
const SLACK: usize = 1024;

#[derive(Debug, Clone)]
pub(super) struct Branch {
    pub(super) world_from_local: DAffine3,
    /// The latest stamp of the branch and its ancestors.
    pub(super) moved: u64,
    /// `ROOT` for one that is no longer used, too.
    slot: u32,
    parent: u32,
    /// Its part of `Branches::chunks`.
    chunks: Range<u32>,
}

#[derive(Debug, Default)]
pub(super) struct Branches {
    /// The hidden root first.
    pub(super) all: Vec<Branch>,
    /// Where each level ends.
    level_ends: Vec<usize>,
    /// For each slot, the branch of its parent.
    pub(super) parents: Vec<u32>,
    by_slot: FxHashMap<u32, u32>,
    /// For each branch, the chunks that its first children lay in.
    chunks: Vec<u32>,
    /// A branch and a chunk, for children that came later.
    later_chunks: Vec<(u32, u32)>,
    /// For each chunk, the latest stamp of any ancestor of its slots.
    pub(super) carried: Stamps,
    /// The scene's hierarchy, as last seen.
    hierarchy: u64,
    pub(super) visited: u64,
}

fn below(slots: &Slots, slot: u32) -> impl Iterator<Item = u32> {
    slots.children(slot).chain(slots.with_instances(slot).skip(1))
}

impl Branches {
    /// Follows changes to the hierarchy, and moves all that has a later stamp than `settled`.
    pub(super) fn update(&mut self, scene: &Scene, step: Step, settled: u64) {
        let is_linked = !self.all.is_empty() && (self.hierarchy == scene.hierarchy || self.relink(scene, step));
        self.hierarchy = scene.hierarchy;
        if !is_linked {
            self.find_all(&scene.slots);
            self.move_all(scene, step, 0);
        } else if !self.move_few(scene, step, settled) {
            self.move_all(scene, step, settled);
        }
    }

    fn find_all(&mut self, slots: &Slots) {
        let branch =
            |slot, parent| Branch { world_from_local: DAffine3::IDENTITY, moved: 0, slot, parent, chunks: 0..0 };
        let (hierarchy, visited) = (self.hierarchy, self.visited + slots.len() as u64);
        let (all, parents, carried) = (vec![branch(ROOT, 0)], vec![0; slots.len()], std::mem::take(&mut self.carried));
        *self = Self { all, parents, carried, hierarchy, visited, ..Self::default() };
        let mut done = 0;
        while done < self.all.len() {
            let level = done..self.all.len();
            done = level.end;
            self.level_ends.push(done);
            for index in level {
                let (slot, first_chunk) = (self.all[index].slot, self.chunks.len());
                self.by_slot.insert(slot, index as u32);
                for child in below(slots, slot) {
                    self.parents[child as usize] = index as u32;
                    let chunk = child / CHUNK as u32;
                    if slot != ROOT && self.chunks[first_chunk..].last() != Some(&chunk) {
                        self.chunks.push(chunk);
                    }
                    if slots.links[child as usize].first_child != NONE || slots.instances.get(child).is_some() {
                        self.all.push(branch(child, index as u32));
                    }
                }
                self.all[index].chunks = first_chunk as u32..self.chunks.len() as u32;
            }
        }
    }

    /// Gives the slots that have a new parent its branch. Returns false if it is better to start afresh.
    fn relink(&mut self, scene: &Scene, step: Step) -> bool {
        let slots = &scene.slots;
        self.parents.resize(slots.len(), 0);
        let chunks = slots.linked.since(self.hierarchy).into_iter().rev();
        let mut pending: Vec<u32> = chunks.flat_map(|chunk| slots_in(chunk, slots.len()).rev()).collect();
        let most = self.level_ends[self.level_ends.len() - 1] + SLACK + slots.len() / 4;
        while let Some(slot) = pending.pop() {
            self.visited += 1;
            if !slots.is_used(slot) {
                continue;
            }
            let parent = self.branch_of(scene, step, slots.links[slot as usize].parent);
            if std::mem::replace(&mut self.parents[slot as usize], parent) == parent {
                continue;
            }
            if parent != 0 {
                self.later_chunks.push((parent, slot / CHUNK as u32));
            }
            // Its own branch may now come before its parent's, so its children get a new one.
            if let Some(old) = self.by_slot.remove(&slot) {
                (self.all[old as usize].slot, self.all[old as usize].parent) = (ROOT, 0);
                pending.extend(below(slots, slot));
            }
            if self.all.len() + self.later_chunks.len() > most {
                return false;
            }
        }
        true
    }

    /// If the branch is new and its parent's is out of date, it is moved with that.
    fn branch_of(&mut self, scene: &Scene, step: Step, slot: u32) -> u32 {
        *self.by_slot.entry(slot).or_insert_with(|| {
            let parent = self.parents[slot as usize];
            let mut branch = Branch { slot, parent, chunks: 0..0, ..self.all[0] };
            branch.follow(&self.all[parent as usize], scene, step, 0);
            self.all.push(branch);
            self.all.len() as u32 - 1
        })
    }

    /// Walks the subtrees that have moved, unless that is more work than a look at every branch.
    fn move_few(&mut self, scene: &Scene, step: Step, settled: u64) -> bool {
        let (slots, mut budget) = (&scene.slots, self.all.len() + self.later_chunks.len());
        let chunks = slots.chunk_moved.since(settled);
        if chunks.len() * CHUNK > budget {
            return false;
        }
        self.visited += (chunks.len() * CHUNK) as u64;
        let moved = chunks.into_iter().flat_map(|chunk| slots_in(chunk, slots.len()));
        let moved = moved.filter(|&slot| slots.moved[slot as usize] > settled && slots.is_used(slot));
        // Parents come first, so no subtree is walked with a matrix that is out of date, but for being walked again.
        let mut pending: Vec<u32> = moved.filter_map(|slot| self.by_slot.get(&slot).copied()).collect();
        pending.sort_unstable_by_key(|&index| std::cmp::Reverse(index));
        while let Some(index) = pending.pop() {
            let (above, rest) = self.all.split_at_mut(index as usize);
            let branch = &mut rest[0];
            branch.follow(&above[branch.parent as usize], scene, step, settled);
            for child in below(slots, branch.slot) {
                self.carried.touch_chunk_of(child, branch.moved);
                pending.extend(self.by_slot.get(&child));
                self.visited += 1;
                let Some(left) = budget.checked_sub(4) else { return false };
                budget = left;
            }
        }
        true
    }

    fn move_all(&mut self, scene: &Scene, step: Step, settled: u64) {
        self.visited += (self.all.len() + self.later_chunks.len()) as u64;
        for level in self.level_ends.windows(2) {
            let (above, rest) = self.all.split_at_mut(level[0]);
            let update = |branch: &mut Branch| branch.follow(&above[branch.parent as usize], scene, step, settled);
            let level = &mut rest[..level[1] - level[0]];
            if worth_threads(level.len(), 4096) {
                level.par_iter_mut().with_min_len(1024).for_each(update);
            } else {
                level.iter_mut().for_each(update);
            }
        }
        for index in self.level_ends[self.level_ends.len() - 1]..self.all.len() {
            let (above, rest) = self.all.split_at_mut(index);
            rest[0].follow(&above[rest[0].parent as usize], scene, step, settled);
        }

        for branch in self.all.iter().filter(|branch| branch.moved > settled) {
            for &chunk in &self.chunks[branch.chunks.start as usize..branch.chunks.end as usize] {
                self.carried.touch(chunk as usize, branch.moved);
            }
        }
        for &(branch, chunk) in &self.later_chunks {
            self.carried.touch(chunk as usize, self.all[branch as usize].moved);
        }
    }
}

impl Branch {
    #[inline]
    fn follow(&mut self, parent: &Self, scene: &Scene, step: Step, settled: u64) {
        self.moved = parent.moved.max(scene.slots.moved[self.slot as usize]);
        if self.moved > settled {
            self.world_from_local = parent.world_from_local * scene.local(self.slot, step);
        }
    }
}
