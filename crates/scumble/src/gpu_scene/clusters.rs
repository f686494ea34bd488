//! How clusters, and a hierarchy of them, lie in the pool. `clusters.wesl` reads both.

use glam::Vec3;
use scumble_scene::internal::{Cluster, Deviation, Hierarchy, LodCluster};

use super::rows::{Row, floats, on_octahedron, section_of, vector_and};

pub(super) const CLUSTER_ROWS: usize = 2;
const LOD_CLUSTER_ROWS: usize = 5;
/// In radians. It covers the rounding of a cone's axis, and triangles that are turned over as their corners snap to subpixels.
const CONE_MARGIN: f32 = 0.05;

/// A cluster whose `count` triangles start at a word of the pool. If it `is_ordered`, those words say where their indices are.
pub(super) fn cluster_rows(cluster: &Cluster, first_word: u32, count: u32, is_ordered: bool) -> [Row; CLUSTER_ROWS] {
    let [x, y] = on_octahedron(cluster.axis).unwrap_or_default().to_array().map(|it| (it * 127.0).round() as i8 as u8);
    let angle = (cluster.spread.clamp(-1.0, 1.0).acos() + CONE_MARGIN).min(std::f32::consts::FRAC_PI_2);
    let sine = if cluster.axis == Vec3::ZERO { u8::MAX } else { (angle.sin() * 255.0).ceil() as u8 };
    let rest = u32::from_le_bytes([x, y, sine, count as u8 | u8::from(is_ordered) << 7]);
    [vector_and(cluster.center, first_word), vector_and(cluster.half_extent, rest)]
}

/// The rows of a hierarchy: two of its own, one for each level, its clusters, its order, and its coarser triangles.
pub(super) struct HierarchyRows<'a> {
    hierarchy: &'a Hierarchy,
    /// The word at which the mesh's indices start.
    first_index: u32,
    ends: [usize; 5],
    /// The clusters up to the end of each level.
    level_ends: Vec<usize>,
}

impl<'a> HierarchyRows<'a> {
    pub(super) fn new(hierarchy: &'a Hierarchy, first_index: u32) -> Self {
        let Hierarchy { order, triangles, levels, .. } = hierarchy;
        let level_ends =
            Vec::from_iter(levels.iter().scan(0, |end, level| Some(*end + level.len()).inspect(|new| *end = *new)));
        let (clusters, mut end) = (level_ends[levels.len() - 1], 0);
        let rows =
            [2, levels.len(), clusters * LOD_CLUSTER_ROWS, order.len().div_ceil(4), (3 * triangles.len()).div_ceil(4)];
        let ends = rows.map(|rows| {
            end += rows;
            end
        });
        Self { hierarchy, first_index, ends, level_ends }
    }

    pub(super) fn len(&self) -> usize {
        self.ends[4]
    }

    pub(super) fn cluster_count(&self) -> u32 {
        self.level_ends[self.level_ends.len() - 1] as u32
    }

    /// One of its rows, if the first is at `start`.
    #[inline]
    pub(super) fn row(&self, start: u32, row: usize) -> Row {
        let (Hierarchy { order, triangles, levels, sphere }, after) =
            (self.hierarchy, |section: usize| start + self.ends[section] as u32);
        let words =
            |row: usize, word: &dyn Fn(usize) -> Option<u32>| [0, 1, 2, 3].map(|i| word(4 * row + i).unwrap_or(0));
        match section_of(&self.ends, row) {
            (0, 0) => floats(*sphere),
            (0, _) => [levels.len() as u32, after(1), 0, 0],
            (1, level) => {
                let least = levels[level].iter().map(|it| it.own.error).fold(f32::INFINITY, f32::min);
                let most = levels[level].iter().map(|it| it.coarser.error.min(f32::MAX)).fold(0.0, f32::max);
                let end = self.level_ends[level];
                [(end - levels[level].len()) as u32, end as u32, least.to_bits(), most.to_bits()]
            }
            (2, row) => {
                let (level, number) = section_of(&self.level_ends, row / LOD_CLUSTER_ROWS);
                let LodCluster { bounds, first, count, own, coarser } = &levels[level][number];
                let first_word = if level == 0 { 4 * after(2) + first } else { 4 * after(3) + 3 * first };
                let error = |deviation: &Deviation| deviation.error.min(f32::MAX);
                match row % LOD_CLUSTER_ROWS {
                    row @ 0..CLUSTER_ROWS => cluster_rows(bounds, first_word, *count, level == 0)[row],
                    2 => floats(own.sphere),
                    3 => floats(coarser.sphere),
                    _ => floats([error(own), error(coarser), 0.0, 0.0]),
                }
            }
            (3, row) => words(row, &|place| Some(self.first_index + 3 * order.get(place)?)),
            (_, row) => words(row, &|place| triangles.as_flattened().get(place).copied()),
        }
    }
}
