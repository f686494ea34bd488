//! Keeps each queue for as long as its order holds.
//!
//! An order with no depth key is *fixed*, and belongs to the scene. The default one is [patched](super::patched) as the scene
//! changes, and the others are assembled again. Any other order is *sorted* for one camera, and belongs to the view.

use rayon::prelude::*;
use scumble_scene::internal::methods::*;
use scumble_scene::internal::{Frame, Item, Merging, Orderer, Phase, Revision};
use scumble_scene::{BlendedSort, Camera, OpaqueSort, Transparency, View};

use super::listed::{self, Listed};
use super::patched::Patched;
use super::path;
use super::queue::Queue;
use super::scene::UploadedScene;
use crate::error::Result;
use crate::gpu::Recorder;
use crate::settings::DrawPath;
use crate::view::GpuView;

/// The number of fixed orders that stay on the GPU, for views that differ in layer mask or sort mode.
const MAX_FIXED: usize = 16;

/// All of a view that a fixed order depends on.
#[derive(Clone, Copy, PartialEq)]
struct FixedKey {
    sort: OpaqueSort,
    layers: u32,
    batching: bool,
    lod: bool,
    auto_lod: bool,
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
    /// The opaque queue for any number of cameras with a view's settings.
    pub(crate) fn for_batch(
        &mut self,
        recorder: &mut Recorder<'_>,
        scene: &UploadedScene<'_>,
        view: &View,
    ) -> Result<&Queue> {
        self.fixed(recorder, scene, &view.clone().opaque_sort(OpaqueSort::State).batching(true))
    }

    fn fixed(&mut self, recorder: &mut Recorder<'_>, scene: &UploadedScene<'_>, view: &View) -> Result<&Queue> {
        let (View { opaque_sort: sort, layers, batching, lod, .. }, list) = (view, scene.list);
        let key =
            FixedKey { sort: *sort, layers: *layers, batching: *batching, lod: *lod, auto_lod: view.lod_error > 0.0 };
        let can_patch = key.sort == OpaqueSort::State && key.batching && !list.has_unbatched();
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
                    (items, orderer.fixed(scene.posed.scene, view, items)),
                    (Merging::Clusters, true),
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
    merging: Merging,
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
    /// `settings` are the view's, or others in their place. Blended meshes that merge as clusters have a queue of their own.
    fn update(
        &mut self,
        recorder: &mut Recorder<'_>,
        scene: &UploadedScene<'_>,
        (settings, frame): (&View, &Frame),
        (orderer, merging): (&mut Orderer, Merging),
    ) -> Result<&Queue> {
        let (list, phase, revision) = (scene.list, self.queue.phase, scene.posed.revision());
        let is_own = phase == Phase::Blended && settings.visibility.shows_all();
        let now = [list.epoch, if is_own { list.stamps.blended } else { list.structure }];
        let lens = frame.clip_from_view;
        let holds =
            |key: &SortedKey| (key.list, key.lens, key.merging) == (now, lens, merging) && key.view == *settings;
        let known = self.key.take().filter(holds);
        if known.as_ref().is_some_and(|key| key.revision == revision) {
            self.key = known;
            return Ok(&self.queue);
        }
        let items = match (phase, merging) {
            (Phase::Blended, Merging::Clusters) => listed::others(scene).into(),
            _ => scene.shown.items(scene.posed.scene, phase),
        };
        let mut settings = settings.clone();
        if known.is_none_or(|key| have_changed(scene, &items, &key.revision)) {
            self.queue.clear();
            // Warming is for what the camera may turn to, as well.
            settings.culling &= !recorder.gpu.is_warming;
            let mut fill = |items: &[Item], settings: &View| {
                if items.is_empty() {
                    return Ok(());
                }
                recorder.stats.items_sorted += items.len();
                let ordered = orderer.sorted(&scene.posed, (settings, frame, scene.shown), (phase, merging), items);
                self.queue.fill(recorder, scene, settings, (items, ordered), (merging, false))
            };
            if (phase, merging) == (Phase::Opaque, Merging::Pieces) {
                // The hardware gives a tie to the later draw.
                let (meshes, others): (Vec<_>, Vec<_>) = items.iter().partition(|it| list.state(it).geometry.is_mesh());
                fill(&meshes, &settings.clone().opaque_sort(OpaqueSort::Submission))?;
                fill(&others, &settings)?;
            } else {
                fill(&items, &settings)?;
            }
        }
        self.key = Some(SortedKey { view: settings, lens, list: now, revision, merging });
        Ok(&self.queue)
    }
}

/// The sorted orders of one view.
pub(crate) struct SortedQueues {
    opaque: Sorted,
    blended: Sorted,
    /// The blended items in the order that decides their ties.
    ranked: Sorted,
    listed: Listed,
}

impl Default for SortedQueues {
    fn default() -> Self {
        let [opaque, blended, ranked] =
            [Phase::Opaque, Phase::Blended, Phase::Blended].map(|phase| Sorted { key: None, queue: Queue::new(phase) });
        Self { opaque, blended, ranked, listed: Listed::default() }
    }
}

impl SortedQueues {
    /// The view's opaque queue, its blended one, and that of the blended meshes that the compute rasteriser draws.
    pub(crate) fn all<'a>(
        &'a mut self,
        recorder: &mut Recorder<'_>,
        scene: &UploadedScene<'_>,
        view: &GpuView<'_>,
        orders: &'a mut Orders,
    ) -> Result<[&'a Queue; 3]> {
        let (listed, merging) = self.listed.update(recorder, scene, view.settings, false)?;
        let blended =
            self.blended.update(recorder, scene, (view.settings, &view.frame), (&mut orders.orderer, merging))?;
        Ok([opaque(&mut self.opaque, recorder, scene, view, orders)?, blended, listed])
    }

