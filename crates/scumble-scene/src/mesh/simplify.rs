//! Halves one patch of a mesh, and measures how far that moves it.

use glam::Vec3;
use optimesh::simplifier::{self, Attributes, SimplifyTarget, VertexData};
use rustc_hash::FxHashMap;

use super::Mesh;
use super::deviation::farthest_vertex;

/// A patch that keeps more than this share of its triangles is left as it is.
const LEAST_GAIN: f32 = 0.85;
/// A mesh is not simplified to fewer triangles than this.
const COARSEST: usize = 24;
/// How much a change in the normal and in the colour counts, beside one in position.
const WEIGHTS: [f32; 6] = [0.25, 0.25, 0.25, 1.0, 1.0, 1.0];

pub(super) struct Simplified {
    pub(super) triangles: Vec<[u32; 3]>,
    /// No vertex of the patch is farther than this from them.
    pub(super) error: f32,
}

/// Some triangles of a mesh, with their vertices numbered anew.
pub(super) struct Patch {
    /// Their numbers in the mesh.
    pub(super) vertices: Vec<u32>,
    /// Without those that have a corner that is not finite.
    triangles: Vec<[u16; 3]>,
}

impl Patch {
    /// Of at most 21,845 triangles.
    pub(super) fn new(mesh: &Mesh, count: usize, triangles: impl Iterator<Item = [u32; 3]>) -> Self {
        let mut numbers = FxHashMap::with_capacity_and_hasher(count, Default::default());
        let mut patch = Self { vertices: Vec::new(), triangles: Vec::with_capacity(count) };
        triangles.for_each(|corners| {
            let number = |vertex: u32| {
                *numbers.entry(vertex).or_insert_with(|| {
                    patch.vertices.push(vertex);
                    patch.vertices.len() as u16 - 1
                })
            };
            if corners.iter().all(|&vertex| mesh.positions[vertex as usize].is_finite()) {
                patch.triangles.push(corners.map(number));
            }
        });
        patch
    }
}

/// Keeps about half of a patch's triangles, over the same vertices. `None` if too few can go.
pub(super) fn halve(mesh: &Mesh, patch: &Patch, is_locked: impl Fn(u32) -> bool) -> Option<Simplified> {
    if patch.triangles.len() <= COARSEST {
        return None;
    }
    let vertices = &patch.vertices;
    let indices = Vec::from_iter(patch.triangles.as_flattened().iter().map(|&number| u32::from(number)));
    let positions = Vec::from_iter(vertices.iter().map(|&vertex| mesh.positions[vertex as usize]));
    let looks = Vec::from_iter(vertices.iter().map(|&vertex| {
        let normal = mesh.normals.get(vertex as usize).map_or(Vec3::ZERO, |normal| normal.normalize_or_zero());
        let [red, green, blue, _] = mesh.colors.get(vertex as usize).copied().unwrap_or_default();
        [normal.x, normal.y, normal.z, red, green, blue]
    }));
    let mut locks =
        Vec::from_iter(vertices.iter().map(|&it| simplifier::SIMPLIFY_VERTEX_LOCK * u8::from(is_locked(it))));
    protect_seams(mesh, vertices, &mut locks);

    let count = if mesh.colors.is_empty() { 3 * usize::from(!mesh.normals.is_empty()) } else { 6 };
    let mut kept = vec![0; indices.len()];
    let (length, estimate) = simplifier::simplify_with_attributes(
        &mut kept,
        &indices,
        &VertexData { positions: bytemuck::cast_slice(&positions), count: positions.len(), stride: size_of::<Vec3>() },
        &Attributes { data: looks.as_flattened(), stride: size_of_val(&looks[0]), weights: &WEIGHTS[..count], count },
        Some(&locks),
        &SimplifyTarget {
            target_index_count: indices.len() / 6 * 3,
            target_error: f32::MAX,
            options: simplifier::SIMPLIFY_ERROR_ABSOLUTE | simplifier::SIMPLIFY_PERMISSIVE,
        },
    );
    let kept: &[[u32; 3]] = kept[..length].as_chunks().0;
    if kept.is_empty() || length as f32 > LEAST_GAIN * indices.len() as f32 {
        return None;
    }
    // The simplifier's own figure is only a mean.
    let error = farthest_vertex(&positions, indices.as_chunks().0, kept, estimate);
    let triangles = kept.iter().map(|corners| corners.map(|number| vertices[number as usize])).collect();
    error.is_finite().then_some(Simplified { triangles, error })
}

/// Creases may be smoothed over, but where texture coordinates jump, a triangle across the seam would show the whole image.
fn protect_seams(mesh: &Mesh, vertices: &[u32], locks: &mut [u8]) {
    for uvs in mesh.uvs.iter().filter(|uvs| !uvs.is_empty()) {
        let mut firsts = FxHashMap::default();
        for (number, &vertex) in vertices.iter().enumerate() {
            let first = *firsts.entry(mesh.positions[vertex as usize].to_array().map(f32::to_bits)).or_insert(number);
            if uvs[vertex as usize] != uvs[vertices[first] as usize] {
                [first, number].into_iter().for_each(|it| locks[it] |= simplifier::SIMPLIFY_VERTEX_PROTECT);
            }
        }
    }
}
