//! Rendering to images, for programs that have no device of their own.

mod file;
mod image;
mod readback;

use std::path::Path;

pub use image::{Image, LinearImage};
use readback::Readback;
use scumble_scene::{Scene, ToneMapping, View};

use crate::error::{Error, Result, Warning};
use crate::renderer::Renderer;
use crate::settings::Settings;
use crate::stats::FrameStats;
use crate::target::{Compositing, Target};

/// A renderer with a device of its own, whose calls wait for their pictures.
///
/// wgpu's `WGPU_BACKEND` and `WGPU_POWER_PREF` environment variables choose among adapters.
#[derive(Debug)]
pub struct Headless {
    device: wgpu::Device,
    queue: wgpu::Queue,
    renderer: Renderer,
    stats: FrameStats,
    warnings: Vec<Warning>,
}

impl Headless {
    /// Makes a device on the fastest adapter, which is a software one if there is no GPU.
    pub fn new() -> Result<Self> {
        Self::with_settings(Settings::default())
    }

    /// The same as [`new`](Self::new), with these settings.
    pub fn with_settings(settings: Settings) -> Result<Self> {
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
        let power_preference = wgpu::PowerPreference::from_env().unwrap_or(wgpu::PowerPreference::HighPerformance);
        let adapter = instance.request_adapter(&wgpu::RequestAdapterOptions { power_preference, ..Default::default() });
        let adapter = pollster::block_on(adapter).map_err(|cause| Error::NoAdapter(cause.to_string()))?;
        let device = adapter.request_device(&settings.device_descriptor(&adapter));
        let (device, queue) = pollster::block_on(device).map_err(Error::device)?;
        Ok(Self::on_device(&device, &queue, settings))
    }

    /// Uses a device that exists already.
    pub fn on_device(device: &wgpu::Device, queue: &wgpu::Queue, settings: Settings) -> Self {
        let renderer = Renderer::with_settings(device, queue, settings);
        Self {
            device: device.clone(),
            queue: queue.clone(),
            renderer,
            stats: FrameStats::default(),
            warnings: Vec::new(),
        }
    }

    /// The device.
    pub fn device(&self) -> &wgpu::Device {
        &self.device
    }

    /// The device's queue.
    pub fn queue(&self) -> &wgpu::Queue {
        &self.queue
    }

    /// The renderer, for what these calls do not offer.
    pub fn renderer(&mut self) -> &mut Renderer {
        &mut self.renderer
    }

    /// The statistics of the last picture.
    pub fn stats(&self) -> &FrameStats {
        &self.stats
    }

    /// The warnings of all pictures since this was last called.
    pub fn take_warnings(&mut self) -> Vec<Warning> {
        std::mem::take(&mut self.warnings)
    }

    /// Draws a view for display: tone-mapped, in 8-bit sRGB with straight alpha.
    pub fn render(&mut self, scene: &Scene, view: &View) -> Result<Image> {
        let bytes = self.read(scene, view.clone(), wgpu::TextureFormat::Rgba8Unorm, Compositing::Straight)?;
        Ok(Image::new(view.size, bytes))
    }

    /// Draws a view as light: linear, premultiplied, and not tone-mapped whatever the view says.
    pub fn render_linear(&mut self, scene: &Scene, view: &View) -> Result<LinearImage> {
        let linear = view.clone().tone_mapping(ToneMapping::None);
        let values = self.read(scene, linear, wgpu::TextureFormat::Rgba32Float, Compositing::Premultiplied)?;
        Ok(LinearImage::new(view.size, values))
    }

    /// Draws a view into a file, whole or not at all: for display if its name ends in `.png`, `.jpg` or `.jpeg`, and as
    /// light if it ends in `.exr` or `.npy`.
    pub fn render_to_file(&mut self, scene: &Scene, view: &View, path: impl AsRef<Path>) -> Result<()> {
        if file::Format::of(path.as_ref())?.is_linear() {
            self.render_linear(scene, view)?.save(path)
        } else {
            self.render(scene, view)?.save(path)
        }
    }

    /// Fails if [`render_to_file`](Self::render_to_file) has no format for this name, before any work is done.
    pub fn check_file_name(path: impl AsRef<Path>) -> Result<()> {
        file::Format::of(path.as_ref()).map(drop)
    }

    fn read<T: bytemuck::Pod>(
        &mut self,
        scene: &Scene,
        mut view: View,
        format: wgpu::TextureFormat,
        compositing: Compositing,
    ) -> Result<Vec<T>> {
        self.renderer.check_size(&view)?;
        if view.size.contains(&0) {
            return Ok(Vec::new());
        }
        view.origin = [0, 0];
        let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC;
        let texture = self.device.create_texture(&crate::gpu::describe_texture("picture", view.size, format, usage));
        let color = texture.create_view(&Default::default());
        let mut encoder = self.device.create_command_encoder(&Default::default());
        self.stats = self.renderer.render(&mut encoder, scene, &view, Target::new(&color).compositing(compositing))?;
        self.warnings.extend_from_slice(&self.stats.warnings);
        let readback = Readback::record(&self.device, &mut encoder, &texture);
        let submission = self.queue.submit([encoder.finish()]);
        readback.wait(&self.device, submission)
    }
}
