//! One pool for the vertices and indices of all meshes, so that a change of mesh needs no change of binding.
//!
//! A mesh is uploaded when a node first shows it, and stays until the scene removes it.

use std::ops::Range;

use range_alloc::RangeAllocator;
use scumble_scene::internal::methods::*;
use scumble_scene::internal::{MeshRecord, merged};
use scumble_scene::{Mesh, Scene, Topology};

use super::rows::{ROW, Row};
use super::vertices::{VERTEX_ROWS, header, pack, stream_rows};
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
    /// The same for each block of triangles, with the vertices that those reach, so that a write measures no others.
    blocks: Vec<(f32, Range<u32>)>,
}

/// The triangles in one of those blocks.
const BLOCK: usize = 1024;

impl Level {
    fn new(mesh: &Mesh, indices: &[u32], first_word: u32) -> Self {
        let reach = |block: &[u32]| {
            let (least, most) = block.iter().fold((u32::MAX, 0), |(least, most), &i| (least.min(i), most.max(i)));
            (0.0, least..most + 1)
        };
        let blocks = indices.chunks(3 * BLOCK).map(reach).collect();
        let mut level = Self { indices: first_word..first_word + indices.len() as u32, longest_edge: 0.0, blocks };
        level.measure(mesh, indices, &(0..u32::MAX));
        level
    }

    /// Measures the triangles near some vertices.
    fn measure(&mut self, mesh: &Mesh, indices: &[u32], vertices: &Range<u32>) {
        let longest = |corners: &[u32; 3]| {
            let [a, b, c] = corners.map(|i| mesh.positions[i as usize]);
            let squared = a.distance_squared(b).max(b.distance_squared(c)).max(c.distance_squared(a));
            if (a + b + c).is_finite() && mesh.topology == Topology::Triangles { squared } else { f32::INFINITY }
        };
        for ((edge, reach), block) in self.blocks.iter_mut().zip(indices.chunks(3 * BLOCK)) {
            if reach.start < vertices.end && vertices.start < reach.end {
                *edge = block.as_chunks().0.iter().map(longest).fold(0.0, f32::max).sqrt();
            }
        }
        self.longest_edge = self.blocks.iter().map(|(edge, _)| *edge).fold(0.0, f32::max);
    }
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
    /// The scene's version.
    seen: u64,
}

impl Default for Geometry {
    fn default() -> Self {
        Self {
            headers: GrowingBuffer::windowed("meshes", wgpu::BufferUsages::empty()),
            pool: GrowingBuffer::windowed("vertices and indices", wgpu::BufferUsages::INDEX),
            // Row 0 stands for a stream that a mesh lacks.
            allocator: RangeAllocator::new(1..MAX_ROWS),
            resident: Vec::new(),
            seen: 0,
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
        let changed = merged([arena.changed_since(self.seen), list.stamps.meshes.since(self.seen)]);
        self.resident.resize_with(arena.capacity() as usize, || None);
        let mut missing = Vec::new();
        for index in changed {
            let (stored, resident) = (arena.at(index), &mut self.resident[index as usize]);
            if let (Some(stored), Some(resident)) = (stored, resident.as_mut())
                && let Some(written) = stored.written_since(resident.stamp)
            {
                for [vertices, _] in written {
                    resident.rewrite(recorder, self.pool.get(), &stored.value, vertices)?;
                }
                resident.stamp = stored.stamp;
                continue;
            }
            if let Some(old) = resident.take() {
                self.allocator.free_range(old.rows);
            }
            missing.extend(stored.filter(|_| list.shows_mesh(index)).map(|stored| (index, stored)));
        }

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
        uploaded.map(|()| self.seen = scene.version())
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

fn levels(mesh: &Mesh, row: u32) -> Vec<Level> {
    let mut end = 4 * row;
    let level = |indices: &[u32]| {
        end += indices.len() as u32;
        Level::new(mesh, indices, end - indices.len() as u32)
    };
    mesh.levels().map(level).collect()
}

impl Resident {
    /// Uploads some vertices again.
    fn rewrite(
        &mut self,
        recorder: &mut Recorder<'_>,
        pool: &wgpu::Buffer,
        record: &MeshRecord,
        vertices: &Range<u32>,
    ) -> Result<()> {
        let [starts, _] = header(record, self.rows.start);
        for (start, row) in starts.into_iter().zip(VERTEX_ROWS).filter(|&(start, _)| start != 0) {
            let first = vertices.start as usize;
            let offset = u64::from(start + vertices.start) * ROW;
            recorder.write_with(pool, offset, vertices.len(), |part| part.map(|i| row(&record.mesh, first + i)))?;
        }
        for (level, indices) in self.levels.iter_mut().zip(record.mesh.levels()) {
            level.measure(&record.mesh, indices, vertices);
        }
        Ok(())
    }
}
