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
mod labels;
mod meshes;
mod program;
mod programs;
mod projection;

use std::collections::hash_map::Entry;

use programs::Programs;
use rustc_hash::FxHashMap;
use scumble_scene::internal::methods::*;
use scumble_scene::internal::{DrawState, Geometry, Item, Posed, Sheet};

use crate::draws::{Command, DrawList, Drawable, ENTRY_BUFFER, Purpose, Setup, SurfacePass, Surfaces, owners};
use crate::error::Result;
use crate::gpu::{BoundPipeline, Inputs, Recorder, RenderState, Workgroups};
use crate::gpu_scene::GpuScene;
use crate::view::GpuView;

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

    fn is_in_order(&self, state: &DrawState) -> bool {
        state.geometry == Geometry::Flat
    }

    fn prepare(
        &self,
        recorder: &mut Recorder<'_>,
        surfaces: &Surfaces<'_>,
        pass: &SurfacePass,
        draws: &mut DrawList,
    ) -> Result<()> {
        let (scene, mut painted) = (surfaces.scene, None);
        let is_shown =
            |item: &Item| scene.list.flat.sheets.get(item.mesh).is_some_and(|it| is_in_pass(it, surfaces.view, pass));
        for queue in surfaces.queues {
            let mut setups = FxHashMap::default();
            for (call, state, items) in
                queue.other_calls(scene).filter(|(_, state, _)| state.geometry == Geometry::Flat)
            {
                // What is on top is drawn whole, with the blended items.
                let is_needed = match state.on_top {
                    true => !state.blend.is_opaque() && queue.items(items.clone()).iter().any(is_shown),
                    false => !pass.is_overlay,
                };
                if !is_needed {
                    continue;
                }
                if let Entry::Vacant(new) = setups.entry(call.state) {
                    let sheets = match &painted {
                        Some(sheets) => sheets,
                        None => painted.insert(self.paint(recorder, surfaces, pass)?),
                    };
                    let pipeline = pipeline(recorder, surfaces, pass, state, sheets)?;
                    new.insert(
                        draws.add_setup(Setup { vertices: Some(queue.other_entries.get().clone()), ..pipeline.into() }),
                    );
                }
                draws.add(call, state, setups[&call.state], Command::Vertices { vertices: 0..4, instances: items });
            }
        }
        Ok(())
    }
}

/// The overlay has a colour pass of its own, and picks find it.
fn is_in_pass(sheet: &Sheet, view: &GpuView<'_>, pass: &SurfacePass) -> bool {
    match pass.purpose {
        Purpose::Color => sheet.stance.screen.is_some() == pass.is_overlay,
        _ => sheet.stance.screen.is_none() || (pass.annotations && view.settings.has_overlay()),
    }
}

fn pipeline(
    recorder: &mut Recorder<'_>,
    surfaces: &Surfaces<'_>,
    pass: &SurfacePass,
    state: &DrawState,
    sheets: &Inputs,
) -> Result<BoundPipeline> {
    let fragment = match pass.purpose {
        Purpose::Color => "drawables::vector::color::color_sheet",
        Purpose::Ids | Purpose::Depth => "drawables::vector::ids::sheet_id",
    };
    let mut own = sheets.clone().define("OPAQUE_PHASE", state.blend.is_opaque()).define("ON_TOP", state.on_top);
    let mut render_state = RenderState {
        vertex: "drawables::vector::draw::place_sheet",
        vertex_buffer: Some(ENTRY_BUFFER),
        primitive: wgpu::PrimitiveState { topology: wgpu::PrimitiveTopology::TriangleStrip, ..Default::default() },
        ..pass.render_state(state, fragment)
    };
    match render_state.depth.as_mut().filter(|_| state.on_top) {
        Some(depth) => depth.depth_compare = Some(wgpu::CompareFunction::Always),
        None => own.add(owners::inputs(recorder, surfaces, pass)),
    }
    surfaces.pipeline(recorder, pass, state, render_state, &own)
}

impl Sheets {
    /// Projects the view's sheets, paints them if the pass is for colour, and returns the inputs of their draws.
    fn paint(&self, recorder: &mut Recorder<'_>, surfaces: &Surfaces<'_>, pass: &SurfacePass) -> Result<Inputs> {
        let is_color = pass.purpose == Purpose::Color;
        let capacity = if is_color { LARGEST_CACHE.min(recorder.gpu.largest_binding()) / BLOCK_BYTES } else { 0 };
        let Surfaces { scene, view, .. } = *surfaces;
        let projected = projection::upload(
            recorder,
            scene,
            view,
            &self.0,
            (pass.region, &|it| is_in_pass(it, view, pass)),
            capacity as u32,
        )?;
        let size = u64::from(projected.blocks) * BLOCK_BYTES;
        let features = self.0.features;
        let own = Inputs::new()
            .define("SOFT_EDGES", is_color && view.samples() > 1)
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
        if pass.has_occluders {
            labels::hide(recorder, surfaces, pass, projected.labels, &own)?;
        }
        Ok(own)
    }
}
