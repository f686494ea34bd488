//! Puts the instances that a view sees in draw order.
//!
//! Keys are sorted upper half first. One counting pass groups the instances by slot, which finishes the modes that
//! have no depth key. Then each slot that has one is sorted by it on its own, so opaque instances never pay for the
//! depth bits of blended ones.

use bytemuck::cast_slice;
use fearless_simd::Level;
use rustc_hash::FxHashMap;

use crate::buffer::Buffer;
use crate::distribute::{Digit, bucket_start, counters_per_chunk, distribute};
use crate::key::{Key, SLOT_SHIFT};
use crate::keying::Keyer;
use crate::plan::{Plan, SlotSort};
use crate::sort::SortScratch;
use crate::submission::Submission;
use crate::threads::Threads;
use crate::{Mesh, View};

/// With fewer instances than this for each slot in a chunk, summing the chunks' counters outweighs the threads.
const INSTANCES_PER_COUNTER: usize = 8;

#[derive(Clone, Debug, Default)]
pub(crate) struct Order {
    pub plan: Plan,
    /// Where each slot of the plan ends in `indices`.
    pub slot_ends: Vec<u32>,
    /// The level of each drawn instance, by submission index. Empty if every level is 0.
    pub lods: Buffer<u8>,
    indices: Buffer<u32>,
    keys: Buffer<Key>,
    counters: Buffer<u32>,
    scratch: SortScratch,
}

impl Order {
    pub fn indices(&self) -> &[u32] {
        &self.indices
    }

    pub fn build(&mut self, submission: &Submission, meshes: &FxHashMap<u32, Mesh>, view: &View, threads: Threads) {
        self.plan.build(submission.states.all(), meshes, view, threads, &mut self.scratch);
        self.write_keys(submission, view, threads);
        self.group_by_slot(threads);
        self.sort_slots(submission, threads);
    }

    fn write_keys(&mut self, submission: &Submission, view: &View, threads: Threads) {
        let len = submission.len();
        let has_lods = !self.plan.lods.is_empty();
        let keys = self.keys.resize(len, Key::default());
        let lods = self.lods.resize(if has_lods { len } else { 0 }, 0);
        let (keyer, level) = (Keyer::new(submission, &self.plan, view), Level::new());
        let outputs = (keys, has_lods.then_some(lods));
        threads.chunks(len).for_each(outputs, |range, (keys, lods)| keyer.write(level, range.start, keys, lods));
    }

    /// Culled instances are sorted too, into the last bucket, and then cut off: that takes no branch.
    fn group_by_slot(&mut self, threads: Threads) {
        let (len, slots) = (self.keys.len(), self.plan.slots.len());
        let digit = Digit { base: 0, shift: SLOT_SHIFT, mask: u32::MAX, buckets: slots + 1 };
        let chunks = threads.chunks(len).at_most(len / INSTANCES_PER_COUNTER / digit.buckets);
        let counters = self.counters.resize(chunks.count * counters_per_chunk(digit.buckets), 0);
        let indices = self.indices.resize(len, 0);
        let ends = distribute(cast_slice(&self.keys), digit, chunks, counters, indices, |index, _| index as u32);
        self.slot_ends.clear();
        self.slot_ends.extend_from_slice(&ends[..slots]);
        self.indices.resize(bucket_start(ends, slots), 0);
    }

    fn sort_slots(&mut self, submission: &Submission, threads: Threads) {
        let keys = &*self.keys;
        let depth = |index: u32| keys[index as usize].depth();
        let mut first = 0;
        for run in self.plan.slots.chunk_by(|a, b| a.sort == b.sort) {
            let start = |slot| bucket_start(&self.slot_ends, first + slot);
            let sort = run[0].sort;
            if sort != SlotSort::None {
                let sorter = self.scratch.sorter(&mut self.indices[start(0)..start(run.len())]);
                threads.for_each_part(sorter, run.len(), start, |_, mut slot| match sort {
                    SlotSort::DepthThenOrder => slot.sort_then(threads, depth, |i| submission.state_of(i).order),
                    _ => slot.sort(threads, depth),
                });
            }
            first += run.len();
        }
    }
}
