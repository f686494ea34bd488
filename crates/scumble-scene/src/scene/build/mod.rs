//! Keeps the render list in step with the scene.
//!
//! Edits only note what they touched. When the list is next asked for, the items of those nodes are cut by their old
//! [labels], new and moved nodes get labels, and the nodes are listed again.
//!
//! The items of a large subtree that is hidden are *parked*. If nothing about it changes before it is shown again, they go
//! back as they are.

mod flat;
mod items;
mod labels;
mod marks;
mod media;
mod shapes;

use std::ops::RangeInclusive;

use items::Builder;
use labels::Labels;
use rustc_hash::FxHashSet;

use crate::list::{Geometry, Item, Key, MarkSource, Marks, RenderList, TextureSet};
use crate::scene::{Change, NONE, ROOT, Scene};

/// Fewer items than this are listed again as fast as they could be put back.
const WORTH_PARKING: usize = 512;
const MAX_PARKED: usize = 16;
/// A list is built afresh once its tables have gained this many entries, and one for every four items. Most are then unused.
const SLACK: usize = 1024;
/// The most items that are listed before they are inserted, which keeps a first build from needing all its memory twice.
const AT_ONCE: usize = 1 << 16;

#[derive(Debug)]
struct Parked {
    slot: u32,
    keys: RangeInclusive<Key>,
    items: Vec<Item>,
}

/// A render list, with what it takes to update it.
#[derive(Debug, Default)]
pub(crate) struct Listing {
    pub(crate) list: RenderList,
    /// Since the last update.
    pub(crate) changes: Vec<Change>,
    /// The nodes and instances that updates have visited.
    pub(crate) visited: u64,
    labels: Labels,
    parked: Vec<Parked>,
    /// The entries in the list's tables when it was built.
    first_entries: usize,
}

fn overlap(a: &RangeInclusive<Key>, b: &RangeInclusive<Key>) -> bool {
    a.start() <= b.end() && b.start() <= a.end()
}

impl Listing {
    pub(crate) fn update(scene: &Scene, stale: Option<Self>) -> Self {
        let _span = tracing::debug_span!("update_render_list").entered();
        let is_lean = |old: &Self| old.entries() <= old.first_entries + SLACK + old.list.all.len() / 4;
        let mut listing = stale.filter(is_lean).unwrap_or_else(|| {
            let mut new = Self { changes: vec![Change::Subtree(ROOT)], ..Self::default() };
            new.list.epoch = scene.structure;
            new.list.texture_sets.index_of(TextureSet::default());
            new.labels.cover(&scene.slots);
            if let Some(first) = scene.slots.children(ROOT).next() {
                new.labels.assign(&scene.slots, first);
            }
            new
        });
        let changes = std::mem::take(&mut listing.changes);
        listing.list.begin_update(scene.structure);
        listing.labels.cover(&scene.slots);
        listing.cut(scene, &changes);
        listing.label(scene, &changes);
        listing.relist(scene, &changes);
        listing.finish(scene);
        if listing.list.epoch == scene.structure {
            listing.first_entries = listing.entries();
        }
        listing
    }

    fn entries(&self) -> usize {
        self.list.states.len() + self.list.traits.len()
    }

    /// The keys of the items that a change concerns, by the labels as they are.
    fn keys_of(&self, scene: &Scene, change: Change) -> RangeInclusive<Key> {
        match change {
            Change::Attached(slot) | Change::Detached(slot) | Change::Subtree(slot) | Change::Visibility(slot) => {
                self.labels.subtree(slot)
            }
            Change::Own(slot) => (self.labels.open(slot), 0)..=(self.labels.open(slot), u32::MAX),
            Change::Instance(slot, index) => {
                let (label, positions) = (self.labels.open(slot), items::positions_of(scene, slot, index));
                (label, positions.start)..=(label, positions.end - 1)
            }
        }
    }

