//! How the scalars of a mesh lie in the pool: a directory, and then their values. `scalars.wesl` reads them.

use std::borrow::Cow;
use std::hash::BuildHasher;

use scumble_scene::internal::methods::*;
use scumble_scene::{ColorScale, Mesh, Scalars};

use super::color_maps::{offset_of, range_row, split, stored};
use super::rows::{Row, section_of};

/// For each in the directory: what it is, its linear range, and that on a log scale.
const ENTRY_ROWS: usize = 3;

/// The number by which shaders know a name. 0 stands for whichever scalars come first.
pub(super) fn number_of(name: Option<&str>) -> u32 {
    name.map_or(0, |name| (rustc_hash::FxBuildHasher.hash_one(name) as u32).max(1))
}

pub(super) struct ScalarRows<'a> {
    /// Each with its offset. Those of the vertices come first.
    all: Vec<(Cow<'a, Scalars>, f64)>,
    of_vertices: usize,
    /// The rows up to the end of the directory, and of each one's values.
    ends: Vec<usize>,
}

/// A face of a coarser level has the value of one at full detail that touches its first corner.
fn at_every_level<'a>(mesh: &Mesh, scalars: &'a Scalars) -> Cow<'a, Scalars> {
    if mesh.lods.is_empty() {
        return Cow::Borrowed(scalars);
    }
    let (corners, mut touching) = (mesh.topology.corners() as usize, vec![usize::MAX; mesh.positions.len()]);
    for (place, &vertex) in mesh.indices.iter().enumerate() {
        touching[vertex as usize] = place / corners;
    }
    let coarser =
        mesh.levels().skip(1).flat_map(|indices| indices.chunks(corners)).map(|face| touching[face[0] as usize]);
    Cow::Owned(scalars.select((0..mesh.indices.len() / corners).chain(coarser)))
}

impl<'a> ScalarRows<'a> {
    pub(super) fn new(mesh: &'a Mesh) -> Self {
        let of_faces = mesh.face_scalars.iter().map(|scalars| (at_every_level(mesh, scalars), offset_of(scalars)));
        let all = Vec::from_iter(mesh.scalars.iter().map(|it| (Cow::Borrowed(it), offset_of(it))).chain(of_faces));
        let faces = mesh.levels().map(<[u32]>::len).sum::<usize>() / mesh.topology.corners() as usize;
        let mut ends = vec![ENTRY_ROWS * all.len()];
        for number in 0..all.len() {
            ends.push(
                ends[number] + if number < mesh.scalars.len() { mesh.positions.len() } else { faces }.div_ceil(4),
            );
        }
        Self { all, of_vertices: mesh.scalars.len(), ends }
    }

    pub(super) fn len(&self) -> usize {
        self.ends[self.all.len()]
    }

    /// The last row of its mesh's header, if its own first is at `start`.
    pub(super) fn header(&self, start: u32) -> Row {
        [start, self.all.len() as u32, self.of_vertices as u32, 0]
    }

    /// One of its rows, if the first is at `start`.
    pub(super) fn row(&self, start: u32, row: usize) -> Row {
        let (section, row) = section_of(&self.ends, row);
        if let Some((scalars, offset)) = section.checked_sub(1).map(|number| &self.all[number]) {
            return [0, 1, 2, 3].map(|i| stored(scalars.values().get(4 * row + i), *offset).to_bits());
        }
        let (number, (scalars, offset)) = (row / ENTRY_ROWS, &self.all[row / ENTRY_ROWS]);
        let ([least, greatest, least_positive], [high, low]) = (scalars.extremes(), split(*offset));
        let range = |scale, least: f64| range_row(scale, if least <= greatest { [least, greatest] } else { [1.0; 2] });
        match row % ENTRY_ROWS {
            0 => [number_of(Some(scalars.name())), 4 * (start + self.ends[number] as u32), high, low],
            1 => range(ColorScale::Linear, least),
            _ => range(ColorScale::Log, least_positive),
        }
    }
}
