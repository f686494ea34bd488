//! Opaque lines and points through a compute rasteriser, for when there are too many for the hardware's set-up.
//!
//! As in [`crate::visibility`], each sample keeps the greatest depth and rank by a 64-bit `atomicMax`, a second pass
//! works out the winners' colours or ids, and one triangle over the viewport puts those through the usual depth test.

use std::collections::BTreeMap;

use scumble_scene::OpaqueSort;
use scumble_scene::internal::{Blend, Geometry, Item, MarkRole, Marks, Phase};
use wgpu::{BufferUsages, ShaderStages};

use super::Preparation;
use super::batch::{Batch, jobs_of};
use crate::context::Context;
use crate::draws::{Purpose, Share, SurfacePass};
use crate::error::Result;
use crate::gpu::{self, Binding, Gpu, RenderPipelineKey, constant, wgsl};
use crate::settings::RasterPath;
use crate::visibility::{self, Composite, Filter};
use crate::{mesh, shading};

/// Fewer marks than this cost the hardware less than the pass over the viewport would.
const LEAST_MARKS: u64 = 200_000;
/// More would overflow the dispatch for large ones.
const MAX_MARKS: u64 = 65_535 * 1024;
/// The storage bindings of the first pass, apart from the scene's tables.
const OWN_BINDINGS: u32 = 6;

/// What has holes or clips stays with the hardware, and so does what has an explicit place in the order.
pub(super) fn can_draw(context: &Context<'_>, item: &Item) -> bool {
    let state = context.list.state(item);
    let Geometry::Marks(Marks { role, .. }) = state.geometry else { return false };
    matches!(role, MarkRole::Line | MarkRole::DashedLine | MarkRole::Edge | MarkRole::Point)
        && state.blend == Blend::Opaque
        && !state.clipped
        && context.list.traits(item).order == 0
}

/// The render layer whose marks are rasterised in compute, if any: the one with the most. Marks are never culled on the
/// CPU, so neither culling nor batching changes the answer.
pub(super) fn render_layer(gpu: &Gpu, context: &Context<'_>, share: &Share, pass: &SurfacePass<'_>) -> Option<i16> {
    let path = gpu.settings.raster_path;
    let in_order = share.phase == Phase::Blended || context.view.opaque_sort == OpaqueSort::Submission;
    // An id takes as much room as two samples do.
    let fits = gpu.features.contains(visibility::NEEDED)
        && visibility::fits(gpu, context, 2)
        && context.mirror.binding_count(gpu) + OWN_BINDINGS <= gpu.limits.max_storage_buffers_per_shader_stage;
    // Sections cut in the hardware's stages.
    if in_order || !fits || !context.view.sections.is_empty() || pass.hardware_only || path == RasterPath::Hardware {
        return None;
    }
    let mut totals = BTreeMap::<i16, u64>::new();
    for item in share.items.iter().filter(|item| can_draw(context, item)) {
        let Geometry::Marks(marks) = context.list.state(item).geometry else { continue };
        if !super::is_drawn_in(pass, marks.role) {
            continue;
        }
        let total = totals.entry(context.list.traits(item).render_layer).or_default();
        jobs_of(context, item, marks, |count, _, _| *total += count);
    }
    let least = if path == RasterPath::Compute { 1 } else { LEAST_MARKS };
    let worthwhile = totals.into_iter().filter(|(_, total)| (least..=MAX_MARKS).contains(total));
    worthwhile.max_by_key(|&(_, total)| total).map(|(render_layer, _)| render_layer)
}

