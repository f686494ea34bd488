//! Ambient occlusion from depth.
//!
//! The depth pass draws the view first. One compute pass finds each pixel's horizons in it, and another smooths the
//! result along surfaces. The colour pass then dims only the environment's light, which a filter over the finished
//! picture could not tell from the rest.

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

/// Works out the occlusion of a view that asks for it, and has the view's shaders read it.
pub(crate) fn find(recorder: &mut Recorder<'_>, context: &mut Context<'_>, opaque: &Queue) -> Result<()> {
    let Some(settings) = context.view.ambient_occlusion else { return Ok(()) };
    let (size, stage) = (context.view.size, ShaderStages::COMPUTE);
    let depths = recorder.gpu.targets("depth for occlusion", size, &[(UserPass::DEPTH_FORMAT, 1)]).remove(0);
    // What draws over a cleared depth buffer is not in the scene's space.
    let in_scene = |layer: i16| !context.view.depth_clearing_layers.iter().any(|clears| (1..=layer).contains(clears));
    depth::draw(recorder, context, ("depth", &depths), opaque, in_scene)?;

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
        let pipeline = recorder.gpu.compute_pipeline(&shader, entry, &[&bindings]);
        gpu::dispatch_pixels(&mut recorder.compute_pass("occlusion", &[&bindings]), &pipeline, size);
    }
    context.light_with(NONE, wgsl!("openness.wgsl"), [Binding::texture(13, STAGES, &smooth)]);
    Ok(())
}