    /// The same for an id pass, in which the later of two coplanar blended faces must be drawn later.
    pub(crate) fn for_ids<'a>(
        &'a mut self,
        recorder: &mut Recorder<'_>,
        scene: &UploadedScene<'_>,
        view: &GpuView<'_>,
        orders: &'a mut Orders,
    ) -> Result<[&'a Queue; 3]> {
        if view.settings.transparency_in_effect() == Transparency::Sorted {
            return self.all(recorder, scene, view, orders);
        }
        let (listed, merging) = self.listed.update(recorder, scene, view.settings, false)?;
        let (mut settings, mut frame) = (view.settings.clone().transparency(Transparency::Exact), view.frame);
        (settings.blended_sort, settings.order_below_depth) = (BlendedSort::Submission, false);
        // Without culling, an order that has no levels to choose holds for every camera.
        if !(settings.lod && scene.gpu.geometry.has_levels) {
            (settings.camera, settings.culling) = (Camera::default(), false);
            frame = settings.frame(scene.posed.scene)?;
        }
        let ranked = self.ranked.update(recorder, scene, (&settings, &frame), (&mut orders.orderer, merging))?;
        Ok([opaque(&mut self.opaque, recorder, scene, view, orders)?, ranked, listed])
    }

    /// The same for the views of a batch, if the compute rasteriser can draw them all. The second is empty.
    pub(crate) fn for_batch<'a>(
        &'a mut self,
        recorder: &mut Recorder<'_>,
        scene: &UploadedScene<'_>,
        view: &View,
        orders: &'a mut Orders,
    ) -> Result<Option<[&'a Queue; 3]>> {
        if !path::takes_batch(recorder.gpu, scene, view) {
            return Ok(None);
        }
        self.blended.key = None;
        self.blended.queue.clear();
        let (listed, _) = self.listed.update(recorder, scene, view, true)?;
        Ok(Some([orders.for_batch(recorder, scene, view)?, &self.blended.queue, listed]))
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
    let (settings, merging) = (view.settings, path::choose(recorder.gpu, scene, view.settings));
    let is_direct = recorder.gpu.settings.draw_path == DrawPath::Direct;
    if merging == Merging::Pieces || is_direct || !settings.has_fixed_order(Phase::Opaque) {
        return sorted.update(recorder, scene, (settings, &view.frame), (&mut orders.orderer, merging));
    }
    let fixed = orders.fixed(recorder, scene, settings)?;
    if fixed.others.is_empty() || settings.visibility.shows_all() {
        return Ok(fixed);
    }
    sorted.key = None;
    sorted.queue.filter(recorder, scene, fixed).map(|()| &sorted.queue)
}
