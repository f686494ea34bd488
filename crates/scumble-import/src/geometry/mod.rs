//! Makes what files leave out of their meshes: triangles from polygons, normals and tangents.

mod ears;
mod kd_tree;
pub(crate) mod normals;
pub(crate) mod polygons;
pub(crate) mod subsets;
pub(crate) mod tangents;

use bytemuck::Pod;
use glam::Vec3;
use rustc_hash::FxHashMap;
use scumble_scene::Mesh;

/// Finds the distinct positions. Returns them, and the index among them of each one given.
pub(crate) fn weld(positions: impl IntoIterator<Item = Vec3>) -> (Vec<Vec3>, Vec<u32>) {
    let (mut distinct, mut known) = (Vec::new(), FxHashMap::default());
    let index = |position: Vec3| {
        // Adding zero turns -0 into 0.
        *known.entry((position + 0.0).to_array().map(f32::to_bits)).or_insert_with(|| {
            distinct.push(position);
            distinct.len() as u32 - 1
        })
    };
    let indices = positions.into_iter().map(index).collect();
    (distinct, indices)
}

/// Turns a value for each index into a value for each vertex, by copying the vertices whose corners disagree.
pub(crate) fn per_vertex<T: Pod>(mesh: &mut Mesh, corners: &[T]) -> Vec<T> {
    let count = mesh.positions.len();
    let (mut values, mut taken) = (vec![T::zeroed(); count], vec![false; count]);
    let (mut copied, mut copies) = (Vec::new(), FxHashMap::default());
    for (index, value) in mesh.indices.iter_mut().zip(corners) {
        let (vertex, bytes) = (*index as usize, bytemuck::bytes_of(value));
        if !std::mem::replace(&mut taken[vertex], true) {
            values[vertex] = *value;
        } else if bytemuck::bytes_of(&values[vertex]) != bytes {
            *index = *copies.entry((*index, bytes)).or_insert_with(|| {
                copied.push(vertex);
                values.push(*value);
                values.len() as u32 - 1
            });
        }
    }

    fn append<T: Copy>(attribute: &mut Vec<T>, count: usize, copied: &[usize]) {
        let width = attribute.len() / count.max(1);
        copied.iter().for_each(|vertex| attribute.extend_from_within(vertex * width..(vertex + 1) * width));
    }
    let Mesh { positions, normals, tangents, uvs, colors, joints, weights, morph_targets, .. } = mesh;
    let offsets = morph_targets.iter_mut().flat_map(|to| [&mut to.positions, &mut to.normals, &mut to.tangents]);
    offsets.chain([positions, normals]).for_each(|vectors| append(vectors, count, &copied));
    [tangents, colors, weights].into_iter().for_each(|attribute| append(attribute, count, &copied));
    uvs.iter_mut().for_each(|set| append(set, count, &copied));
    append(joints, count, &copied);
    for scalars in mesh.scalars.iter_mut().filter(|_| !copied.is_empty()) {
        *scalars = scalars.select((0..count).chain(copied.iter().copied()));
    }
    values
}
