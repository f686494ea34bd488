//! Runs the cull pass. `cull.wesl` describes it.

use glam::{Mat4, Vec4};
use scumble_scene::internal::Phase;
use wgpu::BufferUsages;

use super::candidates::Candidates;
use super::queue::Queue;
use super::scene::UploadedScene;
use crate::error::Result;
use crate::gpu::{Inputs, Recorder, Region, Workgroups};
use crate::gpu_scene::ROW;
use crate::view::GpuView;

/// The entries in a block, which one workgroup classifies.
const BLOCK: u32 = 256;
/// The bytes of a `Block`, and of a `Span`.
const BLOCK_BYTES: u64 = 136;
const SPAN_BYTES: u64 = 32;

crate::shader::shared_struct! {
    struct Culling = "draws::culled::Culling" {
        planes: [Vec4; 6],
        region: Region,
        entry_count: u32,
        block_count: u32,
        span_count: u32,
        small_size: f32,
        culls: u32,
        offsets_instances: u32,
        draw_count: u32,
        layers: u32,
    }
}

/// What the cull pass leaves for the draws.
pub(crate) struct Culled<'a> {
    /// For each group, the hardware's entries from the front of its run and the software rasteriser's from the back.
    pub(crate) visible: wgpu::Buffer,
    /// The software rasteriser's dispatch, then each group's draw.
    pub(crate) arguments: wgpu::Buffer,
    /// Binds `culling`, `spans` and `visible`.
    pub(crate) inputs: Inputs,
    /// `None` if nothing can have been left to the software rasteriser.
    pub(crate) candidates: Option<&'a Candidates>,
}

/// Where a draw is in [`Culled::arguments`].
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

/// Culls a queue to a region, unless the CPU has. Instances whose edges are within `small_size` pixels are set aside for
/// the software rasteriser.
pub(crate) fn run<'a>(
    recorder: &mut Recorder<'_>,
    scene: &UploadedScene<'_>,
    view: &GpuView<'_>,
    queue: &'a Queue,
    region: Region,
    small_size: Option<f32>,
) -> Result<Option<Culled<'a>>> {
    let Some(groups) = &queue.groups else { return Ok(None) };
    let small_size = small_size.filter(|_| !groups.candidates.is_empty());
    // One block more than the entries fill, so that a prefix sum exists just past the last of them.
    let block_count = groups.entry_count / BLOCK + 1;
    let culling = Culling {
        planes: planes(view.frame.clip_from_view * view.frame.view_from_world, region, view.size()),
        region,
        entry_count: groups.entry_count,
        block_count,
        span_count: if small_size.is_some() { groups.draw_count } else { 0 },
        small_size: small_size.unwrap_or(-1.0),
        culls: view.settings.culling.into(),
        offsets_instances: recorder.gpu.features.contains(wgpu::Features::INDIRECT_FIRST_INSTANCE).into(),
        draw_count: groups.draw_count,
        layers: groups.layers,
    };

    // Both phases are culled before either is drawn.
    let mut buffer = |label, size, usage| recorder.numbered_scratch(label, queue.phase as u32, size, usage);
    let storage = BufferUsages::STORAGE;
    let uniform = buffer("culling", size_of::<Culling>() as u64, BufferUsages::UNIFORM)?;
    let visible = buffer("visible items", u64::from(groups.entry_count) * ROW, storage | BufferUsages::VERTEX)?;
    let arguments = buffer("indirect draws", draw_offset(groups.draw_count), storage | BufferUsages::INDIRECT)?;
    let blocks = buffer("culled blocks", u64::from(block_count) * BLOCK_BYTES, storage)?;
    let spans = buffer("small triangles", ROW + u64::from(culling.span_count) * SPAN_BYTES, storage)?;
    recorder.write(&uniform, 0, &[culling])?;

    let inputs = Inputs::new().bind("culling", &uniform).bind("spans", &spans).bind("visible", &visible);
    let own = Inputs::new()
        .bind("entries", &groups.entries)
        .bind("groups", &groups.descriptions)
        .bind("sequence", &groups.sequence)
        .bind("blocks", &blocks)
        .bind("arguments", &arguments);
    let all = [&scene.tables.inputs, &view.inputs, &inputs, &own];
    let steps = [
        recorder.dispatch("draws::cull::classify", &all, Workgroups::Count(block_count))?,
        recorder.dispatch("draws::cull::sum", &all, Workgroups::Count(1))?,
        recorder.dispatch("draws::cull::compact", &all, Workgroups::Count(block_count))?,
    ];
    recorder.compute_pass("cull", &steps);
    if queue.phase == Phase::Opaque {
        recorder.gpu.profiler.count_instances(recorder.encoder, &spans);
    }
    Ok(Some(Culled { visible, arguments, inputs, candidates: small_size.map(|_| &groups.candidates) }))
}
