//! Uploads some of a table's records. Long runs are copied whole. Many short ones are uploaded side by side, and a compute pass
//! puts them in their places, as a copy costs the CPU as much as a thousand records do.

use std::ops::Range;

use bytemuck::Pod;

use super::{Inputs, Recorder, Resource, Workgroups};
use crate::error::Result;

crate::shader::shared_struct! {
    struct Job = "gpu::scatter::Job" {
        count: u32,
        rows_each: u32,
        first_row: u32,
        is_numbered: u32,
    }
}

/// The bytes of a `vec4u`.
const ROW: u64 = 16;
/// A run of this many records is long.
pub(crate) const LONG_RUN: usize = 512;
/// Up to this many short runs cost less as one copy each than as a compute pass.
const FEW: usize = 16;
/// The records in one dispatch, which keeps their buffer within any device's binding.
const PER_DISPATCH: usize = 1 << 20;

/// Adds indices to ascending runs.
#[inline]
pub(crate) fn extend_runs(runs: &mut Vec<Range<u32>>, more: Range<u32>) {
    match runs.last_mut() {
        Some(last) if last.end == more.start => last.end = more.end,
        _ => runs.push(more),
    }
}

impl Recorder<'_> {
    /// Uploads the records in some ascending runs to a storage buffer, in which the one with index 0 is at `offset` bytes. A
    /// record is a whole number of rows. Its last word must be spare, as it may carry the index.
    pub(crate) fn write_runs<T: Pod>(
        &mut self,
        table: &wgpu::Buffer,
        offset: u64,
        runs: &[Range<u32>],
        record: impl Fn(u32) -> T + Sync,
    ) -> Result<()> {
        let scatters = runs.iter().filter(|run| run.len() < LONG_RUN).nth(FEW).is_some();
        let mut scattered = Vec::new();
        for run in runs {
            if scatters && run.len() < LONG_RUN {
                scattered.extend(run.clone());
            } else {
                let start = offset + u64::from(run.start) * size_of::<T>() as u64;
                self.write_with(table, start, run.len(), |part| part.map(|i| record(run.start + i as u32)))?;
            }
        }
        self.scatter((table, offset), &scattered, true, |i| {
            let mut numbered = record(scattered[i]);
            bytemuck::bytes_of_mut(&mut numbered)[size_of::<T>() - 4..].copy_from_slice(&scattered[i].to_ne_bytes());
            numbered
        })
    }

    /// The same for records that are at hand, each with its index. Of two with one index, the later counts.
    pub(crate) fn write_each<T: Pod + Sync>(&mut self, table: &wgpu::Buffer, mut records: Vec<(u32, T)>) -> Result<()> {
        records.reverse();
        records.sort_by_key(|&(index, _)| index);
        records.dedup_by_key(|&mut (index, _)| index);
        let runs = || records.chunk_by(|a, b| a.0 + 1 == b.0);
        if runs().nth(FEW).is_some() {
            let indices = Vec::from_iter(records.iter().map(|&(index, _)| index));
            return self.scatter((table, 0), &indices, false, |i| records[i].1);
        }
        runs().try_for_each(|run| {
            let start = u64::from(run[0].0) * size_of::<T>() as u64;
            self.write_with(table, start, run.len(), |part| run[part].iter().map(|&(_, record)| record))
        })
    }

    /// `record` takes a position among the indices. If it `is_numbered`, it ends with its index.
    fn scatter<T: Pod>(
        &mut self,
        (table, offset): (&wgpu::Buffer, u64),
        indices: &[u32],
        is_numbered: bool,
        record: impl Fn(usize) -> T + Sync,
    ) -> Result<()> {
        let (size, window) = (size_of::<T>() as u64, self.gpu.window_size());
        let start_of = |index: u32| offset + u64::from(index) * size;
        for start in (0..table.size()).step_by(window as usize) {
            let end = table.size().min(start + window);
            let within = indices.partition_point(|&index| start_of(index) + size <= start)
                ..indices.partition_point(|&index| start_of(index) < end);
            for first in within.clone().step_by(PER_DISPATCH) {
                let count = PER_DISPATCH.min(within.end - first);
                let uploaded = self.scratch("scattered records", count as u64 * size, wgpu::BufferUsages::STORAGE)?;
                self.write_with(&uploaded, 0, count, |part| part.map(|i| record(first + i)))?;
                let first_row = ((offset / ROW) as u32).wrapping_sub((start / ROW) as u32);
                let job = Job {
                    count: count as u32,
                    rows_each: (size / ROW) as u32,
                    first_row,
                    is_numbered: is_numbered.into(),
                };
                let places = if is_numbered { &[] } else { &indices[first..first + count] };
                let inputs = Inputs::new()
                    .bind("job", &self.uniform("scatter job", &job)?)
                    .bind("indices", &self.storage("scattered places", places)?)
                    .bind("uploaded", &uploaded)
                    .bind("window", Resource::Buffer(table.clone(), start..end));
                let workgroups = Workgroups::Count((job.count * job.rows_each).div_ceil(256));
                self.compute("scatter", "gpu::scatter::scatter", &[&inputs], workgroups)?;
            }
        }
        Ok(())
    }
}
