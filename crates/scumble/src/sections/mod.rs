//! Section planes.
//!
//! The planes are part of the view's uniforms. Meshes test each sample's position against them, and leave the compute
//! rasteriser if a plane crosses them. Shapes shorten their rays, which finds their caps too. Every other kind tests
//! its true position, and not its depth, which may be biased.
//!
//! The caps of meshes are triangles: `outline.rs` slices each solid on the CPU, and `caps.rs` draws the result with the opaque items
//! of every pass. Counting faces in a target instead could not tell whose cap a pixel shows where solids overlap.

mod caps;
mod loops;
mod outline;

use bytemuck::Zeroable;
pub(crate) use caps::{CapDraws, Caps};
use glam::{DVec3, DVec4, Vec4};
use scumble_scene::internal::Frame;
use scumble_scene::{Section, View};

use crate::gpu::{Part, wgsl};

/// Declares `cap_surface`.
pub(crate) const SURFACE: Part = wgsl!("surface.wgsl");

crate::gpu::shared_struct! {
    pub(crate) struct SectionsUniform = Sections in "../shading/view.wgsl" {
        planes: [Vec4; View::MAX_SECTIONS],
        device_planes: [Vec4; View::MAX_SECTIONS],
        cap_colors: [[f32; 4]; View::MAX_SECTIONS],
        count: u32,
        capped: u32,
        padding: [u32; 2],
    }
}

/// A section's plane, relative to the eye.
fn plane_of(section: &Section, frame: &Frame) -> DVec4 {
    let normal = section.normal.normalize();
    normal.extend(normal.dot(frame.eye - section.point))
}

/// `is_cut` in `view.wgsl`, for a position relative to the eye.
pub(crate) fn is_cut(view: &View, frame: &Frame, position: DVec3) -> bool {
    let point = position.extend(1.0);
    let mut planes = view.sections.iter().map(|section| plane_of(section, frame));
    planes.any(|plane| plane.dot(point) > 1e-5 * plane.abs().dot(point.abs()))
}

impl SectionsUniform {
    pub(crate) fn new(view: &View, frame: &Frame) -> Self {
        let mut uniform = Self { count: view.sections.len() as u32, ..Self::zeroed() };
        for (number, section) in view.sections.iter().enumerate() {
            let plane = plane_of(section, frame);
            let clip_from_relative = (frame.clip_from_view * frame.view_from_world).as_dmat4();
            uniform.planes[number] = plane.as_vec4();
            uniform.device_planes[number] = (clip_from_relative.inverse().transpose() * plane).as_vec4();
            uniform.cap_colors[number] = section.cap_color.map_or([0.0; 4], |color| color.with_alpha(1.0).to_array());
            uniform.capped |= u32::from(section.capped) << number;
        }
        uniform
    }
}
