//! Keeps each queue for as long as its order holds.
//!
//! An order with no depth key is *fixed*, and belongs to the scene. The default one is [patched](super::patched) as the scene
//! changes, and the others are assembled again. Any other order is *sorted* for one camera, and belongs to the view.

use rayon::prelude::*;
use scumble_scene::internal::methods::*;
use scumble_scene::internal::{Item, Orderer, Phase, Revision};
use scumble_scene::{OpaqueSort, View};

use super::patched::Patched;
use super::queue::{Queue, culls_on_gpu};
use super::scene::UploadedScene;
use crate::error::Result;
use crate::gpu::Recorder;
use crate::view::GpuView;

/// The number of fixed orders that stay on the GPU, for views that differ in layer mask or sort mode.
const MAX_FIXED: usize = 16;
/// A patched order has a draw for each explicit order. With more batches that have one, the assembler's fewer draws win.
const MAX_ORDERED: usize = 256;

/// All of a view that a fixed order depends on.
#[derive(Clone, Copy, PartialEq)]
struct FixedKey {
    sort: OpaqueSort,
    layers: u32,
    batching: bool,
    lod: bool,
}

enum Source {
    Patched(Box<Patched>),
    /// With the scene's structure and the stamp of its meshes, unless it failed to upload.
    Assembled(Option<[u64; 2]>),
}

struct Fixed {
    key: FixedKey,
    source: Source,
    queue: Queue,
}

/// The fixed orders of one scene, and the memory that sorts it.
#[derive(Default)]
pub(crate) struct Orders {
    /// The most recently used last.
    fixed: Vec<Fixed>,
    orderer: Orderer,
}

impl Orders {
    fn fixed(&mut self, recorder: &mut Recorder<'_>, scene: &UploadedScene<'_>, view: &View) -> Result<&Queue> {
        let (View { opaque_sort: sort, layers, batching, lod, .. }, list) = (view, scene.list);
        let key = FixedKey { sort: *sort, layers: *layers, batching: *batching, lod: *lod };
        let can_patch = key.sort == OpaqueSort::State
            && key.batching
            && !list.has_unbatched()
            && list.batches.ordered <= MAX_ORDERED;
        let known = self.fixed.iter().position(|known| known.key == key).map(|found| self.fixed.remove(found));
        let known = known.filter(|known| matches!(known.source, Source::Patched(_)) == can_patch);
        self.fixed.drain(..(self.fixed.len() + 1).saturating_sub(MAX_FIXED));
        let Fixed { source, queue, .. } = self.fixed.push_mut(known.unwrap_or_else(|| {
            let source = if can_patch { Source::Patched(Box::default()) } else { Source::Assembled(None) };
            Fixed { key, source, queue: Queue::new(Phase::Opaque) }
        }));

        let now = Some([list.structure, scene.posed.scene.mesh_arena().stamp()]);
        match source {
            Source::Patched(patched) => patched.update(recorder, scene, view, queue)?,
            Source::Assembled(seen) if *seen == now => {}
            Source::Assembled(seen) => {
                *seen = None;
                queue.clear();
                // An orderer of its own, as one that has held every opaque item is too large to keep for a rare event.
                let (items, mut orderer) = (list.items(Phase::Opaque), Orderer::default());
                recorder.stats.items_sorted += items.len();
                queue.fill(
                    recorder,
                    scene,
                    view,
                    (items, orderer.fixed(scene.posed.scene, view, Phase::Opaque)),
                    true,
                )?;
                *seen = now;
            }
        }
        Ok(queue)
    }
}

/// What a sorted order was made from.
struct SortedKey {
    view: View,
    /// An orthographic one follows the bounds of the scene.
    lens: glam::Mat4,
    /// The list's epoch, and its last change that could concern the items.
    list: [u64; 2],
    revision: Revision,
}

struct Sorted {
    key: Option<SortedKey>,
    queue: Queue,
}

/// Whether any of some items has another place or shape than at an earlier revision.
fn have_changed(scene: &UploadedScene<'_>, items: &[Item], earlier: &Revision) -> bool {
    let (posed, meshes) = (&scene.posed, scene.posed.scene.mesh_arena());
    let settled = posed.revision().settled_since(earlier);
    let has_changed = |item: &Item| {
        let is_reshaped = |mesh| meshes.at(mesh).is_none_or(|stored| stored.stamp > earlier.clock);
        posed.moved(item.slot) > settled
            || posed.deformation_index(item.slot).is_some_and(|index| posed.deformations()[index].stamp > settled)
            || (scene.list.state(item).geometry.is_mesh() && is_reshaped(item.mesh))
    };
    if items.len() < 1 << 15 {
        items.iter().any(has_changed)
    } else {
        items.par_iter().with_min_len(1 << 13).any(has_changed)
    }
}

impl Sorted {
    fn update(
        &mut self,
        recorder: &mut Recorder<'_>,
        scene: &UploadedScene<'_>,
        view: &GpuView<'_>,
        orderer: &mut Orderer,
    ) -> Result<&Queue> {
        let (list, phase, revision) = (scene.list, self.queue.phase, scene.posed.revision());
        let is_own = phase == Phase::Blended && view.settings.visibility.shows_all();
        let now = [list.epoch, if is_own { list.stamps.blended } else { list.structure }];
        let lens = view.frame.clip_from_view;
        let known = self.key.take().filter(|key| (key.list, key.lens) == (now, lens) && key.view == *view.settings);
        if known.as_ref().is_some_and(|key| key.revision == revision) {
            self.key = known;
            return Ok(&self.queue);
        }
        let items = scene.shown.items(scene.posed.scene, phase);
        let mut settings = view.settings.clone();
        if known.is_none_or(|key| have_changed(scene, &items, &key.revision)) {
            self.queue.clear();
            // Warming is for what the camera may turn to, as well.
            settings.culling &= !recorder.gpu.is_warming;
            if !items.is_empty() {
                recorder.stats.items_sorted += items.len();
                let ordered = orderer.sorted(&scene.posed, (&settings, &view.frame, scene.shown), phase, &items);
                self.queue.fill(recorder, scene, &settings, (&items, ordered), false)?;
            }
        }
        self.key = Some(SortedKey { view: settings, lens, list: now, revision });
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
    let (count, settings) = (scene.list.count(Phase::Opaque), view.settings);
    if count == 0
        || !settings.has_fixed_order(Phase::Opaque)
        || !culls_on_gpu(&recorder.gpu.settings, Phase::Opaque, count)
    {
        return sorted.update(recorder, scene, view, &mut orders.orderer);
    }
    let fixed = orders.fixed(recorder, scene, settings)?;
    if fixed.others.is_empty() || settings.visibility.shows_all() {
        return Ok(fixed);
    }
    sorted.key = None;
    sorted.queue.filter(recorder, scene, fixed).map(|()| &sorted.queue)
}
