//! What every kind of drawable shares: the view's uniforms, the material's surface function, and the lights.

mod punctual;

use bytemuck::{Pod, Zeroable};
use glam::{Mat4, Vec3};
pub(crate) use punctual::MOST_LIGHTS;
use scumble_scene::View;
use scumble_scene::internal::{Frame, Posed};
use wgpu::ShaderStages;

use crate::error::Result;
use crate::gpu::{Binding, Part, Recorder, wgsl};

/// Declares the view's uniforms.
pub(crate) const VIEW: Part = wgsl!("view.wgsl");
/// From the screen back into the scene.
pub(crate) const RAYS: Part = wgsl!("rays.wgsl");
/// From a fragment to a surface. It needs the part that a texture set generates.
pub(crate) const SURFACE: Part = wgsl!("surface.wgsl");
/// From a surface to a colour. `Context::shader` adds what it needs for the lights of the view.
pub(crate) const LIGHTING: Part = wgsl!("lighting.wgsl");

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

/// What all the shaders of a view share.
#[derive(Default)]
pub(crate) struct Shared {
    /// The view's own part of group 0, with the camera first. Bindings from 16 on are the scene's.
    pub(crate) uniforms: Vec<Binding>,
    /// The parts that go with [`LIGHTING`]. They hold only what this view uses.
    pub(crate) lighting: Vec<Part>,
}

/// Uploads the camera and the lights that it sees.
pub(crate) fn upload_view(
    recorder: &mut Recorder<'_>,
    posed: &Posed<'_>,
    view: &View,
    frame: &Frame,
) -> Result<Shared> {
    let mut shared = Shared::default();
    let light_count = punctual::upload(recorder, posed, view, frame, &mut shared)?;

    let eye_high = frame.eye.as_vec3();
    let uniform = ViewUniform {
        clip_from_relative: frame.clip_from_view * frame.view_from_world,
        eye_high,
        orthographic: frame.orthographic.into(),
        eye_low: (frame.eye - eye_high.as_dvec3()).as_vec3(),
        light_count,
        forward: -frame.view_from_world.row(2).truncate(),
        studio: (light_count == 0).into(),
        size: view.size.map(|side| side as f32),
        projection_scale: [frame.clip_from_view.x_axis.x, frame.clip_from_view.y_axis.y],
    };
    let stages = ShaderStages::VERTEX_FRAGMENT | ShaderStages::COMPUTE;
    shared.uniforms.insert(0, Binding::uniform(0, stages, &recorder.uniform("view", &uniform)?));
    Ok(shared)
}
