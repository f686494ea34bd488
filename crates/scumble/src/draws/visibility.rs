//! The visibility buffer, which the compute rasterisers of shapes and points draw into.
//!
//! Some things cost the hardware far more to set up than their pixels are worth, and data-centre GPUs run fragment
//! shaders on few of their cores. A compute pass then does a 64-bit `atomicMax` of depth and rank in drawing order on each
//! sample that is covered, so the nearer wins, and at equal depth the later. A second one shades what is visible. One
//! triangle over the viewport *composites* that into the pass's targets, through the usual depth test.

use wgpu::BufferUsages;

use super::pass::SurfacePass;
use super::scene::UploadedScene;
use crate::error::Result;
use crate::gpu::{BoundPipeline, Gpu, Inputs, Recorder};
use crate::view::GpuView;

/// The features that a software rasteriser needs.
pub(crate) const NEEDED: wgpu::Features =
    wgpu::Features::SHADER_INT64.union(wgpu::Features::SHADER_INT64_ATOMIC_MIN_MAX);

/// The bytes for each sample, in the visibility buffer and in the buffer of colours alike.
const SAMPLE: u64 = 8;

/// The bytes in a view's visibility buffer.
pub(crate) fn buffer_size(view: &GpuView<'_>, samples: u32) -> u64 {
    view.whole().area() * u64::from(samples) * SAMPLE
}

/// Whether the device can bind a visibility buffer, the scene's tables, and `own` storage buffers. The answer is the same
/// with MSAA off for a view that has it on, so that the id pass takes the path that the colour pass took.
pub(crate) fn fits(gpu: &Gpu, scene: &UploadedScene<'_>, view: &GpuView<'_>, samples: u32, own: u32) -> bool {
    let size = buffer_size(view, samples.max(view.samples()));
    gpu.features.contains(NEEDED) && size + 256 <= gpu.largest_binding().min(1 << 34) && scene.leaves_bindings(gpu, own)
}

/// A visibility buffer in which the rows of a pass's region are empty.
pub(crate) fn cleared(
    recorder: &mut Recorder<'_>,
    label: &'static str,
    view: &GpuView<'_>,
    pass: &SurfacePass,
) -> Result<wgpu::Buffer> {
    cleared_rows(recorder, label, buffer_size(view, pass.samples), view, pass)
}

/// A scratch buffer of `size` bytes for all of a view's rows, with those of a pass's region cleared.
pub(crate) fn cleared_rows(
    recorder: &mut Recorder<'_>,
    label: &'static str,
    size: u64,
    view: &GpuView<'_>,
    pass: &SurfacePass,
) -> Result<wgpu::Buffer> {
    let buffer = recorder.scratch(label, size, BufferUsages::STORAGE)?;
    let (row, region) = (size / u64::from(view.size()[1]), pass.region);
    recorder.commands.clear_buffer(&buffer, u64::from(region.min[1]) * row, Some(u64::from(region.size()[1]) * row));
    Ok(buffer)
}

/// The fullscreen draw that puts the `colors` of a `visibility` buffer into a colour pass's targets.
pub(crate) fn composite(
    recorder: &mut Recorder<'_>,
    view: &GpuView<'_>,
    pass: &SurfacePass,
    visibility: &wgpu::Buffer,
    colors: &wgpu::Buffer,
) -> Result<BoundPipeline> {
    let entry = match pass.samples {
        1 => "draws::visibility::composite_pixel",
        _ => "draws::visibility::composite_sample",
    };
    let own = Inputs::new().bind("visibility", visibility).bind("colors", colors);
    recorder.render_pipeline(pass.opaque_state(entry), &[&view.inputs, &own])
}
