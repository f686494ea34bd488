//! Directional, point and spot lights.

use bytemuck::{Pod, Zeroable};
use glam::Vec3;
use scumble_scene::internal::{Frame, Posed};
use scumble_scene::{Content, Light, LightKind, View};
use wgpu::ShaderStages;

use super::Shared;
use crate::error::Result;
use crate::gpu::{Binding, Recorder, wgsl};

/// The length of `lights` in `punctual.wgsl`, which fills WebGPU's default uniform binding.
pub(crate) const MOST_LIGHTS: usize = 1024;

/// `Light` in `punctual.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct LightUniform {
    position: Vec3,
    directional: u32,
    direction: Vec3,
    inverse_range: f32,
    intensity: Vec3,
    padding: f32,
    cone: [f32; 2],
    more_padding: [f32; 2],
}

impl LightUniform {
    fn new(light: &Light, position: Vec3, direction: Vec3) -> Self {
        let cone = match light.kind {
            LightKind::Spot { inner_angle, outer_angle } => {
                let scale = 1.0 / (inner_angle.cos() - outer_angle.cos()).max(1e-3);
                [scale, -outer_angle.cos() * scale]
            }
            _ => [0.0, 1.0],
        };
        Self {
            position,
            directional: (light.kind == LightKind::Directional).into(),
            direction,
            inverse_range: light.range.map_or(0.0, f32::recip),
            intensity: Vec3::new(light.color.r, light.color.g, light.color.b) * light.intensity,
            cone,
            ..Self::zeroed()
        }
    }
}

/// Uploads the lights that a view sees, and returns their number. Bindings 1 and 8 to 15 are theirs.
pub(super) fn upload(
    recorder: &mut Recorder<'_>,
    posed: &Posed<'_>,
    view: &View,
    frame: &Frame,
    shared: &mut Shared,
) -> Result<u32> {
    let seen = posed.scene.render_list().lights.iter().filter(|(_, layers)| layers & view.layers != 0);
    let lights = seen.take(MOST_LIGHTS).filter_map(|&(node, _)| {
        let Ok(Content::Light(light)) = posed.scene.content(node) else { return None };
        let world = posed.world_from_local(node.index());
        let direction = (-world.matrix3.z_axis).normalize_or(glam::DVec3::NEG_Z);
        Some(LightUniform::new(light, (world.translation - frame.eye).as_vec3(), direction.as_vec3()))
    });
    let lights: Vec<LightUniform> = lights.collect();
    let size = (MOST_LIGHTS * size_of::<LightUniform>()) as u64;
    let light_buffer = recorder.scratch("lights", size, wgpu::BufferUsages::UNIFORM)?;
    recorder.write(&light_buffer, 0, &lights)?;

    shared.uniforms.push(Binding::uniform(1, ShaderStages::FRAGMENT | ShaderStages::COMPUTE, &light_buffer));
    shared.lighting.push(wgsl!("punctual.wgsl"));
    Ok(lights.len() as u32)
}
