//! The environment as the frame's first, opaque surface. Glass and blending then need not know of it.
//!
//! It binds images of its own, since those that light the scene lack a sun that has become a light.

use glam::{Mat3, Vec3, Vec4};
use wgpu::ShaderStages;

use super::filter::PANORAMA;
use super::{ALBEDO, SURROUNDINGS};
use crate::canvas::Canvas;
use crate::context::Context;
use crate::error::Result;
use crate::gpu::{self, Binding, Bindings, Recorder, RenderPipelineKey, wgsl};
use crate::target::UserPass;
use crate::{mesh, shading};

/// Parallel rays would all show one colour, so an orthographic view shows its sky through a lens of 45°.
const ORTHOGRAPHIC_FOCAL_LENGTH: f32 = 2.414;

gpu::shared_struct! {
    struct SkyUniform = Sky in "skybox.wgsl" {
        world_from_screen: [Vec4; 3],
        blur: f32,
        scale: f32,
        padding: [f32; 2],
    }
}

pub(crate) struct Skybox {
    pipeline: wgpu::RenderPipeline,
    groups: [Bindings; 2],
}

impl Skybox {
    /// `None` if the view shows no skybox.
    pub(crate) fn prepare(recorder: &mut Recorder<'_>, context: &Context<'_>) -> Result<Option<Self>> {
        let (Some(panorama), Some(environment)) = (&context.panorama, &context.view.environment) else {
            return Ok(None);
        };
        let (frame, [width, height]) = (&context.frame, context.view.size.map(|side| side as f32));
        let screen_from_view = match frame.orthographic {
            true => Mat3::from_diagonal(Vec3::new(height / width, 1.0, -ORTHOGRAPHIC_FOCAL_LENGTH.recip())),
            false => {
                let [x, y, w] = [0, 1, 3].map(|row| frame.clip_from_view.row(row).truncate());
                Mat3::from_cols(x, y, w).transpose()
            }
        };
        let world_from_screen = shading::padded((screen_from_view * Mat3::from_mat4(frame.view_from_world)).inverse());
        let scale = (environment.intensity * panorama.scale * context.view.exposure.exp2()).min(f32::MAX);
        let uniform = SkyUniform { world_from_screen, blur: environment.skybox_blur, scale, padding: [0.0; 2] };
        let own = [
            Binding::uniform(0, ShaderStages::FRAGMENT, &recorder.uniform("sky", &uniform)?),
            Binding::texture(1, ShaderStages::FRAGMENT, &panorama.panorama),
            Binding::cube(2, ShaderStages::FRAGMENT, &panorama.cube),
        ];
        let groups = [recorder.gpu.bind(&context.uniforms), recorder.gpu.bind(&own)];
        let shader =
            vec![gpu::COMMON, shading::VIEW, shading::TONE_MAP, ALBEDO, SURROUNDINGS, PANORAMA, wgsl!("skybox.wgsl")];
        let key = RenderPipelineKey {
            depth: Some(mesh::depth_test(false)),
            samples: context.view.msaa.samples(),
            ..RenderPipelineKey::covering(shader, "show_sky", Some(UserPass::COLOR_FORMAT.into()))
        };
        Ok(Some(Self { pipeline: recorder.gpu.render_pipeline(key, &groups.each_ref())?, groups }))
    }

    /// Covers a canvas that nothing has been drawn on.
    pub(crate) fn draw(&self, recorder: &mut Recorder<'_>, context: &Context<'_>, canvas: &mut Canvas) {
        let pass = canvas.pass(recorder, context);
        pass.set_pipeline(&self.pipeline);
        (0..).zip(&self.groups).for_each(|(index, bindings)| pass.set_bind_group(index, &bindings.group, &[]));
        pass.draw(0..3, 0..1);
    }
}
