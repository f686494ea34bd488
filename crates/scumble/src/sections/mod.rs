//! Section planes.
//!
//! The planes are part of the view's uniforms. Meshes test each sample's position against them, and leave the compute
//! rasteriser if a plane crosses them. Shapes shorten their rays, which finds their caps too. Every other kind tests
//! its true position, and not its depth, which may be biased.
//!
//! The caps of meshes are triangles: `outline.rs` slices each solid on the CPU, and `caps.rs` draws the result with the opaque items
//! of every pass. Counting faces in a target instead could not tell whose cap a pixel shows where solids overlap.

mod caps;
mod outline;

use bytemuck::Zeroable;
pub(crate) use caps::{CapDraws, Caps};
use glam::Vec4;
use scumble_scene::View;
use scumble_scene::internal::Frame;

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

impl SectionsUniform {
    pub(crate) fn new(view: &View, frame: &Frame) -> Self {
        let mut uniform = Self { count: view.sections.len() as u32, ..Self::zeroed() };
        for (number, section) in view.sections.iter().enumerate() {
            let normal = section.normal.normalize();
            let plane = normal.extend(normal.dot(frame.eye - section.point));
            let clip_from_relative = (frame.clip_from_view * frame.view_from_world).as_dmat4();
            uniform.planes[number] = plane.as_vec4();
            uniform.device_planes[number] = (clip_from_relative.inverse().transpose() * plane).as_vec4();
            uniform.cap_colors[number] = section.cap_color.map_or([0.0; 4], |color| color.with_alpha(1.0).to_array());
            uniform.capped |= u32::from(section.capped) << number;
        }
        uniform
    }
}
