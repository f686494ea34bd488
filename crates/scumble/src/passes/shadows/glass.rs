//! The shadow of glass. An id pass from the light finds the nearest glass and the light that it lets through, which go into
//! two more layers of the map. Glass behind that adds nothing.

use wgpu::{CompareFunction, LoadOp, StoreOp};

use crate::draws::{Purpose, Role, Surfaces};
use crate::error::Result;
use crate::gpu::{Inputs, Recorder, RenderState};
use crate::passes::ids::{Planes, Question, Wanted};
use crate::view;

/// Draws the glass of the blended queues into the layers for its depth and its tint.
pub(super) fn draw(recorder: &mut Recorder<'_>, surfaces: &Surfaces<'_>, layers: &[wgpu::TextureView]) -> Result<()> {
    let (whole, size) = (surfaces.view.whole(), surfaces.view.size());
    let question = Question::new(recorder, whole, Wanted::Everything)?.with_albedo(true);
    let mut surface_pass = question.pass("passes::ids::nearest", Inputs::new().define("TINTS", true));
    (surface_pass.purpose, surface_pass.annotations) = (Purpose::Depth, false);
    let draws = surfaces.prepare(recorder, &surface_pass)?;
    let planes = Planes::new(recorder, ("glass from a light", size), whole, true, 1);
    let clear = question.clearing(recorder)?;
    let mut pass = planes.begin(recorder, LoadOp::Clear(0.0));
    clear.draw_fullscreen(&mut pass);
    draws.render_layers().for_each(|render_layer| draws.record_role(&mut pass, render_layer, Role::Glass, None));
    drop(pass);

    let entries = ["passes::shadows::glass::glass_depth", "passes::shadows::glass::glass_tint"];
    for (entry, layer) in entries.into_iter().zip(layers) {
        let depth =
            Some(wgpu::DepthStencilState { depth_compare: Some(CompareFunction::Always), ..view::depth_test(true) });
        let state = RenderState { depth, ..RenderState::fullscreen(entry, None) };
        let pipeline = recorder.render_pipeline(state, &[&surfaces.view.inputs, &planes.inputs()])?;
        let operations = wgpu::Operations { load: LoadOp::Clear(0.0), store: StoreOp::Store };
        let mut pass = recorder.render_pass("shadows", &[], Some((layer, operations)));
        whole.restrict(&mut pass, size);
        pipeline.draw_fullscreen(&mut pass);
    }
    Ok(())
}
