//! The plumbing between the passes and wgpu: uploads, scratch memory, and caches that build things on first use.
//!
//! A pass keeps no GPU objects of its own. It describes what it needs each frame, and gets the same object back.

mod bind;
mod buffer;
mod cache;
pub(crate) mod layout;
mod limits;
mod pipeline;
mod profiler;
mod readback;
mod staging;
mod targets;

pub(crate) use bind::{Binding, Bindings};
pub(crate) use buffer::GrowingBuffer;
use cache::Cache;
pub(crate) use layout::shared_struct;
pub(crate) use limits::check_minimum;
pub(crate) use pipeline::{Part, RenderPipelineKey, Shader, constant, wgsl};
pub use readback::Ticket;
pub(crate) use readback::{Copies, Readback, wait};
use rustc_hash::FxHashMap;
pub(crate) use targets::{ScratchTexture, describe as describe_texture, mipmap};

use crate::error::Result;
use crate::settings::Settings;
use crate::stats::FrameStats;

/// The device, and everything that a renderer keeps on it apart from its scenes.
pub(crate) struct Gpu {
    pub(crate) device: wgpu::Device,
    pub(crate) settings: Settings,
    /// What the settings allow of the device's features.
    pub(crate) features: wgpu::Features,
    /// What the settings allow of the device's limits.
    pub(crate) limits: wgpu::Limits,
    /// Of the recording in progress.
    pub(crate) stats: FrameStats,
    pub(crate) profiler: profiler::Profiler,
    staging: staging::Staging,
    scratch: Cache<(&'static str, u32), GrowingBuffer>,
    targets: targets::TargetPool,
    bind_group_layouts: FxHashMap<Vec<wgpu::BindGroupLayoutEntry>, wgpu::BindGroupLayout>,
    bind_groups: Cache<Vec<Binding>, Bindings>,
    pipelines: pipeline::Pipelines,
}

impl Gpu {
    pub(crate) fn new(device: &wgpu::Device, queue: &wgpu::Queue, settings: Settings) -> Self {
        let (features, limits) = match settings.core_only {
            true => (wgpu::Features::empty(), wgpu::Limits::defaults().or_worse_values_from(&device.limits())),
            false => (device.features(), device.limits()),
        };
        Self {
            device: device.clone(),
            profiler: profiler::Profiler::new(device, queue, settings.profile),
            settings,
            features,
            limits,
            stats: FrameStats::default(),
            staging: staging::Staging::default(),
            scratch: Cache::default(),
            targets: targets::TargetPool::default(),
            bind_group_layouts: FxHashMap::default(),
            bind_groups: Cache::default(),
            pipelines: pipeline::Pipelines::default(),
        }
    }

    /// Whether an encoder that held uploads was dropped without being submitted, since this was last asked.
    pub(crate) fn take_lost_uploads(&mut self) -> bool {
        self.staging.take_lost()
    }

    /// Records into the host's encoder. The uploads are made ready for submission even if `record` fails.
    pub(crate) fn record<T>(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        record: impl FnOnce(&mut Recorder<'_>) -> Result<T>,
    ) -> Result<T> {
        self.stats = FrameStats::default();
        let result = record(&mut Recorder { gpu: self, encoder });
        self.profiler.finish(&self.device, encoder);
        self.staging.finish(encoder);
        self.scratch.age();
        self.targets.age();
        self.bind_groups.age();
        result
    }
}

/// The device and the encoder that a frame is recorded with.
pub(crate) struct Recorder<'a> {
    pub(crate) gpu: &'a mut Gpu,
    pub(crate) encoder: &'a mut wgpu::CommandEncoder,
}

impl Recorder<'_> {
    /// A buffer of at least `size` bytes that is shared by all uses of its label. Its contents last only until the next.
    pub(crate) fn scratch(
        &mut self,
        label: &'static str,
        size: u64,
        usage: wgpu::BufferUsages,
    ) -> Result<wgpu::Buffer> {
        self.numbered_scratch(label, 0, size, usage)
    }

