//! Batches on a device of the renderer's own.

use std::sync::{Arc, Mutex, PoisonError};

use scumble_scene::Worlds;

use super::Headless;
use super::waiter::Waiter;
use crate::batch::{Batch, Output};
use crate::error::{Error, Result};
use crate::gpu::{Readback, Ticket};
use crate::stats::FrameStats;

/// A batch is read back in parts, none of whose arrays is larger than this.
const LARGEST_PART: u64 = 128 << 20;

/// Mapped memory is slow to allocate, so a batch that has been read leaves its buffers to the next.
pub(super) type SpareBuffers = Arc<Mutex<Vec<wgpu::Buffer>>>;

type Parts = Vec<(Output, Readback)>;

/// The arrays of a batch, on their way to the CPU. Start the next batch before reading these, and the two overlap.
#[must_use = "reading it is the only way to the pixels"]
pub struct BatchPixels {
    outputs: Vec<Output>,
    pending: Option<(Ticket<Parts>, wgpu::SubmissionIndex)>,
    arrived: Option<Parts>,
    waiter: Waiter,
    spare: SpareBuffers,
}

impl Headless {
    /// Starts a batch whose arrays are to be read by the CPU. It waits for the GPU only if something is blended.
    ///
    /// ```
    /// # use scumble::*;
    /// let mut scene = Scene::new();
    /// let (mesh, material) = (scene.add_mesh(Mesh::cube())?, scene.add_material(Material::default())?);
    /// scene.add(Node::mesh(mesh, material))?;
    /// let view = View::framing(&scene, [9, 9]);
    /// let cameras = [2.5, 4.5].map(|z| Camera::look_at([0.0, 0.0, z], [0.0; 3], [0.0, 1.0, 0.0]));
    ///
    /// let batch = Batch::new(&scene, &view, Shots::new(&cameras));
    /// let depths: Vec<f32> = Headless::new()?.render_batch(&batch, &[Output::Depth])?.read(Output::Depth)?;
    /// assert_eq!([depths[40], depths[81 + 40]].map(f32::round), [2.0, 4.0]);
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As [`Renderer::render_batch`](crate::Renderer::render_batch) and [`render`](Self::render).
    pub fn render_batch(&mut self, batch: &Batch<'_>, outputs: &[Output]) -> Result<BatchPixels> {
        let mut outputs = outputs.to_vec();
        let mut seen = std::collections::HashSet::new();
        outputs.retain(|output| seen.insert(*output));
        let worlds = self.read_poses(batch, &outputs)?;
        let batch = &batch.posed_as(worlds.as_ref());
        let largest = outputs.iter().map(|&output| batch.bytes_in_view(output)).max().unwrap_or(0);
        let (count, each) = (
            if largest == 0 { 0 } else { batch.len() },
            (LARGEST_PART.min(self.renderer.largest_binding()) / largest.max(1)).max(1) as usize,
        );
        let mut spare = std::mem::take(&mut *self.spare_buffers.lock().unwrap_or_else(PoisonError::into_inner));
        let pending = self.submit(|this, encoder| {
            let (copies, mut parts) = (this.renderer.copies(), Vec::new());
            let mut stats = FrameStats::default();
            for views in (0..count).step_by(each).map(|start| start..count.min(start + each)) {
                let size = |output| batch.bytes_in_view(output) * views.len() as u64;
                let buffers: Vec<wgpu::Buffer> = this.renderer.record_aside(encoder, |recorder| {
                    let usage = wgpu::BufferUsages::STORAGE;
                    (0..)
                        .zip(&outputs)
                        .map(|(n, &it)| recorder.numbered_scratch("array of a batch", n, size(it), usage))
                        .collect()
                })?;
                let arrays = Vec::from_iter(outputs.iter().copied().zip(&buffers));
                this.draw_exactly(encoder, |it, encoder, layers| {
                    it.render_views(encoder, (batch, views.clone()), &arrays, layers)
                })?;
                stats.add(std::mem::take(&mut this.stats));
                for (output, buffer) in arrays {
                    let known = spare.iter().position(|it| it.size() == size(output)).map(|it| spare.swap_remove(it));
                    let through = known.unwrap_or_else(|| copies.destination(size(output)));
                    parts.push((output, copies.buffer_through(encoder, buffer, through)));
                }
            }
            this.stats = stats;
            Ok(copies.ticket(|| Ok(parts)))
        })?;
        let (waiter, spare) = (self.waiter(), self.spare_buffers.clone());
        Ok(BatchPixels { outputs, pending: Some(pending), arrived: None, waiter, spare })
    }

