//! Reads the time of each pass, and the cull pass's counts, back from the GPU without waiting for them.
//!
//! `wgpu-profiler` needs a call after each submission, which a renderer that records into the host's encoder never sees.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use crate::stats::{GpuStats, PassTime};

/// Passes after this many in one recording are not timed.
const MAX_PASSES: usize = 63;
/// The results hold two timestamps for each pass, and then the counts.
const COUNTS_AT: u64 = MAX_PASSES as u64 * 16;
const SIZE: u64 = COUNTS_AT + 16;

#[derive(Default)]
struct Shared {
    latest: Option<GpuStats>,
    spare: Vec<wgpu::Buffer>,
}

pub(crate) struct Profiler {
    /// `None` when profiling is off.
    results: Option<wgpu::Buffer>,
    queries: Option<wgpu::QuerySet>,
    nanoseconds_per_tick: f64,
    passes: Vec<&'static str>,
    /// Whether the recording in progress draws or labels a whole view. A pick's figures would hide those of the last.
    pub(crate) is_view: bool,
    shared: Arc<Mutex<Shared>>,
}

fn buffer(device: &wgpu::Device, usage: wgpu::BufferUsages) -> wgpu::Buffer {
    let usage = usage | wgpu::BufferUsages::COPY_DST;
    device.create_buffer(&wgpu::BufferDescriptor {
        label: Some("profile"),
        size: SIZE,
        usage,
        mapped_at_creation: false,
    })
}

impl Profiler {
    pub(super) fn new(device: &wgpu::Device, queue: &wgpu::Queue, on: bool) -> Self {
        let (ty, count) = (wgpu::QueryType::Timestamp, 2 * MAX_PASSES as u32);
        Self {
            results: on.then(|| buffer(device, wgpu::BufferUsages::QUERY_RESOLVE | wgpu::BufferUsages::COPY_SRC)),
            queries: (on && device.features().contains(wgpu::Features::TIMESTAMP_QUERY))
                .then(|| device.create_query_set(&wgpu::QuerySetDescriptor { label: Some("profile"), ty, count })),
            nanoseconds_per_tick: queue.get_timestamp_period().into(),
            passes: Vec::new(),
            is_view: false,
            shared: Arc::default(),
        }
    }

    /// The figures of the latest view that the GPU has finished.
    pub(crate) fn latest(&self) -> Option<GpuStats> {
        self.shared.lock().unwrap_or_else(PoisonError::into_inner).latest.clone()
    }

    /// Takes the numbers of hardware and compute instances from the first two words of a buffer.
    pub(crate) fn count_instances(&self, encoder: &mut wgpu::CommandEncoder, counts: &wgpu::Buffer) {
        if let Some(results) = &self.results {
            encoder.copy_buffer_to_buffer(counts, 0, results, COUNTS_AT, 8);
        }
    }

    /// The first of two queries for a pass's start and end.
    pub(super) fn time(&mut self, name: &'static str) -> Option<(&wgpu::QuerySet, u32)> {
        let queries = self.queries.as_ref().filter(|_| self.passes.len() < MAX_PASSES)?;
        self.passes.push(name);
        Some((queries, 2 * (self.passes.len() as u32 - 1)))
    }

    pub(super) fn finish(&mut self, device: &wgpu::Device, encoder: &mut wgpu::CommandEncoder) {
        let Some(results) = &self.results else { return };
        let names = std::mem::take(&mut self.passes);
        if !std::mem::take(&mut self.is_view) {
            return encoder.clear_buffer(results, 0, None);
        }
        if let Some(queries) = self.queries.as_ref().filter(|_| !names.is_empty()) {
            encoder.resolve_query_set(queries, 0..2 * names.len() as u32, results, 0);
        }
        let spare = self.shared.lock().unwrap_or_else(PoisonError::into_inner).spare.pop();
        let readback = spare.unwrap_or_else(|| buffer(device, wgpu::BufferUsages::MAP_READ));
        encoder.copy_buffer_to_buffer(results, 0, &readback, 0, SIZE);
        encoder.clear_buffer(results, 0, None);

        let (shared, tick) = (self.shared.clone(), self.nanoseconds_per_tick);
        encoder.map_buffer_on_submit(&readback.clone(), wgpu::MapMode::Read, .., move |mapped| {
            let Some(bytes) = mapped.ok().and_then(|()| readback.get_mapped_range(..).ok()) else { return };
            let times: Vec<[u64; 2]> = bytemuck::pod_collect_to_vec(&bytes);
            drop(bytes);
            readback.unmap();
            let passes = names.iter().zip(&times).map(|(&name, [start, end])| PassTime {
                name,
                time: Duration::from_nanos((end.saturating_sub(*start) as f64 * tick) as u64),
            });
            let [hardware_instances, compute_instances]: [u32; 2] = bytemuck::cast(times[MAX_PASSES][0]);
            let mut shared = shared.lock().unwrap_or_else(PoisonError::into_inner);
            shared.latest = Some(GpuStats { passes: passes.collect(), hardware_instances, compute_instances });
            shared.spare.push(readback);
        });
    }
}
