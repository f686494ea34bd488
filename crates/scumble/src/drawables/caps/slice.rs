//! Cuts a scene's solids by section planes.

use glam::{DVec3, Vec3};
use scumble_scene::Section;
use scumble_scene::internal::methods::*;
use scumble_scene::internal::{DrawState, Geometry, Item, Posed};

use super::outline::Outline;

#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(super) struct Vertex {
    /// In its solid's coordinates.
    position: Vec3,
    slot: u32,
    material: u32,
    section: u32,
}

/// One solid's face in one section.
pub(super) struct Cap {
    pub(super) render_layer: i16,
    pub(super) layers: u32,
    area: f64,
    pub(super) vertices: Vec<Vertex>,
}

/// In drawing order.
pub(super) fn caps(posed: &Posed<'_>, sections: &[Section]) -> Vec<Cap> {
    let _span = tracing::debug_span!("cap_solids").entered();
    let mut caps = Vec::new();
    for (number, section) in (0..).zip(sections).filter(|(_, section)| section.capped) {
        let solids = posed.scene.render_list().opaque.chunk_by(|a, b| a.slot == b.slot);
        caps.extend(solids.filter_map(|items| cap_of(posed, items, number, section)));
    }
    // The later wins at equal depth, so a solid within another shows.
    caps.sort_by(|a, b| a.render_layer.cmp(&b.render_layer).then(b.area.total_cmp(&a.area)));
    caps
}

/// The cap of the items of one slot, which together make one solid: files split a solid where its material changes.
fn cap_of(posed: &Posed<'_>, items: &[Item], number: u32, section: &Section) -> Option<Cap> {
    let (list, slot) = (posed.scene.render_list(), items[0].slot);
    let world = posed.world_from_local(slot);
    let plane =
        (world.matrix3.transpose() * section.normal).extend(section.normal.dot(world.translation - section.point));
    let (mut outline, mut first_cut) = (Outline::new(plane)?, None);
    let solid =
        |item: &&Item| matches!(list.state(item), DrawState { geometry: Geometry::Mesh { .. }, clipped: false, .. });
    let bounds = items.iter().filter(solid).map(|item| posed.item_bounds(list, item)).reduce(|a, b| a.union(b))?;
    if plane.dot(bounds.center().extend(1.0)).abs() > plane.truncate().abs().dot(bounds.size() / 2.0) {
        return None;
    }
    for item in items.iter().filter(solid) {
        let mesh = &posed.scene.mesh_arena().at(item.mesh)?.value.mesh;
        let deformation = posed.deformation_index(slot).map(|index| &posed.deformations()[index]);
        let position =
            |vertex: usize| deformation.map_or(mesh.positions[vertex].as_dvec3(), |own| own.position(mesh, vertex));
        let positions: Vec<DVec3> = (0..mesh.positions.len()).map(position).collect();
        if outline.add(&positions, &mesh.indices, 1e-6 * bounds.size().length()) {
            first_cut.get_or_insert(item);
        }
    }
    let item = first_cut?;
    let (material, traits) = (item.material, list.traits(item));
    let (corners, area) = outline.fill(list.state(item).double_sided);
    Some(Cap {
        render_layer: traits.render_layer,
        layers: traits.layers,
        area: area * world.matrix3.determinant().abs() * section.normal.length() / plane.truncate().length(),
        vertices: corners.iter().map(|at| Vertex { position: at.as_vec3(), slot, material, section: number }).collect(),
    })
}
