//! One view on the GPU: its uniform, its targets, and the shader functions that go with its camera and sections.
//!
//! Section planes are part of the uniform. Meshes test each sample's position against them, and shapes shorten their
//! rays. Every other kind tests its true position, and not its depth, which may be biased.

mod atlas;
mod stored;
mod targets;
mod uniform;

use std::collections::BTreeSet;
use std::mem::offset_of;

pub(crate) use atlas::{Atlas, VIEW_ROWS, batch_rows};
use glam::DVec3;
use scumble_scene::View;
use scumble_scene::internal::methods::*;
use scumble_scene::internal::{Frame, WindowRole, is_cut};
pub(crate) use stored::{COLOR_FORMAT, StoredSamples};
pub(crate) use targets::{
    CLEAR, DEPTH_COMPARE, DEPTH_FORMAT, FrameTargets, Picture, depth_test, fullscreen_over_frame, side_targets,
};
pub(crate) use uniform::{
    LightClusters, Lighting, MAX_LIGHTS, MAX_SHADOW_MAPS, SLABS, ShadowMap, ShadowedLight, allowed_error, padded,
};
use uniform::{Sections, Shadows, Tiles, ViewUniform, WholePicture};

use crate::error::Result;
use crate::gpu::{Inputs, Recorder, Region};

/// A view whose camera and sections are uploaded.
pub(crate) struct GpuView<'a> {
    pub(crate) settings: &'a View,
    pub(crate) frame: Frame,
    /// Binds `view`, and defines `SECTIONED`, `TILED` and the view's [`sampling`].
    pub(crate) inputs: Inputs,
    /// The same from one frame to the next, for what is kept only as a hint.
    pub(crate) identity: u64,
    /// The views of a batch, if this is their atlas.
    pub(crate) tiles: Option<Atlas>,
    uniform: wgpu::Buffer,
}

/// Defines `SAMPLES` and `MULTISAMPLED`.
pub(crate) fn sampling(samples: u32) -> Inputs {
    Inputs::new().define("SAMPLES", samples).define("MULTISAMPLED", samples > 1)
}

impl<'a> GpuView<'a> {
    /// It lasts until the next view with this label.
    pub(crate) fn upload(
        recorder: &mut Recorder<'_>,
        (label, identity): (&'static str, u64),
        view: &'a View,
        frame: Frame,
    ) -> Result<Self> {
        let uniform = recorder.scratch(label, size_of::<ViewUniform>() as u64, wgpu::BufferUsages::UNIFORM)?;
        let (sections, camera) = (Sections::new(view, &frame), uniform::camera_rows(view, &frame));
        let start = if view.sections.is_empty() { offset_of!(Sections, count) } else { 0 };
        let bytes = [&bytemuck::bytes_of(&sections)[start..], bytemuck::bytes_of(&camera)].concat();
        recorder.write(&uniform, start as u64, &bytes)?;
        if let Some(picture) = WholePicture::new(view) {
            recorder.write(&uniform, offset_of!(ViewUniform, picture) as u64, &[picture])?;
        }
        let inputs = sampling(view.msaa.samples())
            .define("SECTIONED", !view.sections.is_empty())
            .define("TILED", matches!(view.window().role, WindowRole::Tile(_)))
            .bind("view", &uniform);
        Ok(Self { settings: view, frame, inputs, identity, tiles: None, uniform })
    }

    /// Makes this the atlas of some views, whose shadow maps are in another.
    pub(crate) fn holding(self, recorder: &mut Recorder<'_>, views: Atlas, maps: Option<Atlas>) -> Result<Self> {
        let (map_side, map_columns) = maps.map_or((1, 1), |maps| (maps.tile[0], maps.columns));
        let Atlas { tile: size, columns, first_row, .. } = views;
        let tiles = Tiles { size, columns, first_row, map_side, map_columns, padding: [0; 2] };
        recorder.write(&self.uniform, offset_of!(ViewUniform, tiles) as u64, &[tiles])?;
        Ok(Self { tiles: Some(views), inputs: self.inputs.bind("atlas", &self.uniform), ..self })
    }

    /// Copies `clip_from_relative`, `eye_high` and `eye_low` to the start of a buffer.
    pub(crate) fn copy_camera(&self, recorder: &mut Recorder<'_>, buffer: &wgpu::Buffer) {
        let (start, end) =
            (offset_of!(ViewUniform, clip_from_relative) as u64, offset_of!(ViewUniform, forward) as u64);
        recorder.commands.copy_buffer_to_buffer(&self.uniform, start, buffer, 0, end - start);
    }

    pub(crate) fn write_lighting(&self, recorder: &mut Recorder<'_>, lighting: Lighting) -> Result<()> {
        recorder.write(&self.uniform, offset_of!(ViewUniform, lighting) as u64, &[lighting])
    }

    pub(crate) fn write_shadows(
        &self,
        recorder: &mut Recorder<'_>,
        lights: &[ShadowedLight],
        maps: &[ShadowMap],
    ) -> Result<()> {
        let start = offset_of!(ViewUniform, shadows);
        recorder.write(&self.uniform, (start + offset_of!(Shadows, lights)) as u64, lights)?;
        recorder.write(&self.uniform, (start + offset_of!(Shadows, maps)) as u64, maps)
    }

    pub(crate) fn write_light_clusters(&self, recorder: &mut Recorder<'_>, clusters: &LightClusters) -> Result<()> {
        recorder.write(&self.uniform, offset_of!(ViewUniform, light_clusters) as u64, std::slice::from_ref(clusters))
    }

    pub(crate) fn size(&self) -> [u32; 2] {
        self.settings.size
    }

    pub(crate) fn samples(&self) -> u32 {
        self.settings.msaa.samples()
    }

    /// All of its pixels.
    pub(crate) fn whole(&self) -> Region {
        Region::of_size(self.size())
    }

    /// Whether its sections remove a position, which is relative to the eye.
    pub(crate) fn is_cut(&self, position: DVec3) -> bool {
        is_cut(&self.settings.sections, self.frame.eye + position, 2e-5 * position.length())
    }

    /// Sorts render layers into runs that share a depth buffer. There is always at least one run.
    pub(crate) fn depth_runs(&self, render_layers: impl Iterator<Item = i16>) -> Vec<Vec<i16>> {
        let layers = Vec::from_iter(render_layers.chain([0]).collect::<BTreeSet<i16>>());
        let clearing: BTreeSet<i16> = self.settings.depth_clearing_layers.iter().copied().collect();
        let share_depth = |&below: &i16, &layer: &i16| clearing.range(below + 1..=layer).next().is_none();
        layers.chunk_by(share_depth).map(<[i16]>::to_vec).collect()
    }
}
