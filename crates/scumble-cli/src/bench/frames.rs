//! Times whole frames as a program with a window would run them: at 1920 × 1080, with at most two in flight.
//!
//! A frame's time is from the end of the one before, so it holds the scene's update, the recording, and any wait for the
//! GPU.

use std::cell::OnceCell;
use std::collections::VecDeque;
use std::path::PathBuf;
use std::rc::Rc;
use std::time::Instant;

use clap::{Args, ValueEnum};
use scumble::{
    Color, Headless, Msaa, RasterPath, Renderer, Scene, Settings, Target, ToneMapping, Transparency, View, wgpu,
};
use serde::Serialize;

use crate::Result;
use crate::view::TransparencyMode;

pub const SIZE: [u32; 2] = [1920, 1080];
pub const IN_FLIGHT: usize = 2;

/// The flags of every benchmark that draws.
#[derive(Args)]
#[command(next_help_heading = "Benchmarks that draw")]
pub struct Options {
    /// How many frames to draw before the timed ones
    #[arg(long, global = true, value_name = "N", default_value_t = 20)]
    warmup: u32,
    /// Samples to a pixel [default: 4; for worlds, 1]
    #[arg(long, global = true)]
    pub msaa: Option<Samples>,
    /// How blended surfaces are put in order [default: exact]
    #[arg(long, global = true)]
    transparency: Option<TransparencyMode>,
    /// Keep to WebGPU's core features and default limits
    #[arg(long, global = true)]
    core_only: bool,
    /// The side, in pixels, up to which the compute rasteriser gives a triangle one thread; 0 leaves everything to the hardware
    #[arg(long, global = true, value_name = "PIXELS")]
    small_size: Option<f32>,
    /// Draw what is hidden behind other meshes too
    #[arg(long, global = true)]
    no_occlusion_culling: bool,
    /// Also report the GPU's time for each pass
    #[arg(long, global = true)]
    profile: bool,
    /// Draw plain colours on black, which another renderer can match pixel for pixel
    #[arg(long, global = true)]
    unlit: bool,
    /// Save the last frame
    #[arg(long, global = true, value_name = "FILE")]
    pub picture: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Samples {
    #[value(name = "1")]
    One,
    #[value(name = "4")]
    Four,
}

impl From<Samples> for Msaa {
    fn from(samples: Samples) -> Self {
        if matches!(samples, Samples::One) { Self::Off } else { Self::X4 }
    }
}

impl Options {
    pub fn settings(&self) -> Settings {
        let settings = Settings::default()
            .core_only(self.core_only)
            .profile(self.profile)
            .occlusion_culling(!self.no_occlusion_culling);
        match self.small_size {
            Some(0.0) => settings.raster_path(RasterPath::Hardware),
            Some(size) => settings.small_size(size),
            None => settings,
        }
    }
}

/// What is measured. Times are medians.
#[derive(Serialize)]
pub struct Report {
    pub adapter: String,
    pub frame_ms: f64,
    pub slowest_frame_ms: f64,
    /// The part of a frame spent changing the scene.
    pub update_ms: f64,
    /// The part spent in the renderer and in submitting.
    pub record_ms: f64,
    /// From the start of the benchmark, before the scene or the device exists, until the GPU has finished a frame.
    first_frame_ms: f64,
    /// The part of that spent making the scene.
    scene_ms: f64,
    peak_rss_mib: Option<f64>,
    draws: usize,
    pub uploaded_bytes: u64,
    /// The pixels of the last frame that are not black.
    covered_pixels: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    gpu: Option<Gpu>,
}

#[derive(Serialize)]
pub struct Gpu {
    pass_ms: serde_json::Map<String, serde_json::Value>,
    hardware_instances: u32,
    compute_instances: u32,
    clusters: u32,
}

impl From<scumble::GpuStats> for Gpu {
    fn from(stats: scumble::GpuStats) -> Self {
        let mut pass_ms = serde_json::Map::new();
        for pass in &stats.passes {
            let earlier = pass_ms.get(pass.name).and_then(serde_json::Value::as_f64).unwrap_or(0.0);
            pass_ms.insert(pass.name.to_owned(), (earlier + pass.time.as_secs_f64() * 1e3).into());
        }
        Self {
            pass_ms,
            hardware_instances: stats.hardware_instances,
            compute_instances: stats.compute_instances,
            clusters: stats.clusters,
        }
    }
}

/// A benchmark in progress. Make it before the scene, as it starts the clock of the first frame.
#[derive(Clone)]
pub struct Run<'a> {
    start: Instant,
    pub options: &'a Options,
    pub frames: usize,
    settings: Settings,
    /// Made by the first measurement.
    device: Rc<OnceCell<(wgpu::Device, wgpu::Queue)>>,
    transparency: Transparency,
    msaa: Msaa,
}

impl<'a> Run<'a> {
    pub fn start(options: &'a Options, frames: usize) -> Self {
        Self {
            start: Instant::now(),
            options,
            settings: options.settings(),
            device: Rc::default(),
            frames,
            transparency: options.transparency.map(Into::into).unwrap_or_default(),
            msaa: options.msaa.map(Into::into).unwrap_or_default(),
        }
    }

    /// Changes the renderer's settings from those that the shared flags give.
    pub fn with_settings(self, change: impl FnOnce(Settings) -> Settings) -> Self {
        Self { settings: change(self.settings), ..self }
    }

