//! Keeps each phase's queue for as long as its order holds.

use scumble_scene::internal::{Orderer, Phase, Revision};
use scumble_scene::{OpaqueSort, View};

use super::groups::Groups;
use super::kinds::Others;
use super::{Call, direct, entry};
use crate::context::Context;
use crate::error::Result;
use crate::gpu::{GrowingBuffer, Recorder};
use crate::settings::{DrawPath, RasterPath, Settings};

/// With fewer opaque items than this, culling them on the CPU costs less than the cull pass does.
const CULL_ON_GPU_FROM: usize = 512;
/// The number of fixed orders that stay on the GPU, for views that differ in layer mask or sort mode.
const MAX_FIXED: usize = 8;

/// Everything that an order depends on.
#[derive(Debug, Clone, PartialEq)]
enum Validity {
    Never,
    Fixed { structure: u64, sort: OpaqueSort, layers: u32, batching: bool, lod: bool },
    Sorted(Revision, Box<View>),
}

impl Validity {
    fn sorted(context: &Context<'_>) -> Self {
        Self::Sorted(context.posed.revision(), Box::new(context.view.clone()))
    }
}

/// One phase's items in drawing order, on the GPU.
pub(crate) struct Queue {
    validity: Validity,
    pub(super) phase: Phase,
    pub(super) entries: GrowingBuffer,
    /// In ascending render layers.
    pub(super) calls: Vec<Call>,
    /// `None` if the entries are drawn as they stand.
    pub(super) groups: Option<Groups>,
    pub(super) others: Others,
}

impl Queue {
    fn new(phase: Phase) -> Self {
        let entries = GrowingBuffer::new("drawn items", wgpu::BufferUsages::VERTEX | wgpu::BufferUsages::STORAGE);
        Self { validity: Validity::Never, phase, entries, calls: Vec::new(), groups: None, others: Others::default() }
    }

    fn update(
        &mut self,
        recorder: &mut Recorder<'_>,
        context: &Context<'_>,
        orderer: &mut Orderer,
        validity: Validity,
    ) -> Result<()> {
        let items = context.list.items(self.phase);
        if self.validity != validity {
            (self.validity, self.groups) = (Validity::Never, None);
            self.calls.clear();
            self.others.clear();
            if items.is_empty() {
                return Ok(());
            }
            entry::check_capacity(context)?;
            recorder.gpu.stats.items_sorted += items.len();
            let fixed = matches!(validity, Validity::Fixed { .. });
            let ordered = match fixed {
                true => orderer.fixed(context.posed.scene, context.view, self.phase),
                false => orderer.sorted(&context.posed, context.view, &context.frame, self.phase),
            };
            let _span = tracing::debug_span!("upload_order").entered();
            if !culls_on_gpu(&recorder.gpu.settings, self.phase, items.len()) {
                direct::upload(recorder, context, items, ordered, &mut self.entries, &mut self.calls)?;
            } else if !ordered.batches.is_empty() {
                let groups = Groups::upload(recorder, context, self.phase, ordered, fixed, &mut self.entries)?;
                self.calls = groups.calls(recorder.gpu, context);
                self.groups = Some(groups);
            }
            self.others.gather(recorder, context, items, ordered, &mut self.calls)?;
            self.validity = validity;
        }
        self.groups.as_mut().map_or(Ok(()), |groups| groups.describe(recorder, context, self.entries.get()))
    }
}

fn culls_on_gpu(settings: &Settings, phase: Phase, items: usize) -> bool {
    match settings.draw_path {
        DrawPath::Direct => false,
        DrawPath::Indirect => true,
        DrawPath::Auto => {
            phase == Phase::Opaque && (items >= CULL_ON_GPU_FROM || settings.raster_path == RasterPath::Compute)
        }
    }
}

/// The queues of one scene.
pub(crate) struct Queues {
    /// The most recently used last.
    fixed: Vec<Queue>,
    opaque: Queue,
    blended: Queue,
    orderer: Orderer,
}

impl Default for Queues {
    fn default() -> Self {
        let (opaque, blended) = (Queue::new(Phase::Opaque), Queue::new(Phase::Blended));
        Self { fixed: Vec::new(), opaque, blended, orderer: Orderer::default() }
    }
}

impl Queues {
    /// The opaque and the blended queue of a view.
    pub(crate) fn update(&mut self, recorder: &mut Recorder<'_>, context: &Context<'_>) -> Result<[&Queue; 2]> {
        self.blended.update(recorder, context, &mut self.orderer, Validity::sorted(context))?;
        let fixed = self.update_opaque(recorder, context)?;
        Ok([self.current_opaque(fixed), &self.blended])
    }

    /// The opaque queue of a view that draws nothing else.
    pub(crate) fn opaque(&mut self, recorder: &mut Recorder<'_>, context: &Context<'_>) -> Result<&Queue> {
        let fixed = self.update_opaque(recorder, context)?;
        Ok(self.current_opaque(fixed))
    }

    fn current_opaque(&self, fixed: bool) -> &Queue {
        self.fixed.last().filter(|_| fixed).unwrap_or(&self.opaque)
    }

    /// Returns whether the order is a fixed one.
    fn update_opaque(&mut self, recorder: &mut Recorder<'_>, context: &Context<'_>) -> Result<bool> {
        let (view, list) = (context.view, context.list);
        if !(view.has_fixed_order(Phase::Opaque)
            && culls_on_gpu(&recorder.gpu.settings, Phase::Opaque, list.opaque.len()))
        {
            self.opaque.update(recorder, context, &mut self.orderer, Validity::sorted(context))?;
            return Ok(false);
        }

        let View { opaque_sort: sort, layers, batching, lod, .. } = *view;
        let validity = Validity::Fixed { structure: list.structure, sort, layers, batching, lod };
        let outdated =
            |queue: &Queue| !matches!(queue.validity, Validity::Fixed { structure, .. } if structure == list.structure);
        let reusable = (self.fixed.iter().position(|queue| queue.validity == validity))
            .or_else(|| self.fixed.iter().position(outdated))
            .or((self.fixed.len() == MAX_FIXED).then_some(0));
        let queue = reusable.map_or_else(|| Queue::new(Phase::Opaque), |found| self.fixed.remove(found));
        let queue = self.fixed.push_mut(queue);
        // An orderer of its own, as one that has held every opaque item is too large to keep for a rare event.
        queue.update(recorder, context, &mut Orderer::default(), validity)?;
        Ok(true)
    }
}
