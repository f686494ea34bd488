//! One phase's items in drawing order, on the GPU.
//!
//! Meshes become a buffer of *entries*. The hardware draws those as they stand, culled on the CPU, and the compute rasteriser
//! takes them in groups. Other items keep their places among the calls, and have entries of their own.

use std::ops::Range;

use scumble_scene::View;
use scumble_scene::internal::{DrawState, Item, Merging, Ordered, Phase};

use super::call::{Call, CallKind};
use super::groups::{GroupBuffers, Groups};
use super::scene::UploadedScene;
use super::{direct, entry};
use crate::error::Result;
use crate::gpu::{GrowingBuffer, Recorder};
use crate::gpu_scene::ROW;

pub(crate) struct Queue {
    pub(crate) phase: Phase,
    /// The hardware's.
    pub(crate) calls: Vec<Call>,
    /// Of the meshes, if those are drawn as they stand.
    pub(crate) entries: GrowingBuffer,
    pub(crate) hardware_instances: u32,
    /// Of the meshes, if the compute rasteriser draws them.
    pub(crate) groups: Option<Groups>,
    group_buffers: GroupBuffers,
    /// The items that are no meshes. They are culled already, unless the order is fixed.
    pub(crate) others: Vec<Item>,
    /// A row for each of those, to bind as storage or as an instance-rate vertex buffer.
    pub(crate) other_entries: GrowingBuffer,
}

impl Queue {
    pub(super) fn new(phase: Phase) -> Self {
        let buffer = || GrowingBuffer::new("drawn items", wgpu::BufferUsages::VERTEX | wgpu::BufferUsages::STORAGE);
        let (calls, groups, group_buffers, others) = Default::default();
        Self {
            phase,
            calls,
            entries: buffer(),
            hardware_instances: 0,
            groups,
            group_buffers,
            others,
            other_entries: buffer(),
        }
    }

    pub(crate) fn draw_count(&self) -> u32 {
        (self.compute_states().count() + self.calls.len()) as u32
    }

    /// How many of the draws have another state than the one before.
    pub(crate) fn state_changes(&self) -> usize {
        let states = Vec::from_iter(self.compute_states().chain(self.calls.iter().map(|call| call.state)));
        states.chunk_by(PartialEq::eq).count()
    }

    /// That of each of the compute rasteriser's draws.
    fn compute_states(&self) -> impl Iterator<Item = u32> {
        self.groups.iter().flat_map(|groups| groups.draws.values().copied())
    }

    /// The number of the hardware's first draw. Those of the compute rasteriser are lower, and may have gaps.
    fn first_call(&self) -> u32 {
        self.groups.iter().flat_map(|groups| groups.draws.keys()).map(|(_, draw)| draw + 1).max().unwrap_or(0)
    }

    pub(crate) fn end_of_numbers(&self) -> u32 {
        self.first_call() + self.calls.len() as u32
    }

    /// Whether it has nothing in a lower render layer.
    pub(crate) fn starts_at(&self, render_layer: i16) -> bool {
        let computed = self.groups.iter().flat_map(|groups| groups.render_layers());
        self.calls.iter().map(|call| call.render_layer).chain(computed).all(|own| own >= render_layer)
    }

    pub(crate) fn has_meshes(&self) -> bool {
        self.groups.is_some() || self.calls.iter().any(|call| !matches!(call.kind, CallKind::Others(_)))
    }

    /// The calls of items that are no meshes, each with its state and its part of [`others`](Self::others).
    pub(crate) fn other_calls<'a>(
        &'a self,
        scene: &'a UploadedScene<'_>,
    ) -> impl Iterator<Item = (&'a Call, &'a DrawState, Range<u32>)> {
        let calls = if self.others.is_empty() { &[] } else { &self.calls[..] };
        calls.iter().filter_map(|call| match &call.kind {
            CallKind::Others(items) => Some((call, scene.state(call.state), items.clone())),
            _ => None,
        })
    }

    pub(crate) fn items(&self, part: Range<u32>) -> &[Item] {
        &self.others[part.start as usize..part.end as usize]
    }

    pub(super) fn clear(&mut self) {
        self.calls.clear();
        self.others.clear();
        (self.groups, self.hardware_instances) = (None, 0);
    }

    /// Uploads an order of some items into a queue that has no others yet. `is_fixed` if it holds for every camera.
    pub(super) fn fill(
        &mut self,
        recorder: &mut Recorder<'_>,
        scene: &UploadedScene<'_>,
        view: &View,
        (items, ordered): (&[Item], Ordered<'_>),
        (merging, is_fixed): (Merging, bool),
    ) -> Result<()> {
        let _span = tracing::debug_span!("upload_order").entered();
        entry::check_capacity(scene)?;
        if merging == Merging::Clusters {
            let settings = (view, is_fixed);
            self.groups = self.group_buffers.upload(recorder, scene, settings, (items, ordered), &mut self.calls)?;
        } else {
            direct::upload(recorder, scene, view, items, ordered, &mut self.entries, &mut self.calls)?;
            let meshes = ordered.batches.iter().filter(|batch| scene.state(batch.state).geometry.is_mesh());
            self.hardware_instances += meshes.map(|batch| batch.range.len() as u32).sum::<u32>();
        }
        self.gather_others(recorder, scene, |places| {
            ordered.indices[places.start as usize..places.end as usize].iter().map(|&index| items[index as usize])
        })
    }

    /// Becomes a fixed queue without those of its other items that the view hides or ghosts. The rasteriser sees to its meshes.
    pub(super) fn filter(
        &mut self,
        recorder: &mut Recorder<'_>,
        scene: &UploadedScene<'_>,
        fixed: &Self,
    ) -> Result<()> {
        self.clear();
        self.calls.clone_from(&fixed.calls);
        self.groups.clone_from(&fixed.groups);
        self.gather_others(recorder, scene, |places| {
            fixed.items(places).iter().copied().filter(|item| !scene.shown.leaves_out(scene.list, item))
        })
    }

    /// Replaces the places in each call of other items by those of the items that `items_at` gives for them.
    fn gather_others<I: Iterator<Item = Item>>(
        &mut self,
        recorder: &mut Recorder<'_>,
        scene: &UploadedScene<'_>,
        items_at: impl Fn(Range<u32>) -> I,
    ) -> Result<()> {
        self.calls.retain_mut(|call| {
            let CallKind::Others(places) = &mut call.kind else { return true };
            let first = self.others.len() as u32;
            self.others.extend(items_at(places.clone()));
            *places = first..self.others.len() as u32;
            first < places.end
        });
        self.number_calls();
        self.upload_others(recorder, scene)
    }

    pub(super) fn number_calls(&mut self) {
        for (number, call) in (self.first_call()..).zip(&mut self.calls) {
            call.number = number;
        }
    }

    pub(super) fn upload_others(&mut self, recorder: &mut Recorder<'_>, scene: &UploadedScene<'_>) -> Result<()> {
        if self.others.is_empty() {
            return Ok(());
        }
        let buffer = self.other_entries.reset(recorder.gpu, self.others.len() as u64 * ROW)?;
        recorder.write_with(buffer, 0, self.others.len(), |part| {
            self.others[part].iter().map(|item| entry::whole(scene, item, item.mesh))
        })
    }
}
