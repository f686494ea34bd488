//! The opaque items by batch, which is the default order of drawing, with a log of how each batch has changed.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use rustc_hash::FxHashMap;

use super::item::{Item, Key};
use super::rope::Rope;

/// The log keeps at least this many splices from before the last update.
const LOGGED: usize = 1 << 13;

/// What the items of a batch have in common.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "the fields are those of `Item` and `Traits`")]
pub struct BatchKey {
    pub state: u32,
    /// 0 for what is no mesh.
    pub mesh: u32,
    pub render_layer: i16,
    /// 0 for a mesh, whose ties go by its rank.
    pub order: i32,
}

/// Opaque items that can share a draw.
#[derive(Debug)]
pub struct ListedBatch {
    /// What they have in common.
    pub key: BatchKey,
    /// In traversal order. If there are none, the batch's number is free.
    pub items: Rope,
    /// Has the bits of all their layer masks, and perhaps those of items that have left.
    pub layers: u32,
    /// Of one item, at the level of detail that has the most.
    triangles: u64,
    /// Where it stands in the sequence.
    place: Option<Place>,
}

/// A batch stands where its first item does.
type Place = (i16, i32, Key);

/// Items taken from a batch, or put into it, at a position that counts all earlier splices.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names say it all")]
pub struct Splice {
    pub batch: u32,
    pub at: u32,
    pub removed: u32,
    pub inserted: u32,
}

/// How much there is of one draw state in one render layer.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names say it all")]
pub struct Tally {
    pub items: u64,
    pub triangles: u64,
}

/// The batches of a render list, by number.
#[derive(Debug, Default)]
pub struct Batches {
    all: Vec<ListedBatch>,
    numbers: FxHashMap<BatchKey, u32>,
    free: Vec<u32>,
    /// Of those that are not of meshes. The order of meshes decides nothing.
    sequence: BTreeMap<Place, u32>,
    /// Those that this update has changed.
    touched: Vec<u32>,
    log: Vec<Splice>,
    /// The splices that were dropped from the log's front.
    forgotten: u64,
    /// By render layer and state.
    pub tallies: BTreeMap<(i16, u32), Tally>,
}

impl Batches {
    /// The batch with a number.
    #[inline]
    pub fn get(&self, number: u32) -> &ListedBatch {
        &self.all[number as usize]
    }

    /// One more than the highest number.
    pub fn end(&self) -> usize {
        self.all.len()
    }

    /// The batches that are not of meshes, in drawing order.
    pub fn of_others(&self) -> impl Iterator<Item = &ListedBatch> {
        self.sequence.values().map(|&number| self.get(number))
    }

    /// The place in the log that a reader is at once it is up to date.
    pub fn log_end(&self) -> u64 {
        self.forgotten + self.log.len() as u64
    }

    /// The splices after a place in the log; `None` if it no longer goes back so far.
    pub fn splices_since(&self, place: u64) -> Option<&[Splice]> {
        self.log.get(place.checked_sub(self.forgotten)? as usize..)
    }

    pub(super) fn begin_update(&mut self) {
        if self.log.len() > 2 * LOGGED {
            self.forgotten += self.log.drain(..self.log.len() - LOGGED).len() as u64;
            self.log.shrink_to(4 * LOGGED);
        }
    }

    #[inline]
    pub(super) fn number_of(&mut self, key: BatchKey) -> u32 {
        *self.numbers.entry(key).or_insert_with(|| {
            let batch = ListedBatch { key, items: Rope::default(), layers: 0, triangles: 0, place: None };
            let number = self.free.pop().unwrap_or(self.all.len() as u32);
            match self.all.get_mut(number as usize) {
                Some(freed) => *freed = batch,
                None => self.all.push(batch),
            }
            number
        })
    }

    pub(super) fn cut(&mut self, number: u32, ranges: &[RangeInclusive<Key>]) {
        let (batch, log) = (&mut self.all[number as usize], &mut self.log);
        let (before, first) = (batch.items.len(), log.len());
        batch.items.cut(ranges, &mut |at, items| match log[first..].last_mut() {
            Some(last) if last.at as usize == at => last.removed += items.len() as u32,
            _ => log.push(Splice { batch: number, at: at as u32, removed: items.len() as u32, inserted: 0 }),
        });
        self.note(number, before);
    }

    /// Adds items in these layers, with so many triangles each.
    pub(super) fn insert(&mut self, number: u32, items: &[Item], layers: u32, triangles: u64) {
        let (batch, log) = (&mut self.all[number as usize], &mut self.log);
        let before = batch.items.len();
        // A mesh or a state changes only with all of its items, so only an empty batch can be of another kind now.
        if before == 0 {
            (batch.layers, batch.triangles) = (0, triangles);
        }
        batch.layers |= layers;
        batch.items.insert(items, &mut |at, count| {
            log.push(Splice { batch: number, at: at as u32, removed: 0, inserted: count as u32 });
        });
        self.note(number, before);
    }

    fn note(&mut self, number: u32, before: usize) {
        let batch = &self.all[number as usize];
        let (key, change) = ((batch.key.render_layer, batch.key.state), batch.items.len() as i64 - before as i64);
        let tally = self.tallies.entry(key).or_default();
        tally.items = tally.items.wrapping_add_signed(change);
        tally.triangles = tally.triangles.wrapping_add_signed(change * batch.triangles as i64);
        if tally.items == 0 {
            self.tallies.remove(&key);
        }
        self.touched.push(number);
    }

    /// Puts each batch that changed in its place, and frees those that are empty.
    pub(super) fn end_update(&mut self, is_mesh: impl Fn(u32) -> bool) {
        self.touched.sort_unstable();
        self.touched.dedup();
        // All leave before any returns, as one may take the place of another.
        self.touched.retain(|&number| {
            let ListedBatch { key, items, place, .. } = &mut self.all[number as usize];
            let first = items.first().filter(|_| !is_mesh(key.state));
            let new = first.map(|first| (key.render_layer, key.order, first.key()));
            let old = std::mem::replace(place, new);
            if let Some(old) = old.filter(|_| old != new) {
                self.sequence.remove(&old);
            }
            if items.is_empty() {
                self.numbers.remove(key);
                self.free.push(number);
            }
            old != new
        });
        for number in self.touched.drain(..) {
            self.sequence.extend(self.all[number as usize].place.map(|place| (place, number)));
        }
    }
}