    /// The frames after the first, timed or not.
    pub fn all_frames(&self) -> usize {
        self.options.warmup as usize + self.frames
    }

    pub fn with_frames(&self, frames: usize) -> Self {
        Self { frames, ..self.clone() }
    }

    /// The same run in another mode than the shared flag gives.
    pub fn with_transparency(&self, transparency: Transparency) -> Self {
        Self { transparency, ..self.clone() }
    }

    /// Draws a first frame, and then the others, calling `animate` before each with its number from 1 on.
    pub fn measure(
        &self,
        scene: &mut Scene,
        view: View,
        animate: impl FnMut(&mut Scene, &mut View, u32) -> Result,
    ) -> Result<Report> {
        self.measure_with(scene, view, animate, |_, _, _, _| Ok(()))
    }

    /// The same, with `more` adding to each frame's encoder after the picture.
    pub fn measure_with(
        &self,
        scene: &mut Scene,
        view: View,
        mut animate: impl FnMut(&mut Scene, &mut View, u32) -> Result,
        mut more: impl FnMut(&mut Renderer, &mut wgpu::CommandEncoder, &Scene, &View) -> Result,
    ) -> Result<Report> {
        let scene_ms = milliseconds(self.start);
        let mut view = view.transparency(self.transparency).msaa(self.msaa);
        if self.options.unlit {
            view = view.background(Color::BLACK).tone_mapping(ToneMapping::None);
            for id in Vec::from_iter(scene.materials().map(|(id, _)| id)) {
                scene.update_material(id, |it| (it.unlit, it.emissive) = (true, Color::BLACK))?;
            }
        }
        let mut headless = match self.device.get() {
            Some((device, queue)) => Headless::on_device(device, queue, self.settings.clone()),
            None => Headless::with_settings(self.settings.clone())?,
        };
        let (device, queue) = self.device.get_or_init(|| (headless.device().clone(), headless.queue().clone()));
        let target = target(device, view.size);
        let mut in_flight = VecDeque::new();
        let (mut first_frame_ms, mut stats, mut times) = (0.0, scumble::FrameStats::default(), Vec::new());
        for tick in 0..=self.options.warmup.saturating_add(self.frames as u32) {
            let began = Instant::now();
            if tick > 0 {
                animate(scene, &mut view, tick)?;
            }
            let update_ms = milliseconds(began);
            let mut encoder = device.create_command_encoder(&Default::default());
            stats = headless.renderer_mut().render(&mut encoder, scene, &view, Target::new(&target))?;
            more(headless.renderer_mut(), &mut encoder, scene, &view)?;
            in_flight.push_back(queue.submit([encoder.finish()]));
            let record_ms = milliseconds(began) - update_ms;
            if tick == 0 || in_flight.len() > IN_FLIGHT {
                device.poll(wgpu::PollType::Wait { submission_index: in_flight.pop_front(), timeout: None })?;
            }
            if stats.fragments_overflowed && tick > self.options.warmup {
                return Err("exact transparency ran out of room, so its time would mean nothing".into());
            }
            if tick == 0 {
                first_frame_ms = milliseconds(self.start);
            } else if tick > self.options.warmup {
                times.push([milliseconds(began), update_ms, record_ms]);
            }
        }
        let peak_rss_mib = peak_rss_mib();

        let picture = headless.render(scene, &view)?;
        self.options.picture.iter().try_for_each(|path| picture.save(path))?;
        let [frame_ms, update_ms, record_ms] =
            [0, 1, 2].map(|i| super::median(times.iter().map(|all| all[i]).collect()));
        Ok(Report {
            adapter: device.adapter_info().name,
            frame_ms,
            slowest_frame_ms: times.iter().map(|all| all[0]).fold(0.0, f64::max),
            update_ms,
            record_ms,
            first_frame_ms,
            scene_ms,
            peak_rss_mib,
            draws: stats.draws,
            uploaded_bytes: stats.uploaded_bytes,
            covered_pixels: picture.pixels().iter().filter(|pixel| pixel[..3] != [0; 3]).count(),
            gpu: stats.gpu.map(Gpu::from),
        })
    }
}

pub fn milliseconds(since: Instant) -> f64 {
    since.elapsed().as_secs_f64() * 1e3
}

fn target(device: &wgpu::Device, [width, height]: [u32; 2]) -> wgpu::TextureView {
    let descriptor = wgpu::TextureDescriptor {
        label: Some("window"),
        size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: wgpu::TextureFormat::Rgba8UnormSrgb,
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT,
        view_formats: &[],
    };
    device.create_texture(&descriptor).create_view(&Default::default())
}

#[cfg(unix)]
pub fn peak_rss_mib() -> Option<f64> {
    let mut usage = std::mem::MaybeUninit::<libc::rusage>::uninit();
    // SAFETY: `getrusage` fills the whole structure when it returns 0, and only then is it read.
    let usage = unsafe { (libc::getrusage(libc::RUSAGE_SELF, usage.as_mut_ptr()) == 0).then(|| usage.assume_init()) }?;
    let unit = if cfg!(target_vendor = "apple") { 1.0 } else { 1024.0 };
    Some(usage.ru_maxrss as f64 * unit / f64::from(1 << 20))
}

#[cfg(not(unix))]
pub fn peak_rss_mib() -> Option<f64> {
    None
}
