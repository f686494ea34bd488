//! Diagnostic views, which take the place of the frame's passes.
//!
//! The id pass finds each pixel's nearest surface, with its identity, depth and normal. Overdraw and draw calls need one
//! more word for each pixel, the *tally*, which fragments write from `identify` with no depth test to stop them. So every
//! kind of drawable takes part without knowing of it. One draw over the view then turns all that into colours.

use scumble_scene::{Diagnostic, Msaa, ToneMapping};
use wgpu::{BufferUsages, LoadOp, ShaderStages, StoreOp};

use crate::canvas::Canvas;
use crate::context::Context;
use crate::draws::{Draws, Queue, SurfacePass};
use crate::error::Result;
use crate::gpu::{self, Binding, Recorder, RenderPipelineKey, constant, wgsl};
use crate::mirror::ROW;
use crate::pick::pass::{self, Wanted};
use crate::selection::Outlines;
use crate::target::{Target, UserPass};
use crate::{depth, mesh, output};

/// The number of colours for draws. A fragment cannot tell which draw it is in, so each colour has a pass of its own.
const DRAW_COLORS: usize = 32;

gpu::shared_struct! {
    struct Job = Job in "color.wgsl" {
        overdraw_colors: [[f32; 4]; 6],
        forward: [f32; 3],
        mode: u32,
        size: [u32; 2],
        padding: [u32; 2],
    }
}

pub(crate) fn draw(
    recorder: &mut Recorder<'_>,
    context: &Context<'_>,
    queues: [&Queue; 2],
    target: &Target<'_>,
    diagnostic: Diagnostic,
) -> Result<()> {
    let view = context.view.clone().msaa(Msaa::Off).tone_mapping(ToneMapping::None);
    let context = &context.copy_for(&view, context.frame);
    queues.iter().for_each(|queue| queue.count(&mut recorder.gpu.stats));
    let outlines = Outlines::prepare(recorder, context, queues)?;
    let planes = pass::draw_ids(recorder, context, queues, context.whole_view(), Wanted::Everything)?;
    let mut canvas = Canvas::new(recorder, context, false);

    // For depth, its first two words hold the range of the whole view.
    let size = 4 * (u64::from(view.size[0]) * u64::from(view.size[1])).max(2);
    let tally = recorder.scratch("tally", size, BufferUsages::STORAGE)?;
    recorder.encoder.clear_buffer(&tally, 0, Some(size));
    if matches!(diagnostic, Diagnostic::DrawCalls | Diagnostic::Overdraw) {
        let inputs = [
            Binding::write(11, ShaderStages::FRAGMENT, &tally),
            Binding::texture(12, ShaderStages::FRAGMENT, &planes.views[0]),
        ];
        take_tally(recorder, context, queues, &inputs, &canvas.depth, diagnostic == Diagnostic::Overdraw)?;
    }

    let job = Job {
        overdraw_colors: Diagnostic::OVERDRAW_COLORS.map(|color| color.to_array()),
        forward: view.camera.forward().as_vec3().into(),
        // The `MODE_` constants of `color.wgsl`.
        mode: match diagnostic {
            Diagnostic::DrawCalls => 0,
            Diagnostic::Overdraw => 1,
            Diagnostic::Depth => 2,
            Diagnostic::Normals => 3,
            _ => 4,
        },
        size: view.size,
        padding: [0; 2],
    };
    let (job, stages) = (recorder.uniform("diagnostic job", &job)?, ShaderStages::COMPUTE | ShaderStages::FRAGMENT);
    let bindings = recorder.gpu.bind(&[
        Binding::uniform(0, stages, &job),
        Binding::texture(1, stages, &planes.views[0]),
        Binding::texture(2, stages, &planes.views[1]),
        Binding::write(3, stages, &tally),
    ]);
    let shader = vec![gpu::COMMON, draw_mask(), pass::NEARNESS, wgsl!("color.wgsl")];
    if diagnostic == Diagnostic::Depth {
        let pipeline = recorder.gpu.compute_pipeline(&shader, "find_depth_range", &[&bindings])?;
        gpu::dispatch_pixels(&mut recorder.compute_pass("depth range", &[&bindings]), &pipeline, view.size);
    }
    let key = RenderPipelineKey::covering(shader, "color_diagnostic", Some(UserPass::COLOR_FORMAT.into()));
    let key = RenderPipelineKey { depth: Some(mesh::depth_test(false)), ..key };
    let pipeline = recorder.gpu.render_pipeline(key, &[&bindings])?;
    let pass = canvas.pass(recorder, context);
    pass.set_pipeline(&pipeline);
    pass.set_bind_group(0, &bindings.group, &[]);
    pass.draw(0..3, 0..1);
    outlines.iter().for_each(|outlines| outlines.record(pass));
    canvas.close();
    if let Some(host) = target.depth {
        depth::draw(recorder, context, ("depth", &canvas.depth), queues[0], |_| true)?;
        output::write_depth(recorder, &view, &canvas.depth, host, wgpu::CompareFunction::Always)?;
    }
    output::write_color(recorder, context, &canvas.color, target)
}

/// The bits of a tally that hold the colour of a draw.
fn draw_mask() -> gpu::Part {
    constant!(DRAW_MASK: u32 = DRAW_COLORS - 1)
}

/// Draws every surface with the `identify` of `tally.wgsl`, which counts it or else notes its draw.
fn take_tally(
    recorder: &mut Recorder<'_>,
    context: &Context<'_>,
    queues: [&Queue; 2],
    inputs: &[Binding],
    depth: &wgpu::TextureView,
    counts: bool,
) -> Result<()> {
    let (region, step) = (context.whole_view(), recorder.scratch("tally step", ROW, BufferUsages::STORAGE)?);
    let query = pass::query_bindings(recorder, context, Wanted::Everything)?;
    let bindings = [&query[..], &[Binding::read(10, ShaderStages::FRAGMENT, &step)], inputs].concat();
    let bindings = recorder.gpu.bind(&bindings);
    let identify = [&pass::parts(wgsl!("tally.wgsl"))[..], &[pass::NEARNESS, draw_mask()]].concat();
    let surfaces = SurfacePass { formats: &[], hardware_only: true, ..pass::surfaces(&identify, &bindings) };
    let draws = queues.iter().map(|queue| Draws::prepare(recorder, context, queue, region, &surfaces));
    let draws = draws.collect::<Result<Vec<Draws<'_>>>>()?;

    let [opaque, blended] = queues.map(Queue::draw_count);
    for color in 0..if counts { 1 } else { DRAW_COLORS.min(opaque + blended) } {
        recorder.write(&step, 0, &[context.view.size[0], counts.into(), color as u32, 0])?;
        let operations = wgpu::Operations { load: LoadOp::Clear(0.0), store: StoreOp::Discard };
        let mut pass = recorder.render_pass("tally", &[], Some((depth, operations)));
        context.set_viewport(&mut pass, region);
        for (draws, first) in draws.iter().zip([0, opaque]) {
            if counts {
                draws.render_layers().for_each(|render_layer| draws.record(&mut pass, context, render_layer));
            } else {
                draws.record_numbered(&mut pass, context, |number| (first + number) % DRAW_COLORS == color);
            }
        }
    }
    Ok(())
}
