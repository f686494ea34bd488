//! Runs the cull pass. `cull.wgsl` describes it.

use glam::{Mat4, Vec4};
use scumble_scene::internal::Phase;
use wgpu::{BufferUsages, ShaderStages};

use super::{ENTRY, Queue, SurfacePass};
use crate::context::{Context, Region};
use crate::error::Result;
use crate::gpu::{self, Binding, Part, Recorder, wgsl};
use crate::mirror::{ROW, Table};
use crate::visibility::{self, Candidates};

/// Declares `Culling`, and says how the work buffer is laid out.
pub(crate) const WORK: Part = wgsl!("work.wgsl");

/// The entries in a block, which one workgroup classifies.
const BLOCK: u32 = 256;

crate::gpu::shared_struct! {
    pub(crate) struct CullingUniform = Culling in "work.wgsl" {
        planes: [Vec4; 6],
        region: [[u32; 2]; 2],
        entry_count: u32,
        block_count: u32,
        rasterised_row: u32,
        rasterised_count: u32,
        small_size: f32,
        culls: u32,
        offsets_instances: u32,
        padding: u32,
    }
}

/// What the cull pass leaves for the draws.
pub(crate) struct Culled<'a> {
    /// For each group, the hardware's entries from the front of its run and the compute rasteriser's from the back.
    pub(crate) visible: wgpu::Buffer,
    /// The compute rasteriser's dispatch, then each group's draw.
    pub(crate) arguments: wgpu::Buffer,
    pub(crate) work: wgpu::Buffer,
    pub(crate) uniform: wgpu::Buffer,
    pub(crate) region: Region,
    /// `None` if nothing can have been left to the compute rasteriser.
    pub(crate) candidates: Option<&'a Candidates>,
}

/// Where a group's draw is in [`Culled::arguments`].
pub(super) fn draw_offset(group: u32) -> u64 {
    ROW + u64::from(group) * size_of::<wgpu::util::DrawIndexedIndirectArgs>() as u64
}

/// The planes around a region, with a pixel to spare: left, right, bottom, top, far, near. Inside is positive.
fn planes(clip_from_relative: Mat4, region: Region, size: [u32; 2]) -> [Vec4; 6] {
    let [x, y, z, w] = [0, 1, 2, 3].map(|row| clip_from_relative.row(row));
    let ndc = |pixel: u32, spare: f32, axis: usize| (pixel as f32 + spare) / size[axis] as f32 * 2.0 - 1.0;
    let (left, right) = (ndc(region.min[0], -1.0, 0), ndc(region.max[0], 1.0, 0));
    let (bottom, top) = (-ndc(region.max[1], 1.0, 1), -ndc(region.min[1], -1.0, 1));
    [x - left * w, right * w - x, y - bottom * w, top * w - y, z, w - z]
}

pub(super) fn run<'a>(
    recorder: &mut Recorder<'_>,
    context: &Context<'_>,
    queue: &'a Queue,
    region: Region,
    pass: &SurfacePass<'_>,
) -> Result<Option<Culled<'a>>> {
    let Some(groups) = queue.groups.as_ref().filter(|groups| groups.entry_count > 0) else { return Ok(None) };
    let rasterises =
        !pass.hardware_only && !groups.rasterised.is_empty() && visibility::fits(recorder.gpu, context, pass.samples);
    let rasterised_count = if rasterises { groups.rasterised.len() as u32 } else { 0 };
    // One block more than the entries fill, so that a prefix sum exists just past the last of them.
    let block_count = groups.entry_count / BLOCK + 1;
    let frame = &context.frame;
    let uniform = CullingUniform {
        planes: planes(frame.clip_from_view * frame.view_from_world, region, context.view.size),
        region: [region.min, region.max],
        entry_count: groups.entry_count,
        block_count,
        rasterised_row: groups.rasterised_row(),
        rasterised_count,
        small_size: if rasterises { visibility::small_size(&recorder.gpu.settings) } else { -1.0 },
        culls: context.view.culling.into(),
        offsets_instances: recorder.gpu.features.contains(wgpu::Features::INDIRECT_FIRST_INSTANCE).into(),
        padding: 0,
    };

    let [uniform_label, work, visible, arguments] = match queue.phase {
        Phase::Opaque => ["opaque culling", "opaque visibility", "visible opaque items", "opaque draws"],
        Phase::Blended => ["blended culling", "blended visibility", "visible blended items", "blended draws"],
    };
    let work_rows = 1 + 9 * u64::from(block_count) + 2 * u64::from(rasterised_count);
    let storage = BufferUsages::STORAGE;
    let culled = Culled {
        visible: recorder.scratch(visible, u64::from(groups.entry_count) * ROW, storage | BufferUsages::VERTEX)?,
        arguments: recorder.scratch(arguments, draw_offset(groups.len()), storage | BufferUsages::INDIRECT)?,
        work: recorder.scratch(work, work_rows * ROW, storage)?,
        uniform: recorder.uniform(uniform_label, &uniform)?,
        region,
        candidates: rasterises.then_some(&groups.candidates),
    };

    let gpu = &mut *recorder.gpu;
    let scene = context.bind(gpu, |table| match table {
        Table::Placements | Table::Deformations => ShaderStages::COMPUTE,
        _ => ShaderStages::empty(),
    });
    let own = gpu.bind(&[
        Binding::uniform(0, ShaderStages::COMPUTE, &culled.uniform),
        Binding::read(1, ShaderStages::COMPUTE, queue.entries.get()),
        Binding::write(2, ShaderStages::COMPUTE, &culled.work),
        Binding::write(3, ShaderStages::COMPUTE, &culled.visible),
        Binding::write(4, ShaderStages::COMPUTE, &culled.arguments),
    ]);
    let shader = context.shader(gpu, &[ENTRY, WORK, wgsl!("cull.wgsl")]);
    let steps = gpu.compute_pipelines(&shader, ["classify", "sum", "compact"], &[&scene, &own])?;
    let mut pass = recorder.compute_pass("cull", &[&scene, &own]);
    for (pipeline, workgroups) in steps.iter().zip([block_count, 1, block_count]) {
        gpu::dispatch(&mut pass, pipeline, workgroups);
    }
    drop(pass);
    if queue.phase == Phase::Opaque {
        recorder.gpu.profiler.count_instances(recorder.encoder, &culled.work);
    }
    Ok(Some(culled))
}
