//! The pieces that a queue is cut into.

use std::ops::Range;

use scumble_scene::internal::Batch;

use super::scene::UploadedScene;

/// Neighbours in a queue that share a draw state, and are one draw of the hardware's.
#[derive(Debug, Clone)]
pub(crate) struct Call {
    /// An index into the render list's states.
    pub(crate) state: u32,
    pub(crate) render_layer: i16,
    /// The explicit order, as far as batches tell orders apart.
    pub(crate) order: i32,
    /// The draws before it in its queue.
    pub(crate) number: u32,
    pub(crate) kind: CallKind,
}

#[derive(Debug, Clone)]
pub(crate) enum CallKind {
    /// Instances of one mesh.
    Indexed { indices: Range<u32>, entries: Range<u32> },
    /// The same for a mesh that is not in the index buffer, and fetches its own indices.
    Pulled { indices: Range<u32>, entries: Range<u32> },
    /// Pieces of any meshes, which fetch their own indices.
    Pieces { triangles: u32, entries: Range<u32> },
    /// Items that are no meshes, by their places among the queue's [`others`](super::Queue::others). Until the queue
    /// has gathered those, by their places in the order.
    Others(Range<u32>),
}

impl Call {
    pub(super) fn new(first: &Batch, kind: CallKind) -> Self {
        Self { state: first.state, render_layer: first.render_layer, order: first.order, number: 0, kind }
    }

    /// The call for a batch that is not of meshes.
    #[inline]
    pub(super) fn of_others(scene: &UploadedScene<'_>, batch: &Batch) -> Option<Self> {
        let is_mesh = scene.state(batch.state).geometry.is_mesh();
        (!is_mesh).then(|| Self::new(batch, CallKind::Others(batch.range.clone())))
    }
}
