//! Uploads, recorded in the host's encoder so that each view of a submission sees its own data.
//!
//! Values are written straight into mapped memory, on several threads if there are many, and copied once, on the GPU.
//! wgpu's `StagingBelt` would do but for two things: it never frees a chunk, so the first frame of a large scene would
//! hold its memory for good, and it cannot tell that an encoder was dropped with uploads in it.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use bytemuck::Pod;
use rayon::prelude::*;

use super::cache::{Clock, LastUse};
use super::{Recorder, Region};
use crate::error::{Error, Result};

const SMALLEST_CHUNK: u64 = 64 << 10;
/// Larger uploads are made in parts.
const LARGEST_CHUNK: u64 = 16 << 20;
/// The frames for which a chunk that is not needed is kept.
const LIFETIME: u64 = 8;
/// The number of values in one thread's share of an upload.
const SHARE: usize = 2048;

/// The number of a thread's first value, and the memory for its share.
struct Share<'a>(usize, wgpu::WriteOnly<'a, [u8]>);

// SAFETY: `WriteOnly` is an exclusive reference, and wgpu makes it `Send` for every sized type that is. It leaves out
// slices only for want of a `?Sized` bound.
unsafe impl Send for Share<'_> {}

struct Chunk {
    buffer: wgpu::Buffer,
    used: LastUse,
}

#[derive(Default)]
struct Shared {
    /// Mapped chunks that the GPU is done with.
    idle: Mutex<Vec<Chunk>>,
    lost: AtomicBool,
}

impl Shared {
    fn idle(&self) -> std::sync::MutexGuard<'_, Vec<Chunk>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Travels with an encoder. If it is dropped before its chunk comes back, the chunk's uploads never happened.
struct InFlight {
    shared: Arc<Shared>,
    chunk: Option<Chunk>,
}

impl InFlight {
    fn land(mut self) {
        self.shared.idle().extend(self.chunk.take());
    }
}

impl Drop for InFlight {
    fn drop(&mut self) {
        self.shared.lost.fetch_or(self.chunk.is_some(), Ordering::Relaxed);
    }
}

#[derive(Default)]
pub(super) struct Staging {
    shared: Arc<Shared>,
    /// The chunks of the recording in progress, each with the bytes that are taken.
    open: Vec<(Chunk, u64)>,
}

impl Staging {
    pub(super) fn take_lost(&mut self) -> bool {
        self.shared.lost.swap(false, Ordering::Relaxed)
    }

    /// Notes that some uploads never reached the encoder.
    pub(super) fn lose(&mut self) {
        self.shared.lost.store(true, Ordering::Relaxed);
    }

    fn allocate(&mut self, device: &wgpu::Device, size: u64) -> (wgpu::Buffer, u64) {
        let padded = size.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT.into());
        let has_room = |(chunk, taken): &&mut (Chunk, u64)| taken + padded <= chunk.buffer.size();
        if let Some((chunk, taken)) = self.open.iter_mut().rev().take(4).find(has_room) {
            *taken += padded;
            return (chunk.buffer.clone(), *taken - padded);
        }
        // Growing with the number of chunks keeps that number small when there are thousands of little uploads.
        let size = padded.next_power_of_two().max(SMALLEST_CHUNK << self.open.len().min(6));
        let mut idle = self.shared.idle();
        let chunk = idle.iter().rposition(|chunk| chunk.buffer.size() == size).map(|found| idle.remove(found));
        drop(idle);
        let chunk = chunk.unwrap_or_else(|| {
            let usage = wgpu::BufferUsages::MAP_WRITE | wgpu::BufferUsages::COPY_SRC;
            let descriptor = wgpu::BufferDescriptor { label: Some("uploads"), size, usage, mapped_at_creation: true };
            Chunk { buffer: device.create_buffer(&descriptor), used: LastUse::default() }
        });
        let buffer = chunk.buffer.clone();
        self.open.push((chunk, padded));
        (buffer, 0)
    }

    /// Unmaps the chunks of this recording, and has them come back when the GPU is done with them.
    pub(super) fn finish(&mut self, encoder: &wgpu::CommandEncoder, clock: &Clock) {
        // The chunks of a lost device are no longer mapped, and unmapping one would panic.
        for (mut chunk, _) in self.open.drain(..).filter(|(chunk, _)| chunk.buffer.get_mapped_range_mut(..4).is_ok()) {
            let buffer = chunk.buffer.clone();
            buffer.unmap();
            clock.touch(&mut chunk.used);
            let in_flight = InFlight { shared: self.shared.clone(), chunk: Some(chunk) };
            encoder.map_buffer_on_submit(&buffer, wgpu::MapMode::Write, .., |mapped| {
                if mapped.is_ok() {
                    in_flight.land();
                }
            });
        }
        self.shared.idle().retain(|chunk| clock.is_within(LIFETIME, chunk.used));
    }
}

