//! Where a pick lies on a mesh.

use glam::{DVec3, Vec2};

use super::{Scene, StepPose};
use crate::error::Result;
use crate::handle::NodeId;
use crate::mesh::Topology;
use crate::node::Part;

/// A point of a triangle.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct MeshPoint {
    /// Which of the node's meshes it is on, with its material.
    pub part: Part,
    /// The indices of the triangle's vertices.
    pub vertices: [u32; 3],
    /// Where those are in the world, as they are posed.
    pub corners: [DVec3; 3],
    /// The weight of each. They add up to 1.
    pub barycentrics: DVec3,
    /// In each set of texture coordinates that the mesh has, before any texture's transform.
    pub uvs: [Option<Vec2>; 2],
}

/// A primitive of one part: its vertices, where they are, their weights at a point, and how far that is from the primitive.
pub(super) struct Located<'a> {
    pub(super) vertices: &'a [u32],
    corners: Vec<DVec3>,
    pub(super) weights: DVec3,
    pub(super) apart: f64,
}

impl Scene {
    /// The point of a node's triangle, or of an instance's, that is at a position in the world, as a pick reports them. `None` if
    /// it has no such triangle.
    #[doc(hidden)]
    pub fn mesh_point(
        &self,
        node: NodeId,
        instance: Option<u32>,
        triangle: u32,
        position: DVec3,
    ) -> Result<Option<MeshPoint>> {
        let slot = self.placed_slot(node, instance)?;
        let is_triangles = |part: &Part| self.mesh(part.mesh).is_ok_and(|mesh| mesh.topology == Topology::Triangles);
        let parts = self.parts_at(node.index()).filter(is_triangles);
        let all = parts.filter_map(|part| Some((part, self.locate(slot, part, triangle as usize, position)?)));
        let Some((part, found)) = all.min_by(|a, b| a.1.apart.total_cmp(&b.1.apart)) else { return Ok(None) };

        let (vertices, weights) = ([0, 1, 2].map(|corner| found.vertices[corner]), found.weights.as_vec3());
        let uv_in =
            |set: &Vec<Vec2>| (0..3).map(|corner| Some(*set.get(vertices[corner] as usize)? * weights[corner])).sum();
        let (corners, uvs) =
            ([0, 1, 2].map(|corner| found.corners[corner]), self.mesh(part.mesh)?.uvs.each_ref().map(uv_in));
        Ok(Some(MeshPoint { part, vertices, corners, barycentrics: found.weights, uvs }))
    }

    /// That of an instance if it is there, or else the node's.
    pub(crate) fn placed_slot(&self, node: NodeId, instance: Option<u32>) -> Result<u32> {
        let slot = self.slots.resolve(node)?;
        Ok(instance.and_then(|index| self.slots.instance_at(slot, index)).unwrap_or(slot))
    }

    pub(super) fn locate(&self, slot: u32, part: Part, primitive: usize, position: DVec3) -> Option<Located<'_>> {
        let (posed, mesh) = (self.posed(StepPose::Interpolated), self.mesh(part.mesh).ok()?);
        let vertices =
            mesh.levels().flat_map(|indices| indices.chunks(mesh.topology.corners() as usize)).nth(primitive)?;
        let corners = Vec::from_iter(vertices.iter().map(|&vertex| posed.vertex_in_world(slot, mesh, vertex)));
        let (weights, apart) = weights_of(corners.iter().copied(), position);
        Some(Located { vertices, corners, weights, apart })
    }
}

impl super::Posed<'_> {
    /// Where a vertex of one of a slot's meshes is drawn.
    pub(crate) fn vertex_in_world(&self, slot: u32, mesh: &crate::mesh::Mesh, vertex: u32) -> DVec3 {
        let deformation = self.deformation_index(slot).map(|index| &self.deformations()[index]);
        let local =
            deformation.map_or(mesh.positions[vertex as usize].as_dvec3(), |it| it.position(mesh, vertex as usize));
        self.world_from_local(slot).transform_point3(local)
    }
}

/// The weights of up to three corners at about the nearest point to another, and how far apart those two are.
pub(super) fn weights_of(corners: impl Iterator<Item = DVec3>, point: DVec3) -> (DVec3, f64) {
    let corners = Vec::from_iter(corners.map(|corner| corner - point));
    let weights = match corners[..] {
        [a, b, c] => DVec3::from([b.cross(c), c.cross(a), a.cross(b)].map(|area| area.dot((b - a).cross(c - a)))),
        [a, b] => DVec3::new(b.dot(b - a), a.dot(a - b), 0.0),
        _ => DVec3::X,
    };
    let weights = weights.max(DVec3::ZERO);
    let weights = Some(weights / weights.element_sum()).filter(|weights| weights.is_finite()).unwrap_or(DVec3::X);
    (weights, corners.iter().zip(weights.to_array()).map(|(corner, weight)| corner * weight).sum::<DVec3>().length())
}
