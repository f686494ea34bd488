//! The submitted instances, stored by column.
//!
//! The six fields that decide an instance's batch are interned as one [`State`], so an instance normally takes
//! 52 bytes: its transform and the id of its state. States are numbered as they are first seen. That number is the
//! rank that the ordering rules give a batch, and it is small however large and sparse the caller's ids are.

use std::hash::{Hash, Hasher};

use rustc_hash::FxHashMap;

use crate::instance::DEFAULT_LAYERS;
use crate::{Flags, Instance, Pass, Transform};

/// What the members of a batch have in common.
#[derive(Clone, Copy, Debug, Eq)]
pub(crate) struct State {
    pub mesh: u32,
    pub material: u32,
    pub program: u32,
    pub order: i32,
    pub render_layer: i16,
    pub pass: Pass,
}

impl State {
    #[inline]
    fn of<P>(instance: &Instance<P>) -> Self {
        let Instance { mesh, material, program, order, render_layer, pass, .. } = *instance;
        Self { mesh, material, program, order, render_layer, pass }
    }

    /// Render layer and pass, as one number that sorts by both.
    #[inline]
    pub fn phase(&self) -> u32 {
        u32::from(self.render_layer.abs_diff(i16::MIN)) * Pass::COUNT as u32 + self.pass as u32
    }

    /// The explicit order, as an unsigned number that sorts alike.
    #[inline]
    pub fn order_key(&self) -> u32 {
        self.order.abs_diff(i32::MIN)
    }

    /// Every field, packed: hashing or comparing three words is quicker than six fields.
    #[inline]
    fn words(&self) -> [u64; 3] {
        let pair = |high: u32, low: u32| u64::from(high) << u32::BITS | u64::from(low);
        [pair(self.material, self.mesh), pair(self.order_key(), self.program), self.phase().into()]
    }
}

impl PartialEq for State {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        // Comparing the arrays would store the words and reload them as a vector, which stalls for most of a submit.
        let (a, b) = (self.words(), other.words());
        (a[0] ^ b[0]) | (a[1] ^ b[1]) | (a[2] ^ b[2]) == 0
    }
}

impl Hash for State {
    #[inline]
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.words().into_iter().for_each(|word| hasher.write_u64(word));
    }
}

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
    pub transforms: Vec<Transform>,
    /// For each instance, its index in `states`.
    pub state_ids: Vec<u32>,
    pub sort_biases: Sparse<f32>,
    pub layers: Sparse<u32>,
    pub no_culling: Sparse<bool>,
    pub no_batching: Sparse<bool>,
    /// The distinct states, in the order of their first instances.
    pub states: Vec<State>,
    ids_by_state: FxHashMap<State, u32>,
}

impl Submission {
    pub fn new() -> Self {
        Self {
            transforms: Vec::new(),
            state_ids: Vec::new(),
            sort_biases: Sparse::new(0.0),
            layers: Sparse::new(DEFAULT_LAYERS),
            no_culling: Sparse::new(false),
            no_batching: Sparse::new(false),
            states: Vec::new(),
            ids_by_state: FxHashMap::default(),
        }
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.state_ids.len()
    }

    pub fn clear(&mut self) {
        self.transforms.clear();
        self.state_ids.clear();
        self.sort_biases.values.clear();
        self.layers.values.clear();
        self.no_culling.values.clear();
        self.no_batching.values.clear();
        self.states.clear();
        self.ids_by_state.clear();
    }

    pub fn reserve(&mut self, additional: usize) {
        self.transforms.reserve(additional);
        self.state_ids.reserve(additional);
    }

    #[inline(always)]
    pub fn push<P>(&mut self, instance: &Instance<P>) -> u32 {
        let index = self.len();
        assert!(index < u32::MAX as usize, "an assembler holds at most u32::MAX instances");
        let state = State::of(instance);
        let id = match self.ids_by_state.get(&state) {
            Some(&id) => id,
            None => self.add_state(state),
        };
        self.state_ids.push(id);
        self.transforms.push(instance.transform);
        self.sort_biases.push(index, instance.sort_bias);
        self.layers.push(index, instance.layers);
        self.no_culling.push(index, instance.flags.contains(Flags::NO_CULLING));
        self.no_batching.push(index, instance.flags.contains(Flags::NO_BATCHING));
        index as u32
    }

    #[cold]
    fn add_state(&mut self, state: State) -> u32 {
        let id = self.states.len() as u32;
        self.states.push(state);
        self.ids_by_state.insert(state, id);
        id
    }

    /// The state of the instance at `index`.
    #[inline]
    pub fn state_of(&self, index: u32) -> &State {
        &self.states[self.state_ids[index as usize] as usize]
    }
}
