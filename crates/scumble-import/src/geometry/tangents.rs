//! MikkTSpace tangents: those against which normal maps are baked, and which glTF prescribes where a file has none.

use bevy_mikktspace::{Geometry, TangentSpace, generate_tangents};
use glam::Vec2;
use scumble_scene::{Mesh, Topology};

use super::per_vertex;
use crate::codecs::guarded;
use crate::error::Fault;

/// Gives a mesh tangents that follow one of its sets of texture coordinates, if it has none and has all that they need.
/// A mesh that is left without them still shows its normal map, in a frame that the shader derives.
pub(crate) fn complete(mesh: &mut Mesh, uv_set: usize) {
    let uvs = &mesh.uvs[uv_set];
    let wanted = mesh.topology == Topology::Triangles && mesh.tangents.is_empty();
    let finite = || mesh.positions.iter().all(|position| position.is_finite()) && uvs.iter().all(|uv| uv.is_finite());
    if !wanted || mesh.normals.is_empty() || uvs.is_empty() || !finite() {
        return;
    }
    let mut corners = Corners { mesh, uvs, tangents: vec![[1.0, 0.0, 0.0, 1.0]; mesh.indices.len()] };
    if guarded(|| generate_tangents(&mut corners).map_err(Fault::invalid)).is_ok() {
        let tangents = corners.tangents;
        mesh.tangents = per_vertex(mesh, &tangents);
    }
}

struct Corners<'a> {
    mesh: &'a Mesh,
    uvs: &'a [Vec2],
    tangents: Vec<[f32; 4]>,
}

impl Corners<'_> {
    fn vertex(&self, face: usize, corner: usize) -> usize {
        self.mesh.indices[face * 3 + corner] as usize
    }
}

impl Geometry for Corners<'_> {
    fn num_faces(&self) -> usize {
        self.mesh.triangle_count()
    }

    fn num_vertices_of_face(&self, _: usize) -> usize {
        3
    }

    fn position(&self, face: usize, corner: usize) -> [f32; 3] {
        self.mesh.positions[self.vertex(face, corner)].into()
    }

    fn normal(&self, face: usize, corner: usize) -> [f32; 3] {
        self.mesh.normals[self.vertex(face, corner)].normalize_or_zero().into()
    }

    fn tex_coord(&self, face: usize, corner: usize) -> [f32; 2] {
        // The bitangent points up the image, and V points down it.
        let uv = self.uvs[self.vertex(face, corner)];
        [uv.x, -uv.y]
    }

    fn set_tangent(&mut self, space: Option<TangentSpace>, face: usize, corner: usize) {
        if let Some(space) = space {
            self.tangents[face * 3 + corner] = space.tangent_encoded();
        }
    }
}
