//! Headless Bevy 0.19.1 baseline: many cuboids into a 1920x1080 image. Prints one JSON line.
//!
//! Three stages:
//!  1. settle (tick 0): the scene is frozen; once no pipeline is pending, the target is read back
//!     until its covered-pixel count is non-zero and the same for SETTLE frames in a row. The first
//!     of those frames is the "first complete frame".
//!  2. warm-up: `--warmup` animated frames, not measured.
//!  3. `--frames` measured frames. A frame time is the interval between the ends of two render-thread
//!     frames; each ends by waiting until at most `--in-flight` frames are unfinished on the GPU.

mod args;

use args::{Args, die, parse_args};
use bevy::{
    app::{PluginsState, TaskPoolOptions},
    asset::RenderAssetUsages,
    camera::{
        RenderTarget,
        primitives::Aabb,
        visibility::{NoAutoAabb, NoCpuCulling},
    },
    core_pipeline::{
        prepass::DepthPrepass,
        tonemapping::{DebandDither, Tonemapping},
    },
    light::cluster::{ClusterConfig, GlobalClusterSettings},
    log::{Level, LogPlugin},
    prelude::*,
    render::{
        Extract, Render, RenderApp, RenderPlugin, RenderSystems,
        batching::gpu_preprocessing::{GpuPreprocessingMode, GpuPreprocessingSupport},
        occlusion_culling::OcclusionCulling,
        pipelined_rendering::RenderAppChannels,
        render_asset::RenderAssets,
        render_resource::*,
        renderer::{RenderAdapterInfo, RenderDevice, RenderQueue},
        settings::{Backends, InstanceFlags, WgpuSettings},
        texture::GpuImage,
        view::NoIndirectDrawing,
    },
    tasks::ComputeTaskPool,
    window::ExitCondition,
};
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
const ORBIT_PER_FRAME: f32 = 0.002;

/// SplitMix64.
struct Rng(u64);

