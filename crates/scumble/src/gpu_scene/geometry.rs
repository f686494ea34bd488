//! One pool for the vertices and indices of all meshes, so that a change of mesh needs no change of binding.
//!
//! A mesh is uploaded when a node first shows it, and stays until the scene removes it.

use std::ops::Range;

use glam::{Vec2, Vec3};
use range_alloc::RangeAllocator;
use scumble_scene::internal::MeshRecord;
use scumble_scene::internal::methods::*;
use scumble_scene::{Mesh, Scene, Topology};

use super::rows::{ROW, Row, floats, halves, vector_and};
use crate::error::{Error, Result};
use crate::gpu::{GrowingBuffer, Recorder};

/// The rows whose words an index of 32 bits can reach.
const MAX_ROWS: u64 = 1 << 30;

/// One level of detail of a mesh in the pool.
#[derive(Debug, Clone)]
pub(crate) struct Level {
    /// Its words in the pool.
    pub(crate) indices: Range<u32>,
    /// Infinite for lines and points, and for a mesh with a vertex that is not finite.
    pub(crate) longest_edge: f32,
}

struct Resident {
    stamp: u64,
    rows: Range<u64>,
    levels: Vec<Level>,
}

pub(crate) struct Geometry {
    pub(super) headers: GrowingBuffer,
    pub(super) pool: GrowingBuffer,
    allocator: RangeAllocator<u64>,
    resident: Vec<Option<Resident>>,
    /// The stamps of the scene's meshes and of its structure.
    seen: Option<(u64, u64)>,
}

impl Default for Geometry {
    fn default() -> Self {
        Self {
            headers: GrowingBuffer::windowed("meshes", wgpu::BufferUsages::empty()),
            pool: GrowingBuffer::windowed("vertices and indices", wgpu::BufferUsages::INDEX),
            // Row 0 stands for a stream that a mesh lacks.
            allocator: RangeAllocator::new(1..MAX_ROWS),
            resident: Vec::new(),
            seen: None,
        }
    }
}

impl Geometry {
    /// The index buffer of every mesh.
    pub(crate) fn indices(&self) -> &wgpu::Buffer {
        self.pool.get()
    }

    /// A level of a mesh that is in the render list.
    #[inline]
    pub(crate) fn level(&self, mesh: u32, lod: u8) -> &Level {
        &self.resident[mesh as usize].as_ref().expect("the meshes in use were uploaded").levels[usize::from(lod)]
    }

    /// Takes rows of the pool for something other than a mesh.
    pub(crate) fn allocate(&mut self, recorder: &mut Recorder<'_>, what: &str, rows: u64) -> Result<Range<u64>> {
        let rows = self.find_room(rows, || what.into())?;
        self.pool.reserve(recorder, rows.end * ROW).inspect_err(|_| self.allocator.free_range(rows.clone()))?;
        Ok(rows)
    }

    /// Gives back rows that were [allocated](Self::allocate).
    pub(crate) fn free(&mut self, rows: Range<u64>) {
        if !rows.is_empty() {
            self.allocator.free_range(rows);
        }
    }

    fn find_room(&mut self, rows: u64, what: impl FnOnce() -> String) -> Result<Range<u64>> {
        self.allocator.allocate_range(rows).map_err(|_| Error::TooLarge {
            what: what(),
            needed: rows * ROW,
            limit: self.allocator.total_available() * ROW,
            unit: "bytes",
        })
    }

