//! Ambient occlusion from depth.
//!
//! The depth pass draws the view first. One compute pass finds each pixel's horizons in it, and another smooths the
//! result along surfaces. The colour pass then dims only the environment's light, which a filter over the finished
//! picture could not tell from the rest.

use std::collections::BTreeSet;

use wgpu::{ShaderStages, TextureFormat};

use crate::context::Context;
use crate::draws::Queue;
use crate::error::Result;
use crate::gpu::{self, Binding, Part, Recorder, wgsl};
use crate::shading::punctual::STAGES;
use crate::target::UserPass;
use crate::{depth, shading};

/// Declares an `openness_at` for a view with no ambient occlusion.
pub(crate) const NONE: Part = wgsl!("none.wgsl");

/// The render layers that share a depth buffer with layer 0 or, if those show nothing, the first that show anything.
/// What draws over another depth buffer is not in their space.
fn scene_layers(context: &Context<'_>) -> Vec<i16> {
    let list = context.list;
    if context.view.depth_clearing_layers.is_empty() {
        return list.traits.iter().map(|traits| traits.render_layer).collect();
    }
    let used: BTreeSet<i16> = list.opaque.iter().map(|item| list.traits(item).render_layer).collect();
    let runs = context.depth_runs(used.iter().copied()).into_iter();
    runs.filter(|run| run.iter().any(|layer| used.contains(layer)))
        .min_by_key(|run| !run.contains(&0))
        .unwrap_or_default()
}

/// Works out the occlusion of a view that asks for it, and has the view's shaders read it.
pub(crate) fn find(recorder: &mut Recorder<'_>, context: &mut Context<'_>, opaque: &Queue) -> Result<()> {
    let has_light_to_dim = !context.lighting.contains(&crate::environment::DARKNESS);
    let Some(settings) = context.view.ambient_occlusion.filter(|_| has_light_to_dim) else { return Ok(()) };
    let (size, stage) = (context.view.size, ShaderStages::COMPUTE);
    let depths = recorder.gpu.targets("depth for occlusion", size, &[(UserPass::DEPTH_FORMAT, 1)]).remove(0);
    let layers = scene_layers(context);
    depth::draw(recorder, context, ("depth", &depths), opaque, |layer| layers.contains(&layer))?;

    let uniform = recorder.uniform("occlusion", &[settings.radius.unwrap_or(0.0), settings.strength, 0.0, 0.0])?;
    let [rough, smooth] = ["rough occlusion", "smooth occlusion"]
        .map(|label| recorder.gpu.scratch_texture(label, size, TextureFormat::Rg32Float, 1).whole);
    let steps = [
        ("find_horizons", wgsl!("horizons.wgsl"), &depths, &rough),
        ("smooth_out", wgsl!("smooth.wgsl"), &rough, &smooth),
    ];
    for (entry, part, input, output) in steps {
        let bindings = recorder.gpu.bind(&[
            context.uniforms[0].clone(),
            Binding::uniform(1, stage, &uniform),
            Binding::texture(2, stage, input),
            Binding::storage_texture(3, stage, output),
        ]);
        let shader = [gpu::COMMON, shading::VIEW, shading::RAYS, wgsl!("step.wgsl"), part];
        let pipeline = recorder.gpu.compute_pipeline(&shader, entry, &[&bindings])?;
        gpu::dispatch_pixels(&mut recorder.compute_pass("occlusion", &[&bindings]), &pipeline, size);
    }
    context.light_with(NONE, wgsl!("openness.wgsl"), [Binding::texture(13, STAGES, &smooth)]);
    Ok(())
}
