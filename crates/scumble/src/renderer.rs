//! The renderer that a host embeds.

use rustc_hash::FxHashMap;
use scumble_scene::internal::Phase;
use scumble_scene::internal::methods::*;
use scumble_scene::{Scene, StepPose, TextureId, View};

use crate::error::{Error, Result};
use crate::frame;
use crate::gpu::{self, Copies, Gpu, Pipelines, Recorder, Recording, Ticket};
use crate::gpu_scene::HostTextures;
use crate::passes::environment::Environments;
use crate::passes::transparency::Demand;
use crate::settings::Settings;
use crate::state::{Request, SceneState, Uploaded};
use crate::stats::{FrameStats, GpuStats};
use crate::target::Target;

/// A frame is taken to have ended after this many pictures, even if no view has come twice.
const MAX_PICTURES_IN_FRAME: u32 = 64;

/// What a renderer has in common with its warmers.
#[derive(Clone)]
pub(crate) struct Shared {
    pub(crate) device: wgpu::Device,
    queue: wgpu::Queue,
    settings: Settings,
    pipelines: Pipelines,
    host_textures: HostTextures,
}

/// Draws scenes with the host's device, into the host's encoder and textures.
///
/// It keeps a copy of each scene that it draws on the GPU, until the scene is dropped, and uploads only what changes.
/// It submits nothing, never waits for the GPU, and installs no handler on the device.
///
/// ```no_run
/// # fn frame(device: &scumble::wgpu::Device, queue: &scumble::wgpu::Queue, window: &scumble::wgpu::TextureView,
/// #     scene: &scumble::Scene, view: &scumble::View) -> scumble::Result<()> {
/// let mut renderer = scumble::Renderer::new(device, queue);
///
/// let mut encoder = device.create_command_encoder(&Default::default());
/// renderer.render(&mut encoder, scene, view, scumble::Target::new(window))?;
/// queue.submit([encoder.finish()]);
/// # Ok(()) }
/// ```
pub struct Renderer {
    gpu: Gpu,
    queue: wgpu::Queue,
    scenes: FxHashMap<u64, SceneState>,
    host_textures: HostTextures,
    environments: Environments,
    /// For the views with exact transparency that the GPU has not finished.
    demands: Vec<Ticket<Demand>>,
    pictures_in_frame: u32,
    pipelines_built: usize,
}

