//! The software rasteriser for opaque lines and points, for when there are too many for the hardware's set-up.
//!
//! Each batch is drawn into one [`visibility`] buffer. A second pass makes each mark again where it is visible, and works
//! out its colour or its id.

use std::collections::BTreeMap;

use scumble_scene::OpaqueSort;
use scumble_scene::internal::{Blend, Geometry, Item, MarkRole, Marks, Phase, RenderList};
use wgpu::BufferUsages;

use super::batch::{Batch, Buffers, Work};
use super::jobs;
use crate::draws::{Purpose, Queue, SurfacePass, Surfaces, visibility};
use crate::error::Result;
use crate::gpu::{BoundPipeline, Gpu, Inputs, Recorder, Workgroups};
use crate::settings::RasterPath;

/// Fewer marks than this cost the hardware less than the pass over the viewport would.
const LEAST_MARKS: u64 = 200_000;
/// More would overflow the dispatch for large ones.
const MAX_MARKS: u64 = 65_535 * 1024;
/// The storage bindings of the first pass, apart from the scene's tables.
const OWN_BINDINGS: u32 = 6;
/// An id takes as much room as the colours of this many samples.
const SAMPLES_PER_ID: u32 = 2;

/// What has holes or clips stays with the hardware, and so does what has an explicit place in the order.
pub(super) fn can_draw(list: &RenderList, item: &Item) -> bool {
    let state = list.state(item);
    let Geometry::Marks(Marks { role, .. }) = state.geometry else { return false };
    matches!(role, MarkRole::Line | MarkRole::DashedLine | MarkRole::Edge | MarkRole::Point)
        && state.blend == Blend::Opaque
        && !state.clipped
        && list.traits(item).order == 0
}

/// The render layer whose marks are rasterised in compute, if any: the one with the most. Marks are never culled on the
/// CPU, so neither culling nor batching changes the answer.
pub(super) fn render_layer(gpu: &Gpu, source: &jobs::Source<'_>, queue: &Queue, pass: &SurfacePass) -> Option<i16> {
    let (path, view, list) = (gpu.settings.raster_path, source.view.settings, source.scene.list);
    let in_order = queue.phase == Phase::Blended || view.opaque_sort == OpaqueSort::Submission;
    let fits = visibility::fits(gpu, source.scene, source.view, SAMPLES_PER_ID, OWN_BINDINGS);
    // Sections cut in the hardware's stages.
    if in_order || !fits || !view.sections.is_empty() || pass.every_fragment || path == RasterPath::Hardware {
        return None;
    }
    let mut totals = BTreeMap::<i16, u64>::new();
    for item in queue.others.iter().filter(|item| can_draw(list, item)) {
        if let Geometry::Marks(marks) = list.state(item).geometry
            && jobs::is_drawn_in(pass, marks.role)
        {
            let total = totals.entry(list.traits(item).render_layer).or_default();
            source.for_each(item, marks, |count, _, _| *total += count);
        }
    }
    let least = if path == RasterPath::Compute { 1 } else { LEAST_MARKS };
    let worthwhile = totals.into_iter().filter(|(_, total)| (least..=MAX_MARKS).contains(total));
    worthwhile.max_by_key(|&(_, total)| total).map(|(render_layer, _)| render_layer)
}

/// Rasterises the batches that are left to it, and returns the draw that composites them.
pub(super) fn rasterise(
    recorder: &mut Recorder<'_>,
    surfaces: &Surfaces<'_>,
    pass: &SurfacePass,
    batches: &[Batch],
) -> Result<BoundPipeline> {
    let (view, identifies) = (surfaces.view, pass.purpose != Purpose::Color);
    let nearest = visibility::cleared(recorder, "nearest marks", view, pass)?;
    let size = visibility::buffer_size(view, if identifies { SAMPLES_PER_ID } else { pass.samples });
    let resolved = recorder.scratch("resolved marks", size, BufferUsages::STORAGE)?;
    let targets = Inputs::new()
        .define("IDENTIFIES", identifies)
        .bind("visibility", &nearest)
        .bind(if identifies { "resolved" } else { "colors" }, &resolved);

    let (mut first_rank, mut buffers, mut resolves) = (1, Buffers::default(), Vec::new());
    for batch in batches.iter().filter(|batch| batch.in_software && batch.count > 0) {
        let scale_factor = view.settings.scale_factor;
        let work = Work { marks: 0..batch.count, region: pass.region, scale_factor, room: 0, first_rank };
        let (_, mut own) = batch.upload(recorder, &mut buffers, work)?;
        own.add(targets.clone());
        first_rank += batch.count;
        rasterise_batch(recorder, surfaces, pass, batch, own.clone())?;
        let (inputs, workgroups) = (batch.inputs(surfaces, pass, &own), Workgroups::Pixels(pass.region.size()));
        resolves.push(recorder.dispatch("drawables::lines_points::resolve::resolve_marks", &inputs, workgroups)?);
    }
    recorder.compute_pass("resolve marks", &resolves);

    if !identifies {
        return visibility::composite(recorder, view, pass, &nearest, &resolved);
    }
    let state = pass.opaque_state("drawables::lines_points::resolved_ids::resolved_mark_id");
    recorder.render_pipeline(state, &surfaces.inputs(pass, 0, &targets))
}

fn rasterise_batch(
    recorder: &mut Recorder<'_>,
    surfaces: &Surfaces<'_>,
    pass: &SurfacePass,
    batch: &Batch,
    own: Inputs,
) -> Result<()> {
    let large = recorder.scratch("large marks", 4 + 4 * u64::from(batch.count), BufferUsages::STORAGE)?;
    let arguments = recorder.scratch("dispatch of large marks", 12, BufferUsages::STORAGE | BufferUsages::INDIRECT)?;
    recorder.encoder.clear_buffer(&large, 0, Some(4));
    recorder.write(&arguments, 0, &[0u32, 0, 1])?;
    let own = own.bind("large", &large).bind("large_dispatch", &arguments);
    let (inputs, each) = (batch.inputs(surfaces, pass, &own), Workgroups::Count(batch.count.div_ceil(256)));
    let steps = [
        recorder.dispatch("drawables::lines_points::rasterise::rasterise_small", &inputs, each)?,
        recorder.dispatch(
            "drawables::lines_points::rasterise::rasterise_large",
            &inputs,
            Workgroups::Indirect(arguments, 0),
        )?,
    ];
    recorder.compute_pass("rasterise marks", &steps);
    Ok(())
}
