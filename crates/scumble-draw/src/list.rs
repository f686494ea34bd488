//! The assembler's output for one view.

use crate::buffer::Buffer;
use crate::order::Order;
use crate::{Pass, Transform};

/// One instanced draw.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Command {
    /// The pass it belongs to.
    pub pass: Pass,
    /// The render layer it belongs to.
    pub render_layer: i16,
    /// The program to bind.
    pub program: u32,
    /// The material to bind.
    pub material: u32,
    /// The mesh to draw.
    pub mesh: u32,
    /// The mesh's level of detail; 0 is the finest.
    pub lod: u8,
    /// Where its instances start in the list's indices, transforms and payloads.
    pub first_instance: u32,
    /// How many instances it draws; at least one.
    pub instance_count: u32,
}

impl Command {
    /// The positions of its instances in the list's indices, transforms and payloads.
    pub fn instances(&self) -> std::ops::Range<u32> {
        self.first_instance..self.first_instance + self.instance_count
    }
}

/// The counts of one assembly.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// Instances in the assembler.
    pub submitted: u32,
    /// Instances left out by the frustum or the layer mask.
    pub culled: u32,
    /// Instances in the list.
    pub drawn: u32,
    /// Commands in the list.
    pub draws: u32,
    /// Commands whose program or material differs from the one before. The first command counts.
    pub state_changes: u32,
}

/// The draws of one view, in order. Keep it between frames: it holds the working memory too.
#[derive(Clone, Debug)]
pub struct DrawList<P = ()> {
    pub(crate) commands: Buffer<Command>,
    pub(crate) order: Order,
    pub(crate) transforms: Buffer<Transform>,
    pub(crate) payloads: Buffer<P>,
    pub(crate) stats: Stats,
}

impl<P> DrawList<P> {
    /// Makes an empty list.
    pub fn new() -> Self {
        Self {
            commands: Buffer::default(),
            order: Order::default(),
            transforms: Buffer::default(),
            payloads: Buffer::default(),
            stats: Stats::default(),
        }
    }

    /// The draws, in the order to issue them.
    pub fn commands(&self) -> &[Command] {
        &self.commands
    }

    /// The submission index of each drawn instance, in draw order.
    pub fn indices(&self) -> &[u32] {
        self.order.indices()
    }

    /// The transforms in draw order; empty unless the view set `gather_transforms`.
    pub fn transforms(&self) -> &[Transform] {
        &self.transforms
    }

    /// The payloads in draw order; empty unless the view set `gather_payloads`.
    pub fn payloads(&self) -> &[P] {
        &self.payloads
    }

    /// The counts of the last assembly.
    pub fn stats(&self) -> Stats {
        self.stats
    }
}

impl<P> Default for DrawList<P> {
    fn default() -> Self {
        Self::new()
    }
}
