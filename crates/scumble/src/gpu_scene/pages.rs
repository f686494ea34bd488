//! The textures of materials, as layers of arrays. Each is uploaded when a node first shows a material that reads it.
//!
//! The scene puts textures of one size and kind in a page. A page has an array for what is read as sRGB and one for the rest.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use scumble_scene::internal::methods::*;
use scumble_scene::internal::{TextureSource, merged};
use scumble_scene::{Scene, TextureId};

use super::texels;
use crate::error::Result;
use crate::gpu::Recorder;

#[derive(Default)]
struct Array {
    view: Option<wgpu::TextureView>,
    /// The layers that were ever taken, and those of them that are free again.
    used: u32,
    free: Vec<u32>,
}

struct Placed {
    id: TextureId,
    page: u32,
    layer: u32,
    /// Of what the layer holds.
    stamp: u64,
}

/// The keys end with whether the texels are read as sRGB.
#[derive(Default)]
pub(crate) struct Pages {
    arrays: FxHashMap<(u32, bool), Array>,
    /// By the index of the texture.
    placed: FxHashMap<(u32, bool), Placed>,
    /// Grows whenever an array is replaced.
    pub(crate) version: u64,
    /// The scene's version.
    seen: u64,
}

/// The materials that have changed, or whose textures have come into use.
pub(super) fn materials_changed_since(scene: &Scene, version: u64) -> Vec<u32> {
    merged([scene.material_arena().changed_since(version), scene.render_list().stamps.materials.since(version)])
}

impl Pages {
    pub(super) fn array(&self, page: u32, srgb: bool) -> Option<&wgpu::TextureView> {
        self.arrays.get(&(page, srgb))?.view.as_ref()
    }

    /// 0 for a texture that is in no array.
    pub(super) fn layer_of(&self, texture: TextureId, srgb: bool) -> u32 {
        self.placed.get(&(texture.index(), srgb)).map_or(0, |placed| placed.layer)
    }

    /// The `lent` materials count as shown.
    pub(super) fn update(&mut self, recorder: &mut Recorder<'_>, scene: &Scene, lent: &[u32]) -> Result<()> {
        for index in scene.texture_arena().changed_since(self.seen) {
            [false, true].into_iter().try_for_each(|srgb| self.follow(recorder, scene, (index, srgb)))?;
        }
        let in_use = materials_changed_since(scene, self.seen).into_iter();
        let in_use = in_use.filter(|&index| scene.render_list().reads_textures_of(index)).chain(lent.iter().copied());
        let mut missing: BTreeMap<(u32, bool), BTreeMap<u32, TextureId>> = BTreeMap::new();
        for used in in_use.filter_map(|index| scene.material_arena().at(index)).flat_map(|it| it.value.bindings()) {
            let (index, srgb) = (used.texture.index(), used.slot.is_srgb());
            if let TextureSource::Page(page) = scene.source_of(used.texture)
                && !self.placed.contains_key(&(index, srgb))
            {
                missing.entry((page, srgb)).or_default().insert(index, used.texture);
            }
        }
        missing.into_iter().try_for_each(|(key, textures)| self.add(recorder, scene, key, textures))?;
        self.seen = scene.version();
        Ok(())
    }

    /// Uploads what has changed of a texture that has a layer, or frees that.
    fn follow(&mut self, recorder: &mut Recorder<'_>, scene: &Scene, key @ (index, srgb): (u32, bool)) -> Result<()> {
        let Some(Placed { id, page, layer, stamp }) = self.placed.get_mut(&key) else { return Ok(()) };
        let array = self.arrays.get_mut(&(*page, srgb)).expect("a layer has an array");
        let stays = scene.texture(*id).is_ok() && scene.source_of(*id) == TextureSource::Page(*page);
        if let (Some(stored), Some(view)) = (scene.texture_arena().at(index).filter(|_| stays), &array.view) {
            return texels::upload(recorder, stored, (view.texture(), *layer), Some(*stamp))
                .map(|()| *stamp = stored.stamp);
        }
        array.free.push(*layer);
        if array.free.len() == array.used as usize {
            self.arrays.remove(&(*page, srgb));
            self.version += 1;
        }
        self.placed.remove(&key);
        Ok(())
    }

    fn add(
        &mut self,
        recorder: &mut Recorder<'_>,
        scene: &Scene,
        (page, srgb): (u32, bool),
        textures: BTreeMap<u32, TextureId>,
    ) -> Result<()> {
        let array = self.arrays.entry((page, srgb)).or_default();
        let layers = array.used + textures.len().saturating_sub(array.free.len()) as u32;
        for (index, id) in textures {
            let stored = scene.texture_arena().at(index).expect("a texture in use cannot be removed");
            let descriptor = texels::describe(recorder.gpu, &stored.value, srgb)?;
            let most = recorder.gpu.limits.max_texture_array_layers;
            self.version += u64::from(recorder.reserve_layers(&mut array.view, descriptor, layers, most));
            let (layer, view) = (array.free.last().copied().unwrap_or(array.used), array.view.as_ref());
            texels::upload(recorder, stored, (view.expect("it has layers").texture(), layer), None)?;
            array.used += u32::from(array.free.pop().is_none());
            self.placed.insert((index, srgb), Placed { id, page, layer, stamp: stored.stamp });
        }
        Ok(())
    }
}
