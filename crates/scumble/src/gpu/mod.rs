//! The plumbing between the passes and wgpu: uploads, scratch memory, read-back, and caches that build on first use.
//!
//! A pass describes the pipelines, bindings and scratch memory that it needs each time that it runs, and gets the same
//! objects back. Nothing here knows of scenes.

mod buffer;
mod builders;
mod cache;
mod commands;
mod inputs;
mod limits;
mod passes;
mod pipeline;
mod profiler;
mod program;
mod readback;
mod region;
mod scatter;
mod scopes;
mod shift;
pub(crate) mod sort;
pub(crate) mod split;
mod staging;
mod textures;

pub(crate) use buffer::GrowingBuffer;
use cache::Cache;
pub(crate) use cache::{Clock, LIFETIME, LastUse};
pub(crate) use commands::{Commands, RenderPass};
pub(crate) use inputs::{Inputs, Resource};
pub(crate) use limits::check_minimum;
pub(crate) use passes::{Attachment, BoundPipeline, Dispatch, Workgroups, attachment};
pub(crate) use pipeline::Pipelines;
pub(crate) use program::RenderState;
pub use readback::Ticket;
pub(crate) use readback::{Copies, Readback, poll_device, wait};
pub(crate) use region::Region;
pub(crate) use scatter::{LONG_RUN, extend_runs};
pub(crate) use scopes::Scopes;
pub(crate) use shift::Shifts;
pub(crate) use textures::{ScratchTexture, describe as describe_texture, mipmap};

use crate::error::{Error, Result};
use crate::settings::Settings;
use crate::stats::FrameStats;

/// The device, and what lives as long as it does.
pub(crate) struct Gpu {
    pub(crate) device: wgpu::Device,
    pub(crate) settings: Settings,
    /// What the settings allow of the device's features.
    pub(crate) features: wgpu::Features,
    /// What the settings allow of the device's limits.
    pub(crate) limits: wgpu::Limits,
    /// Whether it is no GPU, but a driver that runs on the CPU.
    pub(crate) is_software: bool,
    /// A browser does not tell.
    is_discrete: bool,
    /// Whether it is a data-centre card, which has far more compute than raster hardware.
    pub(crate) rasterises_slowly: bool,
    /// Whether recordings are made for their pipelines alone, and never submitted.
    pub(crate) is_warming: bool,
    pub(crate) clock: Clock,
    pub(crate) pipelines: Pipelines,
    pub(crate) profiler: profiler::Profiler,
    staging: staging::Staging,
    scratch: Cache<(&'static str, u32), GrowingBuffer>,
    textures: textures::TexturePool,
    bind_groups: Cache<(wgpu::BindGroupLayout, Vec<Resource>), wgpu::BindGroup>,
    samplers: Vec<(wgpu::SamplerDescriptor<'static>, wgpu::Sampler)>,
    numbers: Option<wgpu::Buffer>,
}

/// Drivers do not say how much raster hardware they have, so it goes by the name.
fn is_for_data_centres(name: &str) -> bool {
    const MODELS: [&str; 14] = [
        "A30", "A100", "A800", "H20", "H100", "H200", "H800", "GH200", "B100", "B200", "B300", "GB200", "GB300",
        "Instinct",
    ];
    name.split(|letter: char| !letter.is_ascii_alphanumeric()).any(|word| MODELS.contains(&word))
}

/// What a recording is for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Recording {
    /// One view of a frame.
    Picture,
    /// The labels of a whole view.
    Labels,
    /// A query about a few pixels, whose timings would only hide those of the last view.
    Pick,
}

impl Gpu {
    /// How many rays one dispatch may march. Systems reset a device that spends two seconds in one, and an old integrated GPU is
    /// some hundred times slower than a large card.
    pub(crate) fn rays_in_dispatch(&self) -> u32 {
        if self.is_discrete { 1 << 21 } else { 1 << 17 }
    }

    pub(crate) fn new(device: &wgpu::Device, queue: &wgpu::Queue, settings: Settings, pipelines: Pipelines) -> Self {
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
            is_software: device.adapter_info().device_type == wgpu::DeviceType::Cpu,
            is_discrete: device.adapter_info().device_type == wgpu::DeviceType::DiscreteGpu,
            rasterises_slowly: is_for_data_centres(&device.adapter_info().name),
            is_warming: false,
            clock: Clock::default(),
            pipelines,
            staging: staging::Staging::default(),
            scratch: Cache::default(),
            textures: textures::TexturePool::default(),
            bind_groups: Cache::default(),
            samplers: Vec::new(),
            numbers: None,
        }
    }

    /// Whether an encoder that held uploads was dropped without being submitted, since this was last asked.
    pub(crate) fn take_lost_uploads(&mut self) -> bool {
        self.staging.take_lost()
    }

    /// Lets go of the resources that nothing but a cached bind group keeps alive.
    pub(crate) fn release_bindings(&mut self) {
        self.bind_groups = Cache::default();
    }

    pub(crate) fn sampler(&mut self, descriptor: wgpu::SamplerDescriptor<'static>) -> wgpu::Sampler {
        if let Some((_, sampler)) = self.samplers.iter().find(|(known, _)| *known == descriptor) {
            return sampler.clone();
        }
        let sampler = self.device.create_sampler(&descriptor);
        self.samplers.push((descriptor, sampler.clone()));
        sampler
    }

