//! Reads the time of each pass, and the compute rasteriser's counts, back from the GPU without waiting for them.
//!
//! `wgpu-profiler` needs a call after each submission, which a renderer that records into the host's encoder never sees.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use wgpu::BufferUsages;

use super::commands::Commands;
use crate::stats::{GpuStats, PassTime};

/// The passes that one query set times.
const PASSES_PER_SET: usize = 256;
/// The bytes of a pass's two timestamps.
const PASS: u64 = 16;
/// The results begin with the counts. The timestamps follow at an offset that queries can be resolved to.
const FIRST_PASS: u64 = wgpu::QUERY_RESOLVE_BUFFER_ALIGNMENT;

/// What the callbacks of finished submissions hand back.
#[derive(Default)]
struct Returned {
    latest: Option<GpuStats>,
    spare: Vec<wgpu::Buffer>,
}

fn lock(returned: &Mutex<Returned>) -> MutexGuard<'_, Returned> {
    returned.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(crate) struct Profiler {
    device: wgpu::Device,
    /// `None` when profiling is off.
    results: Option<wgpu::Buffer>,
    queries: Vec<wgpu::QuerySet>,
    nanoseconds_per_tick: f64,
    /// Of the recording in progress.
    passes: Vec<&'static str>,
    pub(crate) hardware_instances: u32,
    returned: Arc<Mutex<Returned>>,
}

fn buffer(device: &wgpu::Device, sets: usize, usage: BufferUsages) -> wgpu::Buffer {
    let (size, usage) = (FIRST_PASS + (sets * PASSES_PER_SET) as u64 * PASS, usage | BufferUsages::COPY_DST);
    device.create_buffer(&wgpu::BufferDescriptor { label: Some("profile"), size, usage, mapped_at_creation: false })
}

const RESULTS: BufferUsages = BufferUsages::QUERY_RESOLVE.union(BufferUsages::COPY_SRC);

impl Profiler {
    pub(super) fn new(device: &wgpu::Device, queue: &wgpu::Queue, on: bool) -> Self {
        Self {
            device: device.clone(),
            results: on.then(|| buffer(device, 1, RESULTS)),
            queries: Vec::new(),
            nanoseconds_per_tick: queue.get_timestamp_period().into(),
            passes: Vec::new(),
            hardware_instances: 0,
            returned: Arc::default(),
        }
    }

    /// The figures of the latest view that the GPU has finished.
    pub(crate) fn latest(&self) -> Option<GpuStats> {
        lock(&self.returned).latest.clone()
    }

    /// Takes the numbers of clusters and of instances from the first two words of a buffer.
    pub(crate) fn count_clusters(&self, commands: &mut Commands<'_>, counts: &wgpu::Buffer) {
        if let Some(results) = &self.results {
            commands.copy_buffer_to_buffer(counts, 0, results, 0, 8);
        }
    }

    /// The first of two queries for a pass's start and end.
    pub(super) fn time(&mut self, name: &'static str) -> Option<(wgpu::QuerySet, u32)> {
        if self.results.is_none() || !self.device.features().contains(wgpu::Features::TIMESTAMP_QUERY) {
            return None;
        }
        let (set, place) = (self.passes.len() / PASSES_PER_SET, self.passes.len() % PASSES_PER_SET);
        if set == self.queries.len() {
            let (ty, count) = (wgpu::QueryType::Timestamp, 2 * PASSES_PER_SET as u32);
            self.queries.push(self.device.create_query_set(&wgpu::QuerySetDescriptor { label: None, ty, count }));
        }
        self.passes.push(name);
        Some((self.queries[set].clone(), 2 * place as u32))
    }

    /// Ends a recording, and has its figures read back if they are to be reported.
    pub(super) fn finish(&mut self, encoder: &mut wgpu::CommandEncoder, is_reported: bool) {
        let hardware_instances = std::mem::take(&mut self.hardware_instances);
        let Some(results) = &mut self.results else { return };
        let names = std::mem::take(&mut self.passes);
        if !is_reported {
            return encoder.clear_buffer(results, 0, Some(8));
        }
        let (size, sets) = (FIRST_PASS + names.len() as u64 * PASS, self.queries.len());
        if size > results.size() {
            let old = std::mem::replace(results, buffer(&self.device, sets, RESULTS));
            encoder.copy_buffer_to_buffer(&old, 0, results, 0, 8);
        }
        for (number, (queries, passes)) in self.queries.iter().zip(names.chunks(PASSES_PER_SET)).enumerate() {
            let offset = FIRST_PASS + (number * PASSES_PER_SET) as u64 * PASS;
            encoder.resolve_query_set(queries, 0..2 * passes.len() as u32, results, offset);
        }
        let spare = lock(&self.returned).spare.pop().filter(|spare| spare.size() >= size);
        let readback = spare.unwrap_or_else(|| buffer(&self.device, sets, BufferUsages::MAP_READ));
        encoder.copy_buffer_to_buffer(results, 0, &readback, 0, size);
        encoder.clear_buffer(results, 0, Some(8));

        let (returned, tick) = (self.returned.clone(), self.nanoseconds_per_tick);
        encoder.map_buffer_on_submit(&readback.clone(), wgpu::MapMode::Read, .., move |mapped| {
            let Some(bytes) = mapped.ok().and_then(|()| readback.get_mapped_range(..).ok()) else { return };
            let [clusters, compute_instances]: [u32; 2] = bytemuck::pod_read_unaligned(&bytes[..8]);
            let times: Vec<[u64; 2]> = bytemuck::pod_collect_to_vec(&bytes[FIRST_PASS as usize..size as usize]);
            drop(bytes);
            readback.unmap();
            let passes = names.iter().zip(&times).map(|(&name, [start, end])| PassTime {
                name,
                time: Duration::from_nanos((end.saturating_sub(*start) as f64 * tick) as u64),
            });
            let mut returned = lock(&returned);
            returned.latest =
                Some(GpuStats { passes: passes.collect(), hardware_instances, compute_instances, clusters });
            returned.spare.push(readback);
        });
    }
}