impl Recorder<'_> {
    /// Fills `size` bytes of mapped memory, and returns the buffer and offset to copy them from. A warmer sends nothing.
    fn stage(
        &mut self,
        size: u64,
        fill: impl FnOnce(wgpu::WriteOnly<'_, [u8]>),
    ) -> Result<Option<(wgpu::Buffer, u64)>> {
        if self.gpu.is_warming {
            return Ok(None);
        }
        let (chunk, offset) = self.gpu.staging.allocate(&self.gpu.device, size);
        fill(chunk.get_mapped_range_mut(offset..offset + size).map_err(Error::device)?.slice(..));
        self.stats.uploaded_bytes += size;
        Ok(Some((chunk, offset)))
    }

    /// Uploads values to a byte offset in a buffer. Their size must be a multiple of four bytes.
    pub(crate) fn write<T: Pod>(&mut self, buffer: &wgpu::Buffer, mut offset: u64, values: &[T]) -> Result<()> {
        for part in bytemuck::cast_slice::<T, u8>(values).chunks(LARGEST_CHUNK as usize) {
            let size = part.len() as u64;
            let Some((chunk, from)) = self.stage(size, |mut memory| memory.copy_from_slice(part))? else { break };
            self.commands.copy_buffer_to_buffer(&chunk, from, buffer, offset, size);
            offset += size;
        }
        Ok(())
    }

    /// Uploads `count` values to a byte offset in a buffer, without gathering them first. `values` is asked for runs of
    /// them, on several threads if there are many.
    pub(crate) fn write_with<T: Pod, I: Iterator<Item = T>>(
        &mut self,
        buffer: &wgpu::Buffer,
        offset: u64,
        count: usize,
        values: impl Fn(Range<usize>) -> I + Sync,
    ) -> Result<()> {
        let per_chunk = LARGEST_CHUNK as usize / size_of::<T>();
        for first in (0..count).step_by(per_chunk) {
            let end = count.min(first + per_chunk);
            let size = ((end - first) * size_of::<T>()) as u64;
            let fill = |Share(start, mut memory): Share<'_>| {
                for (i, value) in values(start..end.min(start + SHARE)).enumerate() {
                    memory
                        .slice(i * size_of::<T>()..(i + 1) * size_of::<T>())
                        .copy_from_slice(bytemuck::bytes_of(&value));
                }
            };
            let staged = self.stage(size, |mut memory| {
                let shares = (first..end).step_by(SHARE).map_while(|start| {
                    Some(Share(start, memory.split_off(..SHARE.min(end - start) * size_of::<T>())?))
                });
                match end - first > 2 * SHARE {
                    true => shares.collect::<Vec<_>>().into_par_iter().for_each(fill),
                    false => shares.for_each(fill),
                }
            })?;
            let Some((chunk, from)) = staged else { break };
            self.commands.copy_buffer_to_buffer(&chunk, from, buffer, offset + (first * size_of::<T>()) as u64, size);
        }
        Ok(())
    }

    /// Uploads a rectangle of the first mipmap of a texture's layer from tightly packed rows.
    pub(crate) fn write_texture(&mut self, layer: (&wgpu::Texture, u32), region: Region, texels: &[u8]) -> Result<()> {
        self.write_mipmap(layer, 0, region, texels)
    }

    /// The same for any mipmap. In a compressed format, the rows are of blocks.
    pub(crate) fn write_mipmap(
        &mut self,
        (texture, layer): (&wgpu::Texture, u32),
        mip_level: u32,
        region: Region,
        texels: &[u8],
    ) -> Result<()> {
        let ([width, height], (_, block)) = (region.size(), texture.format().block_dimensions());
        let row = texels.len() / (height / block) as usize;
        let stride = row.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT as usize);
        let rows_per_chunk = LARGEST_CHUNK as usize / stride;
        let tops = (region.min[1]..).step_by(rows_per_chunk * block as usize);
        for (top, band) in tops.zip(texels.chunks(rows_per_chunk * row)) {
            let height = band.len() / row;
            let staged = self.stage((height * stride) as u64, |mut memory| {
                for (y, texels) in band.chunks(row).enumerate() {
                    memory.slice(y * stride..y * stride + row).copy_from_slice(texels);
                }
            })?;
            let Some((chunk, offset)) = staged else { break };
            let layout =
                wgpu::TexelCopyBufferLayout { offset, bytes_per_row: Some(stride as u32), rows_per_image: None };
            self.commands.copy_buffer_to_texture(
                wgpu::TexelCopyBufferInfo { buffer: &chunk, layout },
                wgpu::TexelCopyTextureInfo {
                    origin: wgpu::Origin3d { x: region.min[0], y: top, z: layer },
                    mip_level,
                    ..texture.as_image_copy()
                },
                wgpu::Extent3d { width, height: height as u32 * block, depth_or_array_layers: 1 },
            );
        }
        Ok(())
    }
}