    /// One of any number of [scratch](Self::scratch) buffers with one label.
    pub(crate) fn numbered_scratch(
        &mut self,
        label: &'static str,
        number: u32,
        size: u64,
        usage: wgpu::BufferUsages,
    ) -> Result<wgpu::Buffer> {
        let mut buffer = self.gpu.scratch.get(&(label, number)).unwrap_or_else(|| GrowingBuffer::new(label, usage));
        let result = buffer.reset(self.gpu, size).cloned();
        self.gpu.scratch.insert((label, number), buffer);
        result
    }

    /// A scratch uniform buffer that holds `value` for the passes recorded from now on.
    pub(crate) fn uniform<T: bytemuck::Pod>(&mut self, label: &'static str, value: &T) -> Result<wgpu::Buffer> {
        let buffer = self.scratch(label, size_of::<T>() as u64, wgpu::BufferUsages::UNIFORM)?;
        self.write(&buffer, 0, std::slice::from_ref(value))?;
        Ok(buffer)
    }

    /// Starts a timed compute pass with these bind groups, from group 0 on.
    pub(crate) fn compute_pass(&mut self, label: &'static str, groups: &[&Bindings]) -> wgpu::ComputePass<'_> {
        let timestamp_writes =
            self.gpu.profiler.time(label).map(|(query_set, first)| wgpu::ComputePassTimestampWrites {
                query_set,
                beginning_of_pass_write_index: Some(first),
                end_of_pass_write_index: Some(first + 1),
            });
        let descriptor = wgpu::ComputePassDescriptor { label: Some(label), timestamp_writes };
        let mut pass = self.encoder.begin_compute_pass(&descriptor);
        (0..).zip(groups).for_each(|(index, bindings)| pass.set_bind_group(index, &bindings.group, &[]));
        pass
    }

    /// Starts a timed render pass.
    pub(crate) fn render_pass(
        &mut self,
        label: &'static str,
        color_attachments: &[Option<wgpu::RenderPassColorAttachment<'_>>],
        depth: Option<(&wgpu::TextureView, wgpu::Operations<f32>)>,
    ) -> wgpu::RenderPass<'_> {
        let timestamp_writes =
            self.gpu.profiler.time(label).map(|(query_set, first)| wgpu::RenderPassTimestampWrites {
                query_set,
                beginning_of_pass_write_index: Some(first),
                end_of_pass_write_index: Some(first + 1),
            });
        self.encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some(label),
            color_attachments,
            depth_stencil_attachment: depth.map(|(view, operations)| wgpu::RenderPassDepthStencilAttachment {
                view,
                depth_ops: Some(operations),
                stencil_ops: None,
            }),
            timestamp_writes,
            ..Default::default()
        })
    }
}

/// A colour attachment that is stored.
pub(crate) fn attachment(
    view: &wgpu::TextureView,
    load: wgpu::LoadOp<wgpu::Color>,
) -> wgpu::RenderPassColorAttachment<'_> {
    let ops = wgpu::Operations { load, store: wgpu::StoreOp::Store };
    wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops }
}

/// Dispatches at least `count` workgroups, in rows, for a shader that numbers them with `workgroup_number`.
pub(crate) fn dispatch(pass: &mut wgpu::ComputePass<'_>, pipeline: &wgpu::ComputePipeline, count: u32) {
    pass.set_pipeline(pipeline);
    pass.dispatch_workgroups(count.min(DISPATCH_ROW), count.div_ceil(DISPATCH_ROW), 1);
}

/// Dispatches workgroups of 8 × 8 over an area.
pub(crate) fn dispatch_pixels(pass: &mut wgpu::ComputePass<'_>, pipeline: &wgpu::ComputePipeline, size: [u32; 2]) {
    pass.set_pipeline(pipeline);
    pass.dispatch_workgroups(size[0].div_ceil(8), size[1].div_ceil(8), 1);
}

/// `DISPATCH_ROW` in `common.wgsl`.
const DISPATCH_ROW: u32 = 1024;

/// Small functions that any shader may use.
pub(crate) const COMMON: Part = wgsl!("common.wgsl");
