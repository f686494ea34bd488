//! How a mesh lies in the pool. `geometry.wesl` reads it.

use std::ops::Range;

use glam::{Vec2, Vec3};
use scumble_scene::internal::methods::*;
use scumble_scene::internal::{CLUSTER, Clusters, MeshRecord};
use scumble_scene::{Mesh, Topology};

use super::clusters::{CLUSTER_ROWS, cluster_rows};
use super::rows::{Row, floats, halves, on_octahedron, section_of, vector_and};

// Its sections, in order.
const HEADER: usize = 0;
const INDICES: usize = 1;
const EDGE_FACES: usize = 2;
const POSITIONS: usize = 3;
const UVS: usize = 4;
const EXTRAS: usize = 5;
const JOINTS: usize = 6;
const MORPHS: usize = 7;
const ORDERS: usize = 8;
const CLUSTERS: usize = 9;

/// The last row of the header, which says where its scalars are once a colour map needs them.
pub(super) const SCALARS_ROW: u64 = 2;

/// One level of detail of a mesh in the pool.
#[derive(Debug, Clone)]
pub(crate) struct Level {
    /// Its words.
    pub(crate) indices: Range<u32>,
    /// The row of its first cluster, and how many it has. Lines and points have none.
    pub(crate) first_cluster: u32,
    pub(crate) cluster_count: u32,
}

/// Of each level of detail.
pub(super) fn clusters_of(mesh: &Mesh) -> Vec<Clusters> {
    let triangles = mesh.levels().map(|indices| if mesh.topology == Topology::Triangles { indices } else { &[] });
    triangles.map(|indices| Clusters::new(&mesh.positions, indices)).collect()
}

/// The rows of one mesh, in any order.
pub(super) struct MeshRows<'a> {
    record: &'a MeshRecord,
    clusters: &'a [Clusters],
    /// The rows up to the end of each section.
    ends: [usize; CLUSTERS + 1],
    /// For each vertex and morph target.
    morph_rows: usize,
}

impl<'a> MeshRows<'a> {
    pub(super) fn new(record: &'a MeshRecord, clusters: &'a [Clusters]) -> Self {
        let (mesh, mut end) = (&record.mesh, 0);
        let has_directions = mesh.morph_targets.iter().any(|it| !it.normals.is_empty() || !it.tangents.is_empty());
        let morph_rows = 1 + usize::from(has_directions);
        let sections = [
            SCALARS_ROW as usize + 1,
            mesh.levels().map(<[u32]>::len).sum::<usize>().div_ceil(4),
            record.edge_faces.len(),
            mesh.positions.len(),
            mesh.uvs[0].len().max(mesh.uvs[1].len()),
            mesh.tangents.len().max(mesh.colors.len()),
            mesh.joints.len(),
            mesh.positions.len() * mesh.morph_targets.len() * morph_rows,
            clusters.iter().map(|level| level.order.len()).sum::<usize>().div_ceil(4),
            clusters.iter().map(|level| level.all.len()).sum::<usize>() * CLUSTER_ROWS,
        ];
        let ends = sections.map(|rows| {
            end += rows;
            end
        });
        Self { record, clusters, ends, morph_rows }
    }

    pub(super) fn len(&self) -> usize {
        self.ends[CLUSTERS]
    }

    fn section(&self, section: usize) -> Range<u32> {
        self.ends[section - 1] as u32..self.ends[section] as u32
    }

    /// Its levels, if its first row is at `start`.
    pub(super) fn levels(&self, start: u32) -> Vec<Level> {
        self.placed_levels(start).map(|(level, ..)| level).collect()
    }

    /// Each level with its clusters, and the words of their order.
    fn placed_levels(&self, start: u32) -> impl Iterator<Item = (Level, &'a Clusters, Range<u32>)> {
        let [indices, orders, mut next_cluster] = [INDICES, ORDERS, CLUSTERS].map(|it| start + self.section(it).start);
        let (mut indices, mut order) = (0..4 * indices, 0..4 * orders);
        self.record.mesh.levels().zip(self.clusters).map(move |(own, clusters)| {
            indices = indices.end..indices.end + own.len() as u32;
            order = order.end..order.end + clusters.order.len() as u32;
            let (first_cluster, cluster_count) = (next_cluster, clusters.all.len() as u32);
            next_cluster += cluster_count * CLUSTER_ROWS as u32;
            (Level { indices: indices.clone(), first_cluster, cluster_count }, clusters, order.clone())
        })
    }

