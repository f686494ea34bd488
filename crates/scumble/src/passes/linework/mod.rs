//! The lines of a drawing, as a layer of ink over the opaque samples. Each drawable finds its own, and draws them with `pen.wesl`.

use std::ops::RangeInclusive;

use scumble_scene::{Drawing, DrawingStyle, HiddenEdges};
use wgpu::{BufferUsages, TextureFormat};

use super::ids::{Question, Wanted};
use crate::draws::{Pen, Surfaces};
use crate::error::Result;
use crate::gpu::{Inputs, Recorder, Workgroups};
use crate::view::{self, StoredSamples};

/// Of the pyramid of depths, which starts at half the view's size.
const LEVELS: u32 = 8;
/// In physical pixels.
const WIDEST: f32 = 128.0;

crate::shader::shared_struct! {
    struct Nib = "passes::linework::pen::Nib" {
        width: f32,
        ghost_strength: f32,
        padding: [f32; 2],
    }
}

/// What a drawing asks of the colour pass's surfaces.
pub(crate) fn surface_inputs(drawing: Option<Drawing>) -> Inputs {
    Inputs::new()
        .define("BLANK", drawing.is_some_and(|drawing| drawing.style == DrawingStyle::HiddenLine))
        .define("HATCHED", drawing.is_some_and(|drawing| drawing.hatching))
}

/// The lines of an x-ray, whose surfaces write no depth. This runs the id pass for theirs, so call it before the frame's own surfaces
/// are prepared.
pub(crate) fn of_x_ray(
    recorder: &mut Recorder<'_>,
    surfaces: &Surfaces<'_>,
    drawing: Drawing,
) -> Result<StoredSamples> {
    let planes = Question::new(recorder, surfaces.view.whole(), Wanted::Everything)?.draw(recorder, surfaces)?;
    let depths = view::sampling(1).bind("frame_depth", planes.depth());
    draw(recorder, surfaces, drawing, depths, i16::MIN..=i16::MAX)
}

/// Those of some render layers, against the `depths` that `view/depths.wesl` reads. They last until the next call.
pub(crate) fn draw(
    recorder: &mut Recorder<'_>,
    surfaces: &Surfaces<'_>,
    drawing: Drawing,
    depths: Inputs,
    render_layers: RangeInclusive<i16>,
) -> Result<StoredSamples> {
    let (view, size) = (surfaces.view, surfaces.view.size());
    let samples = recorder.gpu.scratch_texture("depths under lines", size, TextureFormat::Rgba32Float, 1).whole;
    let pyramid = recorder.gpu.scratch_texture(
        "farthest depths",
        size.map(|side| side.div_ceil(2)),
        TextureFormat::R32Float,
        LEVELS,
    );
    let copy = [&view.inputs, &depths, &Inputs::new().bind("copied_depths", &samples)];
    let mut steps = vec![recorder.dispatch("passes::linework::sheet::copy_depths", &copy, Workgroups::Pixels(size))?];
    for (level, (finer, coarser)) in (0..).zip([&samples].into_iter().chain(&pyramid.levels).zip(&pyramid.levels)) {
        let own =
            Inputs::new().bind("finer", finer).bind("coarser", coarser).bind("level", recorder.gpu.number(level)?);
        let workgroups = Workgroups::Pixels(size.map(|side| side.div_ceil(2 << level)));
        steps.push(recorder.dispatch("passes::linework::sheet::halve_depths", &[&view.inputs, &own], workgroups)?);
    }
    recorder.compute_pass("depths under lines", &steps);

    let coverage = recorder.scratch("pixels with lines", 4 * view.whole().area(), BufferUsages::STORAGE)?;
    recorder.commands.clear_buffer(&coverage, 0, Some(4 * view.whole().area()));
    let nib = Nib {
        width: (drawing.width * view.settings.scale_factor).min(WIDEST),
        ghost_strength: if drawing.style == DrawingStyle::XRay { 1.0 } else { 0.0 },
        padding: [0.0; 2],
    };
    let mut inputs = surfaces.scene.tables.inputs.clone();
    [view.inputs.clone(), depths].into_iter().for_each(|more| inputs.add(more));
    let inputs = inputs
        .define("pen", "passes::linework::pen")
        .define("DASHED", drawing.hidden_edges == HiddenEdges::Dashed)
        .define("SOFT_EDGES", false)
        .bind("nib", &recorder.uniform("nib", &nib)?)
        .bind("coverage", &coverage)
        .bind("sample_depths", &samples)
        .bind("farthest_depths", &pyramid.whole);
    let pen = Pen { inputs, render_layers };
    for drawable in surfaces.drawables {
        drawable.trace(recorder, surfaces, &pen)?;
    }

    let ink = StoredSamples::layer(recorder, "ink", view);
    let own = ink.inputs().define("LAYERS", view.samples()).bind("coverage", &coverage);
    recorder.compute("ink", "passes::linework::sheet::store_ink", &[&view.inputs, &own], Workgroups::Pixels(size))?;
    Ok(ink)
}
