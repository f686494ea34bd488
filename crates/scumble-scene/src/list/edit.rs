//! Cuts items from the render list and inserts them, and keeps all that follows from them in step.

use std::ops::RangeInclusive;

use rustc_hash::FxHashMap;
use scumble_draw::Flags;

use super::{BatchKey, Geometry, Item, Key, MarkSource, Marks, RenderList};
use crate::grown::grown;
use crate::stamps::{CHUNK, Stamps};

/// What a slot draws, as far as its bounds can be told without finding its items.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Shape(pub(crate) u32);

impl Shape {
    pub(crate) const NOTHING: Self = Self(u32::MAX);
    /// Anything but one rigid mesh, for which it is that mesh's index.
    pub(crate) const OTHER: Self = Self(u32::MAX - 1);
}

/// The part of the list that holds an item, besides `all`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Home {
    Batch(u32),
    Blended,
    Notes,
}

/// Values by home, in the order that the homes were met.
struct ByHome<T> {
    places: FxHashMap<Home, usize>,
    values: Vec<(Home, T)>,
    /// The place for a state, traits and mesh. Most items find theirs here, without a hash.
    recent: Vec<Option<([u32; 3], usize)>>,
}

impl<T: Default> ByHome<T> {
    const RECENT: usize = 256;

    fn new() -> Self {
        Self { places: FxHashMap::default(), values: Vec::new(), recent: vec![None; Self::RECENT] }
    }

    #[inline]
    fn of(&mut self, list: &mut RenderList, item: &Item) -> &mut T {
        let kind = [item.state, item.traits, item.mesh];
        let recent = &mut self.recent[item.mesh.wrapping_add(item.state.wrapping_mul(67)) as usize % Self::RECENT];
        let place = match *recent {
            Some((known, place)) if known == kind => place,
            _ => {
                let home = list.home_of(item);
                let place = *self.places.entry(home).or_insert(self.values.len());
                if place == self.values.len() {
                    self.values.push((home, T::default()));
                }
                recent.insert((kind, place)).1
            }
        };
        &mut self.values[place].1
    }
}

impl RenderList {
    pub(crate) fn begin_update(&mut self, structure: u64) {
        self.structure = structure;
        // While the ranking lives, it would have every change copy what it shares.
        self.ranking.take();
        self.flattened[super::Phase::Opaque as usize].take();
        self.batches.begin_update();
    }

    /// Takes out the items in some ascending ranges that do not overlap, and gives them to `removed`.
    pub(crate) fn cut(&mut self, ranges: &[RangeInclusive<Key>], mut removed: impl FnMut(&[Item])) {
        if ranges.is_empty() {
            return;
        }
        let (mut all, mut homes) = (std::mem::take(&mut self.all), ByHome::<Vec<RangeInclusive<Key>>>::new());
        let mut rest = ranges;
        all.cut(ranges, &mut |_, items| {
            while *rest[0].end() < items[0].key() {
                rest = &rest[1..];
            }
            for item in items.iter().filter(|item| item.state != Item::UNDRAWN) {
                let own = homes.of(self, item);
                if own.last() != Some(&rest[0]) {
                    own.push(rest[0].clone());
                }
            }
            self.count_items(items, -1);
            removed(items);
        });
        self.all = all;
        for (home, ranges) in homes.values {
            match home {
                Home::Batch(number) => self.batches.cut(number, &ranges),
                Home::Blended => self.blended.cut(&ranges, &mut |_, _| ()),
                Home::Notes => self.notes.cut(&ranges, &mut |_, _| ()),
            }
            self.stamp(home);
        }
    }

    /// Adds items whose keys ascend and are new. `triangles` tells the most that a mesh has at any level of detail.
    pub(crate) fn insert(&mut self, items: &[Item], triangles: impl Fn(u32) -> u64) {
        if items.is_empty() {
            return;
        }
        self.all.insert(items, &mut |_, _| ());
        self.count_items(items, 1);
        let mut homes = ByHome::<(Vec<Item>, u32)>::new();
        for item in items.iter().filter(|item| item.state != Item::UNDRAWN) {
            let (own, layers) = homes.of(self, item);
            own.push(*item);
            *layers |= self.traits(item).layers;
        }
        for (home, (items, layers)) in homes.values {
            match home {
                Home::Batch(number) => {
                    let each = if self.state(&items[0]).geometry.is_mesh() { triangles(items[0].mesh) } else { 0 };
                    self.batches.insert(number, &items, layers, each);
                }
                Home::Blended => self.blended.insert(&items, &mut |_, _| ()),
                Home::Notes => self.notes.insert(&items, &mut |_, _| ()),
            }
            self.stamp(home);
        }
    }

    /// Frees what no item uses any more. Returns the items for lights and for what is not finite, if those have changed.
    pub(crate) fn end_update(&mut self) -> Option<Vec<Item>> {
        self.batches.end_update(|state| self.states[state as usize].geometry.is_mesh());
        self.marks.sweep(self.structure);
        self.shapes.sweep(self.structure);
        self.media.sweep(self.structure);
        self.flat.sheets.sweep(self.structure);
        (self.stamps.notes == self.structure).then(|| self.notes.iter().copied().collect())
    }

