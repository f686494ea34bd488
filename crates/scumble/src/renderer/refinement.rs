//! Pictures that are the mean of jittered frames, each of which may be drawn larger and then reduced.

use scumble_scene::internal::Revision;
use scumble_scene::internal::methods::*;
use scumble_scene::{Color, Msaa, Scene, StepPose, View};

use super::{Recorded, Renderer};
use crate::error::Result;
use crate::gpu::{self, Inputs, Workgroups};
use crate::passes::output;
use crate::stats::FrameStats;
use crate::target::Target;
use crate::view::{COLOR_FORMAT, Picture};

/// The frames of one view that [`Renderer::refine`] has averaged so far. Keep one for each viewport.
#[derive(Debug, Default)]
pub struct Refinement {
    /// The scene's identity, version and pose, and the view.
    of: Option<([u64; 2], Revision, View)>,
    frames: u32,
    /// The mean is in the one that `frames` chooses, and the next goes into the other.
    means: Vec<wgpu::TextureView>,
}

impl Refinement {
    /// One with no frames yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Whether it has as many frames as the [quality](field@View::quality) of its last view asks for.
    pub fn is_done(&self) -> bool {
        self.of.as_ref().is_some_and(|(.., view)| self.frames >= view.quality)
    }

    /// Drops its frames. It does so by itself when the scene or the view changes, but cannot see the host's textures do so.
    pub fn restart(&mut self) {
        self.of = None;
    }

    /// Takes the last frame back, so that it can be drawn again.
    pub(crate) fn rewind_to(&mut self, frames: u32) {
        self.frames = self.frames.min(frames);
    }

    fn follow(&mut self, device: &wgpu::Device, scene: &Scene, view: &View) {
        let (state, pose) = ([scene.identity(), scene.version()], scene.posed(StepPose::Interpolated).revision());
        if self.of.as_ref().is_none_or(|of| (of.0, of.1, &of.2) != (state, pose, view)) {
            (self.of, self.frames) = (Some((state, pose, view.clone())), 0);
        }
        self.means.retain(|mean| [mean.texture().width(), mean.texture().height()] == view.size);
        let usage = wgpu::TextureUsages::STORAGE_BINDING | wgpu::TextureUsages::TEXTURE_BINDING;
        let descriptor = gpu::describe_texture("mean of frames", view.size, wgpu::TextureFormat::Rgba32Float, usage);
        self.means.resize_with(2, || device.create_texture(&descriptor).create_view(&Default::default()));
    }
}

impl Renderer {
    /// Records one more of the frames that a view's [quality](field@View::quality) asks for, and gives the target the mean so far.
    ///
    /// The first is the picture that the view has with no quality. So a host that calls this until the refinement
    /// [is done](Refinement::is_done) is as quick as ever while things move, and gets a cleaner picture while they rest.
    /// [`render`](Self::render) records all of the frames at once.
    pub fn refine(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        scene: &Scene,
        view: &View,
        target: Target<'_>,
        refinement: &mut Refinement,
    ) -> Result<FrameStats> {
        let layers = self.fragment_layers();
        let recorded = self.add_frame(encoder, (scene, view), Some(target), layers, refinement)?;
        Ok(self.watch_demands(recorded))
    }

    pub(super) fn render_refined(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        scene: &Scene,
        view: &View,
        target: Target<'_>,
        layers: f32,
    ) -> Result<Recorded> {
        view.frame(scene)?;
        let (mut refinement, mut all, mut target) = (Refinement::new(), Recorded::default(), Some(target));
        for frame in 1..=view.quality {
            let own = target.take_if(|_| frame == view.quality);
            let (stats, demands) = self.add_frame(encoder, (scene, view), own, layers, &mut refinement)?;
            all.0.add(stats);
            all.1.extend(demands);
        }
        Ok(all)
    }

    /// Records the next frame unless there are enough, and gives any target the mean.
    pub(crate) fn add_frame(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        (scene, view): (&Scene, &View),
        target: Option<Target<'_>>,
        layers: f32,
        refinement: &mut Refinement,
    ) -> Result<Recorded> {
        if let Some(target) = &target {
            target.validate(self.gpu.device.features())?;
            target.refuse_depth("a picture with a quality or supersampling has no depth buffer to share")?;
        }
        self.check_size(view)?;
        view.frame(scene)?;
        if view.size.contains(&0) {
            refinement.of = Some((Default::default(), Default::default(), view.clone().quality(0)));
            return Ok(Recorded::default());
        }
        refinement.follow(&self.gpu.device, scene, view);

        let mut recorded = Recorded::default();
        if !refinement.is_done() {
            let (own, number) = (view.jittered(refinement.frames), refinement.frames);
            self.check_size(&own)?;
            let frame = self.gpu.targets("one of the frames", own.size, &[(COLOR_FORMAT, 1)]).remove(0);
            recorded = self.render_with_room(encoder, scene, &own, Target::new(&frame), layers)?;
            let [old, new] = [number, number + 1].map(|frames| &refinement.means[frames as usize % 2]);
            self.record_aside(encoder, |recorder| {
                let step =
                    recorder.uniform("step of a mean", &[view.size[0], view.size[1], view.supersampling, number])?;
                let inputs = Inputs::transient().bind("frame", &frame).bind("old_mean", old).bind("new_mean", new);
                let entry = "passes::output::mean::add_frame";
                recorder.compute("mean of frames", entry, &[&inputs.bind("step", &step)], Workgroups::Pixels(view.size))
            })?;
            refinement.frames += 1;
        }

        let Some(mut target) = target else { return Ok(recorded) };
        target.overlay = self.draw_overlay(encoder, scene, view)?;
        let mean = Picture::Target(refinement.means[refinement.frames as usize % 2].clone());
        let resolved = view.clone().msaa(Msaa::Off).background(Color::TRANSPARENT);
        self.record_aside(encoder, |it| output::write_color(it, scene.render_list(), &resolved, mean, &target))?;
        Ok(recorded)
    }
}
