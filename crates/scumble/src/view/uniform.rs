//! The numbers of a whole view, as `uniform.wesl` declares them.
//!
//! They share one buffer because Mesa 22's software driver corrupts its memory when a branch depends on the fourth or a
//! later uniform buffer of a stage. Each part is written on its own, and only by the views that have it.

use bytemuck::Zeroable;
use glam::{DVec3, DVec4, Mat3, Mat4, UVec2, Vec2, Vec3, Vec4};
use scumble_scene::internal::methods::*;
use scumble_scene::internal::{Frame, WindowRole};
use scumble_scene::{Section, View};

use crate::gpu_scene::{Row, floats, vector_and};
use crate::shader::shared_struct;

/// The most lights that a view can use, which fill WebGPU's default uniform binding.
pub(crate) const MAX_LIGHTS: usize = 1024;
pub(crate) const MAX_SHADOW_MAPS: usize = 128;
/// The columns of light clusters, and as many rows and slices.
pub(crate) const SLABS: usize = 64;

shared_struct! {
    pub(super) struct ViewUniform = "view::uniform::View" {
        sections: Sections,
        pub(super) clip_from_relative: Mat4,
        eye_high: Vec3,
        orthographic: u32,
        eye_low: Vec3,
        eye_padding: u32,
        pub(super) forward: Vec3,
        alpha_threshold: f32,
        size: [f32; 2],
        projection_scale: [f32; 2],
        across: [Vec4; 3],
        depth_terms: [f32; 2],
        depth_padding: [u32; 2],
        pub(super) tiles: Tiles,
        pub(super) picture: WholePicture,
        pub(super) lighting: Lighting,
        pub(super) shadows: Shadows,
        pub(super) light_clusters: LightClusters,
    }
}

shared_struct! {
    pub(super) struct Sections = "view::uniform::Sections" {
        planes: [Vec4; View::MAX_SECTIONS],
        device_planes: [Vec4; View::MAX_SECTIONS],
        cap_colors: [[f32; 4]; View::MAX_SECTIONS],
        pub(super) count: u32,
        capped: u32,
        walls: u32,
        padding: u32,
    }
}

shared_struct! {
    pub(super) struct WholePicture = "view::uniform::Picture" {
        corner: Vec2,
        size: Vec2,
        reduced: Vec2,
        jitter: Vec2,
        ink: [f32; 4],
        paper: Vec3,
        scale_factor: f32,
    }
}

shared_struct! {
    pub(crate) struct Lighting = "view::uniform::Lighting" {
        pub(crate) panorama_from_world: [Vec4; 3],
        pub(crate) environment_scale: f32,
        pub(crate) light_scale: f32,
        pub(crate) roughest_level: f32,
        pub(crate) tone_mapper: u32,
        pub(crate) light_count: u32,
        pub(crate) exposure: f32,
        pub(crate) first_light: u32,
        pub(crate) padding: u32,
    }
}

shared_struct! {
    pub(super) struct Shadows = "view::uniform::Shadows" {
        pub(super) lights: [ShadowedLight; MAX_SHADOW_MAPS],
        pub(super) maps: [ShadowMap; MAX_SHADOW_MAPS],
    }
}

shared_struct! {
    pub(crate) struct ShadowedLight = "view::uniform::ShadowedLight" {
        pub(crate) first_map: u32,
        pub(crate) map_count: u32,
        pub(crate) first_layer: u32,
        pub(crate) resolution: f32,
        pub(crate) softness: f32,
        pub(crate) padding: [u32; 3],
    }
}

shared_struct! {
    pub(crate) struct ShadowMap = "view::uniform::ShadowMap" {
        pub(crate) clip_from_relative: Mat4,
        pub(crate) eye: Vec3,
        pub(crate) texel: f32,
    }
}

shared_struct! {
    pub(crate) struct LightClusters = "view::uniform::LightClusters" {
        pub(crate) start: f32,
        pub(crate) inverse_unit: f32,
        pub(crate) slices_per_doubling: f32,
        pub(crate) padding: u32,
        pub(crate) masks: [[[u32; MAX_LIGHTS / 32]; SLABS]; 3],
    }
}

shared_struct! {
    pub(super) struct Tiles = "view::uniform::Tiles" {
        pub(super) size: [u32; 2],
        pub(super) columns: u32,
        pub(super) first_row: u32,
        pub(super) map_side: u32,
        pub(super) map_columns: u32,
        pub(super) padding: [u32; 2],
    }
}

