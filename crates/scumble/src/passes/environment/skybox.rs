//! The environment as the frame's first, opaque surface. Glass and blending then need not know of it.
//!
//! It binds images of its own, since those that light the scene lack a sun that has become a light.

use scumble_scene::internal::methods::*;

use super::Environments;
use crate::error::Result;
use crate::gpu::{BoundPipeline, Inputs, Recorder, RenderState, Workgroups};
use crate::view::{self, Atlas, GpuView, StoredSamples};

crate::shader::shared_struct! {
    struct SkyUniform = "passes::environment::skybox::Sky" {
        blur: f32,
        scale: f32,
        padding: [f32; 2],
    }
}

/// `None` if the view shows no skybox.
fn inputs(recorder: &mut Recorder<'_>, environments: &mut Environments, view: &GpuView<'_>) -> Result<Option<Inputs>> {
    let Some(environment) = view.settings.environment.as_ref().filter(|it| it.skybox) else { return Ok(None) };
    let filtered = environments.filtered(recorder, environment.image())?;
    let uniform = SkyUniform {
        blur: environment.skybox_blur,
        scale: (environment.intensity * filtered.scale * view.settings.exposure.exp2()).min(f32::MAX),
        padding: [0.0; 2],
    };
    let own = Inputs::new().bind("sky", &recorder.uniform("sky", &uniform)?);
    Ok(Some(own.bind("panorama", &filtered.panorama).bind("sky_cube", &filtered.cube)))
}

/// Puts any sky into the opaque samples of a batch's atlas, where they are empty.
pub(crate) fn fill(
    recorder: &mut Recorder<'_>,
    environments: &mut Environments,
    (view, Atlas { tile: [width, height], count, .. }): (&GpuView<'_>, Atlas),
    lighting: &Inputs,
    samples: &StoredSamples,
) -> Result<()> {
    let Some(own) = inputs(recorder, environments, view)? else { return Ok(()) };
    let own = own.bind("stored_colors", &samples.colors).bind_list("surface_depths", &samples.depths);
    let workgroups = Workgroups::Grid([width.div_ceil(8), height.div_ceil(8), count]);
    recorder.compute("sky", "passes::environment::skybox::fill_sky", &[&view.inputs, lighting, &own], workgroups)
}

/// The fullscreen draw for a frame that nothing has been drawn on; `None` if the view shows no skybox.
pub(crate) fn prepare(
    recorder: &mut Recorder<'_>,
    environments: &mut Environments,
    view: &GpuView<'_>,
    lighting: &Inputs,
) -> Result<Option<BoundPipeline>> {
    let Some(own) = inputs(recorder, environments, view)? else { return Ok(None) };
    let state = RenderState {
        depth: Some(view::depth_test(false)),
        samples: view.samples(),
        ..RenderState::fullscreen("passes::environment::skybox::show_sky", Some(view::COLOR_FORMAT.into()))
    };
    recorder.render_pipeline(state, &[&view.inputs, lighting, &own]).map(Some)
}
