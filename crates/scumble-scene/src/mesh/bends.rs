//! How a mesh bends at each edge of each triangle.
//!
//! Files split vertices wherever a normal or a texture coordinate changes, so triangles are matched by the positions of their corners.

use std::f64::consts::PI;

use glam::DVec3;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::Mesh;

/// Vertices are matched on a grid with this many cells across the mesh, as rounding can open a seam.
const WELD_CELLS: f64 = 1_048_576.0;
/// The code of half a turn, that of an edge without exactly two faces, and the bit of one that is concave.
const HALF_TURN: u32 = 510;
const OPEN: u32 = 511;
const CONCAVE: u32 = 512;

/// The three edges of a triangle, from each corner to the next, in ten bits each. A code grows as the square root of the angle between
/// the faces' normals, and is rounded up, so that a silhouette which is found from it has no gaps.
#[derive(Debug, Clone, Copy, PartialEq, Eq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Bends(pub u32);

impl Bends {
    /// Of a triangle with no area.
    const NONE: Self = Self(1 << 31);

    /// The least code of an edge that bends by some angle or more.
    pub fn code_of(angle: f64) -> u32 {
        (((angle.abs() - 1e-5).max(0.0) / PI).sqrt() * f64::from(HALF_TURN)).ceil() as u32
    }

    /// Whether an edge is open, or has at least some code.
    pub(crate) fn reaches(self, edge: usize, code: u32) -> bool {
        self != Self::NONE && (self.0 >> (10 * edge)) & OPEN >= code
    }
}

/// For each vertex, the first that lies in its place.
pub(crate) fn welded(mesh: &Mesh) -> Vec<u32> {
    let (bounds, mut firsts) =
        (mesh.bounds(), FxHashMap::with_capacity_and_hasher(mesh.positions.len(), Default::default()));
    // The offset keeps round numbers, which seams often lie on, away from the walls of the cells.
    let cell = |point: DVec3| ((point - bounds.min) / bounds.size().max_element() * WELD_CELLS + 0.37).as_uvec3();
    (0..).zip(&mesh.positions).map(|(vertex, at)| *firsts.entry(cell(at.as_dvec3())).or_insert(vertex)).collect()
}

/// Those of each triangle at full detail.
pub fn bends_of(mesh: &Mesh) -> Vec<Bends> {
    let (welded, triangles) = (welded(mesh), &mesh.indices.as_chunks::<3>().0[..mesh.triangle_count()]);
    let corners_from = |corner: usize| {
        [0, 1, 2].map(|step| mesh.positions[triangles[corner / 3][(corner + step) % 3] as usize].as_dvec3())
    };
    let (mut all, mut edges) = (vec![Bends::NONE; triangles.len()], Vec::with_capacity(3 * triangles.len()));
    for (number, triangle) in triangles.iter().enumerate() {
        let (ends @ [i, j, k], [a, b, c]) = (triangle.map(|vertex| welded[vertex as usize]), corners_from(3 * number));
        if i != j && j != k && k != i && (b - a).cross(c - a).length_squared().is_normal() {
            all[number] = Bends(0);
            for (edge, (from, to)) in ends.into_iter().zip([j, k, i]).enumerate() {
                edges.push((from.min(to), from.max(to), (3 * number + edge) as u32));
            }
        }
    }
    let key = |&(from, to, _): &(u32, u32, u32)| u64::from(from) << 32 | u64::from(to);
    if edges.len() > 1 << 18 {
        edges.par_sort_unstable_by_key(key)
    } else {
        edges.sort_unstable_by_key(key)
    }

    // It goes by where the other face lies, and not by how that is wound.
    let code = |own: usize, other: usize| {
        let ([from, to, apex], beyond) = (corners_from(own), corners_from(other)[2]);
        let normal = (to - from).cross(apex - from).normalize();
        let outwards = (to - from).cross(normal).normalize();
        let angle = (from - beyond).dot(normal).atan2((beyond - from).dot(outwards));
        Bends::code_of(angle) | if angle < 0.0 { CONCAVE } else { 0 }
    };
    for sides in edges.chunk_by(|a, b| key(a) == key(b)) {
        for (place, &(.., own)) in sides.iter().enumerate() {
            let own = own as usize;
            let code = if sides.len() == 2 { code(own, sides[1 - place].2 as usize) } else { OPEN };
            all[own / 3].0 |= code << (10 * (own % 3));
        }
    }
    all
}
