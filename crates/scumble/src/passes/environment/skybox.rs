//! The environment as the frame's first, opaque surface. Glass and blending then need not know of it.
//!
//! It binds images of its own, since those that light the scene lack a sun that has become a light.

use scumble_scene::internal::methods::*;

use glam::{Mat3, Vec3, Vec4};

use super::Environments;
use crate::error::Result;
use crate::gpu::{BoundPipeline, Inputs, Recorder, RenderState};
use crate::view::{self, GpuView};

/// Parallel rays would all show one colour, so an orthographic view shows its sky through a lens of 45°.
const ORTHOGRAPHIC_FOCAL_LENGTH: f32 = 2.414;

crate::shader::shared_struct! {
    struct SkyUniform = "passes::environment::skybox::Sky" {
        world_from_screen: [Vec4; 3],
        blur: f32,
        scale: f32,
        padding: [f32; 2],
    }
}

/// The fullscreen draw for a frame that nothing has been drawn on; `None` if the view shows no skybox.
pub(crate) fn prepare(
    recorder: &mut Recorder<'_>,
    environments: &mut Environments,
    view: &GpuView<'_>,
    lighting: &Inputs,
) -> Result<Option<BoundPipeline>> {
    let Some(environment) = view.settings.environment.as_ref().filter(|it| it.skybox) else { return Ok(None) };
    let filtered = environments.filtered(recorder, environment.image())?;
    let (frame, [width, height]) = (&view.frame, view.size().map(|side| side as f32));
    let screen_from_view = match frame.orthographic {
        true => Mat3::from_diagonal(Vec3::new(height / width, 1.0, -ORTHOGRAPHIC_FOCAL_LENGTH.recip())),
        false => {
            let [x, y, w] = [0, 1, 3].map(|row| frame.clip_from_view.row(row).truncate());
            Mat3::from_cols(x, y, w).transpose()
        }
    };
    let uniform = SkyUniform {
        world_from_screen: view::padded((screen_from_view * Mat3::from_mat4(frame.view_from_world)).inverse()),
        blur: environment.skybox_blur,
        scale: (environment.intensity * filtered.scale * view.settings.exposure.exp2()).min(f32::MAX),
        padding: [0.0; 2],
    };
    let own = Inputs::new()
        .bind("sky", &recorder.uniform("sky", &uniform)?)
        .bind("panorama", &filtered.panorama)
        .bind("sky_cube", &filtered.cube);
    let state = RenderState {
        depth: Some(view::depth_test(false)),
        samples: view.samples(),
        ..RenderState::fullscreen("passes::environment::skybox::show_sky", Some(view::COLOR_FORMAT.into()))
    };
    recorder.render_pipeline(state, &[&view.inputs, lighting, &own]).map(Some)
}
