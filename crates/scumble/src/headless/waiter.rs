//! Waits for the GPU, but not for ever.

use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use crate::error::{Error, Result};

/// How long one picture or query may take, unless the settings say otherwise.
const GPU_TIMEOUT: Duration = Duration::from_secs(60);
const SOFTWARE_TIMEOUT: Duration = Duration::from_secs(600);
/// How long a wait for a GPU keeps its core busy. A core that has slept is slow for longer than a small picture takes.
const SPIN: Duration = Duration::from_millis(1);

#[derive(Debug)]
pub(super) struct Waiter {
    device: wgpu::Device,
    queue: wgpu::Queue,
    timeout: Duration,
    spin: Duration,
    /// It lives until the work that was submitted before this was made is done.
    working: Weak<()>,
}

impl Waiter {
    pub(super) fn new(device: &wgpu::Device, queue: &wgpu::Queue, timeout: Option<Duration>) -> Self {
        let is_software = device.adapter_info().device_type == wgpu::DeviceType::Cpu;
        let (usual, spin) = if is_software { (SOFTWARE_TIMEOUT, Duration::ZERO) } else { (GPU_TIMEOUT, SPIN) };
        let timeout = timeout.unwrap_or(usual);
        let token = Arc::new(());
        let working = Arc::downgrade(&token);
        queue.on_submitted_work_done(move || drop(token));
        Self { device: device.clone(), queue: queue.clone(), timeout, spin: spin.min(timeout), working }
    }

    /// Blocks until a submission is done, or gives the device up for hung.
    pub(super) fn wait(&self, submission: wgpu::SubmissionIndex) -> Result<()> {
        let (timeout, start) = (self.timeout, Instant::now());
        // Not by short waits: wgpu panics if one times out while another thread polls the device.
        while self.working.strong_count() > 0 && start.elapsed() < self.spin {
            crate::gpu::poll_device(&self.device, wgpu::PollType::Poll)?;
        }
        if crate::gpu::wait(&self.device, submission, timeout)? {
            return Ok(());
        }
        // Dropping the last handle of a queue waits for its work without end.
        std::mem::forget(self.queue.clone());
        Err(Error::device(format_args!("it gave no answer within {timeout:?}; if it is only slow, raise the timeout")))
    }
}
