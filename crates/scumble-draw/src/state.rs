//! The fields of an instance that decide its batch, and the table that numbers their distinct values.
//!
//! States are numbered as they are first seen. That number is the rank that the ordering rules give a batch, and it
//! is small however large and sparse the caller's ids are.

use rustc_hash::FxHashMap;

use crate::{Instance, Pass};

/// What the members of a batch have in common.
///
/// Fields are paired in words, to be hashed and compared in fewer steps. They are stored that way too: a word loaded
/// just after its halves were stored stalls the processor for as long as a whole submit takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(C, packed(4))]
pub(crate) struct State {
    material_and_mesh: u64,
    phase_and_program: u64,
    /// The explicit order, as an unsigned number that sorts alike.
    pub order: u32,
}

const _: () = assert!(size_of::<State>() == 20);

const PASS_COUNT: u32 = Pass::ALL.len() as u32;

impl State {
    #[inline]
    pub fn of<P>(instance: &Instance<P>) -> Self {
        let Instance { mesh, material, program, order, render_layer, pass, .. } = *instance;
        let phase = u32::from((render_layer ^ i16::MIN).cast_unsigned()) * PASS_COUNT + pass as u32;
        let pair = |high: u32, low: u32| u64::from(high) << u32::BITS | u64::from(low);
        Self {
            material_and_mesh: pair(material, mesh),
            phase_and_program: pair(phase, program),
            order: (order ^ i32::MIN).cast_unsigned(),
        }
    }

    /// The same state with the lowest explicit order, for grouping states that differ only in that.
    pub fn without_order(self) -> Self {
        Self { order: 0, ..self }
    }

    pub fn mesh(&self) -> u32 {
        self.material_and_mesh as u32
    }

    pub fn material(&self) -> u32 {
        (self.material_and_mesh >> u32::BITS) as u32
    }

    pub fn program(&self) -> u32 {
        self.phase_and_program as u32
    }

    /// Render layer and pass, as one number that sorts by both.
    pub fn phase(&self) -> u32 {
        (self.phase_and_program >> u32::BITS) as u32
    }

    pub fn pass(&self) -> Pass {
        Pass::ALL[(self.phase() % PASS_COUNT) as usize]
    }

    pub fn render_layer(&self) -> i16 {
        (self.phase() / PASS_COUNT) as i16 ^ i16::MIN
    }

    /// Whether the two differ at most in explicit order, and so can share a command.
    pub fn draws_like(&self, other: &Self) -> bool {
        (self.material_and_mesh == other.material_and_mesh) & (self.phase_and_program == other.phase_and_program)
    }
}

/// The distinct states of a submission.
#[derive(Clone, Debug, Default)]
pub(crate) struct StateTable {
    states: Vec<State>,
    ids: FxHashMap<State, u32>,
}

impl StateTable {
    /// The states by id, which is the order of their first instances.
    #[inline]
    pub fn all(&self) -> &[State] {
        &self.states
    }

    pub fn clear(&mut self) {
        self.states.clear();
        self.ids.clear();
    }

    #[inline(always)]
    pub fn find(&self, state: State) -> Option<u32> {
        self.ids.get(&state).copied()
    }

    #[inline(always)]
    pub fn intern(&mut self, state: State) -> u32 {
        self.find(state).unwrap_or_else(|| self.add(state))
    }

    #[cold]
    fn add(&mut self, state: State) -> u32 {
        let id = self.states.len() as u32;
        self.states.push(state);
        self.ids.insert(state, id);
        id
    }
}
