//! Image-based lighting, by the split sum of Karis, "Real Shading in Unreal Engine 4" (2013).
//!
//! A panorama becomes a cube map whose levels are what surfaces of rising roughness mirror. At roughness 1 that filter
//! is the cosine lobe, so the last level serves matte surfaces too, without the ringing that spherical harmonics have around
//! a sun. The other half of the sum is the table of albedos.

mod prefilter;
pub(crate) mod skybox;

use std::sync::{Arc, Weak};

use glam::Mat3;
use prefilter::Filtered;
use scumble_scene::internal::methods::*;
use scumble_scene::internal::{Panorama, PanoramaImage};
use scumble_scene::{Environment, Scene, UpAxis, View};

use crate::error::Result;
use crate::gpu::{Gpu, Inputs, Recorder};
use crate::shading::albedo;

/// How a view is lit from all around.
pub(crate) struct Surroundings {
    /// Those of `shading/environment.wesl` and `shading/albedo.wesl`.
    pub(crate) inputs: Inputs,
    /// False if there is no such light.
    pub(crate) shine: bool,
    pub(crate) panorama_from_world: Mat3,
    pub(crate) scale: f32,
    pub(crate) roughest_level: f32,
}

/// What a renderer keeps for lighting, whatever the scene.
#[derive(Default)]
pub(crate) struct Environments {
    albedos: Option<wgpu::TextureView>,
    filtered: Vec<(Weak<PanoramaImage>, Filtered)>,
}

impl Environments {
    /// Filters the view's environment if it is new.
    pub(crate) fn upload(&mut self, recorder: &mut Recorder<'_>, scene: &Scene, view: &View) -> Result<Surroundings> {
        self.filtered.retain(|(panorama, _)| panorama.strong_count() > 0);
        let albedos = match &self.albedos {
            Some(albedos) => albedos,
            None => self.albedos.insert(albedo::upload(recorder)?),
        };
        let inputs = Inputs::new().bind("albedo_table", albedos).bind("environment_sampler", &sampler(recorder.gpu));
        let Some(environment) = in_effect(scene, view) else {
            return Ok(Surroundings {
                inputs,
                shine: false,
                panorama_from_world: Mat3::IDENTITY,
                scale: 0.0,
                roughest_level: 0.0,
            });
        };
        let filtered = self.filtered(recorder, environment.lighting_image())?;
        Ok(Surroundings {
            inputs: inputs.define("ENVIRONMENT", true).bind("environment_cube", &filtered.cube),
            shine: true,
            panorama_from_world: Mat3::from_quat(
                environment.rotation.normalize().inverse() * scene.up().rotation_to(UpAxis::Y).as_quat(),
            ),
            scale: environment.intensity * filtered.scale,
            roughest_level: (filtered.cube.texture().mip_level_count() - 1) as f32,
        })
    }

    fn filtered(&mut self, recorder: &mut Recorder<'_>, image: &Panorama) -> Result<&Filtered> {
        let key = Arc::downgrade(&image.0);
        Ok(match self.filtered.iter().position(|(known, _)| known.ptr_eq(&key)) {
            Some(index) => &self.filtered[index].1,
            None => {
                let sampler = sampler(recorder.gpu);
                &self.filtered.push_mut((key, Filtered::new(recorder, &image.0, &sampler)?)).1
            }
        })
    }
}

/// The view's environment or the studio, unless nothing in the picture would show it.
fn in_effect(scene: &Scene, view: &View) -> Option<Environment> {
    let is_lit = || scene.materials().any(|(_, material)| !material.unlit || material.shader.is_some());
    match &view.environment {
        Some(environment) => {
            (environment.skybox || (environment.intensity > 0.0 && is_lit())).then(|| environment.clone())
        }
        None => {
            let sees_lights = scene.render_list().lights.iter().any(|(_, layers)| layers & view.layers != 0);
            (!sees_lights && is_lit()).then(Environment::studio)
        }
    }
}

/// It wraps around a panorama.
fn sampler(gpu: &mut Gpu) -> wgpu::Sampler {
    gpu.sampler(wgpu::SamplerDescriptor {
        address_mode_u: wgpu::AddressMode::Repeat,
        mag_filter: wgpu::FilterMode::Linear,
        min_filter: wgpu::FilterMode::Linear,
        mipmap_filter: wgpu::MipmapFilterMode::Linear,
        ..Default::default()
    })
}
