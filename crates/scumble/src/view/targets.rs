//! The colour and depth that a frame builds up. Its render pass stays open for as long as nothing else needs the
//! encoder, so a frame with no glass and sorted transparency is a single pass.

use wgpu::{CompareFunction, LoadOp, StoreOp, TextureFormat};

use crate::gpu::{self, Recorder, Region, RenderState};
use crate::shader::ItemPath;

pub(crate) const COLOR_FORMAT: TextureFormat = TextureFormat::Rgba16Float;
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

pub(crate) struct FrameTargets {
    pub(crate) color: wgpu::TextureView,
    pub(crate) depth: wgpu::TextureView,
    /// Of the view, which is drawn into the top left corner.
    size: [u32; 2],
    /// Whether the depth must outlive a pass.
    keeps_depth: bool,
    clears_color: bool,
    clears_depth: bool,
    pass: Option<wgpu::RenderPass<'static>>,
}

impl FrameTargets {
    pub(crate) fn new(recorder: &mut Recorder<'_>, size: [u32; 2], samples: u32, keeps_depth: bool) -> Self {
        let views = targets(recorder, size, samples);
        let (color, depth) = (views[0].clone(), views[1].clone());
        Self { color, depth, size, keeps_depth, clears_color: true, clears_depth: true, pass: None }
    }

    /// The open pass, or a new one. Nothing else can be recorded until [`close`](Self::close).
    pub(crate) fn pass(&mut self, recorder: &mut Recorder<'_>) -> &mut wgpu::RenderPass<'static> {
        self.pass.get_or_insert_with(|| {
            let color_load = if std::mem::take(&mut self.clears_color) { CLEAR } else { LoadOp::Load };
            let load = if std::mem::take(&mut self.clears_depth) { LoadOp::Clear(0.0) } else { LoadOp::Load };
            let store = if self.keeps_depth { StoreOp::Store } else { StoreOp::Discard };
            let (color, depth) = (gpu::attachment(&self.color, color_load), wgpu::Operations { load, store });
            let mut pass = recorder.render_pass("surfaces", &[Some(color)], Some((&self.depth, depth)));
            Region::of_size(self.size).restrict(&mut pass, self.size);
            pass.forget_lifetime()
        })
    }

    pub(crate) fn close(&mut self) {
        self.pass = None;
    }

    /// Has the next pass start with no depth.
    pub(crate) fn clear_depth(&mut self) {
        self.close();
        self.clears_depth = true;
    }

    /// A pass that draws a region into another colour target, against the frame's depth. The frame's must be closed.
    pub(crate) fn side_pass<'a>(
        &self,
        recorder: &'a mut Recorder<'_>,
        color: wgpu::RenderPassColorAttachment<'_>,
        region: Region,
    ) -> wgpu::RenderPass<'a> {
        let depth = wgpu::Operations { load: LoadOp::Load, store: StoreOp::Store };
        let mut pass = recorder.render_pass("layers", &[Some(color)], Some((&self.depth, depth)));
        region.restrict(&mut pass, self.size);
        pass
    }
}
