//! Marches opaque shapes in compute, as some GPUs run fragment shaders on few of their cores.
//!
//! `plan_tiles` cuts each shape's rectangle into tiles of 8 × 8 pixels, and `sum_tiles` numbers the tiles of all shapes.
//! In `march_tiles` a workgroup then takes one tile, and a thread one ray, whatever the sizes of the shapes. A hit goes
//! into a [`visibility`] buffer, and each sample that is visible there is shaded once.

use std::collections::BTreeMap;

use scumble_scene::internal::{Blend, DrawState, Geometry, RenderList};
use wgpu::BufferUsages;

use super::table::has_trees;
use crate::draws::{Purpose, Queue, SurfacePass, Surfaces, visibility};
use crate::error::Result;
use crate::gpu::{BoundPipeline, Gpu, Inputs, Recorder, Workgroups};
use crate::gpu_scene::ROW;
use crate::settings::RasterPath;

/// Fewer primitives than this cost the hardware less than the passes here would. One tree is enough.
const LEAST_PRIMITIVES: usize = 256;
/// `PLAN_BLOCK` in `march.wesl`.
const PLAN_BLOCK: u32 = 256;
/// The storage bindings of the largest stage, apart from the scene's tables.
const OWN_BINDINGS: u32 = 10;

pub(super) fn can_march(state: &DrawState) -> bool {
    matches!(state.geometry, Geometry::Sdf(_)) && state.blend == Blend::Opaque && state.textures == 0 && !state.clipped
}

/// The render layer that gets the one visibility buffer. It depends on the render list alone, so that culling,
/// batching and the camera cannot change the picture.
pub(super) fn choose_layer(gpu: &Gpu, list: &RenderList) -> Option<i16> {
    let least = match gpu.settings.raster_path {
        RasterPath::Auto => LEAST_PRIMITIVES,
        RasterPath::Compute => 1,
        RasterPath::Hardware => return None,
    };
    let mut weights: BTreeMap<i16, usize> = BTreeMap::new();
    for (&(render_layer, state), tally) in &list.batches.tallies {
        let state = &list.states[state as usize];
        if can_march(state) {
            let each = if matches!(state.geometry, Geometry::Sdf(draw) if draw.tree) { LEAST_PRIMITIVES } else { 1 };
            *weights.entry(render_layer).or_default() += each * tally.items as usize;
        }
    }
    let (render_layer, weight) = weights.into_iter().max_by_key(|&(_, weight)| weight)?;
    (weight >= least).then_some(render_layer)
}

pub(super) fn is_usable(gpu: &Gpu, surfaces: &Surfaces<'_>, pass: &SurfacePass) -> bool {
    !pass.every_fragment && visibility::fits(gpu, surfaces.scene, surfaces.view, pass.samples, OWN_BINDINGS)
}

/// Marches some of a queue's other items, and returns the draw that composites them.
pub(super) fn run(
    recorder: &mut Recorder<'_>,
    surfaces: &Surfaces<'_>,
    pass: &SurfacePass,
    queue: &Queue,
    items: impl Iterator<Item = u32>,
    shapes: &Inputs,
) -> Result<BoundPipeline> {
    let mut chosen = vec![0u32; queue.others.len().div_ceil(32)];
    for item in items {
        chosen[item as usize / 32] |= 1 << (item % 32);
    }
    let nearest = visibility::cleared(recorder, "nearest shapes", surfaces.view, pass)?;
    let own = (shapes.clone())
        .define("TREES", has_trees(surfaces.scene.list))
        .bind("entries", queue.other_entries.get())
        .bind("chosen", &recorder.storage("marched shapes", &chosen)?)
        .bind("visibility", &nearest);
    march(recorder, surfaces, pass, queue.others.len() as u32, own.clone())?;

    if pass.purpose != Purpose::Color {
        let state = pass.opaque_state("drawables::sdf::marched_ids::marched_shape_id");
        return recorder.render_pipeline(state, &surfaces.inputs(pass, 0, &own));
    }
    let size = visibility::buffer_size(surfaces.view, pass.samples);
    let colors = recorder.scratch("shaded shapes", size, BufferUsages::STORAGE)?;
    let (own, [columns, rows]) = (own.bind("colors", &colors), pass.region.size().map(|side| side.div_ceil(8)));
    let (inputs, workgroups) = (surfaces.inputs(pass, 0, &own), Workgroups::Grid([columns, rows, pass.samples]));
    recorder.compute("shade shapes", "drawables::sdf::marched_color::shade_shapes", &inputs, workgroups)?;
    visibility::composite(recorder, surfaces.view, pass, &nearest, &colors)
}

fn march(
    recorder: &mut Recorder<'_>,
    surfaces: &Surfaces<'_>,
    pass: &SurfacePass,
    item_count: u32,
    own: Inputs,
) -> Result<()> {
    let blocks = item_count.div_ceil(PLAN_BLOCK);
    let last_row = u64::from(item_count + blocks + 1) * ROW;
    let turns = pass.region.area().div_ceil(recorder.gpu.rays_in_dispatch().into()).clamp(1, 256) as u32;
    let plans = recorder.scratch("tiles of shapes", last_row + ROW, BufferUsages::STORAGE)?;
    let arguments = recorder.scratch("marching dispatch", ROW, BufferUsages::STORAGE | BufferUsages::INDIRECT)?;
    let size = visibility::buffer_size(surfaces.view, pass.samples) / 2;
    let depths = visibility::cleared_rows(recorder, "depths of shapes", size, surfaces.view, pass)?;
    let own = own.bind("plans", &plans).bind("nearest", &depths).bind("dispatch", &arguments);
    let inputs = surfaces.inputs(pass, 0, &own);
    let steps = [
        recorder.dispatch("drawables::sdf::march::plan_tiles", &inputs, Workgroups::Count(blocks))?,
        recorder.dispatch("drawables::sdf::march::sum_tiles", &inputs, Workgroups::Count(1))?,
        recorder.dispatch("drawables::sdf::march::march_tiles", &inputs, Workgroups::Indirect(arguments, 0))?,
    ];
    for turn in 0..turns {
        recorder.write(&plans, last_row, &[turn | turns << 16; 4])?;
        recorder.compute_pass("march shapes", &steps[if turn == 0 { 0 } else { 2 }..]);
    }
    Ok(())
}
