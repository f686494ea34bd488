//! Vector art: painter groups, paths and text.
//!
//! Each *sheet* is painted pixel by pixel, as a whole. A pixel finds its spot in the sheet's plane, looks up the
//! commands near it, and composites them with the exact area that each outline covers. Nothing is tessellated for a
//! size or an angle, so what is on the GPU holds for every view, and members never meet in the depth buffer.
//!
//! A compute pass paints the view's sheets into a cache. The hardware then draws each sheet's rectangle from it, twice:
//! the opaque pixels with the opaque items, and the rest with the blended ones. Sheets that do not fit the cache, and
//! all sheets in the id pass, run the same function in the fragment stage.

mod brush;
mod images;
mod index;
mod meshes;
mod program;
mod programs;
mod projection;

use programs::Programs;
use scumble_scene::internal::methods::*;
use scumble_scene::internal::{Geometry, Posed};

use crate::draws::{Command, DrawList, Drawable, ENTRY_BUFFER, Purpose, Setup, SurfacePass, Surfaces, owners};
use crate::error::Result;
use crate::gpu::{Inputs, Recorder, RenderState, Workgroups};
use crate::gpu_scene::GpuScene;

/// The cache holds no more bytes than this: the pixels of 32 frames of 1920 × 1080.
const LARGEST_CACHE: u64 = 512 << 20;
const BLOCK_BYTES: u64 = projection::BLOCK as u64 * 8;

#[derive(Default)]
pub(crate) struct Sheets(Programs);

impl Drawable for Sheets {
    fn upload(&mut self, recorder: &mut Recorder<'_>, posed: &Posed<'_>, tables: &mut GpuScene) -> Result<()> {
        if posed.scene.render_list().flat.sheets.is_empty() {
            return Ok(());
        }
        tables.art.extend(recorder, posed, |heap| self.0.update(heap, posed))
    }

    fn prepare(
        &self,
        recorder: &mut Recorder<'_>,
        surfaces: &Surfaces<'_>,
        pass: &SurfacePass,
        draws: &mut DrawList,
    ) -> Result<()> {
        let fragment = match pass.purpose {
            Purpose::Color => "drawables::vector::color::color_sheet",
            Purpose::Ids | Purpose::Depth => "drawables::vector::ids::sheet_id",
        };
        let mut painted = None;
        for queue in surfaces.queues {
            let calls = queue.other_calls(surfaces.scene).filter(|(_, state, _)| state.geometry == Geometry::Flat);
            let mut calls = calls.peekable();
            // Each phase has one state.
            let Some(&(_, state, _)) = calls.peek() else { continue };
            let sheets = match &painted {
                Some(sheets) => sheets,
                None => painted.insert(self.paint(recorder, surfaces, pass)?),
            };
            let mut own = sheets.clone().define("OPAQUE_PHASE", state.blend.is_opaque());
            own.add(owners::inputs(recorder, surfaces, pass));
            let render_state = RenderState {
                vertex: "drawables::vector::draw::place_sheet",
                vertex_buffer: Some(ENTRY_BUFFER),
                primitive: wgpu::PrimitiveState {
                    topology: wgpu::PrimitiveTopology::TriangleStrip,
                    ..Default::default()
                },
                ..pass.render_state(state, fragment)
            };
            let pipeline = surfaces.pipeline(recorder, pass, state, render_state, &own)?;
            let setup = draws.add_setup(Setup { vertices: Some(queue.other_entries.get().clone()), ..pipeline.into() });
            for (call, state, items) in calls {
                draws.add(call, state, setup, Command::Vertices { vertices: 0..4, instances: items });
            }
        }
        Ok(())
    }
}

impl Sheets {
    /// Projects the view's sheets, paints them if the pass is for colour, and returns the inputs of their draws.
    fn paint(&self, recorder: &mut Recorder<'_>, surfaces: &Surfaces<'_>, pass: &SurfacePass) -> Result<Inputs> {
        let is_color = pass.purpose == Purpose::Color;
        let capacity = if is_color { LARGEST_CACHE.min(recorder.gpu.largest_binding()) / BLOCK_BYTES } else { 0 };
        let Surfaces { scene, view, .. } = *surfaces;
        let projected = projection::upload(recorder, scene, view, &self.0, pass.region, capacity as u32)?;
        let size = u64::from(projected.blocks) * BLOCK_BYTES;
        let features = self.0.features;
        let own = Inputs::new()
            .define("SOFT_EDGES", pass.samples > 1)
            .define("HAS_LAYERS", features.layers)
            .define("HAS_MASKS", features.masks)
            .define("HAS_TILES", features.tiles)
            .define("HAS_MESHES", features.meshes)
            .define("HAS_CLIPS", scene.list.flat.has_clips())
            .define("CACHE_OVERFLOWS", is_color && projected.overflows)
            .bind("sheets", &projected.sheets)
            .bind("cache", &recorder.scratch("painted pixels", size, wgpu::BufferUsages::STORAGE)?);
        // Warming is for what the camera may turn to, as well.
        if projected.blocks > 0 || (is_color && recorder.gpu.is_warming) {
            let (inputs, workgroups) = (surfaces.inputs(pass, 0, &own), Workgroups::Count(projected.blocks));
            recorder.compute("paint sheets", "drawables::vector::cache::paint_sheets", &inputs, workgroups)?;
        }
        Ok(own)
    }
}