/// Rasterises the batches that are left to it, and returns the draw that puts them into the pass's targets.
pub(super) fn rasterise(
    preparation: &mut Preparation<'_, '_>,
    batches: &[Batch],
    render_layer: i16,
) -> Result<Composite> {
    let (context, pass, region) = (preparation.context, preparation.pass, preparation.region);
    let identifies = pass.purpose == Purpose::Ids;
    let recorder = &mut *preparation.recorder;
    let winners = visibility::cleared_winners(recorder, "nearest marks", context, region, pass.samples)?;
    let size = visibility::buffer_size(context, if identifies { 2 } else { pass.samples });
    let resolved = recorder.scratch("resolved marks", size, BufferUsages::STORAGE)?;

    let (mut first_rank, mut resolves) = (1, Vec::new());
    for batch in batches.iter().filter(|batch| batch.splatted && batch.count > 0) {
        let (_, own) = batch.upload(preparation, 0..batch.count, 0, first_rank)?;
        first_rank += batch.count;
        splat(preparation, batch, &own, &winners)?;

        let parts = [constant!(IDENTIFIES: bool = identifies), wgsl!("resolve.wgsl")];
        let shader = batch.shader(preparation, pass.samples, &parts);
        let [scene, textures] = batch.scene_bindings(preparation, 4)?;
        let gpu = &mut *preparation.recorder.gpu;
        let more =
            [Binding::read(2, ShaderStages::COMPUTE, &winners), Binding::write(3, ShaderStages::COMPUTE, &resolved)];
        let groups = [scene, textures, gpu.bind(&[]), gpu.bind(&[own, more].concat())];
        resolves.push((gpu.compute_pipeline(&shader, "resolve_marks", &groups.each_ref())?, groups));
    }
    for (pipeline, groups) in &resolves {
        gpu::dispatch_pixels(
            &mut preparation.recorder.compute_pass("resolve marks", &groups.each_ref()),
            pipeline,
            region.size(),
        );
    }

    let gpu = &mut *preparation.recorder.gpu;
    if !identifies {
        return Composite::of_colors(gpu, context, pass, render_layer, [&winners, &resolved]);
    }
    let own = [Binding::read(2, ShaderStages::FRAGMENT, &winners), Binding::read(3, ShaderStages::FRAGMENT, &resolved)];
    let groups = [gpu.bind(&context.uniforms), gpu.bind(&[]), preparation.pass_bindings.clone(), gpu.bind(&own)];
    let shader = [pass.identify, &[gpu::COMMON, shading::VIEW, shading::RAYS, wgsl!("identify_winner.wgsl")]].concat();
    let key = RenderPipelineKey {
        depth: Some(mesh::depth_test(true)),
        targets: pass.formats.iter().map(|&format| Some(format.into())).collect(),
        ..RenderPipelineKey::covering(shader, "identify_winning_mark", None)
    };
    Ok(Composite { render_layer, pipeline: gpu.render_pipeline(key, &groups.each_ref())?, groups: groups.into() })
}

fn splat(preparation: &mut Preparation<'_, '_>, batch: &Batch, own: &[Binding], winners: &wgpu::Buffer) -> Result<()> {
    let pass = preparation.pass;
    let filter = if pass.purpose == Purpose::Ids { pass.identify } else { &[Filter::EVERYTHING.shader] };
    let shader = batch.shader(preparation, pass.samples, &[filter, &[wgsl!("splat.wgsl")]].concat());
    let [scene, textures] = batch.scene_bindings(preparation, OWN_BINDINGS)?;

    let recorder = &mut *preparation.recorder;
    let large = recorder.scratch("large marks", 4 + 4 * u64::from(batch.count), BufferUsages::STORAGE)?;
    let dispatch = recorder.scratch("dispatch of large marks", 12, BufferUsages::STORAGE | BufferUsages::INDIRECT)?;
    recorder.encoder.clear_buffer(&large, 0, Some(4));
    recorder.write(&dispatch, 0, &[0u32, 0, 1])?;
    let lists = [(2, winners), (3, &large), (4, &dispatch)];
    let lists = lists.map(|(binding, buffer)| Binding::write(binding, ShaderStages::COMPUTE, buffer));
    // A buffer cannot be written by the dispatch that it describes.
    for (entry, lists, indirect) in [("splat_small", &lists[..], false), ("splat_large", &lists[..2], true)] {
        let groups = [&scene, &textures, &preparation.pass_bindings, &recorder.gpu.bind(&[own, lists].concat())];
        let pipeline = recorder.gpu.compute_pipeline(&shader, entry, &groups)?;
        let mut pass = recorder.compute_pass("splat marks", &groups);
        if indirect {
            pass.set_pipeline(&pipeline);
            pass.dispatch_workgroups_indirect(&dispatch, 0);
        } else {
            gpu::dispatch(&mut pass, &pipeline, batch.count.div_ceil(256));
        }
    }
    Ok(())
}