    /// Takes out the items of all that has changed.
    fn cut(&mut self, scene: &Scene, changes: &[Change]) {
        // The labels of these are another node's, or were cut when it left.
        let mut attached = FxHashSet::default();
        let mut cuts = Vec::with_capacity(changes.len());
        for &change in changes {
            match change {
                Change::Attached(slot) => _ = attached.insert(slot),
                _ if attached.contains(&change.slot()) => {}
                _ => cuts.push((self.keys_of(scene, change), change)),
            }
        }
        for (keys, change) in cuts.iter().take_while(|_| !self.parked.is_empty()).collect::<Vec<_>>() {
            self.parked.retain(|parked| *change == Change::Visibility(parked.slot) || !overlap(&parked.keys, keys));
        }
        cuts.sort_unstable_by_key(|(keys, _)| *keys.start());
        // Each with the node that was hidden or shown, if that is all that happened there.
        let mut joined: Vec<(RangeInclusive<Key>, Option<u32>)> = Vec::with_capacity(cuts.len());
        for (keys, change) in cuts {
            let toggled = if let Change::Visibility(slot) = change { Some(slot) } else { None };
            match joined.last_mut().filter(|(last, _)| overlap(last, &keys)) {
                Some((last, only)) => {
                    *last = *last.start()..=*keys.end().max(last.end());
                    *only = only.filter(|_| *only == toggled);
                }
                None => joined.push((keys, toggled)),
            }
        }

        let mut ranges = Vec::with_capacity(joined.len());
        for (keys, toggled) in joined {
            let has_descendants = |&slot: &u32| {
                scene.slots.links[slot as usize].first_child != NONE || scene.slots.instances.get(slot).is_some()
            };
            let count = || self.list.all.rank(*keys.end()).0 - self.list.all.rank(*keys.start()).0;
            match toggled.filter(has_descendants).map(|slot| (slot, count())) {
                Some((slot, count)) if count >= WORTH_PARKING => self.park(slot, keys, count),
                _ => ranges.push(keys),
            }
        }
        self.list.cut(&ranges, |_| ());
    }

    fn park(&mut self, slot: u32, keys: RangeInclusive<Key>, count: usize) {
        let mut items = Vec::with_capacity(count);
        self.list.cut(std::slice::from_ref(&keys), |run| items.extend_from_slice(run));
        // The numbers of other kinds are free for others now.
        let is_mesh = |item: &Item| {
            let geometry = self.list.state(item).geometry;
            matches!(geometry, Geometry::Mesh { .. } | Geometry::Marks(Marks { source: MarkSource::Mesh { .. }, .. }))
        };
        if items.chunk_by(|a, b| a.state == b.state).all(|run| !run[0].is_drawn() || is_mesh(&run[0])) {
            self.parked.drain(..(self.parked.len() + 1).saturating_sub(MAX_PARKED));
            self.parked.push(Parked { slot, keys, items });
        }
    }

    /// Labels the nodes that are new or have moved.
    fn label(&mut self, scene: &Scene, changes: &[Change]) {
        let slots = &scene.slots;
        let attached = || changes.iter().filter(|it| matches!(it, Change::Attached(slot) if slots.is_node(*slot)));
        for change in attached() {
            self.labels.clear(slots, change.slot());
        }
        for change in attached() {
            let relabelled = self.labels.assign(slots, change.slot());
            let keys = relabelled.clone().unwrap_or_else(|| self.labels.subtree(change.slot()));
            self.parked.retain(|parked| !overlap(&parked.keys, &keys));
            if relabelled.is_none() {
                continue;
            }
            let mut items = Vec::new();
            self.list.cut(&[keys], |run| items.extend_from_slice(run));
            for item in &mut items {
                item.label = self.labels.open(slots.owner(item.slot).unwrap_or(item.slot));
                self.list.records.get_mut(item.slot).label = item.label;
                self.list.stamps.ranks.touch_chunk_of(item.slot, scene.structure);
            }
            self.visited += items.len() as u64;
            insert(&mut self.list, scene, &items);
        }
    }

