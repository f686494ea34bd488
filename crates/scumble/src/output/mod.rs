//! The last step of a frame: from its own targets to the host's.

use scumble_scene::internal::Blend;
use scumble_scene::{ToneMapping, View};
use wgpu::{ShaderStages, TextureFormat};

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

/// Whether values written to this format are taken as linear light, by the hardware or by whoever reads them.
fn holds_linear(format: TextureFormat) -> bool {
    use TextureFormat as F;
    format.is_srgb()
        || matches!(format, F::R16Float | F::Rg16Float | F::Rgba16Float | F::Rg11b10Ufloat)
        || matches!(format, F::R32Float | F::Rg32Float | F::Rgba32Float)
}

/// Tone-maps `color` over the background into the host's target, and copies `depth` to the host if it is asked for.
pub(crate) fn write(
    recorder: &mut Recorder<'_>,
    context: &Context<'_>,
    color: &wgpu::TextureView,
    depth: &wgpu::TextureView,
    target: &Target<'_>,
) -> Result<()> {
    let view = context.view;
    let uniform = OutputUniform { origin: view.origin, padding: [0; 2], background: view.background.premultiplied() };
    let uniform = recorder.uniform("output", &uniform)?;
    let mut bind = |source| {
        let stage = ShaderStages::FRAGMENT;
        recorder.gpu.bind(&[Binding::uniform(0, stage, &uniform), Binding::texture(1, stage, source)])
    };
    let (color_bindings, depth_bindings) = (bind(color), target.depth.map(|host| (host, bind(depth))));

    let tone_mapping = match view.tone_mapping {
        ToneMapping::Neutral => 1,
        ToneMapping::Aces => 2,
        ToneMapping::Agx => 3,
        _ => 0,
    };
    let shader = vec![
        constant!(TONE_MAPPING: u32 = tone_mapping),
        constant!(ENCODES_SRGB: bool = !holds_linear(target.format)),
        constant!(STRAIGHT: bool = target.compositing == Compositing::Straight),
        constant!(ADDS_LIGHT: bool = context.list.states.iter().any(|state| state.blend == Blend::Add)),
        gpu::COMMON,
        wgsl!("tone_map.wgsl"),
        wgsl!("color.wgsl"),
    ];
    let blend = (target.compositing == Compositing::Over).then_some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
    let key = RenderPipelineKey::covering(
        shader,
        "output_color",
        Some(wgpu::ColorTargetState { blend, ..target.format.into() }),
    );
    let pipeline = recorder.gpu.render_pipeline(key, &[&color_bindings]);
    let pass = recorder.render_pass("output", &[Some(gpu::attachment(target.color, wgpu::LoadOp::Load))], None);
    cover(pass, view, target.color, &pipeline, &color_bindings);

    if let Some((host, bindings)) = depth_bindings {
        let source = crate::canvas::sampling(view.msaa.samples());
        let state = wgpu::DepthStencilState {
            format: host.texture().format(),
            depth_compare: Some(wgpu::CompareFunction::Always),
            ..crate::mesh::depth_test(true)
        };
        let key = RenderPipelineKey::covering(vec![gpu::COMMON, source, wgsl!("depth.wgsl")], "output_depth", None);
        let pipeline = recorder.gpu.render_pipeline(RenderPipelineKey { depth: Some(state), ..key }, &[&bindings]);
        let operations = wgpu::Operations { load: wgpu::LoadOp::Load, store: wgpu::StoreOp::Store };
        cover(recorder.render_pass("output depth", &[], Some((host, operations))), view, host, &pipeline, &bindings);
    }
    Ok(())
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
