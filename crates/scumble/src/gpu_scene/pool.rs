//! The memory behind the geometry table: a buffer, and a texture for the meshes that do not fit it.
//!
//! WebGPU's default limits give a buffer 256 MiB, and a stage few bindings. An array texture takes none of those, and holds 8 GiB.

use std::ops::Range;

use range_alloc::RangeAllocator;
use rayon::prelude::*;

use super::rows::{ROW, Row};
use crate::error::{Error, Result};
use crate::gpu::{self, Gpu, GrowingBuffer, Recorder, Region};

/// The first row that is in the texture. As many follow, which are all whose words an index of 32 bits can reach.
pub(super) const FIRST_FAR_ROW: u64 = 1 << 29;
/// The width and the height of each of its layers.
pub(super) const LAYER: [u32; 2] = [2048, 1024];
const LAYER_ROWS: u64 = LAYER[0] as u64 * LAYER[1] as u64;

pub(crate) struct Pool {
    pub(super) buffer: GrowingBuffer,
    pub(super) texture: Option<wgpu::TextureView>,
    near: RangeAllocator<u64>,
    far: RangeAllocator<u64>,
}

impl Default for Pool {
    fn default() -> Self {
        Self {
            buffer: GrowingBuffer::windowed("vertices and indices", wgpu::BufferUsages::INDEX),
            texture: None,
            // Row 0 stands for a stream that a mesh lacks.
            near: RangeAllocator::new(1..FIRST_FAR_ROW),
            far: RangeAllocator::new(FIRST_FAR_ROW..2 * FIRST_FAR_ROW),
        }
    }
}

fn take(from: &mut RangeAllocator<u64>, rows: u64, what: impl FnOnce() -> String) -> Result<Range<u64>> {
    from.allocate_range(rows).map_err(|_| Error::TooLarge {
        what: what(),
        needed: rows * ROW,
        limit: from.total_available() * ROW,
        unit: "bytes",
    })
}

impl Pool {
    /// It is the index buffer of every mesh that [lies in it](Self::is_in_buffer).
    pub(crate) fn buffer(&self) -> &wgpu::Buffer {
        self.buffer.get()
    }

    pub(crate) fn is_in_buffer(word: u32) -> bool {
        u64::from(word) < 4 * FIRST_FAR_ROW
    }

    /// Takes rows of the buffer, for something other than a mesh.
    pub(crate) fn allocate(&mut self, recorder: &mut Recorder<'_>, what: &str, rows: u64) -> Result<Range<u64>> {
        let rows = take(&mut self.near, rows, || what.into())?;
        self.buffer.reserve(recorder, rows.end * ROW).inspect_err(|_| self.near.free_range(rows.clone()))?;
        Ok(rows)
    }

    /// Takes rows anywhere. They must be [reserved](Self::reserve) before they are written.
    pub(super) fn place(&mut self, gpu: &Gpu, rows: u64, what: impl FnOnce() -> String) -> Result<Range<u64>> {
        let has_few_bindings = gpu.limits.max_storage_buffers_per_shader_stage < 16;
        let room = self.buffer.limit(&gpu.limits).min(if has_few_bindings { gpu.window_size() } else { u64::MAX });
        match self.near.allocate_range(rows) {
            Ok(near) if near.end * ROW <= room => return Ok(near),
            Ok(beyond) => self.near.free_range(beyond),
            Err(_) => {}
        }
        take(&mut self.far, rows, what)
    }

    pub(crate) fn free(&mut self, rows: Range<u64>) {
        if !rows.is_empty() {
            if rows.start < FIRST_FAR_ROW { &mut self.near } else { &mut self.far }.free_range(rows);
        }
    }

    /// Grows to hold the rows before each of some ends.
    pub(super) fn reserve(
        &mut self,
        recorder: &mut Recorder<'_>,
        ends: impl Iterator<Item = u64> + Clone,
    ) -> Result<()> {
        self.buffer.reserve(recorder, ends.clone().filter(|&end| end <= FIRST_FAR_ROW).max().unwrap_or(0) * ROW)?;
        let layers = ends.max().unwrap_or(0).saturating_sub(FIRST_FAR_ROW).div_ceil(LAYER_ROWS) as u32;
        let usage = wgpu::TextureUsages::TEXTURE_BINDING;
        let descriptor = gpu::describe_texture("vertices and indices", LAYER, wgpu::TextureFormat::Rgba32Uint, usage);
        recorder.reserve_layers(&mut self.texture, descriptor, layers, (FIRST_FAR_ROW / LAYER_ROWS) as u32);
        Ok(())
    }

    /// Uploads some rows. `values` is asked for runs of them, counted from the first, on several threads.
    pub(super) fn write<I: Iterator<Item = Row>>(
        &self,
        recorder: &mut Recorder<'_>,
        rows: Range<u64>,
        values: impl Fn(Range<usize>) -> I + Sync,
    ) -> Result<()> {
        let Some(texture) = self.texture.as_ref().filter(|_| rows.start >= FIRST_FAR_ROW) else {
            return recorder.write_with(self.buffer(), rows.start * ROW, (rows.end - rows.start) as usize, values);
        };
        let (width, mut next) = (u64::from(LAYER[0]), rows.start);
        while next < rows.end {
            let (layer, place, left) = ((next - FIRST_FAR_ROW) / LAYER_ROWS, next % LAYER_ROWS, rows.end - next);
            let (x, y) = (place % width, place / width);
            let size = match x == 0 && left >= width {
                true => [width, left.min(LAYER_ROWS - place) / width],
                false => [left.min(width - x), 1],
            };
            let start = |line: u64| (next - rows.start + line * size[0]) as usize;
            let lines: Vec<Vec<Row>> =
                (0..size[1]).into_par_iter().map(|line| values(start(line)..start(line + 1)).collect()).collect();
            let region = Region { min: [x as u32, y as u32], max: [(x + size[0]) as u32, (y + size[1]) as u32] };
            recorder.write_texture((texture.texture(), layer as u32), region, bytemuck::cast_slice(&lines.concat()))?;
            next += size[0] * size[1];
        }
        Ok(())
    }
}
