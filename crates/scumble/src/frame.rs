//! The passes of a frame, from top to bottom.

use scumble_scene::internal::Overlay;
use wgpu::CompareFunction;

use crate::canvas::Canvas;
use crate::context::Context;
use crate::draws::{Draws, Kind, Purpose, Queue, SurfacePass};
use crate::environment::Skybox;
use crate::error::Result;
use crate::gpu::{Recorder, Ticket};
use crate::selection::Outlines;
use crate::target::{Target, UserPass};
use crate::transparency::{Blending, Delivery, Demand, Role, Stage};
use crate::visibility::{Filter, Visibility};
use crate::{clusters, diagnostics, occlusion, output, sdf, shadows};

/// The kinds of drawable other than meshes.
pub(crate) const KINDS: &[Kind] = &[sdf::KIND, crate::flat::KIND, crate::marks::KIND, crate::grid::KIND];

/// Draws a view whose scene and queues are up to date on the GPU. With exact transparency it makes room for `layers`
/// fragments to a pixel, and returns the question whether that was enough.
pub(crate) fn draw(
    recorder: &mut Recorder<'_>,
    context: &Context<'_>,
    [opaque, blended]: [&Queue; 2],
    mut target: Target<'_>,
    layers: f32,
) -> Result<Option<Ticket<Demand>>> {
    // A diagnostic view has passes of its own.
    if let Some(diagnostic) = context.view.diagnostic {
        return diagnostics::draw(recorder, context, [opaque, blended], &target, diagnostic).map(|()| None);
    }

    // Shadows, ambient occlusion, and the lights of each cluster.
    let mut lit = context.copy_for(context.view, context.frame);
    shadows::draw(recorder, &mut lit)?;
    occlusion::find(recorder, &mut lit, opaque)?;
    clusters::assign(recorder, &mut lit)?;
    let context = &lit;

    let (view, region) = (context.view, context.whole_view());
    let samples = view.msaa.samples();
    let blending = Blending::new(recorder, context, layers)?;
    let surfaces = SurfacePass {
        purpose: Purpose::Color,
        identify: &[],
        formats: &[UserPass::COLOR_FORMAT],
        samples,
        blends: true,
        hardware_only: false,
        annotations: true,
        bindings: None,
        delivery: Delivery::default(),
    };
    let layered = SurfacePass { bindings: blending.bindings.as_ref(), delivery: blending.delivery, ..surfaces };

    // Find what is selected, in an id pass.
    let outlines = Outlines::prepare(recorder, context, [opaque, blended])?;

    // Cull and compact.
    let opaque = Draws::prepare(recorder, context, opaque, region, &surfaces)?;
    let blended = Draws::prepare(recorder, context, blended, region, &layered)?;
    [&opaque, &blended].iter().for_each(|draws| draws.count(&mut recorder.gpu.stats));

    // Rasterise and shade the small opaque instances.
    let small = Visibility::rasterise(recorder, context, opaque.culled.as_ref(), samples, &Filter::EVERYTHING)?;
    let small = small.map(|small| small.shade(recorder, context, &surfaces)).transpose()?;

    // The sky, then for each render layer: opaque surfaces, the host's draws, then glass and blended surfaces.
    let mut sky = Skybox::prepare(recorder, context)?;
    let user = UserPass::of(context.posed.scene, view)?;
    let user_layers = target.user_passes.iter().map(|(render_layer, _)| *render_layer);
    let runs = context.depth_runs(opaque.render_layers().chain(blended.render_layers()).chain(user_layers));
    let mut canvas = Canvas::new(recorder, context, runs.len() > 1 || blending.interrupts() || target.depth.is_some());
    let mut host_depth_test = CompareFunction::Always;
    for render_layers in &runs {
        canvas.clear_depth();
        sky.take().inspect(|sky| sky.draw(recorder, context, &mut canvas));
        for &render_layer in render_layers {
            let pass = canvas.pass(recorder, context);
            small.iter().for_each(|small| small.record(pass, render_layer));
            opaque.record(pass, context, render_layer);
            for (_, draw) in target.user_passes.extract_if(.., |(layer, _)| *layer == render_layer) {
                draw(pass, &user);
                context.set_viewport(pass, region);
            }
            blending.draw(&mut Stage { recorder, context, canvas: &mut canvas, draws: &blended, render_layer })?;
        }
        // What shows where it is hidden, while the depth that hides it lasts.
        for &render_layer in render_layers {
            let mut stage = Stage { recorder, context, canvas: &mut canvas, draws: &blended, render_layer };
            stage.draw(Role::Overlay(Overlay::WhereHidden));
        }
        if let Some(host) = target.depth {
            canvas.close();
            output::write_depth(recorder, view, &canvas.depth, host, host_depth_test)?;
            host_depth_test = UserPass::DEPTH_COMPARE;
        }
    }

    // What ignores depth.
    for render_layer in blended.render_layers() {
        let mut stage = Stage { recorder, context, canvas: &mut canvas, draws: &blended, render_layer };
        stage.draw(Role::Overlay(Overlay::OnTop));
    }
    outlines.iter().for_each(|outlines| outlines.record(canvas.pass(recorder, context)));
    canvas.close();

    // Resolve and encode.
    output::write_color(recorder, context, &canvas.color, &target)?;
    Ok(blending.demand(recorder))
}
