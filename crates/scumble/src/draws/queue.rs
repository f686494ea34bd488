//! One phase's items in drawing order, on the GPU.
//!
//! Meshes become a buffer of *entries* that the vertex stage reads at instance rate. It is either drawn as it stands,
//! having been culled on the CPU, or culled and compacted on the GPU into indirect draws. Other items keep their places
//! among the calls, and have entries of their own.

use std::ops::Range;

use scumble_scene::View;
use scumble_scene::internal::{DrawState, Item, Ordered, Phase};

use super::call::{Call, CallKind};
use super::groups::{GroupBuffers, Groups};
use super::scene::UploadedScene;
use super::{direct, entry};
use crate::error::Result;
use crate::gpu::{GrowingBuffer, Recorder};
use crate::gpu_scene::ROW;
use crate::settings::{DrawPath, RasterPath, Settings};

/// With fewer opaque items than this, culling them on the CPU costs less than the cull pass does.
const CULL_ON_GPU_FROM: usize = 512;

pub(crate) struct Queue {
    pub(crate) phase: Phase,
    /// In ascending render layers.
    pub(crate) calls: Vec<Call>,
    /// Of the meshes, if those are drawn as they stand.
    pub(crate) entries: GrowingBuffer,
    /// Of the meshes, if the GPU culls them.
    pub(super) groups: Option<Groups>,
    group_buffers: GroupBuffers,
    /// The items that are no meshes. They are culled already, unless the order is fixed.
    pub(crate) others: Vec<Item>,
    /// A row for each of those, to bind as storage or as an instance-rate vertex buffer.
    pub(crate) other_entries: GrowingBuffer,
}

pub(super) fn culls_on_gpu(settings: &Settings, phase: Phase, items: usize) -> bool {
    match settings.draw_path {
        DrawPath::Direct => false,
        DrawPath::Indirect => true,
        DrawPath::Auto => {
            phase == Phase::Opaque && (items >= CULL_ON_GPU_FROM || settings.raster_path == RasterPath::Compute)
        }
    }
}

impl Queue {
    pub(super) fn new(phase: Phase) -> Self {
        let buffer = || GrowingBuffer::new("drawn items", wgpu::BufferUsages::VERTEX | wgpu::BufferUsages::STORAGE);
        let (calls, groups, group_buffers, others) = Default::default();
        Self { phase, calls, entries: buffer(), groups, group_buffers, others, other_entries: buffer() }
    }

    pub(crate) fn draw_count(&self) -> u32 {
        self.calls.last().map_or(0, |last| last.number + last.draw_count())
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
        self.groups = None;
    }

    /// Uploads an order of some items into a queue that is clear. `is_fixed` if it holds for every camera.
    pub(super) fn fill(
        &mut self,
        recorder: &mut Recorder<'_>,
        scene: &UploadedScene<'_>,
        view: &View,
        (items, ordered): (&[Item], Ordered<'_>),
        is_fixed: bool,
    ) -> Result<()> {
        let _span = tracing::debug_span!("upload_order").entered();
        entry::check_capacity(scene)?;
        if culls_on_gpu(&recorder.gpu.settings, self.phase, items.len()) {
            let settings = (view, self.phase, is_fixed);
            self.groups = self.group_buffers.upload(recorder, scene, settings, (items, ordered), &mut self.calls)?;
        } else {
            direct::upload(recorder, scene, view, items, ordered, &mut self.entries, &mut self.calls)?;
        }
        self.gather_others(recorder, scene, |places| {
            ordered.indices[places.start as usize..places.end as usize].iter().map(|&index| items[index as usize])
        })
    }

    /// Becomes a fixed queue without those of its other items that the view hides or ghosts. The cull pass sees to its meshes.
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
        let mut number = 0;
        for call in &mut self.calls {
            call.number = number;
            number += call.draw_count();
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
