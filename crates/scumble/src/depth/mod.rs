//! The depth pass: the opaque surfaces of a view, into a depth buffer and nothing else.
//!
//! It is the id pass with no planes and an `identify` that reports nothing. So every kind of drawable takes part with
//! the code that decides its picks, and both rasterisers do.

use wgpu::{LoadOp, StoreOp};

use crate::context::Context;
use crate::draws::{Draws, Queue, SurfacePass};
use crate::error::Result;
use crate::gpu::{Recorder, wgsl};
use crate::pick::pass::{self, TEXEL};
use crate::visibility::{Filter, Visibility};

/// Clears `target`, and draws the render layers of an opaque queue that are `wanted` into its top left corner.
pub(crate) fn draw(
    recorder: &mut Recorder<'_>,
    context: &Context<'_>,
    (label, target): (&'static str, &wgpu::TextureView),
    opaque: &Queue,
    wanted: impl Fn(i16) -> bool,
) -> Result<()> {
    let (region, no_bindings) = (context.whole_view(), recorder.gpu.bind(&[]));
    let identify = [Filter::EVERYTHING.shader, TEXEL, wgsl!("identify.wgsl")];
    let surfaces = SurfacePass { formats: &[], annotations: false, ..pass::surfaces(&identify, &no_bindings) };
    let draws = Draws::prepare(recorder, context, opaque, region, &surfaces)?;
    draws.count(&mut recorder.gpu.stats);
    let small = Visibility::rasterise(recorder, context, draws.culled.as_ref(), 1, &Filter::EVERYTHING)?;
    let small = small.map(|small| small.depths(recorder.gpu, context)).transpose()?;

    let depth = wgpu::Operations { load: LoadOp::Clear(0.0), store: StoreOp::Store };
    let mut pass = recorder.render_pass(label, &[], Some((target, depth)));
    context.set_viewport(&mut pass, region);
    for render_layer in draws.render_layers().filter(|&render_layer| wanted(render_layer)) {
        small.iter().for_each(|small| small.record(&mut pass, render_layer));
        draws.record(&mut pass, context, render_layer);
    }
    Ok(())
}
