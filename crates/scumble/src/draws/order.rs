//! Keeps each queue for as long as its order holds.
//!
//! An order with no depth key is *fixed*: it belongs to the scene, and lasts until the scene's structure changes. Any
//! other is *sorted* for one camera, and belongs to the view.

use scumble_scene::internal::methods::*;
use scumble_scene::internal::{Orderer, Phase, Revision};
use scumble_scene::{OpaqueSort, View};

use super::queue::{Queue, culls_on_gpu};
use super::scene::UploadedScene;
use crate::error::Result;
use crate::gpu::Recorder;
use crate::view::GpuView;

/// The number of fixed orders that stay on the GPU, for views that differ in layer mask or sort mode.
const MAX_FIXED: usize = 16;

/// Everything that a fixed order depends on.
#[derive(Clone, Copy, PartialEq)]
struct FixedKey {
    structure: u64,
    sort: OpaqueSort,
    layers: u32,
    batching: bool,
    lod: bool,
}

/// The fixed orders of one scene, and the memory that sorts it.
#[derive(Default)]
pub(crate) struct Orders {
    /// The most recently used last. One that has no key failed to upload.
    fixed: Vec<(Option<FixedKey>, Queue)>,
    orderer: Orderer,
}

impl Orders {
    fn fixed(&mut self, recorder: &mut Recorder<'_>, scene: &UploadedScene<'_>, view: &View) -> Result<&Queue> {
        let View { opaque_sort: sort, layers, batching, lod, .. } = *view;
        let key = FixedKey { structure: scene.list.structure, sort, layers, batching, lod };
        let is_outdated = |known: &Option<FixedKey>| known.is_none_or(|known| known.structure != key.structure);
        let reusable = (self.fixed.iter().position(|(known, _)| *known == Some(key)))
            .or_else(|| self.fixed.iter().position(|(known, _)| is_outdated(known)))
            .or((self.fixed.len() == MAX_FIXED).then_some(0));
        let found = reusable.map_or_else(|| (None, Queue::new(Phase::Opaque)), |found| self.fixed.remove(found));
        let (known, queue) = self.fixed.push_mut(found);
        if known.take() != Some(key) {
            queue.clear();
            recorder.stats.items_sorted += scene.list.opaque.len();
            // An orderer of its own, as one that has held every opaque item is too large to keep for a rare event.
            queue.fill(
                recorder,
                scene,
                view,
                Orderer::default().fixed(scene.posed.scene, view, Phase::Opaque),
                true,
            )?;
        }
        *known = Some(key);
        if let Some(groups) = &mut queue.groups {
            groups.describe(recorder, scene)?;
        }
        Ok(queue)
    }
}

struct Sorted {
    key: Option<(Revision, View)>,
    queue: Queue,
}

impl Sorted {
    fn update(
        &mut self,
        recorder: &mut Recorder<'_>,
        scene: &UploadedScene<'_>,
        view: &GpuView<'_>,
        orderer: &mut Orderer,
    ) -> Result<&Queue> {
        let (revision, items) = (scene.posed.revision(), scene.list.items(self.queue.phase));
        if self.key.as_ref().is_some_and(|(known, of)| *known == revision && of == view.settings) {
            return Ok(&self.queue);
        }
        self.key = None;
        self.queue.clear();
        if !items.is_empty() {
            recorder.stats.items_sorted += items.len();
            let mut settings = view.settings.clone();
            // Warming is for what the camera may turn to, as well.
            settings.culling &= !recorder.gpu.is_warming;
            let ordered = orderer.sorted(&scene.posed, &settings, &view.frame, self.queue.phase);
            self.queue.fill(recorder, scene, &settings, ordered, false)?;
            if let Some(groups) = &mut self.queue.groups {
                groups.describe(recorder, scene)?;
            }
            self.key = Some((revision, settings));
        }
        Ok(&self.queue)
    }
}

/// The sorted orders of one view.
pub(crate) struct SortedQueues {
    opaque: Sorted,
    blended: Sorted,
}

impl Default for SortedQueues {
    fn default() -> Self {
        let [opaque, blended] =
            [Phase::Opaque, Phase::Blended].map(|phase| Sorted { key: None, queue: Queue::new(phase) });
        Self { opaque, blended }
    }
}

impl SortedQueues {
    /// The opaque and the blended queue of the view.
    pub(crate) fn both<'a>(
        &'a mut self,
        recorder: &mut Recorder<'_>,
        scene: &UploadedScene<'_>,
        view: &GpuView<'_>,
        orders: &'a mut Orders,
    ) -> Result<[&'a Queue; 2]> {
        let blended = self.blended.update(recorder, scene, view, &mut orders.orderer)?;
        Ok([opaque(&mut self.opaque, recorder, scene, view, orders)?, blended])
    }

    /// The opaque queue of a view that draws nothing else.
    pub(crate) fn opaque<'a>(
        &'a mut self,
        recorder: &mut Recorder<'_>,
        scene: &UploadedScene<'_>,
        view: &GpuView<'_>,
        orders: &'a mut Orders,
    ) -> Result<&'a Queue> {
        opaque(&mut self.opaque, recorder, scene, view, orders)
    }
}

fn opaque<'a>(
    sorted: &'a mut Sorted,
    recorder: &mut Recorder<'_>,
    scene: &UploadedScene<'_>,
    view: &GpuView<'_>,
    orders: &'a mut Orders,
) -> Result<&'a Queue> {
    let count = scene.list.opaque.len();
    if count > 0
        && view.settings.has_fixed_order(Phase::Opaque)
        && culls_on_gpu(&recorder.gpu.settings, Phase::Opaque, count)
    {
        orders.fixed(recorder, scene, view.settings)
    } else {
        sorted.update(recorder, scene, view, &mut orders.orderer)
    }
}
