//! Image-based lighting, by the split sum of Karis, "Real Shading in Unreal Engine 4" (2013).
//!
//! A panorama becomes a cube map whose levels are what surfaces of rising roughness mirror. At roughness 1 that filter
//! is the cosine lobe, so the last level serves matte surfaces too. The other half of the sum is the table in `albedo`.

mod albedo;
mod filter;
mod skybox;

use std::sync::{Arc, Weak};

pub(crate) use filter::Filtered;
use glam::Mat3;
use scumble_scene::internal::{Panorama, PanoramaImage};
use scumble_scene::{Environment, Scene, View};
pub(crate) use skybox::Skybox;
use wgpu::ShaderStages;

use crate::error::Result;
use crate::gpu::{Binding, Part, Recorder, wgsl};
use crate::shading::Shared;

/// Declares `lobe_albedos`, and the sampler.
const ALBEDO: Part = wgsl!("albedo.wgsl");
/// Declares `surroundings`, from binding 5.
const SURROUNDINGS: Part = wgsl!("surroundings.wgsl");

/// The environment's share of the view's uniform.
#[derive(Default)]
pub(crate) struct Reading {
    pub(crate) panorama_from_world: Mat3,
    pub(crate) scale: f32,
    pub(crate) roughest_level: f32,
}

/// Stands in for the environment of a view that has none.
pub(crate) const DARKNESS: Part = wgsl!("darkness.wgsl");

/// What a renderer keeps for lighting, whatever the scene.
#[derive(Default)]
pub(crate) struct Environments {
    /// The table of albedos, and the one sampler.
    common: Option<(wgpu::TextureView, wgpu::Sampler)>,
    filtered: Vec<(Weak<PanoramaImage>, Filtered)>,
}

impl Environments {
    /// Adds a view's environment to what its shaders share. Bindings 2 to 7 are theirs.
    pub(crate) fn upload(
        &mut self,
        recorder: &mut Recorder<'_>,
        scene: &Scene,
        view: &View,
        shared: &mut Shared,
    ) -> Result<Reading> {
        let stages = ShaderStages::FRAGMENT | ShaderStages::COMPUTE;
        self.filtered.retain(|(panorama, _)| panorama.strong_count() > 0);
        let (table, sampler) = match &self.common {
            Some(common) => common.clone(),
            None => self.common.insert((albedo::upload(recorder)?, sampler(&recorder.gpu.device))).clone(),
        };
        let (mut reading, mut surroundings) = (Reading::default(), DARKNESS);
        if let Some(environment) = in_effect(scene, view) {
            let filtered = self.filtered(recorder, environment.lighting_image(), &sampler)?;
            reading = Reading {
                panorama_from_world: Mat3::from_quat(environment.rotation.normalize().inverse()),
                scale: environment.intensity * filtered.scale,
                roughest_level: (filtered.cube.texture().mip_level_count() - 1) as f32,
            };
            shared.uniforms.push(Binding::cube(5, stages, &filtered.cube));
            if environment.skybox {
                shared.panorama = Some(self.filtered(recorder, environment.image(), &sampler)?.clone());
            }
            surroundings = SURROUNDINGS;
        }
        shared.uniforms.extend([Binding::sampler(3, stages, &sampler), Binding::texture(4, stages, &table)]);
        shared.lighting.extend([ALBEDO, surroundings]);
        Ok(reading)
    }

    fn filtered(
        &mut self,
        recorder: &mut Recorder<'_>,
        image: &Panorama,
        sampler: &wgpu::Sampler,
    ) -> Result<&Filtered> {
        let key = Arc::downgrade(&image.0);
        Ok(match self.filtered.iter().position(|(known, _)| known.ptr_eq(&key)) {
            Some(index) => &self.filtered[index].1,
            None => &self.filtered.push_mut((key, Filtered::new(recorder, &image.0, sampler)?)).1,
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
fn sampler(device: &wgpu::Device) -> wgpu::Sampler {
    device.create_sampler(&wgpu::SamplerDescriptor {
        address_mode_u: wgpu::AddressMode::Repeat,
        mag_filter: wgpu::FilterMode::Linear,
        min_filter: wgpu::FilterMode::Linear,
        mipmap_filter: wgpu::MipmapFilterMode::Linear,
        ..Default::default()
    })
}
