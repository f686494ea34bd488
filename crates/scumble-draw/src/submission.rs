//! The submitted instances, stored by column.
//!
//! An instance normally takes 52 bytes: its transform and the id of its [`State`].
//!
//! New states must be numbered in submission order, which is serial work. So a slice is taken in two passes. The
//! first, on any number of threads, copies the transforms and looks up the states already known. The second visits, in
//! order, only the instances that the first could not finish.

use bytemuck::Pod;

use crate::buffer::Buffer;
use crate::instance::DEFAULT_LAYERS;
use crate::prefetch::{LINE, prefetch};
use crate::span::{BLOCK, Span};
use crate::state::{State, StateTable};
use crate::threads::{Split, Threads};
use crate::{Flags, Instance, Transform};

/// The state id of an instance that is left for the second pass.
const UNFINISHED: u32 = u32::MAX;
/// This many instances of a slice go in one by one, so that most states are known when the passes start.
const LEAD: usize = 2048;
/// On one thread the two passes alternate block by block. On several, each round takes this many times what came before, so a rare
/// state is learnt before it recurs often.
const GROWTH: usize = 7;
/// How far ahead a slice is prefetched, in bytes. The processor's own prefetching stops at the end of each page.
const AHEAD: usize = 2048;

/// A column that most instances leave at its default. It is stored only as far as the last one that does not.
#[derive(Clone, Debug)]
pub(crate) struct Sparse<T> {
    values: Vec<T>,
    default: T,
}

impl<T: Copy + PartialEq> Sparse<T> {
    fn new(default: T) -> Self {
        Self { values: Vec::new(), default }
    }

    /// Sets a value beyond all those set before.
    #[inline]
    fn push(&mut self, index: usize, value: T) {
        if value != self.default {
            if self.values.len() < index {
                self.values.resize(index, self.default);
            }
            self.values.push(value);
        }
    }

    #[inline]
    pub fn get(&self, index: usize) -> T {
        self.values.get(index).copied().unwrap_or(self.default)
    }

    /// The values from `index` on, without the run of defaults that ends the column.
    #[inline]
    pub fn stored_from(&self, index: usize) -> &[T] {
        self.values.get(index..).unwrap_or_default()
    }
}

/// Everything submitted since the last `clear`, but for the payloads.
#[derive(Clone, Debug)]
pub(crate) struct Submission {
    pub transforms: Buffer<Transform>,
    /// For each instance, its index in `states`.
    pub state_ids: Buffer<u32>,
    /// One for each whole block.
    pub spans: Buffer<Span>,
    pub sort_biases: Sparse<f32>,
    pub layers: Sparse<u32>,
    pub no_culling: Sparse<bool>,
    pub no_batching: Sparse<bool>,
    pub states: StateTable,
}

impl Submission {
    pub fn new() -> Self {
        Self {
            transforms: Buffer::default(),
            state_ids: Buffer::default(),
            spans: Buffer::default(),
            sort_biases: Sparse::new(0.0),
            layers: Sparse::new(DEFAULT_LAYERS),
            no_culling: Sparse::new(false),
            no_batching: Sparse::new(false),
            states: StateTable::default(),
        }
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.state_ids.len()
    }

    pub fn clear(&mut self) {
        self.transforms.clear();
        self.state_ids.clear();
        self.spans.clear();
        self.sort_biases.values.clear();
        self.layers.values.clear();
        self.no_culling.values.clear();
        self.no_batching.values.clear();
        self.states.clear();
    }

    pub fn reserve(&mut self, additional: usize) {
        self.transforms.reserve(additional);
        self.state_ids.reserve(additional);
        self.spans.reserve(additional.div_ceil(BLOCK));
    }

    #[inline(always)]
    pub fn push<P>(&mut self, instance: &Instance<P>) -> u32 {
        let index = self.len();
        check_len(index + 1);
        let state_id = self.record(index, instance);
        self.state_ids.push(state_id);
        self.transforms.push(instance.transform);
        if index % BLOCK == BLOCK - 1 {
            self.end_block();
        }
        index as u32
    }

    #[inline(never)]
    fn end_block(&mut self) {
        self.spans.push(Span::of(&self.transforms[self.len() - BLOCK..]));
    }

