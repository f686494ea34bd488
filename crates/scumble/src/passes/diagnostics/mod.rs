//! Diagnostic views, which take the place of the frame's colours.
//!
//! The id pass finds each pixel's nearest surface, with its identity, depth and normal. Overdraw and draw calls need one
//! more word for each pixel, the *tally*, which fragments write from `write_id` with no depth test to stop them. So every
//! kind of drawable takes part without knowing of it. One draw over the view then turns all that into colours.

use scumble_scene::Diagnostic;
use scumble_scene::internal::Phase;
use wgpu::{BufferUsages, LoadOp, StoreOp};

use super::ids::{Question, Wanted};
use crate::draws::Surfaces;
use crate::error::Result;
use crate::gpu::{BoundPipeline, Inputs, Recorder, RenderState, Workgroups};
use crate::shader::shared_struct;
use crate::view;

/// The number of colours for draws. A fragment cannot tell which draw it is in, so each colour has a pass of its own.
const DRAW_COLORS: u32 = 32;

shared_struct! {
    struct Job = "passes::diagnostics::color::Job" {
        overdraw_colors: [[f32; 4]; 6],
        forward: [f32; 3],
        mode: u32,
        size: [u32; 2],
        padding: [u32; 2],
    }
}

shared_struct! {
    struct Tallying = "passes::diagnostics::tally::Tallying" {
        width: u32,
        counts: u32,
        color: u32,
    }
}

/// Returns the fullscreen draw that colours a frame with no MSAA. `depth` is that frame's, and is left undefined.
pub(crate) fn prepare(
    recorder: &mut Recorder<'_>,
    surfaces: &Surfaces<'_>,
    depth: &wgpu::TextureView,
    diagnostic: Diagnostic,
) -> Result<BoundPipeline> {
    let view = surfaces.view;
    let question = Question::new(recorder, view.whole(), Wanted::Everything)?;
    let planes = question.draw(recorder, surfaces)?;

    // For depth, its first two words hold the range of the whole view.
    let size = 4 * view.whole().area().max(2);
    let tally = recorder.scratch("tally", size, BufferUsages::STORAGE)?;
    recorder.commands.clear_buffer(&tally, 0, Some(size));
    if matches!(diagnostic, Diagnostic::DrawCalls | Diagnostic::Overdraw) {
        let inputs = Inputs::new().bind("tally", &tally).bind("seen_identities", &planes.identities);
        take_tally(recorder, surfaces, &question, inputs, depth, diagnostic == Diagnostic::Overdraw)?;
    }

    let job = Job {
        overdraw_colors: Diagnostic::OVERDRAW_COLORS.map(|color| color.to_array()),
        forward: view.settings.camera.forward().as_vec3().into(),
        // The `MODE_` constants of `color.wesl`.
        mode: match diagnostic {
            Diagnostic::DrawCalls => 0,
            Diagnostic::Overdraw => 1,
            Diagnostic::Depth => 2,
            Diagnostic::Normals => 3,
            _ => 4,
        },
        size: view.size(),
        padding: [0; 2],
    };
    let inputs = Inputs::new()
        .bind("job", &recorder.uniform("diagnostic job", &job)?)
        .bind("identities", &planes.identities)
        .bind("geometries", &planes.geometries)
        .bind("tally", &tally);
    if diagnostic == Diagnostic::Depth {
        let entry = "passes::diagnostics::color::find_depth_range";
        recorder.compute("depth range", entry, &[&inputs], Workgroups::Pixels(view.size()))?;
    }
    let state =
        RenderState::fullscreen("passes::diagnostics::color::color_diagnostic", Some(view::COLOR_FORMAT.into()));
    recorder.render_pipeline(RenderState { depth: Some(view::depth_test(false)), ..state }, &[&inputs])
}

/// Draws every surface with the `write_id` of `tally.wesl`, which counts it or else notes its draw.
fn take_tally(
    recorder: &mut Recorder<'_>,
    surfaces: &Surfaces<'_>,
    question: &Question,
    inputs: Inputs,
    depth: &wgpu::TextureView,
    counts: bool,
) -> Result<()> {
    let view = surfaces.view;
    let tallying = recorder.scratch("tally step", size_of::<Tallying>() as u64, BufferUsages::STORAGE)?;
    let mut surface_pass = question.pass("passes::diagnostics::tally", inputs.bind("tallying", &tallying));
    (surface_pass.formats, surface_pass.every_fragment) = (&[], true);
    let draws = surfaces.prepare(recorder, &surface_pass)?;

    let opaque = surfaces.queues[0].end_of_numbers();
    let all: u32 = surfaces.queues.iter().map(|queue| queue.end_of_numbers()).sum();
    let color_of = |phase, number| (number + if phase == Phase::Blended { opaque } else { 0 }) % DRAW_COLORS;
    for color in 0..if counts { 1 } else { DRAW_COLORS.min(all) } {
        recorder.write(&tallying, 0, &[Tallying { width: view.size()[0], counts: counts.into(), color }])?;
        if color == 0 {
            surfaces.rasterise_all(recorder, &surface_pass)?;
        }
        let operations = wgpu::Operations { load: LoadOp::Clear(0.0), store: StoreOp::Discard };
        let mut pass = recorder.render_pass("tally", &[], Some((depth, operations)));
        view.whole().restrict(&mut pass, view.size());
        match counts {
            true => draws.record_all(&mut pass),
            false => draws.record_numbered(&mut pass, |phase, number| color_of(phase, number) == color),
        }
    }
    Ok(())
}
