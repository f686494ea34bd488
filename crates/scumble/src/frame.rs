//! The passes of a frame, from top to bottom.

use wgpu::{LoadOp, StoreOp};

use crate::context::Context;
use crate::draws::{Draws, Kind, Purpose, Queue, SurfacePass};
use crate::error::Result;
use crate::gpu::{self, Recorder};
use crate::target::{Target, UserPass};
use crate::visibility::{Filter, Visibility};
use crate::{mesh, output, shading};

/// The kinds of drawable other than meshes.
pub(crate) const KINDS: &[Kind] = &[];

/// Draws a view whose scene and queues are up to date on the GPU.
pub(crate) fn draw(
    recorder: &mut Recorder<'_>,
    context: &Context<'_>,
    [opaque, blended]: [&Queue; 2],
    mut target: Target<'_>,
) -> Result<()> {
    let (view, region) = (context.view, context.whole_view());
    let samples = view.msaa.samples();
    let (color, depth) = (UserPass::COLOR_FORMAT, UserPass::DEPTH_FORMAT);
    let layers = [(color, samples), (depth, samples), (color, 1)];
    let targets = recorder.gpu.targets("frame", view.size, &layers[..if samples == 1 { 2 } else { 3 }]);
    let (color, depth, resolved) = (&targets[0], &targets[1], targets.get(2));
    let surfaces = SurfacePass {
        purpose: Purpose::Color,
        identify: &[],
        shader: &[shading::LIGHTING, mesh::COLOR],
        mesh_entry: "color_mesh",
        formats: &[UserPass::COLOR_FORMAT],
        samples,
        blends: true,
        hardware_only: false,
        bindings: None,
    };

    // Cull and compact.
    let opaque = Draws::prepare(recorder, context, opaque, region, &surfaces)?;
    let blended = Draws::prepare(recorder, context, blended, region, &surfaces)?;
    [&opaque, &blended].iter().for_each(|draws| draws.count(&mut recorder.gpu.stats));

    // Rasterise and shade the small opaque instances.
    let small = Visibility::rasterise(recorder, context, opaque.culled.as_ref(), samples, &Filter::EVERYTHING)?;
    let small = small.map(|small| small.shade(recorder, context, &surfaces)).transpose()?;

    // For each render layer: opaque surfaces, the host's draws, blended surfaces.
    let user = UserPass::of(context.posed.scene, view)?;
    let user_layers = target.user_passes.iter().map(|(render_layer, _)| *render_layer);
    let runs = context.depth_runs(opaque.render_layers().chain(blended.render_layers()).chain(user_layers));
    for (number, render_layers) in runs.iter().enumerate() {
        let last = number + 1 == runs.len();
        let store = |needed| if needed { StoreOp::Store } else { StoreOp::Discard };
        let mut attachment =
            gpu::attachment(color, if number == 0 { LoadOp::Clear(wgpu::Color::TRANSPARENT) } else { LoadOp::Load });
        attachment.resolve_target = resolved.filter(|_| last);
        attachment.ops.store = store(attachment.resolve_target.is_none());
        let depth_ops = wgpu::Operations { load: LoadOp::Clear(0.0), store: store(last && target.depth.is_some()) };
        let mut pass = recorder.render_pass("surfaces", &[Some(attachment)], Some((depth, depth_ops)));
        context.set_viewport(&mut pass, region);
        for &render_layer in render_layers {
            small.iter().for_each(|small| small.record(&mut pass, render_layer));
            opaque.record(&mut pass, context, render_layer);
            for (_, draw) in target.user_passes.extract_if(.., |(layer, _)| *layer == render_layer) {
                draw(&mut pass, &user);
                context.set_viewport(&mut pass, region);
            }
            blended.record(&mut pass, context, render_layer);
        }
    }

    // Tone-map and encode.
    output::write(recorder, context, resolved.unwrap_or(color), depth, &target)
}
