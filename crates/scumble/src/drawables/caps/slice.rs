//! Cuts a scene's solids by section planes.

use std::cmp::Ordering;

use glam::{DVec3, Vec3};
use rayon::prelude::*;
use scumble_scene::internal::methods::*;
use scumble_scene::internal::{DrawState, Geometry, Item, Posed, slots_in};
use scumble_scene::{Aabb, Section};

use super::outline::Outline;
use crate::gpu_scene::pack_direction;

#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(super) struct Vertex {
    /// In its solid's coordinates.
    position: Vec3,
    slot: u32,
    material: u32,
    /// With the pattern of its hatching above the first byte.
    pub(super) section: u32,
    outwards: u32,
}

/// One solid's face in one section.
pub(super) struct Cap {
    pub(super) render_layer: i16,
    pub(super) layers: u32,
    /// In the world.
    pub(super) bounds: Aabb,
    area: f64,
    /// Its section, and its solid's place in the traversal.
    place: (u32, (u64, u32)),
    pub(super) vertices: Vec<Vertex>,
}

impl Cap {
    /// The later wins at equal depth, so a solid within another shows.
    pub(super) fn drawing_order(&self, other: &Self) -> Ordering {
        self.render_layer
            .cmp(&other.render_layer)
            .then(other.area.total_cmp(&self.area))
            .then(self.place.cmp(&other.place))
    }
}

/// The caps of the slots in some chunks, each with its slot and its section.
pub(super) fn caps(posed: &Posed<'_>, sections: &[Section], chunks: &[u32]) -> Vec<((u32, u32), Cap)> {
    /// Fewer chunks than this are searched on the calling thread.
    const PARALLEL_FROM: usize = 512;
    let _span = tracing::debug_span!("cap_solids").entered();
    let crossings = |&chunk: &u32| {
        slots_in(chunk, posed.slot_count()).flat_map(|slot| {
            let bounds = posed.slot_bounds(slot);
            let crosses = move |(_, section): &(u32, &Section)| {
                let (height, reach) =
                    (section.normal.dot(bounds.center() - section.point), section.normal.abs().dot(bounds.size()));
                section.capped
                    && !bounds.is_empty()
                    && height.abs() <= 0.501 * reach
                    && posed.scene.render_list().record(slot).sectioned
            };
            (0..).zip(sections).filter(crosses).map(move |(number, _)| (slot, number))
        })
    };
    let crossings: Vec<(u32, u32)> = match chunks.len() {
        PARALLEL_FROM.. => chunks.par_iter().with_min_len(64).flat_map_iter(crossings).collect(),
        _ => chunks.iter().flat_map(crossings).collect(),
    };
    let cap = |&(slot, number): &(u32, u32)| {
        let is_opaque = |item: &&Item| posed.scene.render_list().state(item).blend.is_opaque();
        let items: Vec<Item> = posed.items_at(slot).filter(is_opaque).copied().collect();
        Some(((slot, number), cap_of(posed, &items, number, &sections[number as usize])?))
    };
    if crossings.len() > 1 {
        crossings.par_iter().filter_map(cap).collect()
    } else {
        crossings.iter().filter_map(cap).collect()
    }
}

/// The cap of the items of one slot, which together make one solid: files split a solid where its material changes.
fn cap_of(posed: &Posed<'_>, items: &[Item], number: u32, section: &Section) -> Option<Cap> {
    let (list, slot) = (posed.scene.render_list(), items.first()?.slot);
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
    let vertex = |[at, way]: &[DVec3; 2]| Vertex {
        position: at.as_vec3(),
        slot,
        material,
        section: number,
        outwards: pack_direction(way.as_vec3()),
    };
    Some(Cap {
        render_layer: traits.render_layer,
        layers: traits.layers,
        place: (number, item.key()),
        area: area * world.matrix3.determinant().abs() * section.normal.length() / plane.truncate().length(),
        bounds: Aabb::from_points(corners.iter().map(|[at, _]| world.transform_point3(*at))),
        vertices: corners.iter().map(vertex).collect(),
    })
}
