//! What every kind of drawable shares: the view's uniforms, the material's surface function, and the lights.

pub(crate) mod punctual;

use bytemuck::{Pod, Zeroable};
use glam::{Mat3, Mat4, Vec3, Vec4};
pub(crate) use punctual::MAX_LIGHTS;
use scumble_scene::internal::{Frame, Posed};
use scumble_scene::{ToneMapping, View};
use wgpu::ShaderStages;

use crate::environment::{Environments, Filtered};
use crate::error::Result;
use crate::gpu::{Binding, Part, Recorder, wgsl};
use crate::mirror::ROW;
use crate::sections::SectionsUniform;

/// Declares the view's uniforms.
pub(crate) const VIEW: Part = wgsl!("view.wgsl");
/// From the screen back into the scene.
pub(crate) const RAYS: Part = wgsl!("rays.wgsl");
/// Declares `Fragment` and `Surface`.
pub(crate) const TYPES: &str = include_str!("types.wgsl");
/// From a fragment to a surface. It needs the part that a texture set generates.
pub(crate) const SURFACE: Part = wgsl!("types.wgsl", "surface.wgsl", "lobes.wgsl");
/// From a surface to a colour. `Context::shader` adds what it needs for the lights of the view.
pub(crate) const LIGHTING: Part = wgsl!("brdf.wgsl", "film.wgsl", "tone_map.wgsl", "lighting.wgsl");
/// Declares `tone_map_with`, for a shader without [`LIGHTING`].
pub(crate) const TONE_MAP: Part = wgsl!("tone_map.wgsl");

/// The number by which `tone_map_with` knows a tone mapper.
pub(crate) fn tone_mapper(tone_mapping: ToneMapping) -> u32 {
    match tone_mapping {
        ToneMapping::Neutral => 1,
        ToneMapping::Aces => 2,
        ToneMapping::Agx => 3,
        _ => 0,
    }
}

// Numbers for the whole view belong here and not in buffers of their own. Mesa 22's software driver corrupts its memory
// when a branch depends on the fourth or a later uniform buffer of a stage.
crate::gpu::shared_struct! {
    pub(crate) struct ViewUniform = View in "view.wgsl" {
        sections: SectionsUniform,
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
        tone_mapper: u32,
    }
}

/// A matrix as a uniform buffer holds it.
pub(crate) fn padded(matrix: Mat3) -> [Vec4; 3] {
    [0, 1, 2].map(|column| matrix.col(column).extend(0.0))
}

impl ViewUniform {
    /// A view's camera, with no light.
    pub(crate) fn unlit(view: &View, frame: &Frame) -> Self {
        let eye_high = frame.eye.as_vec3();
        Self {
            clip_from_relative: frame.clip_from_view * frame.view_from_world,
            sections: SectionsUniform::new(view, frame),
            eye_high,
            orthographic: frame.orthographic.into(),
            eye_low: (frame.eye - eye_high.as_dvec3()).as_vec3(),
            forward: -frame.view_from_world.row(2).truncate(),
            size: view.size.map(|side| side as f32),
            projection_scale: [frame.clip_from_view.x_axis.x, frame.clip_from_view.y_axis.y],
            ..Self::zeroed()
        }
    }

    /// Returns its binding in group 0.
    pub(crate) fn upload(&self, recorder: &mut Recorder<'_>, label: &'static str) -> Result<Binding> {
        let stages = ShaderStages::VERTEX_FRAGMENT | ShaderStages::COMPUTE;
        let buffer = view_buffer(recorder, label)?;
        recorder.write(&buffer, 0, std::slice::from_ref(self))?;
        Ok(Binding::uniform(0, stages, &buffer))
    }
}

const MAIN_VIEW: &str = "view";
/// Where `tail` in `view.wgsl` starts, in bytes, and its rows.
const TAIL_START: u64 = 1024;
const TAIL_ROWS: u64 = 2560;

const _: () = assert!(size_of::<ViewUniform>() as u64 <= TAIL_START);

fn view_buffer(recorder: &mut Recorder<'_>, label: &'static str) -> Result<wgpu::Buffer> {
    recorder.scratch(label, TAIL_START + TAIL_ROWS * ROW, wgpu::BufferUsages::UNIFORM)
}

/// Writes into the view's `tail`, from a row on. The tables there have no buffers of their own because Mesa 22's
/// software driver crashes on a loop that is bounded by the fourth uniform buffer of a stage.
pub(crate) fn write_tail<T: Pod>(recorder: &mut Recorder<'_>, row: u64, values: &[T]) -> Result<()> {
    let buffer = view_buffer(recorder, MAIN_VIEW)?;
    recorder.write(&buffer, TAIL_START + row * ROW, values)
}

/// What all the shaders of a view share.
#[derive(Default)]
pub(crate) struct Shared {
    /// The view's own part of group 0, with the camera first. Bindings from 16 on are the scene's.
    pub(crate) uniforms: Vec<Binding>,
    /// The parts that go with [`LIGHTING`]. They hold only what this view uses.
    pub(crate) lighting: Vec<Part>,
    /// The environment's image, if the view shows it as a skybox.
    pub(crate) panorama: Option<Filtered>,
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

    let uniform = ViewUniform {
        light_count,
        exposure: exposed(1.0),
        panorama_from_world: padded(environment.panorama_from_world),
        environment_scale: exposed(environment.scale),
        light_scale: exposed(view.light_scale),
        roughest_level: environment.roughest_level,
        tone_mapper: tone_mapper(view.tone_mapping),
        ..ViewUniform::unlit(view, frame)
    };
    shared.uniforms.insert(0, uniform.upload(recorder, MAIN_VIEW)?);
    Ok(shared)
}