    /// Lists all that has changed, and is shown.
    fn relist(&mut self, scene: &Scene, changes: &[Change]) {
        let is_listed = |change: &&Change| {
            !matches!(change, Change::Detached(_)) && (change.slot() == ROOT || scene.slots.is_node(change.slot()))
        };
        let mut todo: Vec<_> = changes.iter().filter(is_listed).map(|&it| (self.keys_of(scene, it), it)).collect();
        todo.sort_unstable_by_key(|(keys, _)| (*keys.start(), std::cmp::Reverse(*keys.end())));
        todo.dedup_by(|(within, _), (around, _)| within.end() <= around.end());

        let mut builder = Builder::new(scene, &mut self.list, &self.labels);
        for (_, change) in todo {
            let Some(parent) = builder.parent_of(change.slot()) else { continue };
            let parked = self.parked.iter().position(|parked| change == Change::Visibility(parked.slot));
            match (change, parked) {
                (_, Some(_)) if parent.child(scene, change.slot()).is_none() => {}
                (_, Some(parked)) => {
                    builder.flush();
                    insert(builder.list, scene, &self.parked.remove(parked).items);
                }
                (Change::Own(slot), _) => _ = builder.add_node(&parent, slot),
                (Change::Instance(slot, index), _) => builder.add_one_instance(&parent, slot, index),
                _ => builder.add_subtree(parent, change.slot()),
            }
        }
        builder.flush();
        self.visited += builder.visited;
    }

    fn finish(&mut self, scene: &Scene) {
        let (list, slots) = (&mut self.list, &scene.slots);
        let Some(notes) = list.end_update() else { return };
        let of_kind = |state| notes.iter().filter(move |item| item.state == state);
        list.lights = of_kind(Item::LIGHT).map(|item| (slots.id(item.slot), list.traits(item).layers)).collect();
        let not_finite = |item: &Item| match slots.owner(item.slot) {
            Some(node) => (slots.id(node), Some(item.mesh)),
            None => (slots.id(item.slot), None),
        };
        list.non_finite = of_kind(Item::NOT_FINITE).map(not_finite).collect();
    }

    /// The drawn items of a node and its subtree.
    pub(crate) fn items_below(&self, slot: u32) -> impl Iterator<Item = &Item> {
        let (start, end) = self.labels.subtree(slot).into_inner();
        self.list.all.between(start..end).filter(|item| item.is_drawn())
    }

    /// The drawn items of one node or instance, which must have some.
    pub(crate) fn items_at(&self, scene: &Scene, slot: u32) -> impl Iterator<Item = &Item> {
        let record = self.list.record(slot);
        let keys = match (scene.slots.owner(slot), record.instance()) {
            (Some(node), Some(index)) => self.keys_of(scene, Change::Instance(node, index)),
            // Those of its instances come after its own.
            _ => (self.labels.open(slot), 0)..=(self.labels.open(slot), items::positions_of(scene, slot, 0).start - 1),
        };
        let (start, (label, last)) = keys.into_inner();
        self.list.all.between(start..(label, last.saturating_add(1))).filter(|item| item.is_drawn())
    }

    /// Some nodes in traversal order, without those that are below others.
    pub(crate) fn outermost(&self, mut slots: Vec<u32>) -> Vec<u32> {
        slots.sort_unstable_by_key(|&slot| self.labels.open(slot));
        slots.dedup_by(|within, around| self.labels.open(*within) < self.labels.close(*around));
        slots
    }
}

fn insert(list: &mut RenderList, scene: &Scene, items: &[Item]) {
    let indices = |mesh| scene.meshes.at(mesh).and_then(|stored| stored.value.mesh.levels().map(<[u32]>::len).max());
    list.insert(items, |mesh| indices(mesh).unwrap_or(0) as u64 / 3);
}
