//! The colour and depth that a frame builds up. Its render pass stays open for as long as nothing else needs the
//! encoder, so a frame with no glass and sorted transparency is a single pass.
//!
//! Samples that compute passes have stored wait until a pass needs them. If none ever does, they never go through the hardware.

use wgpu::{CompareFunction, LoadOp, StoreOp, TextureFormat};

use super::stored::{COLOR_FORMAT, StoredSamples};
use crate::error::Result;
use crate::gpu::{self, BoundPipeline, Inputs, Recorder, Region, RenderPass, RenderState};
use crate::shader::ItemPath;

pub(crate) const DEPTH_FORMAT: TextureFormat = TextureFormat::Depth32Float;
/// The nearer wins, and at equal depth the later.
pub(crate) const DEPTH_COMPARE: CompareFunction = CompareFunction::GreaterEqual;
/// Starts a colour target transparent.
pub(crate) const CLEAR: LoadOp<wgpu::Color> = LoadOp::Clear(wgpu::Color::TRANSPARENT);

/// The depth test of every pass.
pub(crate) fn depth_test(writes: bool) -> wgpu::DepthStencilState {
    wgpu::DepthStencilState {
        format: DEPTH_FORMAT,
        depth_write_enabled: Some(writes),
        depth_compare: Some(DEPTH_COMPARE),
        stencil: Default::default(),
        bias: Default::default(),
    }
}

/// A draw that blends a fragment shader's premultiplied colours over all of the frame's targets, whatever their depth.
pub(crate) fn fullscreen_over_frame(fragment: ItemPath, samples: u32) -> RenderState {
    let blend = Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
    let target = wgpu::ColorTargetState { blend, ..COLOR_FORMAT.into() };
    let depth = wgpu::DepthStencilState { depth_compare: Some(CompareFunction::Always), ..depth_test(false) };
    RenderState { depth: Some(depth), samples, ..RenderState::fullscreen(fragment, Some(target)) }
}

/// The colour and the depth.
fn targets(recorder: &mut Recorder<'_>, size: [u32; 2], samples: u32) -> Vec<wgpu::TextureView> {
    recorder.gpu.targets("frame", size, &[(COLOR_FORMAT, samples), (DEPTH_FORMAT, samples)])
}

/// Colour targets for [`FrameTargets::side_pass`], which must have the very size of the frame's depth.
pub(crate) fn side_targets(
    recorder: &mut Recorder<'_>,
    label: &'static str,
    size: [u32; 2],
    samples: u32,
    count: usize,
) -> Vec<wgpu::TextureView> {
    let size = targets(recorder, size, samples)[1].texture().size();
    recorder.gpu.targets_of_size(label, [size.width, size.height], &vec![(COLOR_FORMAT, samples); count])
}

/// What is to be drawn before anything else.
enum Waiting {
    Draw(BoundPipeline),
    Samples(Box<StoredSamples>),
}

/// Where a finished frame's samples are.
pub(crate) enum Picture {
    Target(wgpu::TextureView),
    /// Any opaque ones, and any that blend over those.
    Stored(Option<wgpu::TextureView>, Option<wgpu::TextureView>),
}

pub(crate) struct FrameTargets {
    /// Both are whole after [`close`](Self::close).
    pub(crate) color: wgpu::TextureView,
    pub(crate) depth: wgpu::TextureView,
    /// Of the view, which is drawn into the top left corner.
    size: [u32; 2],
    /// Whether the depth must outlive a pass.
    keeps_depth: bool,
    clears_color: bool,
    clears_depth: bool,
    has_backdrop: bool,
    waiting: Vec<Waiting>,
    pass: Option<RenderPass<'static>>,
}

impl FrameTargets {
    pub(crate) fn new(recorder: &mut Recorder<'_>, size: [u32; 2], samples: u32, keeps_depth: bool) -> Self {
        let views = targets(recorder, size, samples);
        let (color, depth, waiting) = (views[0].clone(), views[1].clone(), Vec::new());
        Self {
            color,
            depth,
            size,
            keeps_depth,
            clears_color: true,
            clears_depth: true,
            has_backdrop: false,
            waiting,
            pass: None,
        }
    }

    /// Has the next pass start with a fullscreen draw.
    pub(crate) fn add_draw(&mut self, draw: BoundPipeline) {
        self.has_backdrop = true;
        self.waiting.push(Waiting::Draw(draw));
    }

    /// The same for stored samples.
    pub(crate) fn add_samples(&mut self, samples: StoredSamples) {
        self.waiting.push(Waiting::Samples(samples.into()));
    }

