//! Buffers that grow as needed, within the device's limits.

use super::{Gpu, Recorder, Resource};
use crate::error::{Error, Result};

/// A buffer that is made on first use and replaced by a larger one when it is too small.
pub(crate) struct GrowingBuffer {
    label: &'static str,
    usage: wgpu::BufferUsages,
    /// The most windows that it is bound in, if it may exceed the size of one binding.
    windows: Option<fn(&wgpu::Limits) -> u32>,
    buffer: Option<wgpu::Buffer>,
}

impl GrowingBuffer {
    /// The label names the buffer in errors, after "the table of".
    pub(crate) fn new(label: &'static str, usage: wgpu::BufferUsages) -> Self {
        let usage = usage | wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::COPY_SRC;
        Self { label, usage, windows: None, buffer: None }
    }

    /// A storage buffer that is bound in as many windows as it takes.
    pub(crate) fn windowed(label: &'static str, usage: wgpu::BufferUsages) -> Self {
        Self { windows: Some(most_windows), ..Self::new(label, usage | wgpu::BufferUsages::STORAGE) }
    }

    /// The same for one of the three tables that fragment stages read, which have fewer bindings to spare.
    pub(crate) fn windowed_for_fragments(label: &'static str) -> Self {
        Self { windows: Some(most_fragment_windows), ..Self::new(label, wgpu::BufferUsages::STORAGE) }
    }

    /// The buffer as it was last sized.
    pub(crate) fn get(&self) -> &wgpu::Buffer {
        self.buffer.as_ref().expect("a buffer is sized before it is used")
    }

    /// The parts in which it is bound; none before it is sized.
    pub(crate) fn windows(&self, gpu: &Gpu) -> Vec<Resource> {
        let (Some(buffer), size) = (&self.buffer, gpu.window_size()) else { return Vec::new() };
        let starts = (0..buffer.size()).step_by(size as usize);
        starts.map(|start| Resource::Buffer(buffer.clone(), start..buffer.size().min(start + size))).collect()
    }

    /// Makes room for `size` bytes. The contents may be lost.
    pub(crate) fn reset(&mut self, gpu: &Gpu, size: u64) -> Result<&wgpu::Buffer> {
        self.grow(&gpu.device, &gpu.limits, size)?;
        Ok(self.get())
    }

    /// Makes room for `size` bytes, and keeps the contents.
    pub(crate) fn reserve(&mut self, recorder: &mut Recorder<'_>, size: u64) -> Result<&wgpu::Buffer> {
        if let Some(old) = self.grow(&recorder.gpu.device, &recorder.gpu.limits, size)? {
            recorder.commands.copy_buffer_to_buffer(&old, 0, self.get(), 0, old.size());
        }
        Ok(self.get())
    }

    /// The most bytes that it can have.
    pub(crate) fn limit(&self, limits: &wgpu::Limits) -> u64 {
        let limit = match self.windows {
            Some(windows) => window_size(limits) * u64::from(windows(limits)),
            None if self.usage.contains(wgpu::BufferUsages::STORAGE) => limits.max_storage_buffer_binding_size,
            None => u64::MAX,
        };
        limit.min(limits.max_buffer_size) / 256 * 256
    }

    /// Returns the buffer that was outgrown, if any.
    pub(super) fn grow(
        &mut self,
        device: &wgpu::Device,
        limits: &wgpu::Limits,
        size: u64,
    ) -> Result<Option<wgpu::Buffer>> {
        let old_size = self.buffer.as_ref().map(wgpu::Buffer::size);
        if old_size.is_some_and(|old_size| size <= old_size) {
            return Ok(None);
        }
        let limit = self.limit(limits);
        Error::check_limit(format_args!("the table of {}", self.label), size, limit, "bytes")?;
        // Room to spare never takes another window.
        let limit = limit.min(size.max(1).next_multiple_of(window_size(limits)));
        let size = size.max(old_size.unwrap_or(1) * 3 / 2).next_multiple_of(256).min(limit);
        let descriptor =
            wgpu::BufferDescriptor { label: Some(self.label), size, usage: self.usage, mapped_at_creation: false };
        Ok(self.buffer.replace(device.create_buffer(&descriptor)))
    }
}

impl Gpu {
    /// The size of one window on a large buffer: the largest power of two that a binding can hold.
    pub(crate) fn window_size(&self) -> u64 {
        window_size(&self.limits)
    }
}

fn window_size(limits: &wgpu::Limits) -> u64 {
    1 << limits.max_storage_buffer_binding_size.ilog2().min(31)
}

/// The most windows that one buffer may take of a stage's storage bindings.
fn most_windows(limits: &wgpu::Limits) -> u32 {
    (limits.max_storage_buffers_per_shader_stage / 4).clamp(1, 8)
}

/// With glass and exact transparency, a fragment stage takes eight bindings when each table has one window.
fn most_fragment_windows(limits: &wgpu::Limits) -> u32 {
    (1 + limits.max_storage_buffers_per_shader_stage.saturating_sub(8) / 3).min(most_windows(limits))
}