    pub(super) fn update(&mut self, recorder: &mut Recorder<'_>, scene: &Scene) -> Result<()> {
        let (arena, list) = (scene.mesh_arena(), scene.render_list());
        if self.seen == Some((arena.stamp(), list.structure)) {
            return Ok(());
        }
        self.resident.resize_with(arena.capacity() as usize, || None);
        for (index, resident) in (0..).zip(&mut self.resident) {
            if let Some(old) = resident.take_if(|old| arena.at(index).is_none_or(|mesh| mesh.stamp != old.stamp)) {
                self.allocator.free_range(old.rows);
            }
        }
        let missing = list.meshes.iter().filter(|&&index| self.resident[index as usize].is_none());
        let missing: Vec<_> = missing.filter_map(|&index| Some((index, arena.at(index)?))).collect();

        let mut placed = Vec::new();
        let uploaded =
            self.upload(recorder, arena.capacity(), missing.iter().map(|(i, m)| (*i, &m.value)), &mut placed);
        for ((index, stored), rows) in missing.into_iter().zip(placed) {
            match uploaded {
                Ok(()) => {
                    let levels = levels(&stored.value.mesh, rows.start as u32);
                    self.resident[index as usize] = Some(Resident { stamp: stored.stamp, rows, levels });
                }
                Err(_) => self.allocator.free_range(rows),
            }
        }
        self.seen = uploaded.is_ok().then_some((arena.stamp(), list.structure));
        uploaded
    }

    /// Finds room for the meshes, adding their rows to `placed`, and writes them there.
    fn upload<'a>(
        &mut self,
        recorder: &mut Recorder<'_>,
        capacity: u32,
        meshes: impl Iterator<Item = (u32, &'a MeshRecord)> + Clone,
        placed: &mut Vec<Range<u64>>,
    ) -> Result<()> {
        for (_, record) in meshes.clone() {
            let what = || record.mesh.name.as_ref().map_or("a mesh".into(), |name| format!("mesh {name:?}"));
            placed.push(self.find_room(stream_rows(record).iter().sum(), what)?);
        }
        let pool = self.pool.reserve(recorder, placed.iter().map(|rows| rows.end * ROW).max().unwrap_or(0))?;
        let table = self.headers.reserve(recorder, 2 * u64::from(capacity) * ROW)?;

        // Neighbours go up together, so that many small meshes need few copies.
        let (mut rows, mut headers) = (Run::default(), Run::default());
        for ((index, record), range) in meshes.zip(placed.iter()) {
            pack(record, rows.extend_at(recorder, pool, range.start)?);
            headers.extend_at(recorder, table, 2 * u64::from(index))?.extend(header(record, range.start));
        }
        rows.flush(recorder, pool)?;
        headers.flush(recorder, table)
    }
}

/// Rows that wait to be written to one place.
#[derive(Default)]
struct Run {
    start: u64,
    rows: Vec<Row>,
}

impl Run {
    /// The vector to append the rows from `start` on to.
    fn extend_at(&mut self, recorder: &mut Recorder<'_>, buffer: &wgpu::Buffer, start: u64) -> Result<&mut Vec<Row>> {
        if start != self.start + self.rows.len() as u64 || self.rows.len() > 1 << 18 {
            self.flush(recorder, buffer)?;
            self.start = start;
        }
        Ok(&mut self.rows)
    }

    fn flush(&mut self, recorder: &mut Recorder<'_>, buffer: &wgpu::Buffer) -> Result<()> {
        recorder.write(buffer, self.start * ROW, &self.rows)?;
        self.rows.clear();
        Ok(())
    }
}

fn morph_rows(mesh: &Mesh) -> usize {
    1 + usize::from(mesh.morph_targets.iter().any(|target| !target.normals.is_empty() || !target.tangents.is_empty()))
}

/// The rows of the indices, of the faces beside edges, and then of each stream in the order of `Mesh` in `geometry.wesl`.
fn stream_rows(MeshRecord { mesh, edge_faces, .. }: &MeshRecord) -> [u64; 7] {
    let vertices = mesh.positions.len();
    [
        mesh.levels().map(<[u32]>::len).sum::<usize>().div_ceil(4),
        edge_faces.len(),
        vertices,
        mesh.uvs[0].len().max(mesh.uvs[1].len()),
        mesh.tangents.len().max(mesh.colors.len()),
        mesh.joints.len(),
        vertices * mesh.morph_targets.len() * morph_rows(mesh),
    ]
    .map(|rows| rows as u64)
}