    /// The open pass, or a new one. Nothing else can be recorded until [`pause`](Self::pause) or [`close`](Self::close).
    pub(crate) fn pass(&mut self, recorder: &mut Recorder<'_>) -> Result<&mut RenderPass<'static>> {
        let (samples, mut draws) = (self.color.texture().sample_count(), Vec::new());
        let sampling = Inputs::new().define("MULTISAMPLED", samples > 1);
        for waiting in std::mem::take(&mut self.waiting) {
            match waiting {
                Waiting::Draw(draw) => draws.push(draw),
                Waiting::Samples(stored) if stored.depths.is_some() => {
                    let plain = RenderState::fullscreen("view::composite::composite_opaque", Some(COLOR_FORMAT.into()));
                    let state = RenderState { depth: Some(depth_test(true)), samples, ..plain };
                    draws.extend(stored.composite(recorder, state, &[&sampling], self.clears_depth)?);
                }
                Waiting::Samples(stored) => {
                    let state = fullscreen_over_frame("view::composite::composite_blended", samples);
                    draws.push(recorder.render_pipeline(state, &[&sampling, &stored.inputs()])?);
                }
            }
        }
        let pass = self.pass.get_or_insert_with(|| {
            let color_load = if std::mem::take(&mut self.clears_color) { CLEAR } else { LoadOp::Load };
            let load = if std::mem::take(&mut self.clears_depth) { LoadOp::Clear(0.0) } else { LoadOp::Load };
            let store = if self.keeps_depth { StoreOp::Store } else { StoreOp::Discard };
            let (color, depth) = (gpu::attachment(&self.color, color_load), wgpu::Operations { load, store });
            let mut pass = recorder.render_pass("surfaces", &[color], Some((&self.depth, depth)));
            Region::of_size(self.size).restrict(&mut pass, self.size);
            pass.forget_lifetime()
        });
        draws.iter().for_each(|draw| draw.draw_fullscreen(pass));
        Ok(pass)
    }

    /// Frees the encoder.
    pub(crate) fn end_pass(&mut self) {
        self.pass = None;
    }

    /// Frees the encoder, and the textures of stored samples.
    pub(crate) fn pause(&mut self, recorder: &mut Recorder<'_>) -> Result<()> {
        if self.waiting.iter().any(|waiting| matches!(waiting, Waiting::Samples(_))) {
            self.pass(recorder)?;
        }
        self.pass = None;
        Ok(())
    }

    /// The same, and leaves all that was drawn in the targets.
    pub(crate) fn close(&mut self, recorder: &mut Recorder<'_>) -> Result<()> {
        if self.clears_depth || !self.waiting.is_empty() {
            self.pass(recorder)?;
        }
        self.pause(recorder)
    }

    /// Has the next pass start with no depth.
    pub(crate) fn clear_depth(&mut self, recorder: &mut Recorder<'_>) -> Result<()> {
        self.pause(recorder).map(|()| self.clears_depth = true)
    }

    /// Whether nothing has been drawn.
    pub(crate) fn is_empty(&self) -> bool {
        self.clears_color && self.waiting.is_empty()
    }

    /// Whether no fullscreen draw has taken the place of the view's background.
    pub(crate) fn shows_background(&self) -> bool {
        !self.has_backdrop
    }

    /// Frees the encoder, and returns the inputs of `depths.wesl`. Stored samples that are all that was drawn stay as they are.
    pub(crate) fn depths(&mut self, recorder: &mut Recorder<'_>) -> Result<Inputs> {
        match &self.waiting[..] {
            [Waiting::Samples(stored)] if self.clears_color && stored.depths.is_some() => {
                Ok(stored.inputs().define("STORED", true))
            }
            _ => self.close(recorder).map(|()| Inputs::new().bind("frame_depth", &self.depth)),
        }
    }

    pub(crate) fn finish(&mut self, recorder: &mut Recorder<'_>) -> Result<Picture> {
        let colors = |waiting: &Waiting, is_opaque: bool| match waiting {
            Waiting::Samples(stored) if stored.depths.is_some() == is_opaque => Some(stored.colors.clone()),
            _ => None,
        };
        let stored = match &self.waiting[..] {
            [only @ Waiting::Samples(_)] => Some(Picture::Stored(colors(only, true), colors(only, false))),
            [opaque, blended] => {
                colors(opaque, true).zip(colors(blended, false)).map(|(a, b)| Picture::Stored(Some(a), Some(b)))
            }
            _ => None,
        };
        match stored.filter(|_| self.clears_color) {
            Some(stored) => Ok(stored),
            None => self.close(recorder).map(|()| Picture::Target(self.color.clone())),
        }
    }

    /// A pass that draws a region into another colour target, against the frame's depth. That has none of what is still stored.
    pub(crate) fn side_pass<'a>(
        &self,
        recorder: &'a mut Recorder<'_>,
        color: gpu::Attachment,
        region: Region,
    ) -> RenderPass<'a> {
        let load = if self.clears_depth { LoadOp::Clear(0.0) } else { LoadOp::Load };
        let depth = wgpu::Operations { load, store: StoreOp::Store };
        let mut pass = recorder.render_pass("layers", &[color], Some((&self.depth, depth)));
        region.restrict(&mut pass, self.size);
        pass
    }
}
