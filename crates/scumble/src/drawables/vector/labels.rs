//! Labels that show whole or not at all. Only the GPU knows which are hidden, so it also decides which give way to others.

use glam::Vec3;
use scumble_scene::internal::WindowRole;
use scumble_scene::internal::methods::*;
use wgpu::BufferUsages;

use crate::draws::{SurfacePass, Surfaces};
use crate::error::Result;
use crate::gpu::{Inputs, Recorder, Region, Workgroups};

/// `CELL` in `labels.wesl`.
const CELL: u32 = 4;

crate::shader::shared_struct! {
    pub(super) struct Label = "drawables::vector::labels::Label" {
        pub(super) frame: Region,
        pub(super) anchor: Vec3,
        pub(super) sheet: u32,
        pub(super) avoids_overlap: u32,
        pub(super) order: u32,
        pub(super) padding: [u32; 2],
    }
}

/// Empties the frames, among the projected `sheets`, of those labels that are not to show. They are in traversal order.
pub(super) fn hide(
    recorder: &mut Recorder<'_>,
    surfaces: &Surfaces<'_>,
    pass: &SurfacePass,
    mut labels: Vec<Label>,
    sheets: &Inputs,
) -> Result<()> {
    // Every tile asks for these, which keeps them.
    let verdicts =
        recorder.scratch("hidden labels", 4 * surfaces.scene.list.flat.sheets.end() as u64, BufferUsages::STORAGE)?;
    let role = surfaces.view.settings.window().role;
    if role == WindowRole::Reduced {
        recorder.commands.clear_buffer(&verdicts, 0, None);
    }
    if labels.is_empty() {
        return Ok(());
    }
    let forward = surfaces.view.settings.camera.forward().as_vec3();
    labels.sort_by(|a, b| b.order.cmp(&a.order).then(a.anchor.dot(forward).total_cmp(&b.anchor.dot(forward))));
    let [width, height] = surfaces.view.size();
    let size = 4 * u64::from(width.div_ceil(32 * CELL) * height.div_ceil(CELL));
    let taken = recorder.scratch("cells with labels", size, BufferUsages::STORAGE)?;
    recorder.commands.clear_buffer(&taken, 0, Some(size));
    let bytes = size_of_val(&labels[..]) as u64;
    let listed = crate::gpu::Resource::Buffer(recorder.storage("labels", &labels)?, 0..bytes);
    let own = sheets.clone().define("KEEPS_VERDICTS", role == WindowRole::Reduced);
    let own = own.bind("labels", listed).bind("taken", &taken).bind("verdicts", &verdicts);
    let entry = match role {
        WindowRole::Tile(_) => "drawables::vector::labels::follow_verdicts",
        _ => "drawables::vector::labels::hide_labels",
    };
    recorder.compute("labels", entry, &surfaces.inputs(pass, 0, &own), Workgroups::Count(1))
}
