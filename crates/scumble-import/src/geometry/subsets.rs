//! Takes some of a mesh's primitives, with only the vertices that they use.

use scumble_scene::Mesh;
use scumble_scene::internal::methods::*;

const UNUSED: u32 = u32::MAX;

/// Numbers the vertices of one subset after another, each in time that follows its own size and not the whole's.
pub(crate) struct Renumbering(Vec<u32>);

impl Renumbering {
    pub fn new(vertex_count: usize) -> Self {
        Self(vec![UNUSED; vertex_count])
    }

    /// Renumbers `indices` from 0, in the order of first use. Returns the old number of each vertex.
    pub fn apply(&mut self, indices: &mut [u32]) -> Vec<u32> {
        let mut used = Vec::new();
        for index in indices {
            let new = &mut self.0[*index as usize];
            if *new == UNUSED {
                *new = used.len() as u32;
                used.push(*index);
            }
            *index = *new;
        }
        for &old in &used {
            self.0[old as usize] = UNUSED;
        }
        used
    }
}

/// Splits a mesh of positions, normals, texture coordinates, colours and scalars into `count` meshes. `subset_of` says which
/// one each primitive goes to.
pub(crate) fn split(mesh: Mesh, subset_of: &[u32], count: usize) -> Vec<Mesh> {
    if count == 1 {
        return vec![mesh];
    }
    let mut subsets = vec![Mesh::default().with_topology(mesh.topology); count];
    for (primitive, &subset) in mesh.indices.chunks(mesh.topology.corners() as usize).zip(subset_of) {
        subsets[subset as usize].indices.extend(primitive);
    }
    if !mesh.face_scalars.is_empty() {
        let mut faces = vec![Vec::new(); count];
        subset_of.iter().enumerate().for_each(|(face, &subset)| faces[subset as usize].push(face));
        for (subset, own) in subsets.iter_mut().zip(faces) {
            subset.face_scalars = mesh.face_scalars.iter().map(|all| all.select(own.iter().copied())).collect();
        }
    }
    let mut renumbering = Renumbering::new(mesh.positions.len());
    for subset in &mut subsets {
        let used = renumbering.apply(&mut subset.indices);
        subset.positions = pick(&mesh.positions, &used);
        subset.normals = pick(&mesh.normals, &used);
        subset.uvs[0] = pick(&mesh.uvs[0], &used);
        subset.colors = pick(&mesh.colors, &used);
        subset.scalars =
            mesh.scalars.iter().map(|all| all.select(used.iter().map(|&vertex| vertex as usize))).collect();
    }
    subsets
}

/// An attribute's values at some vertices, or none if it is absent.
fn pick<T: Copy>(attribute: &[T], vertices: &[u32]) -> Vec<T> {
    vertices.iter().filter_map(|&vertex| attribute.get(vertex as usize).copied()).collect()
}
