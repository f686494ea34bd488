//! Holds the submitted instances, and runs the stages that turn them into a view's draw list.

use bytemuck::{Pod, cast_slice, cast_slice_mut};
use rustc_hash::FxHashMap;

use crate::batch::write_commands;
use crate::submission::Submission;
use crate::threads::Threads;
use crate::{DrawList, Instance, Mesh, Transform, View};

/// Collects instances and turns them into a sorted, batched [`DrawList`] for any number of views.
#[derive(Clone, Debug)]
pub struct Assembler<P: Pod = ()> {
    meshes: FxHashMap<u32, Mesh>,
    submission: Submission,
    payloads: Vec<P>,
    parallel: bool,
}

impl<P: Pod> Default for Assembler<P> {
    fn default() -> Self {
        Self::new()
    }
}

impl<P: Pod> Assembler<P> {
    /// Makes an empty assembler.
    pub fn new() -> Self {
        Self { meshes: FxHashMap::default(), submission: Submission::new(), payloads: Vec::new(), parallel: true }
    }

    /// Sets whether large inputs use the current rayon pool, which they do by default.
    ///
    /// With `false`, submission and the assembly of every view stay on the calling thread, and no pool is started.
    pub fn set_parallel(&mut self, parallel: bool) {
        self.parallel = parallel;
    }

    /// Describes a mesh. One that is not described is never culled and sorts by its origin.
    ///
    /// Descriptions are read by [`assemble`](Self::assemble), so this may come before or after the instances.
    pub fn set_mesh(&mut self, id: u32, mesh: Mesh) {
        self.meshes.insert(id, mesh);
    }

    /// Forgets the description of a mesh, and returns it.
    pub fn remove_mesh(&mut self, id: u32) -> Option<Mesh> {
        self.meshes.remove(&id)
    }

    /// Drops the instances, and keeps the meshes and the memory.
    pub fn clear(&mut self) {
        self.submission.clear();
        self.payloads.clear();
    }

    /// The number of instances submitted.
    pub fn len(&self) -> usize {
        self.submission.len()
    }

    /// Whether no instance has been submitted.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Makes room for `additional` more instances.
    pub fn reserve(&mut self, additional: usize) {
        self.submission.reserve(additional);
        self.payloads.reserve(additional);
    }

    /// Adds an instance and returns its index, which counts from 0 after each [`clear`](Self::clear).
    ///
    /// # Panics
    ///
    /// If the assembler already holds `u32::MAX` instances.
    #[inline]
    pub fn submit(&mut self, instance: Instance<P>) -> u32 {
        let index = self.submission.push(&instance);
        self.payloads.push(instance.payload);
        index
    }

    /// Adds instances in order, as [`submit`](Self::submit) does, but faster: a large slice is read on several threads.
    pub fn submit_slice(&mut self, instances: &[Instance<P>]) {
        self.submission.extend(instances, self.parallel);
        self.payloads.extend(instances.iter().map(|instance| instance.payload));
    }

    /// Replaces the contents of `list` with the draws of `view`.
    ///
    /// The assembler is not changed, so one submission serves any number of views, from any number of threads.
    pub fn assemble(&self, view: &View, list: &mut DrawList<P>) {
        let Self { meshes, submission, payloads, .. } = self;
        let parallel = self.parallel && view.parallel;
        let DrawList { order, commands, transforms, stats, .. } = list;
        Threads::run(parallel, self.len(), |threads| {
            order.build(submission, meshes, view, threads);
            *stats = write_commands(submission, order, view.batching, threads, commands);
            let indices = if view.gather_transforms { order.indices() } else { &[] };
            let output = transforms.resize(indices.len(), Transform::IDENTITY);
            gather::<Transform>(cast_slice(&submission.transforms), indices, cast_slice_mut(output), threads);
        });

        let indices = if view.gather_payloads { list.order.indices() } else { &[] };
        let output = list.payloads.resize(indices.len(), P::zeroed());
        if size_of::<P>() > 0 {
            let (source, output) = (cast_slice(payloads), cast_slice_mut(output));
            Threads::run(parallel, indices.len(), |threads| gather::<P>(source, indices, output, threads));
        }
    }
}

/// Copies the elements at `indices` to `output`. They travel as bytes, because a `Pod` type need not be `Send`.
fn gather<T: Pod>(source: &[u8], indices: &[u32], output: &mut [u8], threads: Threads) {
    let chunks = threads.chunks(indices.len());
    chunks.for_each_with(
        output,
        |chunk| chunks.start(chunk) * size_of::<T>(),
        |range, output| {
            let source: &[T] = cast_slice(source);
            for (element, &index) in cast_slice_mut::<u8, T>(output).iter_mut().zip(&indices[range]) {
                *element = source[index as usize];
            }
        },
    );
}
