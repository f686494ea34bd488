//! Marks that the hardware draws, from records that a compute pass stores in as many pages as they fill.
//!
//! Nothing is compacted: a mark that is out of view leaves a record with no area, so every mark keeps its number.

use std::ops::Range;

use scumble_scene::internal::{Blend, MarkRole, MarkSource};

use super::batch::{Batch, Buffers, Work};
use crate::draws::{Command, DrawList, Purpose, Setup, SetupId, SurfacePass, Surfaces};
use crate::error::{Error, Result};
use crate::gpu::sort::Pairs;
use crate::gpu::{Inputs, Recorder, RenderState, Resource, Workgroups};
use crate::gpu_scene::ROW;

const LARGEST_PAGE: u64 = 256 << 20;
/// The memory that the records of one batch may take.
const BUDGET: u64 = 2 << 30;
/// The bytes of the six indices of a quad.
const QUAD: u64 = 24;
/// A page also holds this many marks of the one before, for `overlap.wesl` to look back at.
const OVERLAP: u32 = 128;

struct Page {
    /// The marks that are drawn from it.
    marks: Range<u32>,
    /// The mark in its first record.
    first: u32,
    setup: SetupId,
}

/// A batch, ready to draw.
#[derive(Default)]
pub(super) struct Pages(Vec<Page>);

impl Pages {
    /// Stores the records of a batch.
    pub(super) fn fill(
        recorder: &mut Recorder<'_>,
        surfaces: &Surfaces<'_>,
        pass: &SurfacePass,
        batch: &Batch,
        mut buffers: Buffers,
        draws: &mut DrawList,
    ) -> Result<Self> {
        let (record, gpu) = (u64::from(batch.record_rows) * ROW, &recorder.gpu);
        let page_size = gpu.window_size().min(gpu.limits.max_buffer_size).min(LARGEST_PAGE);
        let what = "the table of points, segments or particles on screen";
        Error::check_limit(what, u64::from(batch.count) * record, BUDGET, "bytes")?;
        Error::check_limit(what, 2 * batch.job_bytes(), page_size, "bytes in one binding")?;
        let per_page = ((page_size - batch.job_bytes()) / (record + QUAD)) as u32 - OVERLAP - 1;

        let sorts = pass.purpose == Purpose::Color
            && batch.state.blend == Blend::Over
            && matches!(batch.marks.role, MarkRole::Point | MarkRole::Particle)
            && !matches!(batch.marks.source, MarkSource::Mesh { .. })
            && batch.starts.len() < batch.count as usize;
        let place = |recorder: &mut Recorder<'_>, entry, own: &Inputs, count: u32| {
            let workgroups = Workgroups::Count(count.div_ceil(256));
            recorder.compute("place marks", entry, &batch.inputs(surfaces, pass, own), workgroups)
        };
        let fragment = match pass.purpose {
            Purpose::Color => "drawables::lines_points::color::color_mark",
            Purpose::Ids | Purpose::Depth => "drawables::lines_points::ids::mark_id",
        };
        let vertex = "drawables::lines_points::draw::place_corner";
        let render_state = RenderState { vertex, ..pass.render_state(&batch.state, fragment) };

        let (mut pages, mut order) = (Vec::new(), None);
        for start in (0..batch.count).step_by(per_page as usize) {
            let (first, end) = (start.saturating_sub(OVERLAP), batch.count.min(start + per_page));
            let records = u64::from(end - first) * record;
            let room = records + u64::from((end - first).next_multiple_of(2)) * QUAD;
            let scale_factor = surfaces.view.settings.scale_factor;
            let work = Work { marks: first..end, region: pass.region, scale_factor, room, first_rank: 0 };
            let (buffer, own) = batch.upload(recorder, &mut buffers, work)?;
            if sorts && order.is_none() {
                let pairs = order.insert(Pairs::new(recorder, batch.count)?);
                let own = own.clone().bind("order", pairs.resource());
                place(recorder, "drawables::lines_points::place::key_marks", &own, batch.count)?;
                pairs.sort(recorder, &batch.starts)?;
            }
            let (entry, own) = match &order {
                Some(pairs) => {
                    ("drawables::lines_points::place::place_sorted_marks", own.bind("order", pairs.resource()))
                }
                None => ("drawables::lines_points::place::place_marks", own),
            };
            place(recorder, entry, &own, end - first)?;

            let stored = Inputs::new().bind("records", Resource::Buffer(buffer.clone(), 0..records));
            let pipeline = recorder.render_pipeline(render_state.clone(), &batch.inputs(surfaces, pass, &stored))?;
            let setup = draws.add_setup(Setup { indices: Some((buffer, records)), ..pipeline.into() });
            pages.push(Page { marks: start..end, first, setup });
        }
        Ok(Self(pages))
    }

    /// The draws of some of the marks: one, unless they span pages.
    pub(super) fn draws(&self, marks: Range<u32>) -> impl Iterator<Item = (SetupId, Command)> {
        self.0.iter().filter_map(move |page| {
            let (start, end) = (marks.start.max(page.marks.start), marks.end.min(page.marks.end));
            let indices = || 6 * (start - page.first)..6 * (end - page.first);
            (start < end).then(|| (page.setup, Command::Indexed { indices: indices(), instances: 0..1 }))
        })
    }
}