    pub fn extend<P: Pod>(&mut self, instances: &[Instance<P>], parallel: bool) {
        check_len(self.len() + instances.len());
        self.reserve(instances.len());
        let lead = (self.len() + LEAD).next_multiple_of(BLOCK) - self.len();
        let (lead, rest) = instances.split_at(instances.len().min(lead));
        let (blocks, tail) = rest.split_at(rest.len() / BLOCK * BLOCK);
        for instance in lead {
            self.push(instance);
        }
        let blocks = SharedInstances(blocks);
        Threads::run(parallel, instances.len(), |threads| {
            let mut rest = blocks.get();
            while !rest.is_empty() {
                let most = if threads.is_one() { BLOCK } else { self.len().saturating_mul(GROWTH) };
                let (round, later) = rest.split_at(rest.len().min(most));
                self.extend_in_two_passes(round, threads);
                rest = later;
            }
        });
        for instance in tail {
            self.push(instance);
        }
    }

    /// Adds whole blocks to whole blocks.
    fn extend_in_two_passes<P: Pod>(&mut self, instances: &[Instance<P>], threads: Threads) {
        let (first, len) = (self.len(), self.len() + instances.len());
        let columns = Columns {
            transforms: &mut self.transforms.resize(len, Transform::IDENTITY)[first..],
            state_ids: &mut self.state_ids.resize(len, UNFINISHED)[first..],
            spans: &mut self.spans.resize(len / BLOCK, Span::EMPTY)[first / BLOCK..],
        };
        let (states, shared) = (&self.states, SharedInstances(instances));
        let start = |block| block * BLOCK;
        threads.for_each_part(columns, instances.len() / BLOCK, start, |block, columns| {
            let mut span = Span::EMPTY;
            let outputs = columns.transforms.iter_mut().zip(columns.state_ids);
            for (instance, (transform, state_id)) in shared.get()[start(block)..].iter().zip(outputs) {
                prefetch(instance, AHEAD);
                prefetch(instance, AHEAD + LINE);
                *transform = instance.transform;
                span = span.with(&instance.transform);
                let plain = instance.sort_bias == 0.0 && instance.layers == DEFAULT_LAYERS && instance.flags.is_empty();
                *state_id = if plain { states.find(State::of(instance)).unwrap_or(UNFINISHED) } else { UNFINISHED };
            }
            columns.spans[0] = span;
        });

        for (block, instances) in instances.chunks(BLOCK).enumerate() {
            let first = first + start(block);
            if self.state_ids[first..][..BLOCK].contains(&UNFINISHED) {
                for (index, instance) in (first..).zip(instances) {
                    if self.state_ids[index] == UNFINISHED {
                        self.state_ids[index] = self.record(index, instance);
                    }
                }
            }
        }
    }

    /// Stores an instance in the sparse columns, and returns the id of its state.
    #[inline(always)]
    fn record<P>(&mut self, index: usize, instance: &Instance<P>) -> u32 {
        self.sort_biases.push(index, instance.sort_bias);
        self.layers.push(index, instance.layers);
        self.no_culling.push(index, instance.flags.contains(Flags::NO_CULLING));
        self.no_batching.push(index, instance.flags.contains(Flags::NO_BATCHING));
        self.states.intern(State::of(instance))
    }

    /// The state of the instance at `index`.
    #[inline]
    pub fn state_of(&self, index: u32) -> &State {
        &self.states.all()[self.state_ids[index as usize] as usize]
    }
}

/// What the first pass writes, for some whole blocks.
struct Columns<'a> {
    transforms: &'a mut [Transform],
    state_ids: &'a mut [u32],
    spans: &'a mut [Span],
}

impl Split for Columns<'_> {
    fn split(self, at: usize) -> (Self, Self) {
        let (transforms, state_ids, spans) =
            (self.transforms.split(at), self.state_ids.split(at), self.spans.split(at / BLOCK));
        (
            Self { transforms: transforms.0, state_ids: state_ids.0, spans: spans.0 },
            Self { transforms: transforms.1, state_ids: state_ids.1, spans: spans.1 },
        )
    }
}

#[inline]
fn check_len(len: usize) {
    assert!(u32::try_from(len).is_ok(), "an assembler holds at most u32::MAX instances");
}

/// Instances that other threads may read, though `Pod` alone does not make their payloads `Sync`.
struct SharedInstances<'a, P>(&'a [Instance<P>]);

// SAFETY: the payload is the only field that might not be `Sync`, and nothing in this module touches it. Being `Pod`,
// it has no interior mutability, so nothing else changes the instances meanwhile.
unsafe impl<P: Pod> Sync for SharedInstances<'_, P> {}

impl<P> SharedInstances<'_, P> {
    fn get(&self) -> &[Instance<P>] {
        self.0
    }
}
