//! The colour and depth that a frame builds up. Its render pass stays open for as long as nothing else needs the
//! encoder, so a frame with no glass and sorted transparency is a single pass.

use wgpu::{LoadOp, StoreOp};

use crate::context::{Context, Region};
use crate::gpu::{self, Part, Recorder};
use crate::target::UserPass;

/// Declares `SAMPLES`, and the types `FrameColor` and `FrameDepth`, whose `textureLoad` takes a sample's number.
pub(crate) fn sampling(samples: u32) -> Part {
    let source = |samples: u64| {
        let kind = if samples == 1 { "" } else { "_multisampled" };
        format!(
            "const SAMPLES = {samples}u;\nalias FrameColor = texture{kind}_2d<f32>;\nalias FrameDepth = texture_depth{kind}_2d;\n"
        )
    };
    Part { name: "sampling", argument: samples.into(), source }
}

/// The colour and the depth.
fn targets(recorder: &mut Recorder<'_>, context: &Context<'_>) -> Vec<wgpu::TextureView> {
    let layers = [UserPass::COLOR_FORMAT, UserPass::DEPTH_FORMAT].map(|format| (format, context.view.msaa.samples()));
    recorder.gpu.targets("frame", context.view.size, &layers)
}

/// Colour targets for [`Canvas::aside`], which must have the very size of the canvas's depth.
pub(crate) fn targets_aside(
    recorder: &mut Recorder<'_>,
    context: &Context<'_>,
    label: &'static str,
    count: usize,
) -> Vec<wgpu::TextureView> {
    let size = targets(recorder, context)[1].texture().size();
    let layers = vec![(UserPass::COLOR_FORMAT, context.view.msaa.samples()); count];
    recorder.gpu.targets_of_size(label, [size.width, size.height], &layers)
}

pub(crate) struct Canvas {
    pub(crate) color: wgpu::TextureView,
    pub(crate) depth: wgpu::TextureView,
    /// Whether the depth must outlive a pass.
    keeps_depth: bool,
    clears: [bool; 2],
    pass: Option<wgpu::RenderPass<'static>>,
}

impl Canvas {
    pub(crate) fn new(recorder: &mut Recorder<'_>, context: &Context<'_>, keeps_depth: bool) -> Self {
        let views = targets(recorder, context);
        Self { color: views[0].clone(), depth: views[1].clone(), keeps_depth, clears: [true; 2], pass: None }
    }

    /// The open pass, or a new one. Nothing else can be recorded until [`close`](Self::close).
    pub(crate) fn pass(
        &mut self,
        recorder: &mut Recorder<'_>,
        context: &Context<'_>,
    ) -> &mut wgpu::RenderPass<'static> {
        self.pass.get_or_insert_with(|| {
            let [clears_color, clears_depth] = std::mem::take(&mut self.clears);
            let store = if self.keeps_depth { StoreOp::Store } else { StoreOp::Discard };
            let color = gpu::attachment(&self.color, if clears_color { CLEAR } else { LoadOp::Load });
            let depth = wgpu::Operations { load: if clears_depth { LoadOp::Clear(0.0) } else { LoadOp::Load }, store };
            let mut pass =
                recorder.render_pass("surfaces", &[Some(color)], Some((&self.depth, depth))).forget_lifetime();
            context.set_viewport(&mut pass, context.whole_view());
            pass
        })
    }

    pub(crate) fn close(&mut self) {
        self.pass = None;
    }

    /// Has the next pass start with no depth.
    pub(crate) fn clear_depth(&mut self) {
        self.close();
        self.clears[1] = true;
    }

    /// A pass that draws a region into another colour target, against the canvas's depth. The canvas must be closed.
    pub(crate) fn aside<'a>(
        &self,
        recorder: &'a mut Recorder<'_>,
        context: &Context<'_>,
        color: wgpu::RenderPassColorAttachment<'_>,
        region: Region,
    ) -> wgpu::RenderPass<'a> {
        let depth = wgpu::Operations { load: LoadOp::Load, store: StoreOp::Store };
        let mut pass = recorder.render_pass("layers", &[Some(color)], Some((&self.depth, depth)));
        context.set_viewport(&mut pass, region);
        pass
    }
}

/// Starts a colour target transparent.
pub(crate) const CLEAR: LoadOp<wgpu::Color> = LoadOp::Clear(wgpu::Color::TRANSPARENT);