/// The error, at a distance of 1 in perspective, that moves no point of a view by more than its `lod_error` pixels.
pub(crate) fn allowed_error(view: &View, frame: &Frame) -> f32 {
    let lens = frame.clip_from_view;
    let (scale, size) = (glam::vec2(lens.x_axis.x, lens.y_axis.y).abs(), glam::UVec2::from(view.size).as_vec2());
    // Away from the axis, perspective lengthens a step by up to its distance over its depth.
    let corner = (1.0 + lens.z_axis.truncate().truncate().abs()) / scale;
    let lengthening = if frame.orthographic { 1.0 } else { corner.extend(1.0).length() };
    view.lod_error / ((scale * size / 2.0).max_element() * lengthening)
}

/// A matrix as a uniform buffer holds it.
pub(crate) fn padded(matrix: Mat3) -> [Vec4; 3] {
    [0, 1, 2].map(|column| matrix.col(column).extend(0.0))
}

/// The fields of [`ViewUniform`] from `clip_from_relative` up to `tiles`, which a batch has for each of its views.
pub(super) fn camera_rows(view: &View, frame: &Frame) -> [Row; 12] {
    let (eye_high, lens) = (frame.eye.as_vec3(), frame.clip_from_view);
    let [right, up] = [0, 1].map(|row| frame.view_from_world.row(row).truncate() / lens.col(row)[row]);
    // An off-centre lens leans its x and y towards the view axis.
    let corner = right * (lens.z_axis.x - 1.0) + up * (lens.z_axis.y + 1.0);
    let [width, height] = view.size.map(|side| side as f32);
    let terms = if frame.orthographic { [-lens.z_axis.z, lens.w_axis.z] } else { [lens.w_axis.z, -lens.z_axis.z] };
    let clip_from_relative = lens * frame.view_from_world;
    [
        floats(clip_from_relative.x_axis),
        floats(clip_from_relative.y_axis),
        floats(clip_from_relative.z_axis),
        floats(clip_from_relative.w_axis),
        vector_and(eye_high, frame.orthographic.into()),
        vector_and((frame.eye - eye_high.as_dvec3()).as_vec3(), 0),
        floats((-frame.view_from_world.row(2).truncate()).extend(view.alpha_threshold)),
        floats(Vec4::new(width, height, lens.x_axis.x, lens.y_axis.y)),
        vector_and(right * 2.0 / width, 0),
        vector_and(up * -2.0 / height, 0),
        vector_and(corner, 0),
        floats(Vec4::new(terms[0], terms[1], 0.0, 0.0)),
    ]
}

/// A section's plane, relative to the eye.
fn plane_of(section: &Section, eye: DVec3) -> DVec4 {
    let normal = section.normal.normalize();
    normal.extend(normal.dot(eye - section.point))
}

impl Sections {
    pub(super) fn new(view: &View, frame: &Frame) -> Self {
        let mut uniform = Self { count: view.sections.len() as u32, ..Self::zeroed() };
        for (number, section) in view.sections.iter().enumerate() {
            let plane = plane_of(section, frame.eye);
            let clip_from_relative = (frame.clip_from_view * frame.view_from_world).as_dmat4();
            uniform.planes[number] = plane.as_vec4();
            uniform.device_planes[number] = (clip_from_relative.inverse().transpose() * plane).as_vec4();
            uniform.cap_colors[number] = section.cap_color.map_or([0.0; 4], |color| color.with_alpha(1.0).to_array());
            uniform.capped |= u32::from(section.capped) << number;
            uniform.walls |= u32::from(section.corner) << number;
        }
        uniform
    }
}

impl WholePicture {
    /// `None` if no shader reads it.
    pub(super) fn new(view: &View) -> Option<Self> {
        let (window, drawing) = (view.window(), view.drawing.unwrap_or_default());
        let reduced = if let WindowRole::Tile(size) = window.role { Some(size) } else { None };
        (view.drawing.is_some() || reduced.is_some()).then(|| Self {
            corner: window.corner.as_vec2(),
            size: UVec2::from(window.size).as_vec2(),
            reduced: UVec2::from(reduced.unwrap_or(window.size)).as_vec2(),
            jitter: window.jitter.as_vec2(),
            ink: drawing.color.to_array(),
            paper: Vec4::from(drawing.paper.to_array()).truncate(),
            scale_factor: view.scale_factor,
        })
    }
}
