//! The renderer that a host embeds.

use std::sync::Weak;

use rustc_hash::{FxHashMap, FxHashSet};
use scumble_scene::{Scene, StepPose, TextureId, View};

use crate::context::Context;
use crate::draws::{Queue, Queues};
use crate::environment::Environments;
use crate::error::{Error, Result, Warning};
use crate::gpu::{Copies, Gpu, Recorder, Ticket};
use crate::mirror::{HostTextures, Mirror};
use crate::settings::Settings;
use crate::stats::FrameStats;
use crate::target::Target;
use crate::transparency::Demand;
use crate::{frame, shading};

/// What a renderer keeps of one scene.
#[derive(Default)]
struct Resident {
    /// Dead once the scene is dropped.
    alive: Weak<()>,
    mirror: Mirror,
    queues: Queues,
    /// The warnings that hold for the scene's structure as last seen.
    reported: (Option<u64>, FxHashSet<Warning>),
}

impl Resident {
    fn new_warnings(&mut self, scene: &Scene) -> Vec<Warning> {
        let list = scene.render_list();
        let shadows = crate::shadows::Budget::exceeded_by(scene).map(|limit| Warning::TooManyShadows { limit });
        // These two can arise with no change of structure.
        let passing = [shadows, self.mirror.textures.warning.clone()];
        if self.reported.0 == Some(list.structure) && passing.iter().flatten().all(|it| self.reported.1.contains(it)) {
            return Vec::new();
        }
        let left_out = list.non_finite.iter().map(|&(node, instance)| Warning::NonFiniteTransform {
            node,
            name: scene.name(node).ok().flatten().map(str::to_owned),
            instance,
        });
        let limit = shading::MAX_LIGHTS;
        let all: Vec<Warning> = left_out
            .chain(passing.into_iter().flatten())
            .chain((list.lights.len() > limit).then_some(Warning::TooManyLights { limit }))
            .collect();
        let (_, old) = std::mem::replace(&mut self.reported, (Some(list.structure), all.iter().cloned().collect()));
        all.into_iter()
            .filter(|warning| !old.contains(warning))
            .inspect(|warning| tracing::warn!("{warning}"))
            .collect()
    }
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
    scenes: FxHashMap<u64, Resident>,
    host_textures: HostTextures,
    environments: Environments,
    /// For the views with exact transparency that the GPU has not finished.
    demands: Vec<Ticket<Demand>>,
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
        Self {
            gpu: Gpu::new(device, queue, settings),
            scenes: FxHashMap::default(),
            host_textures: HostTextures::default(),
            environments: Environments::default(),
            demands: Vec::new(),
        }
    }

    /// The settings that the renderer was made with.
    pub fn settings(&self) -> &Settings {
        &self.gpu.settings
    }

    /// With [`Settings::profile`], the figures of the latest view that the GPU had finished when the device was last
    /// polled. A host that draws only now and then gets those of its last picture here.
    pub fn gpu_stats(&self) -> Option<crate::GpuStats> {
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
        let demand = self.record(encoder, scene, view, StepPose::Interpolated, |recorder, context, queues| {
            recorder.gpu.profiler.is_view = true;
            frame::draw(recorder, context, queues, target, layers)
        })?;
        let list = scene.render_list();
        let stats = FrameStats {
            items: list.opaque.len() + list.blended.len(),
            warnings: self.scenes.get_mut(&scene.identity()).map(|own| own.new_warnings(scene)).unwrap_or_default(),
            gpu: self.gpu.profiler.latest(),
            ..self.gpu.stats.clone()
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
    }

    /// Brings a scene and a view's queues up to date on the GPU, and has `passes` draw them.
    pub(crate) fn record<T>(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        scene: &Scene,
        view: &View,
        pose: StepPose,
        passes: impl FnOnce(&mut Recorder<'_>, &Context<'_>, [&Queue; 2]) -> Result<T>,
    ) -> Result<T> {
        self.check_size(view)?;
        let frame = view.frame(scene)?;
        self.scenes.retain(|_, resident| resident.alive.strong_count() > 0);
        if self.gpu.take_lost_uploads() {
            self.scenes.values_mut().for_each(|resident| (resident.mirror, resident.queues) = Default::default());
            self.environments = Environments::default();
        }
        let fresh = || Resident { alive: scene.liveness(), ..Resident::default() };
        let Resident { mirror, queues, .. } = self.scenes.entry(scene.identity()).or_insert_with(fresh);
        let (list, posed) = (scene.render_list(), scene.posed(pose));
        self.gpu.record(encoder, |recorder| {
            mirror.update(recorder, &posed, &self.host_textures)?;
            mirror.ranks.update(recorder, &posed, view)?;
            mirror.selections.update(recorder, scene, view)?;
            let shading::Shared { uniforms, lighting, panorama } =
                shading::upload_view(recorder, &posed, view, &frame, &mut self.environments)?;
            let context =
                Context { posed, list, view, frame, mirror, uniforms, lighting, panorama, sheets: Default::default() };
            let queues = queues.update(recorder, &context)?;
            let _span = tracing::debug_span!("record_passes").entered();
            passes(recorder, &context, queues)
        })
    }

    /// Drops everything on the device, some of which may never have got its memory.
    pub(crate) fn start_afresh(&mut self, queue: &wgpu::Queue) {
        let fresh = Self::with_settings(&self.gpu.device, queue, self.gpu.settings.clone());
        *self = Self { host_textures: std::mem::take(&mut self.host_textures), ..fresh };
    }

    /// Starts the copies of one ticket.
    pub(crate) fn copies(&self) -> Copies {
        Copies::new(&self.gpu.device)
    }

    /// Fails if the device is too limited for any view, or cannot make a texture of this one's size.
    pub(crate) fn check_size(&self, view: &View) -> Result<()> {
        crate::gpu::check_minimum(&self.gpu.limits)?;
        let (side, limit) = (view.size[0].max(view.size[1]), self.gpu.limits.max_texture_dimension_2d);
        Error::check_limit("the view", side.into(), limit.into(), "pixels to a side")
    }
}

impl std::fmt::Debug for Renderer {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Renderer").field("settings", self.settings()).finish_non_exhaustive()
    }
}
