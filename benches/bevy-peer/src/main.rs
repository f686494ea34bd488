//! Headless Bevy 0.19.1 baseline: the scenes of `scumble bench`, into a 1920x1080 image. Prints one JSON line.
//!
//! Three stages:
//!  1. settle (tick 0): the scene is frozen; once no pipeline is pending, the target is read back
//!     until its covered-pixel count is non-zero and the same for SETTLE frames in a row. The first
//!     of those frames is the "first complete frame".
//!  2. warm-up: `--warmup` animated frames, not measured.
//!  3. `--frames` measured frames. A frame time is the interval between the ends of two render-thread
//!     frames; each ends by waiting until at most `--in-flight` frames are unfinished on the GPU.

mod args;
mod cubes;
mod geometry;
mod stage;

use args::{Args, die, parse_args};
use bevy::{
    app::{PluginsState, TaskPoolOptions},
    asset::RenderAssetUsages,
    image::{CompressedImageFormats, ImageSampler, ImageType},
    light::cluster::GlobalClusterSettings,
    log::{Level, LogPlugin},
    prelude::*,
    render::{
        Extract, Render, RenderApp, RenderPlugin, RenderSystems,
        batching::gpu_preprocessing::{GpuPreprocessingMode, GpuPreprocessingSupport},
        pipelined_rendering::RenderAppChannels,
        render_asset::RenderAssets,
        render_resource::*,
        renderer::{RenderAdapterInfo, RenderDevice, RenderQueue},
        settings::{Backends, InstanceFlags, WgpuSettings},
        texture::GpuImage,
    },
    tasks::ComputeTaskPool,
    window::ExitCondition,
};
use stage::Tick;
use std::{
    collections::VecDeque,
    sync::{
        Arc, OnceLock,
        atomic::{AtomicBool, Ordering},
    },
    time::Instant,
};

const WIDTH: u32 = 1920; // 4 * WIDTH is a multiple of 256, so read-back rows have no padding
const HEIGHT: u32 = 1080;
const SIZE: Extent3d = Extent3d { width: WIDTH, height: HEIGHT, depth_or_array_layers: 1 };
const SETTLE: u32 = 5;
/// In steps of 1/255.
const TOLERANCE: u8 = 2;

#[derive(Default)]
struct Shared {
    settled: AtomicBool,
    report: OnceLock<Report>,
}

struct Report {
    frame_ms: Vec<f64>,
    gpu_wait_ms: Vec<f64>,
    first_frame_ms: f64,
    first_covered: usize,
    pipelines: usize,
    frames_with_pending_pipelines: u32,
    preprocessing: &'static str,
    peak_rss_mib: f64,
    pixels: Vec<u8>,
}

/// The render world's side of the measurement.
#[derive(Resource)]
struct Meter {
    args: Args,
    start: Instant,
    shared: Arc<Shared>,
    target: Handle<Image>,
    unfinished: VecDeque<PollType>,
    streak: u32,
    first_frame_ms: f64,
    first_covered: usize,
    previous_end: Instant,
    frame_ms: Vec<f64>,
    gpu_wait_ms: Vec<f64>,
    frames_with_pending_pipelines: u32,
}

fn ms(from: Instant, to: Instant) -> f64 {
    (to - from).as_secs_f64() * 1e3
}

fn covered(pixels: &[u8]) -> usize {
    pixels.chunks_exact(4).filter(|p| p[0] | p[1] | p[2] != 0).count()
}

/// The pixels in which a channel is more than `TOLERANCE` from that of a PNG file.
fn differing(pixels: &[u8], path: &str) -> usize {
    let file = std::fs::read(path).unwrap_or_else(|error| die(&format!("cannot read {path}: {error}")));
    let (png, plain) = (ImageType::Extension("png"), CompressedImageFormats::NONE);
    let other = Image::from_buffer(&file, png, plain, true, ImageSampler::Default, default()).ok();
    let other = other.and_then(|image| image.data).filter(|other| other.len() == pixels.len());
    let other = other.unwrap_or_else(|| die(&format!("{path} is no PNG of {WIDTH} x {HEIGHT} pixels")));
    let pairs = pixels.chunks_exact(4).zip(other.chunks_exact(4));
    pairs.filter(|(a, b)| (0..3).any(|i| a[i].abs_diff(b[i]) > TOLERANCE)).count()
}

