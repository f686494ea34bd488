//! A scene whose tables are up to date on the GPU.

use std::ops::Range;

use glam::{DAffine3, DVec3};
use scumble_scene::Color;
use scumble_scene::internal::methods::*;
use scumble_scene::internal::{DrawState, Posed, RenderList, Shown};

use crate::gpu::Gpu;
use crate::gpu_scene::{GpuScene, Tables, outer_tint};
use crate::shading::TextureSets;

#[derive(Clone, Copy)]
pub(crate) struct UploadedScene<'a> {
    pub(crate) posed: Posed<'a>,
    pub(crate) list: &'a RenderList,
    /// What the view hides and ghosts. That holds for its shadow maps too.
    pub(crate) shown: &'a Shown,
    pub(crate) gpu: &'a GpuScene,
    pub(crate) tables: &'a Tables,
    pub(crate) texture_sets: &'a TextureSets,
}

impl<'a> UploadedScene<'a> {
    #[inline]
    pub(crate) fn state(&self, index: u32) -> &'a DrawState {
        &self.list.states[index as usize]
    }

    /// The words of the geometry table that hold the indices of one level of a mesh.
    #[inline]
    pub(crate) fn indices(&self, mesh: u32, lod: u8) -> Range<u32> {
        self.gpu.geometry.mesh(mesh).levels[usize::from(lod)].indices.clone()
    }

    /// What multiplies a slot's colours in this view, and its alpha.
    pub(crate) fn tint(&self, slot: u32) -> Color {
        let (scene, fade) = (self.posed.scene, |color: Color| color.with_alpha(color.a.clamp(0.0, 1.0)));
        fade(scene.look(slot).tint) * fade(outer_tint(scene, self.shown, slot))
    }

    /// A slot's transform, with positions relative to an eye.
    pub(crate) fn relative_from_local(&self, slot: u32, eye: DVec3) -> DAffine3 {
        DAffine3::from_translation(-eye) * self.posed.world_from_local(slot)
    }

    /// Whether a stage can bind all tables, and this many storage buffers more.
    pub(crate) fn leaves_bindings(&self, gpu: &Gpu, more: u32) -> bool {
        self.tables.binding_count + more <= gpu.limits.max_storage_buffers_per_shader_stage
    }
}
