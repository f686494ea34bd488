//! Directional, point and spot lights.

use bytemuck::Zeroable;
use glam::{DVec3, Vec3};
use scumble_scene::internal::methods::*;
use scumble_scene::internal::{Frame, Posed};
use scumble_scene::{Content, Light, LightKind, NodeId, Scene, View};

use crate::error::Result;
use crate::gpu::Recorder;
use crate::view::MAX_LIGHTS;

crate::shader::shared_struct! {
    pub(crate) struct LightUniform = "shading::punctual::Light" {
        position: Vec3,
        pub(crate) directional: u32,
        direction: Vec3,
        inverse_range: f32,
        intensity: Vec3,
        pub(crate) shadow: u32,
        cone: [f32; 2],
        padding: [f32; 2],
    }
}

impl LightUniform {
    /// `shadow` is its place among the lights with shadows.
    pub(crate) fn new(
        &Shining { light, position, direction }: &Shining<'_>,
        view: &View,
        frame: &Frame,
        shadow: Option<u32>,
    ) -> Self {
        // Shaders multiply the sum of all lights by the view's scale.
        let intensity = light.intensity / if light.scaled { 1.0 } else { view.light_scale.max(1e-20) };
        let cone = match light.kind {
            LightKind::Spot { inner_angle, outer_angle } => {
                let scale = 1.0 / (inner_angle.cos() - outer_angle.cos()).max(1e-3);
                [scale, -outer_angle.cos() * scale]
            }
            _ => [0.0, 1.0],
        };
        Self {
            position: (position - frame.eye).as_vec3(),
            directional: (light.kind == LightKind::Directional).into(),
            direction: direction.as_vec3(),
            inverse_range: light.range.map_or(0.0, f32::recip),
            intensity: Vec3::new(light.color.r, light.color.g, light.color.b) * intensity,
            shadow: shadow.map_or(0, |place| place + 1),
            cone,
            ..Self::zeroed()
        }
    }
}

/// A light in its place in the world.
pub(crate) struct Shining<'a> {
    pub(crate) light: &'a Light,
    pub(crate) position: DVec3,
    /// The way that it shines.
    pub(crate) direction: DVec3,
}

/// The lights that a view with this layer mask sees, in traversal order.
pub(crate) fn in_layers(scene: &Scene, layers: u32) -> impl Iterator<Item = (NodeId, &Light)> {
    let seen = scene.render_list().lights.iter().filter(move |(_, own)| own & layers != 0);
    seen.take(MAX_LIGHTS).filter_map(|&(node, _)| match scene.content(node) {
        Ok(Content::Light(light)) => Some((node, &**light)),
        _ => None,
    })
}

impl<'a> Shining<'a> {
    pub(crate) fn new(light: &'a Light, world: glam::DAffine3) -> Self {
        Self { light, position: world.translation, direction: (-world.matrix3.z_axis).normalize_or(DVec3::NEG_Z) }
    }
}

/// A view's lights, in the order of `lights` in `punctual.wesl`.
pub(crate) fn shining<'a>(posed: &Posed<'a>, view: &View) -> impl Iterator<Item = Shining<'a>> {
    in_layers(posed.scene, view.layers).map(|(node, light)| Shining::new(light, posed.world_from_local(node.index())))
}

/// Uploads the lights that a view sees, and returns the buffer of `lights` and their number. `shadow_of` is asked for each
/// one's place among those with shadows.
pub(crate) fn upload(
    recorder: &mut Recorder<'_>,
    posed: &Posed<'_>,
    view: &View,
    frame: &Frame,
    mut shadow_of: impl FnMut(&Light) -> Option<u32>,
) -> Result<(wgpu::Buffer, u32)> {
    let describe = |shining: Shining<'_>| LightUniform::new(&shining, view, frame, shadow_of(shining.light));
    let lights: Vec<LightUniform> = shining(posed, view).map(describe).collect();
    let size = (MAX_LIGHTS * size_of::<LightUniform>()) as u64;
    let buffer = recorder.scratch("lights", size, wgpu::BufferUsages::UNIFORM)?;
    recorder.write(&buffer, 0, &lights)?;
    Ok((buffer, lights.len() as u32))
}
