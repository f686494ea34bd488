//! Moves runs of rows within a buffer, so that making room in a list uploads nothing but where.

use super::{Inputs, Recorder, Workgroups};
use crate::error::Result;

crate::shader::shared_struct! {
    struct Shift = "gpu::shift::Shift" {
        before: u32,
        source: u32,
        destination: u32,
    }
}

crate::shader::shared_struct! {
    struct Job = "gpu::shift::Job" {
        shift_count: u32,
        row_count: u32,
    }
}

/// Moves that all happen at once. Their destinations must not overlap.
#[derive(Default)]
pub(crate) struct Shifts {
    all: Vec<Shift>,
    row_count: u32,
}

impl Shifts {
    pub(crate) fn add(&mut self, source: u32, destination: u32, rows: u32) {
        if source != destination && rows > 0 {
            self.all.push(Shift { before: self.row_count, source, destination });
            self.row_count += rows;
        }
    }

    pub(crate) fn run(&self, recorder: &mut Recorder<'_>, buffer: &wgpu::Buffer) -> Result<()> {
        // A warmer builds the pipelines that the first edit will need.
        if self.all.is_empty() && !recorder.gpu.is_warming {
            return Ok(());
        }
        let job = Job { shift_count: self.all.len() as u32, row_count: self.row_count };
        let aside = recorder.scratch("shifted rows", 16 * u64::from(self.row_count), wgpu::BufferUsages::STORAGE)?;
        let inputs = Inputs::new()
            .bind("job", &recorder.uniform("shift job", &job)?)
            .bind("shifts", &recorder.storage("shifts", &self.all)?)
            .bind("rows", buffer)
            .bind("aside", &aside);
        let workgroups = || Workgroups::Count(self.row_count.div_ceil(256));
        let steps = [
            recorder.dispatch("gpu::shift::gather", &[&inputs], workgroups())?,
            recorder.dispatch("gpu::shift::put_back", &[&inputs], workgroups())?,
        ];
        recorder.compute_pass("shift", &steps);
        Ok(())
    }
}
