//! The last step of a batch: from pictures and ids to the host's arrays.

use std::ops::Range;

use super::description::{Batch, Output};
use crate::error::Result;
use crate::gpu::{Inputs, Recorder, Resource, Workgroups};
use crate::query::IdKind;
use crate::view::VIEW_ROWS;

crate::shader::shared_struct! {
    struct Job = "batch::arrays::Job" {
        size: [u32; 2],
        columns: u32,
        first_word: u32,
        first_row: u32,
        first_other_row: u32,
        padding: [u32; 2],
    }
}

/// The arrays to fill, and where the views of one table are in them.
pub(super) struct Arrays<'a> {
    pub(super) batch: &'a Batch<'a>,
    pub(super) outputs: &'a [(Output, &'a wgpu::Buffer)],
    /// The view with which the arrays start.
    pub(super) first_view: usize,
    /// Those of the table, with the row of the first now and in the two neighbouring frames.
    pub(super) views: Range<usize>,
    pub(super) first_rows: [u32; 3],
    /// The table's.
    pub(super) inputs: Inputs,
}

impl Arrays<'_> {
    pub(super) fn wants(&self, output: Output) -> bool {
        self.outputs.iter().any(|(own, _)| *own == output)
    }

    pub(super) fn wants_labels(&self) -> bool {
        self.outputs.iter().any(|(own, _)| *own != Output::Color)
    }

    /// Fills the array of colours, or else those of labels, for some views that lie in so many columns of the textures in `source`.
    pub(super) fn write(
        &self,
        recorder: &mut Recorder<'_>,
        is_color: bool,
        (views, columns): (Range<usize>, u32),
        source: &[&Inputs],
    ) -> Result<()> {
        let (size @ [width, height], skipped) =
            (self.batch.view.size, ((views.start - self.views.start) * VIEW_ROWS) as u32);
        for &(output, buffer) in self.outputs.iter().filter(|(output, _)| (*output == Output::Color) == is_color) {
            let [start, end] =
                [views.start, views.end].map(|it| (it - self.first_view) as u64 * self.batch.bytes_in_view(output));
            let bound = start - start % u64::from(recorder.gpu.limits.min_storage_buffer_offset_alignment)..end;
            let other = Batch::neighbour_for(output).map_or(0, |neighbour| neighbour + 1);
            let [first_row, first_other_row] = [0, other].map(|frame| self.first_rows[frame] + skipped);
            let first_word = ((start - bound.start) / 4) as u32;
            let job = Job { size, columns, first_word, first_row, first_other_row, padding: [0; 2] };
            let (entry, word) = entry_of(output);
            let own = Inputs::transient()
                .define("WORD", word)
                .bind("job", &recorder.uniform("array", &job)?)
                .bind("array_words", Resource::Buffer(buffer.clone(), bound));
            let workgroups = Workgroups::Grid([width.div_ceil(8), height.div_ceil(8), views.len() as u32]);
            recorder.compute("arrays", entry, &[source, &[&self.inputs, &own]].concat(), workgroups)?;
        }
        Ok(())
    }
}

/// With the word of a slot's row that it reads.
fn entry_of(output: Output) -> (&'static str, u32) {
    match output {
        Output::Color => ("batch::arrays::write_colors", 0),
        Output::Albedo => ("batch::arrays::write_albedos", 0),
        Output::Ids(IdKind::Node) => ("batch::arrays::write_ids", 1),
        Output::Ids(IdKind::InstanceLabel) => ("batch::arrays::write_ids", 2),
        Output::Ids(IdKind::ClassLabel) => ("batch::arrays::write_ids", 3),
        Output::Depth => ("batch::arrays::write_depths", 0),
        Output::Distance => ("batch::arrays::write_distances", 0),
        Output::Position => ("batch::arrays::write_positions", 0),
        Output::Normal => ("batch::arrays::write_normals", 0),
        Output::CameraNormal => ("batch::arrays::write_camera_normals", 0),
        Output::ForwardFlow | Output::BackwardFlow => ("batch::arrays::write_flows", 0),
    }
}