fn read_back(world: &World, target: &Handle<Image>) -> Option<Vec<u8>> {
    let image = world.resource::<RenderAssets<GpuImage>>().get(target)?;
    let device = world.resource::<RenderDevice>();
    let buffer = device.create_buffer(&BufferDescriptor {
        label: None,
        size: (WIDTH * HEIGHT * 4) as u64,
        usage: BufferUsages::MAP_READ | BufferUsages::COPY_DST,
        mapped_at_creation: false,
    });
    let layout = TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(WIDTH * 4), rows_per_image: None };
    let mut encoder = device.create_command_encoder(&default());
    encoder.copy_texture_to_buffer(
        image.texture.as_image_copy(),
        TexelCopyBufferInfo { buffer: &buffer, layout },
        SIZE,
    );
    world.resource::<RenderQueue>().submit([encoder.finish()]);
    buffer.slice(..).map_async(MapMode::Read, |result| result.expect("map read-back buffer"));
    device.poll(PollType::wait_indefinitely()).expect("poll");
    Some(buffer.slice(..).get_mapped_range().to_vec())
}

fn peak_rss_mib() -> f64 {
    unsafe extern "C" {
        fn getrusage(who: i32, usage: *mut [i64; 18]) -> i32;
    }
    let mut usage = [0; 18];
    // SAFETY: on x86-64 Linux `struct rusage` is 18 longs; ru_maxrss (KiB) is the fifth.
    unsafe { getrusage(0, &mut usage) };
    usage[4] as f64 / 1024.0
}

/// Exclusive, so that it waits on the render thread and not on a compute-pool thread.
fn end_frame(world: &mut World) {
    world.resource_scope(|world, mut m: Mut<Meter>| {
        if m.shared.report.get().is_some() {
            return;
        }
        let tick = world.resource::<Tick>().0;
        let cache = world.resource::<PipelineCache>();
        let pending = cache.waiting_pipelines().count();

        // Without a swapchain nothing holds the CPU back; Bevy hides its submission index.
        let index = world.resource::<RenderQueue>().submit([]);
        m.unfinished.push_back(PollType::Wait { submission_index: Some(index), timeout: None });
        let allowed = if tick == 0 { 0 } else { m.args.in_flight as usize };
        let wait_start = Instant::now();
        while m.unfinished.len() > allowed {
            world.resource::<RenderDevice>().poll(m.unfinished.pop_front().unwrap()).expect("poll");
        }
        let end = Instant::now();
        let previous_end = std::mem::replace(&mut m.previous_end, end);

        if tick == 0 {
            if m.streak >= SETTLE {
                return;
            }
            let now = if pending == 0 { read_back(world, &m.target).map_or(0, |p| covered(&p)) } else { 0 };
            if m.args.verbose {
                let (at, total) = (ms(m.start, end), cache.pipelines().count());
                eprintln!("settle: {at:.0} ms, {pending} of {total} pipelines pending, {now} pixels");
            }
            if now == 0 || now != m.first_covered {
                (m.streak, m.first_covered, m.first_frame_ms) = (0, now, ms(m.start, end));
            }
            m.streak += (now > 0) as u32;
            if m.streak >= SETTLE {
                if cache.pipelines().any(|p| matches!(p.state, CachedPipelineState::Err(_))) {
                    die("a pipeline failed to compile");
                }
                m.shared.settled.store(true, Ordering::Release);
            }
        } else if tick > m.args.warmup {
            m.frame_ms.push(ms(previous_end, end));
            m.gpu_wait_ms.push(ms(wait_start, end));
            m.frames_with_pending_pipelines += (pending > 0) as u32;
            if m.frame_ms.len() == m.args.frames as usize {
                let report = Report {
                    frame_ms: std::mem::take(&mut m.frame_ms),
                    gpu_wait_ms: std::mem::take(&mut m.gpu_wait_ms),
                    first_frame_ms: m.first_frame_ms,
                    first_covered: m.first_covered,
                    pipelines: cache.pipelines().count(),
                    frames_with_pending_pipelines: m.frames_with_pending_pipelines,
                    preprocessing: match world.resource::<GpuPreprocessingSupport>().max_supported_mode {
                        GpuPreprocessingMode::None => "none",
                        GpuPreprocessingMode::Culling if !m.args.no_indirect => "culling+indirect",
                        _ => "preprocessing_only",
                    },
                    peak_rss_mib: peak_rss_mib(),
                    pixels: read_back(world, &m.target).expect("render target"),
                };
                let _ = m.shared.report.set(report);
            }
        }
    });
}

