//! The renderer that a host embeds.

mod faces;
mod refinement;
mod room;

pub use refinement::Refinement;
use room::Room;
pub use room::RoomReport;
use rustc_hash::FxHashMap;
use scumble_scene::internal::methods::*;
use scumble_scene::internal::{Figure, Phase};
use scumble_scene::{Camera, NodeId, Scene, StepPose, TextureId, View};

use crate::error::{Error, Result};
use crate::frame;
use crate::gpu::{self, Copies, Gpu, Pipelines, Recorder, Recording, Ticket};
use crate::gpu_scene::HostTextures;
use crate::passes::environment::Environments;
use crate::passes::lens::Lenses;
use crate::passes::overlay;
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

/// Has a renderer find and keep its pipelines among those of another on the same device.
pub fn share_pipelines(renderer: &mut Renderer, other: &Renderer) {
    renderer.gpu.pipelines = other.gpu.pipelines.clone();
}

/// Looks at what exact transparency has needed so far.
pub fn fragment_room(renderer: &mut Renderer) -> RoomReport {
    renderer.room.update()
}

/// A scene's identity and version, the nodes that worlds set, and the scene as one of those has it.
pub(crate) type World = (([u64; 2], [Vec<NodeId>; 6]), Scene);

/// What a call has recorded, with the questions whether exact transparency had room.
pub(crate) type Recorded = (FrameStats, Vec<Ticket<Demand>>);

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
    lenses: Lenses,
    figure: Option<Figure>,
    /// The clone of a scene that a batch's worlds are made of in turn.
    pub(crate) world: Option<World>,
    room: Room,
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
            room: Room::new(settings.fragment_layers),
            gpu: Gpu::new(&device, &queue, settings, pipelines),
            queue,
            scenes: FxHashMap::default(),
            host_textures,
            environments: Environments::default(),
            lenses: Lenses::default(),
            figure: None,
            world: None,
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
        let layers = self.fragment_layers();
        let recorded = self.render_with_room(encoder, scene, view, target, layers)?;
        Ok(self.watch_demands(recorded))
    }

    /// The fragments to a pixel that the next picture gets room for.
    pub(crate) fn fragment_layers(&mut self) -> f32 {
        self.room.update();
        self.room.layers
    }

    /// Keeps the questions of a call, and tells of any overflow that earlier ones have found.
    pub(crate) fn watch_demands(&mut self, (mut stats, demands): Recorded) -> FrameStats {
        stats.fragments_overflowed |= self.room.watch(demands);
        stats
    }

    /// Records a view with room for this many fragments to a pixel.
    pub(crate) fn render_with_room(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        scene: &Scene,
        view: &View,
        mut target: Target<'_>,
        layers: f32,
    ) -> Result<Recorded> {
        let _span = tracing::debug_span!("render").entered();
        target.validate(self.gpu.device.features())?;
        if view.size.contains(&0) {
            return Ok(Recorded::default());
        }
        if (view.quality, view.supersampling) != (1, 1) {
            return self.render_refined(encoder, scene, view, target, layers);
        }
        target.overlay = self.draw_overlay(encoder, scene, view)?;
        if let Some(rays) = self.rays_of(encoder, scene, view)? {
            return self.render_faces(encoder, scene, (view, &rays), &target, layers);
        }
        let request = Request { scene, view, pose: StepPose::Interpolated, recording: Recording::Picture, lent: &[] };
        let (demand, stats) = self.record(encoder, request, |recorder, uploaded, environments| {
            frame::draw(recorder, uploaded, environments, target, layers)
        })?;
        Ok((self.completed(scene, stats), Vec::from_iter(demand)))
    }

    /// Records what the scene has on a view's overlay, and then the view's guides. `None` if there is neither.
    fn draw_overlay(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        scene: &Scene,
        view: &View,
    ) -> Result<Option<wgpu::TextureView>> {
        let mut drawn = None;
        let mut add = |renderer: &mut Self, scene: &Scene, view: &View| {
            // As a query, it does not count as one more view of the frame.
            let request = Request { scene, view, pose: StepPose::Interpolated, recording: Recording::Pick, lent: &[] };
            let draw = |recorder: &mut Recorder<'_>, uploaded: Uploaded<'_>, _: &mut Environments| {
                frame::draw_overlay(recorder, uploaded, drawn.is_none())
            };
            renderer.record(encoder, request, draw).map(|(texture, _)| drawn = Some(texture))
        };
        if view.has_overlay() && overlay::is_used(scene) {
            add(self, scene, view)?;
        }
        if !view.guides.is_empty() {
            view.frame(scene)?;
            let (window, whole) = (view.window(), view.whole());
            let plain = View::new(Camera::default(), whole.size).scale_factor(view.scale_factor);
            let plain = if whole.size == view.size && window.corner == glam::DVec2::ZERO {
                plain
            } else {
                plain.tile(window.corner, view.size, [1, 1])
            };
            let mut figure = self.figure.take().unwrap_or_default();
            add(self, figure.of(scene, &whole)?, &plain)?;
            self.figure = Some(figure);
        }
        Ok(drawn)
    }

    /// Adds what a recording cannot know to the statistics of a picture.
    pub(crate) fn completed(&mut self, scene: &Scene, stats: FrameStats) -> FrameStats {
        let list = scene.render_list();
        let state = self.scenes.get_mut(&scene.identity()).filter(|_| !self.gpu.is_warming);
        FrameStats {
            items: list.count(Phase::Opaque) + list.count(Phase::Blended),
            pipelines: self.gpu.pipelines.count(),
            warnings: state.map(|state| state.new_warnings(scene)).unwrap_or_default(),
            gpu: self.gpu.profiler.latest(),
            ..stats
        }
    }

    /// Records what needs nothing of a scene on the GPU.
    pub(crate) fn record_aside<T>(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        passes: impl FnOnce(&mut Recorder<'_>) -> Result<T>,
    ) -> Result<T> {
        let (value, stats) = self.gpu.record(encoder, Recording::Pick, passes)?;
        self.pipelines_built += stats.pipelines_built;
        Ok(value)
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
        self.world.take_if(|((state, _), _)| state[0] == scene.identity());
        self.gpu.release_bindings();
    }

    /// Brings a scene and a view up to date on the GPU, and has `passes` draw them.
    pub(crate) fn record<T>(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        request: Request<'_>,
        passes: impl FnOnce(&mut Recorder<'_>, Uploaded<'_>, &mut Environments) -> Result<T>,
    ) -> Result<(T, FrameStats)> {
        let request = Request { view: &request.view.in_effect(), ..request };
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
            (self.environments, self.lenses) = Default::default();
        }
    }

    /// Drops everything on the device but its pipelines, as some of it may never have got its memory.
    pub(crate) fn start_afresh(&mut self) {
        *self = Self::from_shared(self.shared());
    }

    /// The most bytes that a shader can bind of a buffer, from any place in it.
    pub(crate) fn largest_binding(&self) -> u64 {
        self.gpu.largest_binding().saturating_sub(256)
    }

    /// The most pixels to a side of a view.
    pub(crate) fn largest_side(&self) -> u32 {
        self.gpu.limits.max_texture_dimension_2d
    }

    /// Starts the copies of one ticket.
    pub(crate) fn copies(&self) -> Copies {
        Copies::new(&self.gpu.device)
    }

    /// Fails if the device is too limited for any view, or cannot make a texture of this one's size.
    pub(crate) fn check_size(&self, view: &View) -> Result<()> {
        gpu::check_minimum(&self.gpu.limits)?;
        let (side, limit) = (view.size[0].max(view.size[1]), self.largest_side());
        Error::check_limit("the view", side.into(), limit.into(), "pixels to a side")
    }
}

impl std::fmt::Debug for Renderer {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Renderer").field("settings", self.settings()).finish_non_exhaustive()
    }
}