impl Rng {
    fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let z = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let z = (z ^ (z >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        z ^ (z >> 31)
    }
    fn unit(&mut self) -> f32 {
        (self.next() >> 40) as f32 / (1 << 24) as f32
    }
    fn vec3(&mut self, low: f32, high: f32) -> Vec3 {
        vec3(self.unit(), self.unit(), self.unit()) * (high - low) + low
    }
    fn below(&mut self, n: usize) -> usize {
        (self.next() % n as u64) as usize
    }
}

/// Animation frame number; 0 while settling. Copied into the render world.
#[derive(Resource, Default)]
struct Tick(u32);

#[derive(Component)]
struct Mover {
    base: Vec3,
    swing: Vec3,
}

/// The objects that are still to be hidden, the next last.
#[derive(Resource, Default)]
struct ToHide(Vec<Entity>);

fn hide(tick: Res<Tick>, mut to_hide: ResMut<ToHide>, mut visibilities: Query<&mut Visibility>) {
    if let Some(entity) = to_hide.0.pop_if(|_| tick.0 > 0) {
        *visibilities.get_mut(entity).expect("a mesh has a visibility") = Visibility::Hidden;
    }
}

fn camera_at(args: &Args, tick: u32) -> Transform {
    let (sin, cos) = (tick as f32 * ORBIT_PER_FRAME).sin_cos();
    Transform::from_translation(vec3(sin, 0.0, cos) * args.distance).looking_at(Vec3::ZERO, Vec3::Y)
}

fn animate(
    args: Res<Args>,
    tick: Res<Tick>,
    mut camera: Single<&mut Transform, (With<Camera>, Without<Mover>)>,
    mut movers: Query<(&mut Transform, &Mover)>,
) {
    if tick.0 == 0 {
        return;
    }
    **camera = camera_at(&args, tick.0);
    // Kept cheap (no trigonometry per entity), so that Bevy is measured and not the harness.
    let t = tick.0 as f32 * 0.05;
    let (amount, rotation) = (t.sin(), Quat::from_rotation_y(t));
    movers.par_iter_mut().for_each(|(mut transform, mover)| {
        *transform = Transform { translation: mover.base + mover.swing * amount, rotation, scale: Vec3::ONE };
    });
}

/// Returns how many instances move and how many are transparent.
fn spawn_scene(world: &mut World, args: &Args, target: Handle<Image>) -> (usize, usize) {
    let mut rng = Rng(args.seed);
    let sizes: Vec<_> = (0..args.meshes).map(|_| rng.vec3(0.4, 0.6) * args.scale).collect();
    let meshes: Vec<_> =
        sizes.iter().map(|&size| world.resource_mut::<Assets<Mesh>>().add(Cuboid::from_size(size))).collect();
    let mut palette = |alpha: f32, alpha_mode: AlphaMode| -> Vec<_> {
        (0..args.materials)
            .map(|i| {
                let base_color = Color::hsla(360.0 * i as f32 / args.materials as f32, 0.7, 0.6, alpha);
                let material = StandardMaterial { base_color, alpha_mode, ..default() };
                world.resource_mut::<Assets<StandardMaterial>>().add(material)
            })
            .collect()
    };
    let opaque = palette(1.0, AlphaMode::Opaque);
    let blend = if args.transparent > 0.0 { palette(0.5, AlphaMode::Blend) } else { Vec::new() };

    let (mut moving, mut transparent, mut to_hide) = (0, 0, Vec::new());
    for _ in 0..args.count {
        // The same draws whatever the fractions, so that positions depend on the seed alone.
        let (base, swing) = (rng.vec3(-100.0, 100.0), rng.vec3(-1.0, 1.0));
        let (mesh, material) = (rng.below(args.meshes), rng.below(args.materials));
        let (moves, blends) = (rng.unit() < args.moving, rng.unit() < args.transparent);
        moving += moves as usize;
        transparent += blends as usize;
        let common = (
            Mesh3d(meshes[mesh].clone()),
            MeshMaterial3d(if blends { &blend } else { &opaque }[material].clone()),
            Transform::from_translation(base),
            // Spares Bevy a scan of every entity each frame for bounds to recompute.
            Aabb::from_min_max(sizes[mesh] * -0.5, sizes[mesh] * 0.5),
            NoAutoAabb,
        );
        // One spawn each: a later insert would move the entity between archetypes.
        let entity = match (moves, args.no_cpu_culling) {
            (false, false) => world.spawn(common),
            (false, true) => world.spawn((common, NoCpuCulling)),
            (true, false) => world.spawn((common, Mover { base, swing })),
            (true, true) => world.spawn((common, Mover { base, swing }, NoCpuCulling)),
        };
        to_hide.extend(args.hide.then(|| entity.id()));
    }
    to_hide.reverse();
    world.insert_resource(ToHide(to_hide));

    world.spawn((
        DirectionalLight { illuminance: 3000.0, shadow_maps_enabled: false, ..default() },
        Transform::IDENTITY.looking_at(vec3(-0.5, -0.7, -1.0), Vec3::Y),
    ));
    let mut camera = world.spawn((
        Camera3d::default(),
        Camera { clear_color: ClearColorConfig::Custom(Color::BLACK), ..default() },
        RenderTarget::from(target),
        Projection::Perspective(PerspectiveProjection { fov: 60f32.to_radians(), near: 0.1, far: 1000.0, ..default() }),
        camera_at(args, 0),
        Msaa::from_samples(args.msaa),
        Tonemapping::None,
        DebandDither::Disabled,
        ClusterConfig::None, // no point or spot lights to cluster
    ));
    if args.no_cpu_culling {
        camera.insert(NoCpuCulling);
    }
    if args.no_indirect {
        camera.insert(NoIndirectDrawing);
    }
    if args.occlusion_culling {
        camera.insert((DepthPrepass, OcclusionCulling));
    }
    (moving, transparent)
}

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
    .add_systems(Update, (animate, hide));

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
    let (moving, transparent) = spawn_scene(app.world_mut(), &args, target);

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