impl Renderer {
    /// A renderer with the default settings. It builds nothing until a frame needs it.
    ///
    /// Any device with WebGPU's default limits will do; one from [`Settings::device_descriptor`] is faster.
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        Self::with_settings(device, queue, Settings::default())
    }

    /// A renderer with these settings.
    pub fn with_settings(device: &wgpu::Device, queue: &wgpu::Queue, settings: Settings) -> Self {
        let (device, queue) = (device.clone(), queue.clone());
        Self::from_shared(Shared {
            device,
            queue,
            settings,
            pipelines: Default::default(),
            host_textures: Default::default(),
        })
    }

    fn from_shared(Shared { device, queue, settings, pipelines, host_textures }: Shared) -> Self {
        Self {
            gpu: Gpu::new(&device, &queue, settings, pipelines),
            queue,
            scenes: FxHashMap::default(),
            host_textures,
            environments: Environments::default(),
            demands: Vec::new(),
            pictures_in_frame: 0,
            pipelines_built: 0,
        }
    }

    pub(crate) fn for_warming(shared: Shared) -> Self {
        let mut renderer = Self::from_shared(Shared { settings: shared.settings.clone().profile(false), ..shared });
        renderer.gpu.is_warming = true;
        renderer
    }

    pub(crate) fn shared(&self) -> Shared {
        Shared {
            device: self.gpu.device.clone(),
            queue: self.queue.clone(),
            settings: self.gpu.settings.clone(),
            pipelines: self.gpu.pipelines.clone(),
            host_textures: self.host_textures.clone(),
        }
    }

    /// In all of its recordings.
    pub(crate) fn pipelines_built(&self) -> usize {
        self.pipelines_built
    }

    /// Has pipelines built through a cache of the driver's, which the host can save and load again so that later runs start
    /// faster. Making one takes [`wgpu::Features::PIPELINE_CACHE`], which [`Settings::device_descriptor`] asks for.
    pub fn set_pipeline_cache(&mut self, cache: Option<&wgpu::PipelineCache>) {
        self.gpu.pipelines.set_driver_cache(cache.cloned());
    }

    /// The settings that the renderer was made with.
    pub fn settings(&self) -> &Settings {
        &self.gpu.settings
    }

    /// With [`Settings::profile`], the figures of the latest view that the GPU had finished when the device was last
    /// polled. A host that draws only now and then gets those of its last picture here.
    pub fn gpu_stats(&self) -> Option<GpuStats> {
        self.gpu.profiler.latest()
    }

    /// Records one view of a scene. A view with no pixels records nothing.
    ///
    /// Any number of views and scenes can go into one encoder. Submit encoders in the order that they were recorded in;
    /// one that is dropped unsubmitted makes the next frame upload everything again.
    ///
    /// # Errors
    ///
    /// [`Error::Scene`] if the view is invalid, [`Error::HostTexture`] if the target or a bound texture is unusable,
    /// [`Error::Shader`] for a mistake in a material's WGSL, [`Error::TooLarge`] past a limit,
    /// [`Error::DeviceLimit`] or [`Error::Compile`] on a device that is not up to it, and [`Error::Device`] once the device
    /// is lost. The encoder can still be submitted. Queries fail in the same ways.
    pub fn render(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        scene: &Scene,
        view: &View,
        target: Target<'_>,
    ) -> Result<FrameStats> {
        let (mut stats, demand) =
            self.render_with_room(encoder, scene, view, target, self.settings().fragment_layers)?;
        self.demands.retain_mut(|demand| {
            let answer = demand.poll();
            stats.fragments_overflowed |= matches!(answer, Some(Ok(Demand { overflowed: true, .. })));
            answer.is_none()
        });
        self.demands.extend(demand);
        Ok(stats)
    }

    /// Records a view with room for this many fragments to a pixel, and returns the question whether that is enough.
    pub(crate) fn render_with_room(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        scene: &Scene,
        view: &View,
        target: Target<'_>,
        layers: f32,
    ) -> Result<(FrameStats, Option<Ticket<Demand>>)> {
        let _span = tracing::debug_span!("render").entered();
        target.validate(self.gpu.device.features())?;
        if view.size.contains(&0) {
            return Ok((FrameStats::default(), None));
        }
        let request = Request { scene, view, pose: StepPose::Interpolated, recording: Recording::Picture };
        let (demand, stats) = self.record(encoder, request, |recorder, uploaded, environments| {
            frame::draw(recorder, uploaded, environments, target, layers)
        })?;
        let list = scene.render_list();
        let state = self.scenes.get_mut(&scene.identity()).filter(|_| !self.gpu.is_warming);
        let stats = FrameStats {
            items: list.count(Phase::Opaque) + list.count(Phase::Blended),
            pipelines: self.gpu.pipelines.count(),
            warnings: state.map(|state| state.new_warnings(scene)).unwrap_or_default(),
            gpu: self.gpu.profiler.latest(),
            ..stats
        };
        Ok((stats, demand))
    }

    /// Puts a texture of the host's behind one that was added to a scene as [`Texture::external`](crate::Texture::external).
    ///
    /// Its contents are read at each frame. Give a colour an sRGB or floating-point format.
    pub fn bind_texture(&mut self, texture: TextureId, view: &wgpu::TextureView) -> Result<()> {
        self.host_textures.insert(texture, view)
    }

    /// Undoes [`bind_texture`](Self::bind_texture).
    pub fn unbind_texture(&mut self, texture: TextureId) {
        self.host_textures.remove(texture);
    }

    /// Frees the GPU's copy of a scene that will not be drawn for a while.
    pub fn forget(&mut self, scene: &Scene) {
        self.scenes.remove(&scene.identity());
        self.gpu.release_bindings();
    }

    /// Brings a scene and a view up to date on the GPU, and has `passes` draw them.
    pub(crate) fn record<T>(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        request: Request<'_>,
        passes: impl FnOnce(&mut Recorder<'_>, Uploaded<'_>, &mut Environments) -> Result<T>,
    ) -> Result<(T, FrameStats)> {
        self.check_size(request.view)?;
        let frame = request.view.frame(request.scene)?;
        self.tidy_up();
        let fresh = || SceneState::new(request.scene, frame::drawables());
        let state = self.scenes.entry(request.scene.identity()).or_insert_with(fresh);
        let before = self.gpu.clock.frames;
        let recorded = self.gpu.record(encoder, request.recording, |recorder| {
            let passes = |recorder: &mut Recorder<'_>, uploaded: Uploaded<'_>| {
                passes(recorder, uploaded, &mut self.environments)
            };
            state.upload(recorder, request, frame, &self.host_textures, passes)
        });
        if self.gpu.clock.frames > before {
            self.pictures_in_frame = 0;
        }
        self.pictures_in_frame += u32::from(request.recording == Recording::Picture);
        recorded.inspect(|(_, stats)| self.pipelines_built += stats.pipelines_built)
    }

    /// Lets go of dead scenes, and of uploads that never reached the GPU.
    fn tidy_up(&mut self) {
        let scenes = self.scenes.len();
        self.scenes.retain(|_, state| state.is_alive());
        let any_died = self.scenes.len() < scenes;
        if any_died {
            self.gpu.release_bindings();
        }
        if any_died || self.pictures_in_frame >= MAX_PICTURES_IN_FRAME {
            (self.gpu.clock.frames, self.pictures_in_frame) = (self.gpu.clock.frames + 1, 0);
        }
        if self.gpu.take_lost_uploads() {
            for state in self.scenes.values_mut() {
                state.forget_uploads(frame::drawables());
            }
            self.environments = Environments::default();
        }
    }

    /// Drops everything on the device but its pipelines, as some of it may never have got its memory.
    pub(crate) fn start_afresh(&mut self) {
        *self = Self::from_shared(self.shared());
    }

    /// Starts the copies of one ticket.
    pub(crate) fn copies(&self) -> Copies {
        Copies::new(&self.gpu.device)
    }

    /// Fails if the device is too limited for any view, or cannot make a texture of this one's size.
    pub(crate) fn check_size(&self, view: &View) -> Result<()> {
        gpu::check_minimum(&self.gpu.limits)?;
        let (side, limit) = (view.size[0].max(view.size[1]), self.gpu.limits.max_texture_dimension_2d);
        Error::check_limit("the view", side.into(), limit.into(), "pixels to a side")
    }
}

impl std::fmt::Debug for Renderer {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Renderer").field("settings", self.settings()).finish_non_exhaustive()
    }
}
