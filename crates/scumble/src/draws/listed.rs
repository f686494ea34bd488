//! The blended meshes whose fragments the compute rasteriser lists for exact transparency. That sorts each pixel itself, so they
//! need no order, and their queue holds for every camera.

use scumble_scene::internal::methods::*;
use scumble_scene::internal::{Blend, Item, Merging, Orderer, Phase};
use scumble_scene::{OpaqueSort, Transparency, View};

use super::path;
use super::queue::Queue;
use super::scene::UploadedScene;
use crate::error::Result;
use crate::gpu::Recorder;

/// All of a scene and a view that the queue depends on.
#[derive(PartialEq)]
struct Key {
    stamps: [u64; 4],
    shown: [u64; 2],
    layers: u32,
    switches: [bool; 4],
}

pub(super) struct Listed {
    key: Option<Key>,
    queue: Queue,
    /// Whether it has taken the blended meshes.
    is_used: bool,
}

impl Default for Listed {
    fn default() -> Self {
        Self { key: None, queue: Queue::new(Phase::Blended), is_used: false }
    }
}

/// The blended items that are no meshes.
pub(super) fn others(scene: &UploadedScene<'_>) -> Vec<Item> {
    if scene.list.states_in_use().all(|state| state.geometry.is_mesh()) {
        return Vec::new();
    }
    let items = scene.shown.items(scene.posed.scene, Phase::Blended);
    items.iter().filter(|item| !scene.list.state(item).geometry.is_mesh()).copied().collect()
}

impl Listed {
    /// Returns the queue, and [`Merging::Clusters`] if that has the blended meshes.
    pub(super) fn update(
        &mut self,
        recorder: &mut Recorder<'_>,
        scene: &UploadedScene<'_>,
        view: &View,
        is_batch: bool,
    ) -> Result<(&Queue, Merging)> {
        let (list, posed) = (scene.list, &scene.posed);
        let structure = if view.visibility.shows_all() { list.stamps.blended } else { list.structure };
        // Glass peels what blends, in the hardware.
        let is_possible = view.transparency_in_effect() == Transparency::Exact
            && list.states_in_use().all(|state| state.blend != Blend::Glass);
        let takes_any = is_batch || path::is_crowded(recorder.gpu, scene);
        let key = Key {
            stamps: [list.epoch, structure, posed.scene.mesh_arena().stamp(), posed.rig()],
            shown: scene.shown.version(),
            layers: view.layers,
            switches: [is_possible, view.lod, view.lod_error > 0.0, takes_any],
        };
        if self.key.take().is_none_or(|known| known != key) {
            self.queue.clear();
            let mut items =
                if is_possible { scene.shown.items(posed.scene, Phase::Blended).into_owned() } else { Vec::new() };
            items.retain(|item| list.state(item).geometry.is_mesh() && !scene.shown.leaves_out(list, item));
            self.is_used = path::lists_fragments(recorder.gpu, scene, &items, takes_any);
            if self.is_used {
                let (settings, mut orderer) =
                    (view.clone().opaque_sort(OpaqueSort::State).batching(true), Orderer::default());
                let ordered = orderer.fixed(posed.scene, &settings, &items);
                recorder.stats.items_sorted += items.len();
                self.queue.fill(recorder, scene, &settings, (&items, ordered), (Merging::Clusters, true))?;
                // The mask that the GPU has for a ghost is empty.
                self.queue.groups.iter_mut().for_each(|groups| groups.layers = 0);
            }
        }
        self.key = Some(key);
        Ok((&self.queue, if self.is_used { Merging::Clusters } else { Merging::Pieces }))
    }
}
