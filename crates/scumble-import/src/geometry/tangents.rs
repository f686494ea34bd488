//! MikkTSpace tangents: those against which normal maps are baked, and which glTF prescribes where a file has none.

use bevy_mikktspace::{Geometry, TangentSpace, generate_tangents};
use glam::{Vec2, Vec3};
use scumble_scene::{Mesh, Topology};

use super::{per_vertex, weld};
use crate::codecs::guarded;
use crate::error::Fault;

/// The most triangles that may meet in a point for their tangents to be averaged.
const MAX_MEETING: u32 = 256;

/// Gives a mesh tangents that follow one of its sets of texture coordinates, if it has none and has all that they need.
/// A mesh that is left without them still shows its normal map, in a frame that the shader derives.
pub(crate) fn complete(mesh: &mut Mesh, uv_set: usize) {
    let uvs = &mesh.uvs[uv_set];
    let wanted = mesh.topology == Topology::Triangles && mesh.tangents.is_empty();
    let finite = || mesh.positions.iter().all(|position| position.is_finite()) && uvs.iter().all(|uv| uv.is_finite());
    if !wanted || mesh.normals.is_empty() || uvs.is_empty() || !finite() {
        return;
    }
    let (triangles, others) = part_triangles(mesh);
    let mut corners = Corners { mesh, uvs, triangles, tangents: vec![[1.0, 0.0, 0.0, 1.0]; mesh.indices.len()] };
    for triangle in others {
        corners.set_own_tangents(triangle);
    }
    if corners.triangles.is_empty() || guarded(|| generate_tangents(&mut corners).map_err(Fault::invalid)).is_ok() {
        let tangents = corners.tangents;
        mesh.tangents = per_vertex(mesh, &tangents);
    }
}

/// The triangles for the library, and the others. It takes time with the square of the triangles that meet in a point,
/// and searches the whole mesh for each one that has two corners in one place.
fn part_triangles(mesh: &Mesh) -> (Vec<usize>, Vec<usize>) {
    let (places, place_of) = weld(mesh.positions.iter().copied());
    let mut meeting = vec![0; places.len()];
    for &index in &mesh.indices {
        meeting[place_of[index as usize] as usize] += 1;
    }
    (0..mesh.triangle_count()).partition(|triangle| {
        let [a, b, c] = [0, 1, 2].map(|corner| place_of[mesh.indices[3 * triangle + corner] as usize] as usize);
        a != b && b != c && c != a && meeting[a].max(meeting[b]).max(meeting[c]) <= MAX_MEETING
    })
}

struct Corners<'a> {
    mesh: &'a Mesh,
    uvs: &'a [Vec2],
    /// The mesh's triangle for each face that the library sees.
    triangles: Vec<usize>,
    /// For each index of the mesh.
    tangents: Vec<[f32; 4]>,
}

impl Corners<'_> {
    fn vertex(&self, face: usize, corner: usize) -> usize {
        self.mesh.indices[self.triangles[face] * 3 + corner] as usize
    }

    /// Gives a triangle's corners the direction in which U grows on it, whatever its neighbours' is.
    fn set_own_tangents(&mut self, triangle: usize) {
        let vertices @ [a, b, c] = [0, 1, 2].map(|corner| self.mesh.indices[3 * triangle + corner] as usize);
        let [first, second] = [b, c].map(|end| self.mesh.positions[end] - self.mesh.positions[a]);
        let [first_uv, second_uv] = [b, c].map(|end| self.uvs[end] - self.uvs[a]);
        let turn = first_uv.perp_dot(second_uv).signum();
        let along = (first * second_uv.y - second * first_uv.y) * turn;
        for (corner, vertex) in vertices.into_iter().enumerate() {
            let normal = self.mesh.normals[vertex].normalize_or(Vec3::Z);
            let tangent = along.reject_from_normalized(normal).normalize_or(normal.any_orthonormal_vector());
            self.tangents[3 * triangle + corner] = tangent.extend(if turn > 0.0 { -1.0 } else { 1.0 }).to_array();
        }
    }
}

impl Geometry for Corners<'_> {
    fn num_faces(&self) -> usize {
        self.triangles.len()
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
            self.tangents[self.triangles[face] * 3 + corner] = space.tangent_encoded();
        }
    }
}
