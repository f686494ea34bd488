//! What every kind of drawable shares: the view's uniforms, the material's surface function, and the lights.

use bytemuck::{Pod, Zeroable};
use glam::{Mat4, Vec3};
use scumble_scene::internal::{Frame, Posed};
use scumble_scene::{Content, Light, LightKind, View};
use wgpu::ShaderStages;

use crate::error::Result;
use crate::gpu::{Binding, Part, Recorder, wgsl};

/// Declares the view's uniforms.
pub(crate) const VIEW: Part = wgsl!("view.wgsl");
/// From a fragment to a surface. It needs the part that a texture set generates.
pub(crate) const SURFACE: Part = wgsl!("surface.wgsl");
/// From a surface to a colour.
pub(crate) const LIGHTING: Part = wgsl!("lighting.wgsl");

/// The length of `lights` in `lighting.wgsl`, which fills WebGPU's default uniform binding.
pub(crate) const MOST_LIGHTS: usize = 1024;

/// `View` in `view.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct ViewUniform {
    clip_from_relative: Mat4,
    eye_high: Vec3,
    orthographic: u32,
    eye_low: Vec3,
    light_count: u32,
    forward: Vec3,
    studio: u32,
    size: [f32; 2],
    projection_scale: [f32; 2],
}

/// `Light` in `lighting.wgsl`.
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

/// Uploads the camera and the lights that it sees, and returns their bindings in group 0.
pub(crate) fn upload_view(
    recorder: &mut Recorder<'_>,
    posed: &Posed<'_>,
    view: &View,
    frame: &Frame,
) -> Result<[Binding; 2]> {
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

    let eye_high = frame.eye.as_vec3();
    let uniform = ViewUniform {
        clip_from_relative: frame.clip_from_view * frame.view_from_world,
        eye_high,
        orthographic: frame.orthographic.into(),
        eye_low: (frame.eye - eye_high.as_dvec3()).as_vec3(),
        light_count: lights.len() as u32,
        forward: -frame.view_from_world.row(2).truncate(),
        studio: lights.is_empty().into(),
        size: view.size.map(|side| side as f32),
        projection_scale: [frame.clip_from_view.x_axis.x, frame.clip_from_view.y_axis.y],
    };
    let stages = ShaderStages::VERTEX_FRAGMENT | ShaderStages::COMPUTE;
    Ok([Binding::uniform(0, stages, &recorder.uniform("view", &uniform)?), Binding::uniform(1, stages, &light_buffer)])
}
