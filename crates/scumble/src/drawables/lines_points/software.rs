//! The software rasteriser for opaque lines and points, for when there are too many for the hardware's set-up.
//!
//! Each batch is drawn into one [`visibility`] buffer. A second pass makes each mark again where it is visible, and works
//! out its colour or its id.
//!
//! A batch with many marks to a pixel is drawn in turns, each of more marks than the last. Between them each pixel notes its farthest
//! sample, its *horizon*, and a later mark that lies behind that costs it one read and no atomics.

use std::collections::BTreeMap;

use scumble_scene::OpaqueSort;
use scumble_scene::internal::{Blend, Geometry, Item, MarkRole, Marks, Phase};
use wgpu::BufferUsages;

use super::batch::{Batch, Buffers, Work};
use super::jobs;
use crate::draws::{Purpose, Queue, SurfacePass, Surfaces, visibility};
use crate::error::Result;
use crate::gpu::{BoundPipeline, Gpu, Inputs, Recorder, Workgroups};
use crate::settings::RasterPath;

/// Fewer marks than this cost the hardware less than the pass over the viewport would.
const LEAST_MARKS: u64 = 200_000;
/// The most large marks of a batch that get a workgroup each. Any more are drawn by one thread.
const MOST_LARGE: u64 = 1 << 22;
/// The words before them in their list.
const LARGE_HEADER: u64 = 3;
/// Of every `GROUP` workgroups in `rasterise.wesl`, the first of each turn and the end of the last.
const TURNS: [u32; 5] = [0, 2, 8, 24, 64];
/// The storage bindings of the first pass, apart from the scene's tables.
const OWN_BINDINGS: u32 = 6;
/// An id takes as much room as the colours of this many samples.
const SAMPLES_PER_ID: u32 = 2;

/// What has holes or clips stays with the hardware, and so does what has an explicit place in the order. Only points can be cut by
/// sections here, or hand over every fragment.
pub(super) fn can_draw(source: &jobs::Source<'_>, pass: &SurfacePass, item: &Item) -> bool {
    let (list, is_plain) = (source.scene.list, source.view.settings.sections.is_empty() && !pass.every_fragment);
    let state = list.state(item);
    let Geometry::Marks(Marks { role, .. }) = state.geometry else { return false };
    (role == MarkRole::Point
        || (is_plain
            && matches!(role, MarkRole::Line | MarkRole::DashedLine | MarkRole::MappedLine { .. } | MarkRole::Edge)))
        && state.blend == Blend::Opaque
        && !state.clipped
        && list.traits(item).order == 0
}

/// The render layer whose marks are rasterised in compute, if any: the one with the most. The source must cull nothing, so
/// that neither culling nor batching changes the answer.
pub(super) fn render_layer(gpu: &Gpu, source: &jobs::Source<'_>, queue: &Queue, pass: &SurfacePass) -> Option<i16> {
    let (path, view, list) = (gpu.settings.raster_path, source.view.settings, source.scene.list);
    let in_order = queue.phase == Phase::Blended || view.opaque_sort == OpaqueSort::Submission;
    let fits = visibility::fits(gpu, source.scene, source.view, SAMPLES_PER_ID, OWN_BINDINGS);
    if in_order || !fits || path == RasterPath::Hardware {
        return None;
    }
    let mut totals = BTreeMap::<i16, u64>::new();
    for item in queue.others.iter().filter(|item| can_draw(source, pass, item)) {
        if let Geometry::Marks(marks) = list.state(item).geometry
            && jobs::is_drawn_in(pass, marks.role)
        {
            let total = totals.entry(list.traits(item).render_layer).or_default();
            source.for_each(item, marks, |count, _, _| *total += count);
        }
    }
    let least = if path == RasterPath::Compute { 1 } else { LEAST_MARKS };
    let worthwhile = totals.into_iter().filter(|(_, total)| *total >= least);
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

/// Hands every fragment of the batches that are left to it to a pass's `witness`.
pub(super) fn witness(
    recorder: &mut Recorder<'_>,
    surfaces: &Surfaces<'_>,
    pass: &SurfacePass,
    batches: &[Batch],
) -> Result<()> {
    let mut buffers = Buffers::default();
    for batch in batches.iter().filter(|batch| batch.in_software && batch.count > 0) {
        let scale_factor = surfaces.view.settings.scale_factor;
        let work = Work { marks: 0..batch.count, region: pass.region, scale_factor, room: 0, first_rank: 0 };
        let (_, own) = batch.upload(recorder, &mut buffers, work)?;
        rasterise_batch(recorder, surfaces, pass, batch, own.define("WITNESSES", true))?;
    }
    Ok(())
}

fn rasterise_batch(
    recorder: &mut Recorder<'_>,
    surfaces: &Surfaces<'_>,
    pass: &SurfacePass,
    batch: &Batch,
    own: Inputs,
) -> Result<()> {
    let size = 4 * (LARGE_HEADER + MOST_LARGE.min(batch.count.into()));
    let large = recorder.scratch("large marks", size, BufferUsages::STORAGE)?;
    let arguments = recorder.scratch("dispatch of large marks", 12, BufferUsages::STORAGE | BufferUsages::INDIRECT)?;
    recorder.commands.clear_buffer(&large, 0, Some(4));
    recorder.write(&arguments, 0, &[0u32, 0, 1])?;
    let mut own = own.bind("large", &large).bind("large_dispatch", &arguments);

    let is_dense = !pass.every_fragment && u64::from(batch.count) > surfaces.view.whole().area();
    let (turns, groups) = (if is_dense { &TURNS[..] } else { &[0, TURNS[4]] }, batch.count.div_ceil(256 * TURNS[4]));
    for (number, turn) in turns.windows(2).enumerate() {
        if number > 0 {
            let horizon =
                recorder.gpu.scratch_texture("horizon", surfaces.view.size(), wgpu::TextureFormat::R32Float, 1);
            own = own.define("HAS_HORIZON", true).bind("horizon", &horizon.whole);
            let (entry, pixels) =
                ("drawables::lines_points::horizon::find_horizon", Workgroups::Pixels(pass.region.size()));
            recorder.compute("rasterise marks", entry, &batch.inputs(surfaces, pass, &own), pixels)?;
        }
        recorder.write(&large, 4, &[turn[0], turn[1] - turn[0]])?;
        let (entry, count) = ("drawables::lines_points::rasterise::rasterise_small", groups * (turn[1] - turn[0]));
        recorder.compute("rasterise marks", entry, &batch.inputs(surfaces, pass, &own), Workgroups::Count(count))?;
    }
    let (entry, each) = ("drawables::lines_points::rasterise::rasterise_large", Workgroups::Indirect(arguments, 0));
    recorder.compute("rasterise marks", entry, &batch.inputs(surfaces, pass, &own), each)
}
