//! Rendering to images, for programs that have no device of their own.

pub(crate) mod adapters;
mod batches;
mod bop;
mod coco;
mod file;
mod frame_files;
mod frames;
mod hits;
mod image;
mod labels;
mod legend;
#[cfg(target_os = "linux")]
mod nvidia;
mod objects;
mod queries;
mod stills;
mod waiter;

use std::path::Path;

pub use batches::BatchPixels;
pub use bop::Bop;
pub use coco::Coco;
pub use frame_files::FrameFiles;
pub use frames::FrameWriter;
pub use hits::save_hits;
pub use image::{Image, LinearImage};
pub use objects::{Mask, Objects, SeenObject};
use scumble_scene::{Scene, ToneMapping, View};
use waiter::Waiter;

use crate::error::{Error, Result, Warning};
use crate::gpu::{Scopes, Ticket};
use crate::passes::transparency::Demand;
use crate::renderer::{Recorded, Renderer};
use crate::settings::Settings;
use crate::stats::FrameStats;
use crate::target::Compositing;

/// The fragments to a pixel that exact transparency starts with room for.
const FIRST_LAYERS: f32 = 2.0;

/// A renderer with a device of its own, whose calls wait for their pictures.
///
/// wgpu's `WGPU_BACKEND` and `WGPU_POWER_PREF` environment variables choose among adapters. On Linux, NVIDIA's driver is
/// found even where there is no Vulkan loader.
#[derive(Debug)]
pub struct Headless {
    device: wgpu::Device,
    queue: wgpu::Queue,
    renderer: Renderer,
    stats: FrameStats,
    warnings: Vec<Warning>,
    /// The room for exact transparency that the last picture suggests. It never changes a picture.
    fragment_layers: f32,
    /// The buffers through which earlier batches were read.
    spare_buffers: batches::SpareBuffers,
}

impl Headless {
    /// Makes a device on the fastest adapter, which is a software one if there is no GPU.
    ///
    /// # Errors
    ///
    /// [`Error::NoAdapter`], [`Error::DeviceLimit`] or [`Error::Device`].
    pub fn new() -> Result<Self> {
        Self::with_settings(Settings::default())
    }

    /// The same as [`new`](Self::new), with these settings.
    pub fn with_settings(settings: Settings) -> Result<Self> {
        Self::on_adapter(&adapters::fastest()?, settings)
    }

    pub(crate) fn on_adapter(adapter: &wgpu::Adapter, settings: Settings) -> Result<Self> {
        crate::gpu::check_minimum(&adapter.limits())?;
        let adapter = &adapters::unshared(adapter);
        let device = adapter.request_device(&settings.device_descriptor(adapter));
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
            fragment_layers: FIRST_LAYERS,
            spare_buffers: Default::default(),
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
    pub fn renderer_mut(&mut self) -> &mut Renderer {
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

    /// Draws a view for display: tone-mapped, in 8-bit sRGB with straight alpha. A picture may have any shape, and up to 2³⁰
    /// pixels: a large one is drawn in [tiles](Settings::tile_size).
    ///
    /// # Errors
    ///
    /// As [`Renderer::render`], and [`Error::Device`] if the device runs out of memory or
    /// [time](Settings::timeout()).
    pub fn render(&mut self, scene: &Scene, view: &View) -> Result<Image> {
        self.wait_for(|this, encoder| this.record_image(encoder, scene, view))
    }

    /// Draws a view as light: linear, premultiplied, and neither tone-mapped nor [metered](View::metered), whatever the
    /// view says.
    pub fn render_linear(&mut self, scene: &Scene, view: &View) -> Result<LinearImage> {
        self.wait_for(|this, encoder| this.record_linear_image(encoder, scene, view))
    }

    /// Draws a view into a file, whole or not at all: for display if its name ends in `.png`, `.jpg` or `.jpeg`, and as
    /// light if it ends in `.exr` or `.npy`.
    ///
    /// # Errors
    ///
    /// As [`render`](Self::render), and [`Error::Save`] for an unknown extension or a file that cannot be written.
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

    /// Submits what `record` records, and waits for its ticket.
    fn wait_for<T>(
        &mut self,
        record: impl FnOnce(&mut Self, &mut wgpu::CommandEncoder) -> Result<Ticket<T>>,
    ) -> Result<T> {
        let (ticket, submission) = self.submit(record)?;
        self.wait(submission)?;
        ticket.take()
    }

    /// Waits for a submission, for as long as the [timeout](Settings::timeout()) allows.
    pub fn wait(&self, submission: wgpu::SubmissionIndex) -> Result<()> {
        self.waiter().wait(submission)
    }

    fn waiter(&self) -> Waiter {
        Waiter::new(&self.device, &self.queue, self.renderer.settings().timeout)
    }

    /// Submits what `record` records. A device that runs out of memory gives an error here, where wgpu would panic.
    fn submit<T>(
        &mut self,
        record: impl FnOnce(&mut Self, &mut wgpu::CommandEncoder) -> Result<T>,
    ) -> Result<(T, wgpu::SubmissionIndex)> {
        let scopes = Scopes::push(&self.device);
        let mut encoder = self.device.create_command_encoder(&Default::default());
        let submitted = record(self, &mut encoder).map(|recorded| (recorded, self.queue.submit([encoder.finish()])));
        let Some(error) = scopes.pop() else { return submitted };
        self.renderer.start_afresh();
        Err(Error::device(error))
    }

    fn record_image(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        scene: &Scene,
        view: &View,
    ) -> Result<Ticket<Image>> {
        self.record(encoder, scene, view.clone(), wgpu::TextureFormat::Rgba8Unorm, Compositing::Straight, Image::new)
    }

    fn record_linear_image(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        scene: &Scene,
        view: &View,
    ) -> Result<Ticket<LinearImage>> {
        let (view, format) =
            (view.clone().unmetered().tone_mapping(ToneMapping::None), wgpu::TextureFormat::Rgba32Float);
        self.record(encoder, scene, view, format, Compositing::Premultiplied, LinearImage::new)
    }

    /// Submits an encoder and waits for it, and leaves a new one in its place.
    fn flush(&self, encoder: &mut wgpu::CommandEncoder) -> Result<()> {
        let recorded = std::mem::replace(encoder, self.device.create_command_encoder(&Default::default()));
        self.wait(self.queue.submit([recorded.finish()]))
    }

    /// Has `draw` record with room for some fragments to a pixel. With exact transparency it also submits the encoder and waits,
    /// to draw again if they did not fit, and leaves a new encoder in its place.
    fn draw_exactly(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        mut draw: impl FnMut(&mut Renderer, &mut wgpu::CommandEncoder, f32) -> Result<Recorded>,
    ) -> Result<()> {
        loop {
            let (stats, demands) = draw(&mut self.renderer, encoder, self.fragment_layers)?;
            self.warnings.extend_from_slice(&stats.warnings);
            self.stats = stats;
            if demands.is_empty() {
                return Ok(());
            }
            self.flush(encoder)?;
            let least = Demand { layers: 0.0, overflowed: false };
            let demand = demands.into_iter().try_fold(least, |most, demand| demand.take().map(|own| most.max(own)))?;
            let had = std::mem::replace(&mut self.fragment_layers, FIRST_LAYERS.max(demand.room()));
            if !demand.overflowed {
                return Ok(());
            }
            // There was room in theory, so it is the memory that is too small even for bands of one row.
            if demand.layers < had {
                self.stats.fragments_overflowed = true;
                self.warnings.push(Warning::TooManyFragments);
                return Ok(());
            }
        }
    }
}