    fn home_of(&mut self, item: &Item) -> Home {
        if !item.is_drawn() {
            return Home::Notes;
        }
        let (state, traits) = (self.state(item), self.traits(item));
        if !state.blend.is_opaque() {
            return Home::Blended;
        }
        let (mesh, order) = if state.geometry.is_mesh() { (item.mesh, 0) } else { (0, traits.order) };
        let key = BatchKey { state: item.state, mesh, render_layer: traits.render_layer, order };
        Home::Batch(self.batches.number_of(key))
    }

    fn stamp(&mut self, home: Home) {
        match home {
            Home::Batch(number) if self.states[self.batches.get(number).key.state as usize].geometry.is_mesh() => {}
            Home::Batch(_) => self.stamps.others = self.structure,
            Home::Blended => {
                self.stamps.blended = self.structure;
                self.flattened[super::Phase::Blended as usize].take();
            }
            Home::Notes => self.stamps.notes = self.structure,
        }
    }

    /// Counts items as they come (1) or go (-1).
    fn count_items(&mut self, items: &[Item], change: i32) {
        let (stamp, counts) = (self.structure, &mut self.counts);
        counts.of_states.resize(self.states.len(), 0);
        for run in items.chunk_by(|a, b| (a.state, a.traits) == (b.state, b.traits)).filter(|run| run[0].is_drawn()) {
            let (state, traits) = (&self.states[run[0].state as usize], &self.traits[run[0].traits as usize]);
            let count = |count: &mut u32, holds: bool| {
                *count = count.wrapping_add_signed(change * run.len() as i32 * i32::from(holds));
            };
            let of_state = &mut counts.of_states[run[0].state as usize];
            let was_unused = *of_state == 0;
            count(of_state, true);
            if was_unused || *of_state == 0 {
                self.stamps.states = stamp;
            }
            count(&mut counts.opaque, state.blend.is_opaque());
            count(&mut counts.ordered, traits.order != 0);
            count(&mut counts.alone, state.blend.is_opaque() && traits.flags.contains(Flags::NO_BATCHING));
            count(&mut self.flat.clipped_count, traits.clip.is_some());
            if traits.clip.is_some() {
                self.flat.reclipped = stamp;
            }

            // A loop for each count, as a run can be a whole subtree.
            let meshes = run.iter().map(|item| item.mesh);
            match state.geometry {
                Geometry::Mesh { .. } | Geometry::Marks(Marks { source: MarkSource::Mesh { .. }, .. }) => {
                    count_uses(meshes, change, &mut counts.of_meshes, (&mut self.stamps.meshes, stamp))
                }
                Geometry::Sdf(_) => meshes.for_each(|number| self.shapes.count(number, change)),
                Geometry::Splats | Geometry::Volume => meshes.for_each(|number| self.media.count(number, change)),
                Geometry::Flat => meshes.for_each(|number| self.flat.sheets.count(number, change)),
                Geometry::Marks(_) | Geometry::Grid => {
                    meshes.for_each(|number| self.marks.count(number, change));
                }
            }
            let has_materials = match state.geometry {
                Geometry::Marks(marks) => matches!(marks.source, MarkSource::Mesh { .. }),
                _ => true,
            };
            if state.textures != 0 && has_materials {
                let materials = run.iter().map(|item| item.material);
                count_uses(materials, change, &mut counts.of_materials, (&mut self.stamps.materials, stamp));
            }
            if let Some(clip) = traits.clip.filter(|_| state.clipped) {
                for item in run {
                    let (known, uses) = self.flat.clipped.entry(item.slot).or_default();
                    (*known, *uses) = (clip, uses.wrapping_add_signed(change));
                    if *uses == 0 {
                        self.flat.clipped.remove(&item.slot);
                    }
                }
            }
            // A slot's items come and go together.
            let is_rigid = state.geometry == Geometry::Mesh { deformed: false };
            for item in run {
                let shape = grown(&mut self.slot_shapes, item.slot as usize, Shape::NOTHING);
                *shape = match *shape {
                    _ if change < 0 => Shape::NOTHING,
                    Shape::NOTHING if is_rigid => Shape(item.mesh),
                    _ => Shape::OTHER,
                };
            }
            for neighbours in run.chunk_by(|a, b| a.slot / CHUNK as u32 == b.slot / CHUNK as u32) {
                self.stamps.items.touch_chunk_of(neighbours[0].slot, stamp);
            }
        }
    }
}

/// Counts the uses of some assets, and stamps those that had none.
#[inline]
fn count_uses(
    assets: impl Iterator<Item = u32>,
    change: i32,
    uses: &mut Vec<u32>,
    (stamps, stamp): (&mut Stamps, u64),
) {
    for asset in assets {
        let uses = grown(uses, asset as usize, 0);
        if *uses == 0 {
            stamps.touch(asset as usize, stamp);
        }
        *uses = uses.wrapping_add_signed(change);
    }
}
