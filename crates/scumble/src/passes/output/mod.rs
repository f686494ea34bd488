//! The last step of a frame: from its own targets to the host's.

use scumble_scene::internal::{Blend, RenderList};
use scumble_scene::{ToneMapping, View};
use wgpu::TextureFormat;

use crate::error::Result;
use crate::gpu::{self, BoundPipeline, Inputs, Recorder, RenderPass, RenderState, Workgroups};
use crate::target::{Compositing, Target};
use crate::view::{self, Picture};

crate::shader::shared_struct! {
    struct OutputUniform = "passes::output::color::Output" {
        origin: [u32; 2],
        size: [u32; 2],
        background: [f32; 4],
    }
}

/// Whether this format holds values above 1.
fn is_float(format: TextureFormat) -> bool {
    use TextureFormat as F;
    matches!(format, F::R16Float | F::Rg16Float | F::Rgba16Float | F::Rg11b10Ufloat)
        || matches!(format, F::R32Float | F::Rg32Float | F::Rgba32Float)
}

/// Resolves the frame's `picture` over the background into the host's target.
pub(crate) fn write_color(
    recorder: &mut Recorder<'_>,
    list: &RenderList,
    view: &View,
    picture: Picture,
    target: &Target<'_>,
) -> Result<()> {
    let inputs = color_inputs(recorder, list, view, target.format, target.compositing)?;
    let inputs = inputs.define("OVERLAID", target.overlay.is_some()).bind_list("overlay", &target.overlay);
    let (entry, inputs) = match picture {
        Picture::Target(color) => ("passes::output::color::output_color", inputs.bind("frame_color", &color)),
        stored => {
            let finished = finish(recorder, view, stored, &inputs)?;
            ("passes::output::color::output_finished", inputs.bind("finished", &finished))
        }
    };
    let blend = (target.compositing == Compositing::Over).then_some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
    let state = wgpu::ColorTargetState { blend, ..target.format.into() };
    let state = RenderState::fullscreen(entry, Some(state));
    let pipeline = recorder.render_pipeline(state, &[&inputs])?;
    let pass = recorder.render_pass("output", &[gpu::attachment(target.color, wgpu::LoadOp::Load)], None);
    cover(pass, view, target.color, &pipeline);
    Ok(())
}

/// Resolves a picture in compute alone, as a display wants it: in sRGB with straight alpha.
pub(crate) fn for_display(
    recorder: &mut Recorder<'_>,
    list: &RenderList,
    view: &View,
    picture: Picture,
) -> Result<wgpu::TextureView> {
    let inputs = color_inputs(recorder, list, view, TextureFormat::Rgba8Unorm, Compositing::Straight)?;
    finish(recorder, view, picture, &inputs)
}

fn color_inputs(
    recorder: &mut Recorder<'_>,
    list: &RenderList,
    view: &View,
    format: TextureFormat,
    compositing: Compositing,
) -> Result<Inputs> {
    Ok(inputs(recorder, view)?
        .define("CLIPS", view.tone_mapping != ToneMapping::None || !is_float(format))
        .define("ENCODES_SRGB", !(format.is_srgb() || is_float(format)))
        .define("STRAIGHT", compositing == Compositing::Straight)
        .define("ADDS_LIGHT", list.states_in_use().any(|state| state.blend == Blend::Add)))
}

fn finish(recorder: &mut Recorder<'_>, view: &View, picture: Picture, inputs: &Inputs) -> Result<wgpu::TextureView> {
    let finished = recorder.gpu.scratch_texture("finished pixels", view.size, TextureFormat::Rgba32Float, 1).whole;
    let own = match picture {
        Picture::Target(color) => Inputs::new().bind("frame_color", &color),
        Picture::Stored(opaque, blended) => {
            let own = Inputs::new().define("STORED", true).define("LAYERED", blended.is_some());
            own.define("HAS_OPAQUE", opaque.is_some())
                .bind_list("opaque_colors", &opaque)
                .bind_list("blended_colors", &blended)
        }
    };
    let (entry, own) = ("passes::output::color::finish_stored", own.bind("to_finish", &finished));
    recorder.compute("resolve", entry, &[inputs, &own], Workgroups::Pixels(view.size)).map(|()| finished)
}

/// Copies the frame's `depth` into the host's texture, wherever it passes the test against what that holds.
pub(crate) fn write_depth(
    recorder: &mut Recorder<'_>,
    view: &View,
    depth: &wgpu::TextureView,
    host: &wgpu::TextureView,
    test: wgpu::CompareFunction,
) -> Result<()> {
    let inputs = inputs(recorder, view)?.bind("frame_depth", depth);
    let format = host.texture().format();
    let depth = Some(wgpu::DepthStencilState { format, depth_compare: Some(test), ..view::depth_test(true) });
    let state = RenderState { depth, ..RenderState::fullscreen("passes::output::depth::output_depth", None) };
    let pipeline = recorder.render_pipeline(state, &[&inputs])?;
    let operations = wgpu::Operations { load: wgpu::LoadOp::Load, store: wgpu::StoreOp::Store };
    cover(recorder.render_pass("output depth", &[], Some((host, operations))), view, host, &pipeline);
    Ok(())
}

fn inputs(recorder: &mut Recorder<'_>, view: &View) -> Result<Inputs> {
    let uniform = OutputUniform { origin: view.origin, size: view.size, background: view.background.premultiplied() };
    Ok(view::sampling(view.msaa.samples()).bind("output", &recorder.uniform("output", &uniform)?))
}

/// Draws over as much of the view's rectangle as lies within the target.
fn cover(mut pass: RenderPass<'_>, view: &View, target: &wgpu::TextureView, pipeline: &BoundPipeline) {
    let room = [target.texture().width(), target.texture().height()];
    let [width, height] = [0, 1].map(|axis| view.size[axis].min(room[axis].saturating_sub(view.origin[axis])));
    if width > 0 && height > 0 {
        pass.set_scissor_rect(view.origin[0], view.origin[1], width, height);
        pipeline.draw_fullscreen(&mut pass);
    }
}
