//! Sorts several lists of pairs at once, each by the first of its pair. `sort.wesl` describes a step.

use wgpu::BufferUsages;

use super::{Inputs, Recorder, Resource, Workgroups};
use crate::error::Result;

/// The distance between the uniforms of two steps, which every device can bind.
const STRIDE: u64 = 256;

crate::shader::shared_struct! {
    struct Merge = "gpu::sort::Merge" {
        width: u32,
        list_count: u32,
    }
}

/// Pairs that are to be sorted, in scratch memory that lasts until the next sort.
pub(crate) struct Pairs {
    /// The first holds the pairs, and the second is spare.
    buffers: [wgpu::Buffer; 2],
    count: u32,
}

impl Pairs {
    pub(crate) fn new(recorder: &mut Recorder<'_>, count: u32) -> Result<Self> {
        let size = 8 * u64::from(count);
        let mut buffer = |number| recorder.numbered_scratch("sorted particles", number, size, BufferUsages::STORAGE);
        Ok(Self { buffers: [buffer(0)?, buffer(1)?], count })
    }

    /// Exactly the pairs, to write before the sort or to read after it.
    pub(crate) fn resource(&self) -> Resource {
        Resource::Buffer(self.buffers[0].clone(), 0..8 * u64::from(self.count))
    }

    /// Sorts the lists that begin at `starts`, stably.
    pub(crate) fn sort(&mut self, recorder: &mut Recorder<'_>, starts: &[u32]) -> Result<()> {
        let bounds = [starts, &[self.count]].concat();
        let longest = bounds.windows(2).map(|list| list[1] - list[0]).max().unwrap_or(1);
        let lists = recorder.storage("sorted lists", &bounds)?;
        let merges = recorder.scratch("sorting steps", 32 * STRIDE, BufferUsages::UNIFORM)?;
        let mut dispatches = Vec::new();
        for step in 0..u64::from(longest.next_power_of_two().ilog2()) {
            recorder.write(&merges, step * STRIDE, &[Merge { width: 1 << step, list_count: starts.len() as u32 }])?;
            let inputs = Inputs::new()
                .bind("merge", Resource::Buffer(merges.clone(), step * STRIDE..(step + 1) * STRIDE))
                .bind("starts", &lists)
                .bind("unmerged", &self.buffers[0])
                .bind("merged", &self.buffers[1]);
            let workgroups = Workgroups::Count(self.count.div_ceil(256));
            dispatches.push(recorder.dispatch("gpu::sort::merge_runs", &[&inputs], workgroups)?);
            self.buffers.reverse();
        }
        recorder.compute_pass("sort", &dispatches);
        Ok(())
    }
}
