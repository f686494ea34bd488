//! The depth pass: the opaque surfaces of a view, into a depth buffer and nothing else.
//!
//! It is the id pass with no planes and a `write_id` that reports nothing. So every kind of drawable takes part with
//! the code that decides its picks, and both rasterisers do.

use scumble_scene::internal::{Phase, Sheet};
use wgpu::{LoadOp, StoreOp};

use crate::draws::{Purpose, SurfacePass, Surfaces};
use crate::error::Result;
use crate::gpu::{Inputs, Recorder};
use crate::view;

/// Clears `target`, and draws the opaque surfaces of the render layers that are `wanted`, which must be neighbours, into its top left corner.
pub(crate) fn draw(
    recorder: &mut Recorder<'_>,
    label: &'static str,
    surfaces: &Surfaces<'_>,
    target: &wgpu::TextureView,
    wanted: impl Fn(i16) -> bool,
) -> Result<()> {
    let (view, opaque) = (surfaces.view, Surfaces { queues: &surfaces.queues[..1], ..*surfaces });
    let mut surface_pass = SurfacePass::unlit(Purpose::Depth, "passes::depth::write", view.whole(), Inputs::new());
    surface_pass.annotations = false;
    let draws = opaque.prepare(recorder, &surface_pass)?;
    opaque.count(recorder);

    let render_layers = Vec::from_iter(draws.render_layers().filter(|&render_layer| wanted(render_layer)));
    let composites = opaque.composites(recorder, &surface_pass, (Phase::Opaque, &render_layers), true)?;

    let depth = wgpu::Operations { load: LoadOp::Clear(0.0), store: StoreOp::Store };
    let mut pass = recorder.render_pass(label, &[], Some((target, depth)));
    view.whole().restrict(&mut pass, view.size());
    composites.iter().for_each(|draw| draw.draw_fullscreen(&mut pass));
    for render_layer in render_layers {
        draws.record_phase(&mut pass, render_layer, Phase::Opaque);
    }
    Ok(())
}

/// Gives a pass the depths that decide whether labels show, if the scene has any that hide whole. Call it before the pass is prepared.
pub(crate) fn add_occluders(
    recorder: &mut Recorder<'_>,
    surfaces: &Surfaces<'_>,
    pass: &mut SurfacePass,
) -> Result<()> {
    let list = surfaces.scene.list;
    let hides_whole = |(_, sheet): (_, &Sheet)| sheet.stance.is_on_top() && sheet.stance.screen.is_none();
    if list.states_in_use().any(|state| state.on_top) && list.flat.sheets.iter().any(hides_whole) {
        let depths = recorder.gpu.targets("occluders", surfaces.view.size(), &[(view::DEPTH_FORMAT, 1)]).remove(0);
        draw(recorder, "occluders", surfaces, &depths, |_| true)?;
        pass.inputs.add(Inputs::new().bind("occluders", &depths));
        pass.has_occluders = true;
    }
    Ok(())
}