    /// A uniform that holds a number for good, so that each dispatch of a pass can have its own.
    pub(crate) fn number(&mut self, number: u32) -> Result<Resource> {
        let stride = u64::from(self.limits.min_uniform_buffer_offset_alignment.max(16));
        let start = u64::from(number) * stride;
        let numbers = match self.numbers.take().filter(|numbers| start < numbers.size()) {
            Some(numbers) => numbers,
            None => {
                let (size, usage) = ((start + 64 * stride).next_power_of_two(), wgpu::BufferUsages::UNIFORM);
                Error::check_limit("the table of draws", size, self.limits.max_buffer_size, "bytes")?;
                let descriptor =
                    wgpu::BufferDescriptor { label: Some("numbers"), size, usage, mapped_at_creation: true };
                let numbers = self.device.create_buffer(&descriptor);
                let words = Vec::from_iter((0..size / 4).map(|word| (4 * word / stride) as u32));
                numbers.get_mapped_range_mut(..).map_err(Error::device)?.copy_from_slice(bytemuck::cast_slice(&words));
                numbers.unmap();
                numbers
            }
        };
        Ok(Resource::Buffer(self.numbers.insert(numbers).clone(), start..start + 16))
    }

    /// The most bytes that one storage binding can have.
    pub(crate) fn largest_binding(&self) -> u64 {
        self.limits.max_storage_buffer_binding_size.min(self.limits.max_buffer_size)
    }

    /// Records into the host's encoder. The uploads are made ready for submission even if `record` fails.
    pub(crate) fn record<T>(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        recording: Recording,
        record: impl FnOnce(&mut Recorder<'_>) -> Result<T>,
    ) -> Result<(T, FrameStats)> {
        self.clock.is_query = recording != Recording::Picture;
        self.clock.queries += u64::from(self.clock.is_query);
        let mut recorder = Recorder { gpu: self, commands: Commands::new(encoder), stats: FrameStats::default() };
        let recorded = record(&mut recorder);
        let result = recorder.commands.catch_up().and(recorded).map(|value| (value, recorder.stats));
        if recorder.commands.are_incomplete {
            recorder.gpu.staging.lose();
        }
        drop(recorder.commands);
        if result.is_err() {
            self.pipelines.forget_failures();
        }

        self.profiler.finish(encoder, recording != Recording::Pick && result.is_ok());
        self.staging.finish(encoder, &self.clock);
        self.scratch.sweep(&self.clock);
        self.textures.sweep(&self.clock);
        self.bind_groups.sweep(&self.clock);
        if !self.is_warming {
            self.pipelines.sweep();
        }
        result
    }
}

/// The device and the encoder that one view or query is recorded with, and what has been recorded so far.
pub(crate) struct Recorder<'a> {
    pub(crate) gpu: &'a mut Gpu,
    pub(crate) commands: Commands<'a>,
    pub(crate) stats: FrameStats,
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
        let Gpu { scratch, clock, device, limits, .. } = &mut *self.gpu;
        let buffer = scratch.get_or_insert(clock, (label, number), |_| GrowingBuffer::new(label, usage));
        buffer.grow(device, limits, size)?;
        Ok(buffer.get().clone())
    }

    /// A scratch uniform buffer that holds `value` for the passes recorded from now on.
    pub(crate) fn uniform<T: bytemuck::Pod>(&mut self, label: &'static str, value: &T) -> Result<wgpu::Buffer> {
        let buffer = self.scratch(label, size_of::<T>() as u64, wgpu::BufferUsages::UNIFORM)?;
        self.write(&buffer, 0, std::slice::from_ref(value))?;
        Ok(buffer)
    }

    /// The same for a storage buffer.
    pub(crate) fn storage<T: bytemuck::Pod>(&mut self, label: &'static str, values: &[T]) -> Result<wgpu::Buffer> {
        let buffer = self.scratch(label, size_of_val(values) as u64, wgpu::BufferUsages::STORAGE)?;
        self.write(&buffer, 0, values)?;
        Ok(buffer)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::shader::Generated;

    #[test]
    fn a_shader_that_does_not_compile_is_an_error_each_time_and_leaves_the_encoder_valid() {
        let (device, queue) = wgpu::Device::noop(&Default::default());
        let mut gpu = Gpu::new(&device, &queue, Settings::default(), Pipelines::default());
        let shader = |body: &str| Generated::new(format!("@compute @workgroup_size(1) fn main() {{ {body} }}"));
        for _ in 0..2 {
            let mut encoder = device.create_command_encoder(&Default::default());
            let recorded = gpu.record(&mut encoder, Recording::Picture, |recorder| {
                ["", "missing();", "var a = 1;"].into_iter().try_for_each(|body| {
                    let inputs = Inputs::new().define("own", shader(body));
                    recorder.compute("own", "generated::own::main", &[&inputs], Workgroups::Count(1))
                })
            });
            let error = recorded.err();
            assert!(matches!(&error, Some(Error::Compile { entry: "main", cause }) if cause.contains("missing")));
            // wgpu's own handler would panic.
            queue.submit([encoder.finish()]);
            assert_eq!(gpu.pipelines.count(), 2);
        }
    }
}