    /// The rows of some vertices in each stream that can be overwritten.
    pub(super) fn of_vertices(&self, vertices: &Range<u32>) -> impl Iterator<Item = Range<u32>> {
        let streams = [POSITIONS, UVS, EXTRAS].map(|it| self.section(it)).into_iter().filter(|rows| !rows.is_empty());
        streams.map(|rows| rows.start + vertices.start..rows.start + vertices.end)
    }

    /// One of its rows, if the first is at `start`.
    #[inline]
    pub(super) fn row(&self, start: u32, row: usize) -> Row {
        let mesh = &self.record.mesh;
        let at = |values: &[Vec3], i: usize| values.get(i).copied().unwrap_or_default();
        let stream =
            |section| Some(self.section(section)).filter(|rows| !rows.is_empty()).map_or(0, |it| start + it.start);
        match section_of(&self.ends, row) {
            (HEADER, 0) => [POSITIONS, UVS, EXTRAS, JOINTS].map(stream),
            (HEADER, 2) => Row::default(),
            (HEADER, _) => {
                let joint_sets = mesh.joints.len() / mesh.positions.len();
                [stream(MORPHS), joint_sets as u32, mesh.morph_targets.len() as u32, self.morph_rows as u32]
            }
            (INDICES, i) if let Some(whole) = mesh.indices.as_chunks().0.get(i) => *whole,
            (INDICES, i) => {
                let mut rest = mesh.levels().flatten().skip(4 * i);
                std::array::from_fn(|_| rest.next().copied().unwrap_or(0))
            }
            (EDGE_FACES, i) => bytemuck::cast(self.record.edge_faces[i]),
            (POSITIONS, i) => vector_and(mesh.positions[i], pack_direction(at(&mesh.normals, i))),
            (UVS, i) => {
                let [first, second] = mesh.uvs.each_ref().map(|set| set.get(i).copied().unwrap_or_default());
                floats([first.x, first.y, second.x, second.y])
            }
            (EXTRAS, i) => {
                let [x, y, z, sign] = mesh.tangents.get(i).copied().unwrap_or_default();
                let [red_green, blue_alpha] = halves(mesh.colors.get(i).copied().unwrap_or([1.0; 4]));
                [pack_direction(Vec3::new(x, y, z)), 1f32.copysign(sign).to_bits(), red_green, blue_alpha]
            }
            (JOINTS, i) => bytemuck::cast([mesh.joints[i], mesh.weights[i].map(|it| (it * 65535.0).round() as u16)]),
            (MORPHS, i) => {
                let (number, targets) = (i / self.morph_rows, &mesh.morph_targets);
                let (vertex, target) = (number / targets.len(), &targets[number % targets.len()]);
                let offsets = |values| halves(at(values, vertex).extend(0.0).into());
                match i % self.morph_rows {
                    0 => vector_and(at(&target.positions, vertex), 0),
                    _ => bytemuck::cast([offsets(&target.normals), offsets(&target.tangents)]),
                }
            }
            (ORDERS, _) => [0, 1, 2, 3].map(|i| {
                let word = 4 * (start + row as u32) + i;
                let found = self.placed_levels(start).find(|(.., order)| order.contains(&word));
                found
                    .map_or(0, |(level, own, order)| level.indices.start + 3 * own.order[(word - order.start) as usize])
            }),
            _ => {
                let row = start + row as u32;
                let found = self.placed_levels(start).take_while(|(level, ..)| level.first_cluster <= row).last();
                let (level, own, order) = found.expect("the first level's clusters start the section");
                let row = (row - level.first_cluster) as usize;
                let first = (row / CLUSTER_ROWS * CLUSTER) as u32;
                let first_word = if order.is_empty() { level.indices.start + 3 * first } else { order.start + first };
                let count = (level.indices.len() as u32 / 3 - first).min(CLUSTER as u32);
                cluster_rows(&own.all[row / CLUSTER_ROWS], first_word, count, !order.is_empty())[row % CLUSTER_ROWS]
            }
        }
    }
}

/// The octahedral code that `unpack_direction` in `gpu/math.wesl` reads.
pub(crate) fn pack_direction(direction: Vec3) -> u32 {
    let code = |folded: Vec2| bytemuck::cast(folded.to_array().map(|value| (value * 32767.0).round() as i16));
    on_octahedron(direction).map_or(0x8000_8000, code)
}
