//! Marches opaque shapes in compute, as some GPUs run fragment shaders on few of their cores.
//!
//! `plan_tiles` cuts each shape's rectangle into tiles of 8 × 8 pixels, and `sum_tiles` numbers the tiles of all shapes.
//! In `march_tiles` a workgroup then takes one tile, and a thread one ray, whatever the sizes of the shapes. A hit does
//! a 64-bit `atomicMax` of its depth and its place in the order, so the nearer wins, and at equal depth the later. Each
//! winner is shaded once, and goes into the frame as the compute rasteriser's do.

use std::collections::BTreeMap;

use scumble_scene::internal::{Blend, DrawState, Geometry, Phase, RenderList};
use wgpu::{BufferUsages, ShaderStages};

use super::{IDS, MATERIAL, Setup, has_trees, hit_parts};
use crate::context::Context;
use crate::draws::{Purpose, Run};
use crate::error::Result;
use crate::gpu::{self, Binding, Gpu, Part, Recorder, RenderPipelineKey, wgsl};
use crate::mirror::{ROW, Table};
use crate::settings::RasterPath;
use crate::visibility::{self, Composite, Filter};
use crate::{mesh, shading};

/// Fewer primitives than this cost the hardware less than the passes here would. One tree is enough.
const LEAST_PRIMITIVES: usize = 256;
/// `PLAN_BLOCK` in `march.wgsl`.
const PLAN_BLOCK: u32 = 256;
/// The storage bindings of the largest stage, apart from the scene's tables.
const OWN_BINDINGS: u32 = 10;

const COMPUTE: ShaderStages = ShaderStages::COMPUTE;

fn can_march(state: &DrawState) -> bool {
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
    for run in list.opaque.chunk_by(|a, b| (a.state, a.traits) == (b.state, b.traits)) {
        let state = list.state(&run[0]);
        if can_march(state) {
            let each = if matches!(state.geometry, Geometry::Sdf(draw) if draw.tree) { LEAST_PRIMITIVES } else { 1 };
            *weights.entry(list.traits(&run[0]).render_layer).or_default() += each * run.len();
        }
    }
    let (render_layer, weight) = weights.into_iter().max_by_key(|&(_, weight)| weight)?;
    (weight >= least && gpu.features.contains(visibility::NEEDED)).then_some(render_layer)
}

/// Whether a run is marched here, in a pass for which [`run`] gives a draw.
pub(super) fn takes(context: &Context<'_>, run: &Run) -> bool {
    context.mirror.shapes.marched_layer == Some(run.render_layer) && can_march(&context.list.states[run.state as usize])
}

/// Marches the runs that this [`takes`], and returns the draw that puts them into the pass's targets.
pub(super) fn run(recorder: &mut Recorder<'_>, setup: &Setup<'_>) -> Result<Option<Composite>> {
    let Setup { context, share, pass, .. } = *setup;
    let Some(render_layer) = context.mirror.shapes.marched_layer else { return Ok(None) };
    let gpu = &*recorder.gpu;
    let fits = visibility::fits(gpu, context, pass.samples)
        && context.mirror.binding_count(gpu) + OWN_BINDINGS <= gpu.limits.max_storage_buffers_per_shader_stage;
    if share.phase != Phase::Opaque || pass.hardware_only || !fits {
        return Ok(None);
    }
    let parts = hit_parts(has_trees(context.list), pass.samples);
    let winners = march(recorder, setup, &parts)?;

    let untextured = context.mirror.textures.set(0);
    let parts = [&parts[..], &[untextured.shader, shading::SURFACE, MATERIAL, wgsl!("winners.wgsl")]].concat();
    let groups = |gpu: &mut Gpu, stages: ShaderStages, more: &[Binding]| {
        let own = [Binding::read(3, stages, share.entries.get()), Binding::read(6, stages, &winners)];
        let own = gpu.bind(&[&setup.tables[..], &own, more].concat());
        [context.bind(gpu, |_| stages), untextured.bindings.clone(), setup.pass_bindings.clone(), own]
    };
    Ok(Some(match pass.purpose {
        Purpose::Color => {
            let size = visibility::buffer_size(context, pass.samples);
            let colors = recorder.scratch("shaded shapes", size, BufferUsages::STORAGE)?;
            let groups = groups(recorder.gpu, COMPUTE, &[Binding::write(7, COMPUTE, &colors)]);
            let parts = [&parts[..], &[shading::LIGHTING, wgsl!("winners_color.wgsl")]].concat();
            let shader = context.shader(recorder.gpu, &parts);
            let pipeline = recorder.gpu.compute_pipeline(&shader, "shade_shapes", &groups.each_ref())?;
            let [width, height] = setup.region.size();
            let mut shading = recorder.compute_pass("shade shapes", &groups.each_ref());
            shading.set_pipeline(&pipeline);
            shading.dispatch_workgroups(width.div_ceil(8), height.div_ceil(8), pass.samples);
            drop(shading);
            Composite::of_colors(recorder.gpu, context, pass, render_layer, [&winners, &colors])?
        }
        Purpose::Ids => {
            let groups = groups(recorder.gpu, ShaderStages::FRAGMENT, &[]);
            let parts = [&parts[..], pass.identify, &[IDS, wgsl!("winners_ids.wgsl")]].concat();
            let key = RenderPipelineKey {
                depth: Some(mesh::depth_test(true)),
                targets: pass.formats.iter().map(|&format| Some(format.into())).collect(),
                ..RenderPipelineKey::covering(context.shader(recorder.gpu, &parts), "identify_winning_shape", None)
            };
            let pipeline = recorder.gpu.render_pipeline(key, &groups.each_ref())?;
            Composite { render_layer, pipeline, groups: groups.into() }
        }
    }))
}

