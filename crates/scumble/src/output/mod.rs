//! The last step of a frame: from its own targets to the host's.

use scumble_scene::internal::Blend;
use scumble_scene::{ToneMapping, View};
use wgpu::{ShaderStages, TextureFormat};

use crate::canvas;
use crate::context::Context;
use crate::error::Result;
use crate::gpu::{self, Binding, Bindings, Recorder, RenderPipelineKey, constant, wgsl};
use crate::target::{Compositing, Target};

crate::gpu::shared_struct! {
    pub(crate) struct OutputUniform = Output in "color.wgsl" {
        origin: [u32; 2],
        padding: [u32; 2],
        background: [f32; 4],
    }
}

/// Whether this format holds values above 1.
fn is_float(format: TextureFormat) -> bool {
    use TextureFormat as F;
    matches!(format, F::R16Float | F::Rg16Float | F::Rgba16Float | F::Rg11b10Ufloat)
        || matches!(format, F::R32Float | F::Rg32Float | F::Rgba32Float)
}

/// Resolves the frame's `color` over the background into the host's target.
pub(crate) fn write_color(
    recorder: &mut Recorder<'_>,
    context: &Context<'_>,
    color: &wgpu::TextureView,
    target: &Target<'_>,
) -> Result<()> {
    let view = context.view;
    let bindings = bind(recorder, view, color)?;
    let shader = vec![
        constant!(CLIPS: bool = view.tone_mapping != ToneMapping::None || !is_float(target.format)),
        constant!(ENCODES_SRGB: bool = !(target.format.is_srgb() || is_float(target.format))),
        constant!(STRAIGHT: bool = target.compositing == Compositing::Straight),
        constant!(ADDS_LIGHT: bool = context.list.states.iter().any(|state| state.blend == Blend::Add)),
        gpu::COMMON,
        canvas::sampling(view.msaa.samples()),
        wgsl!("color.wgsl"),
    ];
    let blend = (target.compositing == Compositing::Over).then_some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
    let state = wgpu::ColorTargetState { blend, ..target.format.into() };
    let key = RenderPipelineKey::covering(shader, "output_color", Some(state));
    let pipeline = recorder.gpu.render_pipeline(key, &[&bindings])?;
    let pass = recorder.render_pass("output", &[Some(gpu::attachment(target.color, wgpu::LoadOp::Load))], None);
    cover(pass, view, target.color, &pipeline, &bindings);
    Ok(())
}

/// Copies the frame's `depth` into the host's texture, wherever it passes the test against what that holds.
pub(crate) fn write_depth(
    recorder: &mut Recorder<'_>,
    view: &View,
    depth: &wgpu::TextureView,
    host: &wgpu::TextureView,
    test: wgpu::CompareFunction,
) -> Result<()> {
    let bindings = bind(recorder, view, depth)?;
    let format = host.texture().format();
    let state = wgpu::DepthStencilState { format, depth_compare: Some(test), ..crate::mesh::depth_test(true) };
    let shader = vec![gpu::COMMON, canvas::sampling(view.msaa.samples()), wgsl!("depth.wgsl")];
    let key = RenderPipelineKey { depth: Some(state), ..RenderPipelineKey::covering(shader, "output_depth", None) };
    let pipeline = recorder.gpu.render_pipeline(key, &[&bindings])?;
    let operations = wgpu::Operations { load: wgpu::LoadOp::Load, store: wgpu::StoreOp::Store };
    cover(recorder.render_pass("output depth", &[], Some((host, operations))), view, host, &pipeline, &bindings);
    Ok(())
}

fn bind(recorder: &mut Recorder<'_>, view: &View, source: &wgpu::TextureView) -> Result<Bindings> {
    let uniform = OutputUniform { origin: view.origin, padding: [0; 2], background: view.background.premultiplied() };
    let (uniform, stage) = (recorder.uniform("output", &uniform)?, ShaderStages::FRAGMENT);
    Ok(recorder.gpu.bind(&[Binding::uniform(0, stage, &uniform), Binding::texture(1, stage, source)]))
}

/// Draws over as much of the view's rectangle as lies within the target.
fn cover(
    mut pass: wgpu::RenderPass<'_>,
    view: &View,
    target: &wgpu::TextureView,
    pipeline: &wgpu::RenderPipeline,
    bindings: &Bindings,
) {
    let room = [target.texture().width(), target.texture().height()];
    let [width, height] = [0, 1].map(|axis| view.size[axis].min(room[axis].saturating_sub(view.origin[axis])));
    if width > 0 && height > 0 {
        pass.set_scissor_rect(view.origin[0], view.origin[1], width, height);
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, &bindings.group, &[]);
        pass.draw(0..3, 0..1);
    }
}