fn header(record: &MeshRecord, mut row: u64) -> [Row; 2] {
    let mesh = &record.mesh;
    let [_, _, positions, uvs, extras, joints, morphs] = stream_rows(record).map(|rows| {
        row += rows;
        if rows == 0 { 0 } else { (row - rows) as u32 }
    });
    let counts = [mesh.joints.len() / mesh.positions.len(), mesh.morph_targets.len(), morph_rows(mesh)];
    [[positions, uvs, extras, joints], [morphs, counts[0] as u32, counts[1] as u32, counts[2] as u32]]
}

fn levels(mesh: &Mesh, row: u32) -> Vec<Level> {
    let measurable = mesh.topology == Topology::Triangles && mesh.positions.iter().all(|position| position.is_finite());
    let longest = |[a, b, c]: [Vec3; 3]| a.distance_squared(b).max(b.distance_squared(c)).max(c.distance_squared(a));
    let mut end = 4 * row;
    let level = |indices: &[u32]| {
        end += indices.len() as u32;
        let triangles = indices.as_chunks().0.iter().map(|corners| corners.map(|i| mesh.positions[i as usize]));
        let longest_edge = if measurable { triangles.map(longest).fold(0.0, f32::max).sqrt() } else { f32::INFINITY };
        Level { indices: end - indices.len() as u32..end, longest_edge }
    };
    mesh.levels().map(level).collect()
}

fn pack(record: &MeshRecord, rows: &mut Vec<Row>) {
    let mesh = &record.mesh;
    let [index_rows, _, _, uv_rows, extra_rows, ..] = stream_rows(record).map(|rows| rows as usize);
    let mut indices = mesh.levels().flatten().copied();
    rows.extend((0..index_rows).map(|_| std::array::from_fn(|_| indices.next().unwrap_or(0))));
    rows.extend_from_slice(bytemuck::cast_slice(&record.edge_faces));

    let at = |values: &[Vec3], i: usize| values.get(i).copied().unwrap_or_default();
    let vertices = 0..mesh.positions.len();
    rows.extend(vertices.clone().map(|i| vector_and(mesh.positions[i], pack_direction(at(&mesh.normals, i)))));
    rows.extend((0..uv_rows).map(|i| {
        let [first, second] = mesh.uvs.each_ref().map(|set| set.get(i).copied().unwrap_or_default());
        floats([first.x, first.y, second.x, second.y])
    }));
    rows.extend((0..extra_rows).map(|i| {
        let [x, y, z, sign] = mesh.tangents.get(i).copied().unwrap_or_default();
        let [red_green, blue_alpha] = halves(mesh.colors.get(i).copied().unwrap_or([1.0; 4]));
        [pack_direction(Vec3::new(x, y, z)), 1f32.copysign(sign).to_bits(), red_green, blue_alpha]
    }));
    rows.extend(mesh.joints.iter().zip(&mesh.weights).map(|(&joints, weights)| {
        bytemuck::cast::<_, Row>([joints, weights.map(|weight| (weight * 65535.0).round() as u16)])
    }));
    let with_directions = morph_rows(mesh) == 2;
    for (i, target) in vertices.flat_map(|i| mesh.morph_targets.iter().map(move |target| (i, target))) {
        rows.push(vector_and(at(&target.positions, i), 0));
        if with_directions {
            let offsets = [&target.normals, &target.tangents].map(|values| halves(at(values, i).extend(0.0).into()));
            rows.push(bytemuck::cast(offsets));
        }
    }
}

/// The octahedral code that `unpack_direction` in `gpu/math.wesl` reads.
fn pack_direction(direction: Vec3) -> u32 {
    let on_octahedron = direction / direction.abs().element_sum();
    if !on_octahedron.is_finite() {
        return 0x8000_8000;
    }
    let Vec3 { x, y, z } = on_octahedron;
    let folded = if z < 0.0 { (1.0 - Vec2::new(y, x).abs()).copysign(Vec2::new(x, y)) } else { Vec2::new(x, y) };
    bytemuck::cast(folded.to_array().map(|value| (value * 32767.0).round() as i16))
}