    /// Submits a batch whose arrays stay on the GPU, in storage buffers of this [device](Self::device).
    pub fn render_batch_into(
        &mut self,
        batch: &Batch<'_>,
        outputs: &[(Output, &wgpu::Buffer)],
    ) -> Result<wgpu::SubmissionIndex> {
        let worlds = self.read_poses(batch, &Vec::from_iter(outputs.iter().map(|(output, _)| *output)))?;
        let batch = &batch.posed_as(worlds.as_ref());
        let submitted = self.submit(|this, encoder| {
            this.draw_exactly(encoder, |it, encoder, layers| {
                it.render_views(encoder, (batch, 0..batch.len()), outputs, layers)
            })
        });
        Ok(submitted?.1)
    }

    /// Checks a batch. If the CPU needs the poses that it has in a buffer, returns its worlds with them.
    fn read_poses(&mut self, batch: &Batch<'_>, outputs: &[Output]) -> Result<Option<Worlds>> {
        batch.validate(outputs.iter().copied())?;
        let Some((buffer, bytes)) = batch.pose_buffer().filter(|_| !batch.is_empty()) else { return Ok(None) };
        let is_lit = outputs.contains(&Output::Color);
        if !self.submit(|this, encoder| this.renderer.needs_poses(encoder, batch, is_lit))?.0 {
            return Ok(None);
        }
        let poses = self.wait_for(|this, encoder| {
            let copies = this.renderer.copies();
            let poses = copies.buffer_through(encoder, buffer, copies.destination(bytes));
            Ok(copies.ticket(move || poses.read()))
        })?;
        batch.worlds_with(&poses).map(Some)
    }
}

impl BatchPixels {
    /// Waits for the batch, and returns one of its arrays as numbers or as whole pixels.
    pub fn read<T: bytemuck::Pod>(&mut self, output: Output) -> Result<Vec<T>> {
        let bytes: usize = self.parts(output)?.map(Readback::len).sum();
        let mut values = bytemuck::zeroed_vec(bytes / size_of::<T>().max(1));
        self.read_into(output, &mut values).map(|()| values)
    }

    /// The same into the caller's memory, which must have the array's very size.
    pub fn read_into<T: bytemuck::Pod>(&mut self, output: Output, values: &mut [T]) -> Result<()> {
        let (parts, mut rest) = (Vec::from_iter(self.parts(output)?), bytemuck::cast_slice_mut::<T, u8>(values));
        let bytes: usize = parts.iter().map(|part| part.len()).sum();
        if bytes != rest.len() {
            return Err(Error::batch(format!("{output:?} has {bytes} bytes, but was to be read into {}", rest.len())));
        }
        parts.into_iter().try_for_each(|part| part.read_into(rest.split_off_mut(..part.len()).unwrap_or_default()))
    }

    fn parts(&mut self, output: Output) -> Result<impl Iterator<Item = &Readback>> {
        if !self.outputs.contains(&output) {
            return Err(Error::batch(format!("{output:?} was not among its outputs")));
        }
        if let Some((ticket, submission)) = self.pending.take() {
            self.waiter.wait(submission)?;
            self.arrived = Some(ticket.take()?);
        }
        let parts = self.arrived.as_ref().ok_or(Error::NoAnswer { cause: "waiting for it has failed before" })?;
        Ok(parts.iter().filter(move |(own, _)| *own == output).map(|(_, part)| part))
    }
}

impl Drop for BatchPixels {
    fn drop(&mut self) {
        let buffers = self.arrived.take().into_iter().flatten().flat_map(|(_, part)| part.into_buffers());
        self.spare.lock().unwrap_or_else(PoisonError::into_inner).extend(buffers);
    }
}

impl std::fmt::Debug for BatchPixels {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("BatchPixels").field("outputs", &self.outputs).finish_non_exhaustive()
    }
}