/// Nearest rank.
fn percentile(samples: &[f64], p: f64) -> f64 {
    let mut sorted = samples.to_vec();
    sorted.sort_by(f64::total_cmp);
    sorted[((sorted.len() as f64 * p).ceil() as usize).clamp(1, sorted.len()) - 1]
}

fn main() {
    let start = Instant::now();
    let args = parse_args();

    let mut wgpu = WgpuSettings { backends: Some(Backends::VULKAN), ..default() };
    // Bevy means to drop this in release builds, but keeps it while its default backend set names DX12.
    wgpu.instance_flags.remove(InstanceFlags::VALIDATION_INDIRECT_CALL);
    let mut task_pool_options = TaskPoolOptions::default();
    if let Some(n) = args.compute_threads {
        (task_pool_options.compute.min_threads, task_pool_options.compute.max_threads) = (n, n);
    }

    let mut app = App::new();
    app.add_plugins(
        DefaultPlugins
            .set(LogPlugin { level: if args.verbose { Level::INFO } else { Level::WARN }, ..default() })
            .set(TaskPoolPlugin { task_pool_options })
            .set(WindowPlugin { primary_window: None, exit_condition: ExitCondition::DontExit, ..default() })
            .set(RenderPlugin {
                render_creation: wgpu.into(),
                synchronous_pipeline_compilation: args.sync_pipelines,
                ..default()
            }),
    )
    .insert_resource(args.clone())
    .init_resource::<Tick>()
    .init_resource::<cubes::ToHide>()
    .add_systems(Update, (stage::orbit, cubes::animate, cubes::hide));

    let usages = RenderAssetUsages::default();
    let mut image = Image::new_uninit(SIZE, TextureDimension::D2, TextureFormat::Rgba8UnormSrgb, usages);
    image.texture_descriptor.usage |= TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_SRC;
    let target = app.world_mut().resource_mut::<Assets<Image>>().add(image);

    let shared = Arc::new(Shared::default());
    app.sub_app_mut(RenderApp)
        .init_resource::<Tick>()
        .insert_resource(Meter {
            args: args.clone(),
            start,
            shared: shared.clone(),
            target: target.clone(),
            unfinished: VecDeque::new(),
            streak: 0,
            first_frame_ms: 0.0,
            first_covered: 0,
            previous_end: start,
            frame_ms: Vec::with_capacity(args.frames as usize),
            gpu_wait_ms: Vec::with_capacity(args.frames as usize),
            frames_with_pending_pipelines: 0,
        })
        .add_systems(ExtractSchedule, |main: Extract<Res<Tick>>, mut tick: ResMut<Tick>| tick.0 = main.0)
        .add_systems(Render, end_frame.after(RenderSystems::PostCleanup));

    while app.plugins_state() == PluginsState::Adding {
        bevy::tasks::tick_global_task_pools_on_main_thread();
    }
    app.finish();
    app.cleanup();
    // No lights to cluster, and ClusterConfig::None with GPU clustering on is a validation error.
    app.world_mut().resource_mut::<GlobalClusterSettings>().gpu_clustering = None;
    let init_ms = ms(start, Instant::now());
    let (mut moving, mut transparent) = (0, 0);
    match args.scene.as_str() {
        "cubes" => (moving, transparent) = cubes::spawn(app.world_mut(), &args),
        "inside" => geometry::inside(app.world_mut(), &args),
        "plant" => geometry::plant(app.world_mut(), &args),
        "scan" => geometry::scan(app.world_mut(), &args),
        other => die(&format!("there is no scene {other}")),
    }
    stage::spawn(app.world_mut(), &args, target);

    let report = loop {
        if shared.settled.load(Ordering::Acquire) {
            app.world_mut().resource_mut::<Tick>().0 += 1;
        } else if start.elapsed().as_secs_f64() > args.settle_timeout {
            die("no stable picture within --settle-timeout (try --verbose)");
        }
        app.update();
        if app.should_exit().is_some() {
            die("Bevy quit early (render error or interrupt)");
        }
        if let Some(report) = shared.report.get() {
            break report;
        }
    };

    let adapter = app.world().resource::<RenderAdapterInfo>();
    let text = |s: &str| format!("{s:?}");
    let number = |x: f64| format!("{x:.3}");
    let last_covered = covered(&report.pixels);
    let fields = [
        ("engine", text("bevy 0.19.1")),
        ("adapter", text(&adapter.name)),
        ("device_type", text(&format!("{:?}", adapter.device_type))),
        ("driver", text(&adapter.driver_info)),
        ("count", args.count.to_string()),
        ("moving", moving.to_string()),
        ("transparent", transparent.to_string()),
        ("meshes", args.meshes.to_string()),
        ("materials", args.materials.to_string()),
        ("no_cpu_culling", args.no_cpu_culling.to_string()),
        ("occlusion_culling", args.occlusion_culling.to_string()),
        ("gpu_preprocessing", text(report.preprocessing)),
        ("pipelined", app.world().contains_resource::<RenderAppChannels>().to_string()),
        ("compute_threads", ComputeTaskPool::get().thread_num().to_string()),
        ("in_flight", args.in_flight.to_string()),
        ("frames", args.frames.to_string()),
        ("median_ms", number(percentile(&report.frame_ms, 0.5))),
        ("p99_ms", number(percentile(&report.frame_ms, 0.99))),
        ("mean_ms", number(report.frame_ms.iter().sum::<f64>() / args.frames as f64)),
        ("gpu_wait_median_ms", number(percentile(&report.gpu_wait_ms, 0.5))),
        ("init_ms", number(init_ms)),
        ("first_frame_ms", number(report.first_frame_ms)),
        ("peak_rss_mib", number(report.peak_rss_mib)),
        ("pipelines", report.pipelines.to_string()),
        ("frames_with_pending_pipelines", report.frames_with_pending_pipelines.to_string()),
        ("covered_px_first", report.first_covered.to_string()),
        ("covered_px_last", last_covered.to_string()),
        ("differing_px", args.compare.as_ref().map_or("null".into(), |it| differing(&report.pixels, it).to_string())),
    ];
    println!("{{{}}}", fields.map(|(key, value)| format!("\"{key}\":{value}")).join(","));

    if let Some(path) = &args.png {
        let image =
            Image::new(SIZE, TextureDimension::D2, report.pixels.clone(), TextureFormat::Rgba8UnormSrgb, usages);
        if let Err(error) = image.try_into_dynamic().expect("RGBA8").to_rgb8().save(path) {
            die(&format!("cannot write {path}: {error}"));
        }
    }
    if last_covered == 0 {
        die("the last frame is empty");
    }
}
