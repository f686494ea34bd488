//! What every kind of drawable shares: the view's uniforms, the material's surface function, and the lights.

mod punctual;

use glam::{Mat3, Mat4, Vec3, Vec4};
pub(crate) use punctual::MOST_LIGHTS;
use scumble_scene::View;
use scumble_scene::internal::{Frame, Posed};
use wgpu::ShaderStages;

use crate::environment::Environments;
use crate::error::Result;
use crate::gpu::{Binding, Part, Recorder, wgsl};

/// Declares the view's uniforms.
pub(crate) const VIEW: Part = wgsl!("view.wgsl");
/// From the screen back into the scene.
pub(crate) const RAYS: Part = wgsl!("rays.wgsl");
/// Declares `Fragment` and `Surface`.
pub(crate) const TYPES: &str = include_str!("types.wgsl");
/// From a fragment to a surface. It needs the part that a texture set generates.
pub(crate) const SURFACE: Part = wgsl!("types.wgsl", "surface.wgsl", "lobes.wgsl");
/// From a surface to a colour. `Context::shader` adds what it needs for the lights of the view.
pub(crate) const LIGHTING: Part = wgsl!("brdf.wgsl", "film.wgsl", "lighting.wgsl");

// Numbers for the whole view belong here and not in buffers of their own. Mesa 22's software driver corrupts its memory
// when a branch depends on the fourth or a later uniform buffer of a stage.
crate::gpu::shared_struct! {
    pub(crate) struct ViewUniform = View in "view.wgsl" {
        clip_from_relative: Mat4,
        eye_high: Vec3,
        orthographic: u32,
        eye_low: Vec3,
        light_count: u32,
        forward: Vec3,
        exposure: f32,
        size: [f32; 2],
        projection_scale: [f32; 2],
        panorama_from_world: [Vec4; 3],
        environment_scale: f32,
        light_scale: f32,
        roughest_level: f32,
        padding: f32,
    }
}

/// A matrix as a uniform buffer holds it.
pub(crate) fn padded(matrix: Mat3) -> [Vec4; 3] {
    [0, 1, 2].map(|column| matrix.col(column).extend(0.0))
}

/// What all the shaders of a view share.
#[derive(Default)]
pub(crate) struct Shared {
    /// The view's own part of group 0, with the camera first. Bindings from 16 on are the scene's.
    pub(crate) uniforms: Vec<Binding>,
    /// The parts that go with [`LIGHTING`]. They hold only what this view uses.
    pub(crate) lighting: Vec<Part>,
    /// The environment's image, if the view shows it as a skybox.
    pub(crate) panorama: Option<wgpu::TextureView>,
}

/// Uploads the camera and the lights that it sees.
pub(crate) fn upload_view(
    recorder: &mut Recorder<'_>,
    posed: &Posed<'_>,
    view: &View,
    frame: &Frame,
    environments: &mut Environments,
) -> Result<Shared> {
    let mut shared = Shared::default();
    let light_count = punctual::upload(recorder, posed, view, frame, &mut shared)?;
    let environment = environments.upload(recorder, posed.scene, view, &mut shared)?;
    let exposed = |scale: f32| (scale * view.exposure.exp2()).min(f32::MAX);

    let eye_high = frame.eye.as_vec3();
    let uniform = ViewUniform {
        clip_from_relative: frame.clip_from_view * frame.view_from_world,
        eye_high,
        orthographic: frame.orthographic.into(),
        eye_low: (frame.eye - eye_high.as_dvec3()).as_vec3(),
        light_count,
        forward: -frame.view_from_world.row(2).truncate(),
        exposure: exposed(1.0),
        size: view.size.map(|side| side as f32),
        projection_scale: [frame.clip_from_view.x_axis.x, frame.clip_from_view.y_axis.y],
        panorama_from_world: padded(environment.panorama_from_world),
        environment_scale: exposed(environment.scale),
        light_scale: exposed(view.light_scale),
        roughest_level: environment.roughest_level,
        padding: 0.0,
    };
    let stages = ShaderStages::VERTEX_FRAGMENT | ShaderStages::COMPUTE;
    shared.uniforms.insert(0, Binding::uniform(0, stages, &recorder.uniform("view", &uniform)?));
    Ok(shared)
}
