//! The world transform of every slot.
//!
//! Runs of slots that have mostly moved are copied whole. Scattered ones are uploaded side by side, each with its slot,
//! and a compute pass puts them in their places.

use std::ops::Range;

use glam::DMat3;
use rayon::prelude::*;
use scumble_scene::internal::{CHUNK, Posed, Revision};

use super::rows::{Row, floats, vector_and};
use crate::error::Result;
use crate::gpu::{GrowingBuffer, Inputs, Recorder, Resource, Workgroups};

crate::shader::shared_struct! {
    struct Job = "gpu_scene::scatter::Job" {
        count: u32,
        first_slot: u32,
    }
}

/// As `view/transform.wesl` reads it.
type Record = [Row; 4];
const RECORD: u64 = size_of::<Record>() as u64;
/// The number of chunks that are searched for changes as one job.
const CHUNKS_PER_JOB: usize = 16;
/// Up to this many scattered slots cost less as one copy each than as a compute pass.
const FEW: usize = 32;
/// The number of scattered slots in one dispatch, which keeps their buffer within any device's binding.
const PER_DISPATCH: usize = 1 << 20;

pub(super) struct Transforms {
    pub(super) buffer: GrowingBuffer,
    seen: Revision,
}

impl Default for Transforms {
    fn default() -> Self {
        Self { buffer: GrowingBuffer::windowed("transforms", wgpu::BufferUsages::empty()), seen: Revision::default() }
    }
}

#[inline]
fn record(posed: &Posed<'_>, slot: u32) -> Record {
    let world = posed.world_from_local(slot);
    let DMat3 { x_axis: x, y_axis: y, z_axis: z } = world.matrix3;
    let high = world.translation.as_vec3();
    let low = (world.translation - high.as_dvec3()).as_vec3();
    let column = |axis: glam::DVec3, high: f32| floats(axis.as_vec3().extend(high));
    [column(x, high.x), column(y, high.y), column(z, high.z), vector_and(low, slot)]
}

enum Changes {
    Run(Range<u32>),
    Scattered(Vec<u32>),
}

/// The slots in one job's chunks that have moved.
fn changes(posed: &Posed<'_>, settled: u64, job: usize) -> Option<Changes> {
    let count = posed.slot_count();
    let chunks = job * CHUNKS_PER_JOB..count.div_ceil(CHUNK).min((job + 1) * CHUNKS_PER_JOB);
    let mut moved = Vec::new();
    for chunk in chunks.filter(|&chunk| posed.chunk_moved(chunk) > settled) {
        let slots = (chunk * CHUNK) as u32..count.min((chunk + 1) * CHUNK) as u32;
        moved.extend(slots.filter(|&slot| posed.moved(slot) > settled));
    }
    let span = *moved.first()?..moved.last()? + 1;
    Some(if 4 * moved.len() >= 3 * span.len() { Changes::Run(span) } else { Changes::Scattered(moved) })
}

impl Transforms {
    pub(super) fn update(&mut self, recorder: &mut Recorder<'_>, posed: &Posed<'_>) -> Result<()> {
        let buffer = self.buffer.reserve(recorder, posed.slot_count() as u64 * RECORD)?;
        if posed.revision() == self.seen {
            return Ok(());
        }
        let settled = posed.revision().settled_since(&self.seen);
        let jobs = 0..posed.slot_count().div_ceil(CHUNK * CHUNKS_PER_JOB);
        let busy_chunks = (0..posed.slot_count().div_ceil(CHUNK)).filter(|&chunk| posed.chunk_moved(chunk) > settled);
        let found: Vec<Changes> = match busy_chunks.take(128).count() {
            128 => jobs.into_par_iter().filter_map(|job| changes(posed, settled, job)).collect(),
            _ => jobs.filter_map(|job| changes(posed, settled, job)).collect(),
        };

        let (mut runs, mut scattered) = (Vec::<Range<u32>>::new(), Vec::new());
        for changes in found {
            match (changes, runs.last_mut()) {
                (Changes::Run(run), Some(last)) if run.start - last.end < 16 => last.end = run.end,
                (Changes::Run(run), _) => runs.push(run),
                (Changes::Scattered(slots), _) => scattered.extend(slots),
            }
        }
        if scattered.len() <= FEW {
            runs.extend(scattered.drain(..).map(|slot| slot..slot + 1));
        }
        for run in runs {
            recorder.write_with(buffer, u64::from(run.start) * RECORD, run.len(), |part| {
                part.map(|i| record(posed, run.start + i as u32))
            })?;
        }
        let per_window = recorder.gpu.window_size() / RECORD;
        let windows = scattered.chunk_by(|&a, &b| u64::from(a) / per_window == u64::from(b) / per_window);
        for slots in windows.flat_map(|slots| slots.chunks(PER_DISPATCH)) {
            scatter(recorder, posed, buffer, slots)?;
        }
        self.seen = posed.revision();
        Ok(())
    }
}

/// Uploads slots that all lie in one window.
fn scatter(recorder: &mut Recorder<'_>, posed: &Posed<'_>, table: &wgpu::Buffer, slots: &[u32]) -> Result<()> {
    let size = slots.len() as u64 * RECORD;
    let records = recorder.scratch("moved transforms", size, wgpu::BufferUsages::STORAGE)?;
    recorder.write_with(&records, 0, slots.len(), |part| slots[part].iter().map(|&slot| record(posed, slot)))?;

    let window = recorder.gpu.window_size();
    let start = u64::from(slots[0]) * RECORD / window * window;
    let job =
        recorder.uniform("scatter job", &Job { count: slots.len() as u32, first_slot: (start / RECORD) as u32 })?;
    let inputs = Inputs::new()
        .bind("job", &job)
        .bind("uploaded", &records)
        .bind("window", Resource::Buffer(table.clone(), start..table.size().min(start + window)));
    let workgroups = Workgroups::Count((slots.len() as u32).div_ceil(64));
    recorder.compute("move", "gpu_scene::scatter::scatter", &[&inputs], workgroups)
}