/// Returns the visibility buffer.
fn march(recorder: &mut Recorder<'_>, setup: &Setup<'_>, parts: &[Part]) -> Result<wgpu::Buffer> {
    let Setup { context, share, region, pass, .. } = *setup;
    let mut bits = vec![0u32; share.items.len().div_ceil(32)];
    let items = share.runs.iter().filter(|run| takes(context, run)).flat_map(|run| run.items.clone());
    items.for_each(|item| bits[item as usize / 32] |= 1 << (item % 32));
    let chosen = recorder.scratch("marched shapes", size_of_val(&bits[..]) as u64, BufferUsages::STORAGE)?;
    recorder.write(&chosen, 0, &bits)?;

    let blocks = (share.items.len() as u32).div_ceil(PLAN_BLOCK);
    let rows = share.items.len() as u64 + u64::from(blocks) + 1;
    let plans = recorder.scratch("tiles of shapes", rows * ROW, BufferUsages::STORAGE)?;
    let arguments = recorder.scratch("marching dispatch", ROW, BufferUsages::STORAGE | BufferUsages::INDIRECT)?;
    let mut cleared = |label, size: u64| visibility::cleared_rows(recorder, label, size, context, region);
    let size = visibility::buffer_size(context, pass.samples);
    let (winners, nearest) = (cleared("nearest shapes", size)?, cleared("depths of shapes", size / 2)?);

    let gpu = &mut *recorder.gpu;
    let own = [
        Binding::read(3, COMPUTE, share.entries.get()),
        Binding::read(4, COMPUTE, &chosen),
        Binding::write(5, COMPUTE, &plans),
        Binding::write(6, COMPUTE, &winners),
        Binding::write(7, COMPUTE, &nearest),
    ];
    let own = gpu.bind(&[&setup.tables[..], &own].concat());
    let scene = context.bind(gpu, |table| if table == Table::Placements { COMPUTE } else { ShaderStages::empty() });
    // A dispatch cannot have its own arguments bound for writing.
    let (writable, none) = (gpu.bind(&[Binding::write(0, COMPUTE, &arguments)]), gpu.bind(&[]));
    let planning = [&scene, &writable, &setup.pass_bindings, &own];
    let filter = if pass.purpose == Purpose::Ids { pass.identify } else { &[Filter::EVERYTHING.shader] };
    let shader = context.shader(gpu, &[parts, filter, &[wgsl!("march.wgsl")]].concat());
    let plan = gpu.compute_pipeline(&shader, "plan_tiles", &planning)?;
    let sum = gpu.compute_pipeline(&shader, "sum_tiles", &planning)?;
    let march = gpu.compute_pipeline(&shader, "march_tiles", &[&scene, &none, &setup.pass_bindings, &own])?;
    let mut pass = recorder.compute_pass("march shapes", &planning);
    gpu::dispatch(&mut pass, &plan, blocks);
    gpu::dispatch(&mut pass, &sum, 1);
    pass.set_pipeline(&march);
    pass.set_bind_group(1, &none.group, &[]);
    pass.dispatch_workgroups_indirect(&arguments, 0);
    Ok(winners)
}
