//! A series of stable splits of one list, whose length only the GPU knows after the first. Four of them are a radix sort.
//! `split.wesl` describes the steps.

use wgpu::BufferUsages;

use super::{Dispatch, Inputs, Recorder, Workgroups};
use crate::error::Result;

/// As in `split_table.wesl`.
pub(crate) const BUCKETS: u32 = 256;
const BLOCK: u32 = 2048;

/// It lasts until the next.
pub(crate) struct Splits {
    table: wgpu::Buffer,
    blocks: u32,
    done: u32,
    dispatches: Vec<Dispatch>,
}

impl Splits {
    pub(crate) fn new(recorder: &mut Recorder<'_>, length: u32) -> Result<Self> {
        let blocks = length.div_ceil(BLOCK);
        let words = 8 + BUCKETS + (BUCKETS + 1) * blocks;
        let table = recorder.scratch("counts of buckets", 4 * u64::from(words), BufferUsages::STORAGE)?;
        recorder.write(&table, 0, &[length, 0, 0, 0, 0, 0, 0, blocks])?;
        Ok(Self { table, blocks, done: 0, dispatches: Vec::new() })
    }

    /// Sorts pairs of words by their first, and drops those in which that has every bit set. They end up where they were.
    pub(crate) fn sort(
        &mut self,
        recorder: &mut Recorder<'_>,
        pairs: &wgpu::Buffer,
        spare: &wgpu::Buffer,
    ) -> Result<()> {
        for [from, to] in [[pairs, spare], [spare, pairs]].repeat(2) {
            let inputs = Inputs::new().define("buckets", "gpu::radix").bind("unsorted", from).bind("sorted", to);
            self.split(recorder, &inputs, None)?;
        }
        Ok(())
    }

    /// Splits by the module that the inputs define as `buckets`. One workgroup of an entry point may `amend` the counts.
    pub(crate) fn split(
        &mut self,
        recorder: &mut Recorder<'_>,
        inputs: &Inputs,
        amend: Option<&'static str>,
    ) -> Result<()> {
        let own = Inputs::new().bind("split_table", &self.table).bind("split_step", recorder.gpu.number(self.done)?);
        let steps = [
            (Some("gpu::split::count_elements"), self.blocks),
            (amend, 1),
            (Some("gpu::split::sum_counts"), BUCKETS),
            (Some("gpu::split::place_elements"), self.blocks),
        ];
        for (entry, workgroups) in steps.into_iter().filter_map(|(entry, workgroups)| Some((entry?, workgroups))) {
            self.dispatches.push(recorder.dispatch(entry, &[inputs, &own], Workgroups::Count(workgroups))?);
        }
        self.done += 1;
        Ok(())
    }

    /// Records those since the last call as one pass.
    pub(crate) fn record(&mut self, recorder: &mut Recorder<'_>, label: &'static str) {
        recorder.compute_pass(label, &std::mem::take(&mut self.dispatches));
    }
}
