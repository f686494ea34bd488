//! *Jobs* are runs of marks of one item, which the CPU lists. A thread finds its own by a binary search, so one dispatch
//! serves any number of nodes.

use scumble_scene::internal::methods::*;
use scumble_scene::internal::{Item, MarkRole, MarkSource, Marks};
use scumble_scene::{Content, Size};

use super::resident::Resident;
use super::{chunks, style};
use crate::draws::{Purpose, SurfacePass, UploadedScene};
use crate::gpu::Region;
use crate::gpu_scene::Row;
use crate::view::GpuView;

pub(super) fn is_drawn_in(pass: &SurfacePass, role: MarkRole) -> bool {
    match role {
        MarkRole::Trail => pass.purpose == Purpose::Color,
        MarkRole::Edge => pass.annotations,
        _ => true,
    }
}

/// What jobs are made from.
#[derive(Clone, Copy)]
pub(super) struct Source<'a> {
    pub(super) scene: &'a UploadedScene<'a>,
    pub(super) view: &'a GpuView<'a>,
    pub(super) resident: &'a Resident,
    /// Clouds are culled to this, if there is one.
    pub(super) region: Option<Region>,
}

impl Source<'_> {
    /// Calls `add` for each of an item's jobs with its number of marks, its style, and its source's own row.
    pub(super) fn for_each(&self, item: &Item, marks: Marks, mut add: impl FnMut(u64, u32, Row)) {
        let (posed, scene) = (&self.scene.posed, self.scene.posed.scene);
        if let MarkSource::Mesh { deformed } = marks.source {
            let indices = self.scene.indices(item.mesh, self.level_of_detail(item));
            let material = scene.material_arena().at(item.material).map(|stored| &stored.value);
            let size = material.map(|material| scene.size_of_marks(item.slot, marks.role, material));
            // An edge has a mark for each side.
            let corners = if matches!(marks.role, MarkRole::Point | MarkRole::Edge) { 1 } else { 2 };
            let deformation = if deformed { posed.deformation_index(item.slot).unwrap_or(0) } else { 0 };
            let size = style::signed(size.unwrap_or(Size::Pixels(1.0))).to_bits() & !3;
            let shape = scene.overrides_at(item.slot).point_shape.filter(|_| marks.role == MarkRole::Point);
            let size = size | shape.map_or(0, |shape| shape as u32);
            let own =
                [self.scene.gpu.geometry.mesh(item.mesh).header(), item.material, deformation as u32, indices.start];
            return add(indices.len() as u64 / corners, size, own);
        }
        let style = self.resident.style_row(item.mesh);
        let count = match scene.content_at(item.slot) {
            Content::Lines(lines) => lines.segments().map_or(0, |segments| segments.len()),
            Content::Points(points) => {
                let Some(region) = self.region else { return add(points.vertices.len() as u64, style, Row::default()) };
                let runs = chunks::in_view(self.scene, (self.view, region), item.slot, points);
                return runs.into_iter().for_each(|run| add(run.len() as u64, style, [run.start, 0, 0, 0]));
            }
            Content::Particles(particles) => {
                let each = if marks.role == MarkRole::Trail { style::trail_segments(particles) } else { 1 };
                for brood in particles.emitter.iter().flat_map(|emitter| emitter.broods(scene.time())) {
                    let own = [brood.stream, brood.first, brood.age.to_bits(), brood.interval.to_bits()];
                    add(u64::from(brood.count) * u64::from(each), style, own);
                }
                if particles.emitter.is_some() { 0 } else { particles.vertices().len() * each as usize }
            }
            _ => 1,
        };
        add(count as u64, style, Row::default());
    }

    /// The level that fits the size of a mesh's bounding sphere.
    fn level_of_detail(&self, item: &Item) -> u8 {
        let (posed, frame) = (&self.scene.posed, &self.view.frame);
        let record = posed.scene.mesh_arena().at(item.mesh).map(|stored| &stored.value);
        let Some(record) = record.filter(|record| self.view.settings.lod && !record.mesh.lods.is_empty()) else {
            return 0;
        };
        let (bounds, world) = (posed.item_bounds(self.scene.list, item), posed.world_from_local(item.slot));
        let scale = (0..3).map(|axis| world.matrix3.col(axis).length()).fold(0.0, f64::max);
        let distance =
            if frame.orthographic { 1.0 } else { world.transform_point3(bounds.center()).distance(frame.eye) };
        let size = (bounds.size().length() / 2.0 * scale / distance) as f32 * frame.clip_from_view.y_axis.y;
        record.mesh.lods.iter().filter(|lod| size < lod.below).count() as u8
    }
}
