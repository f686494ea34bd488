//! The marks of one draw state, numbered in drawing order, and the inputs of the shaders that make them.

use std::ops::Range;

use scumble_scene::internal::{DrawState, Item, MarkRole, MarkSource, Marks, Phase};
use wgpu::BufferUsages;

use super::jobs;
use crate::draws::{Purpose, SurfacePass, Surfaces};
use crate::error::{Error, Result};
use crate::gpu::{Inputs, Recorder, Region};
use crate::gpu_scene::{ROW, Row};
use crate::shader::shared_struct;

/// So that the numbers of a batch's marks fit their field in an id texel.
const MAX_MARKS: u64 = 1 << 29;

shared_struct! {
    struct BatchUniform = "drawables::lines_points::source::Batch" {
        region: Region,
        first: u32,
        count: u32,
        job_row: u32,
        job_count: u32,
        first_rank: u32,
        scale_factor: f32,
        padding: [u32; 2],
    }
}

shared_struct! {
    struct Job = "drawables::lines_points::source::Job" {
        first: u32,
        count: u32,
        slot: u32,
        style: u32,
        own: Row,
    }
}

/// Hands out scratch buffers that no other batch of a pass has.
#[derive(Default)]
pub(super) struct Buffers(u32);

impl Buffers {
    /// They are numbered by state and not by order, so that the camera cannot make a large batch grow every buffer in
    /// turn. The software rasteriser has the default ones.
    pub(super) fn of_state(state: u32, phase: Phase) -> Self {
        // More than one batch has pages, or the software rasteriser has batches.
        const EACH: u32 = 1 << 12;
        Self((2 * (state + 1) + phase as u32).wrapping_mul(EACH))
    }

    fn next(&mut self) -> u32 {
        self.0 += 1;
        self.0
    }
}

pub(super) struct Batch {
    pub(super) state: DrawState,
    pub(super) marks: Marks,
    pub(super) in_software: bool,
    pub(super) count: u32,
    /// Each item's first mark, if it has any.
    pub(super) starts: Vec<u32>,
    /// The rows of one record, as `pack_mark` fills them.
    pub(super) record_rows: u32,
    /// Those of its state, and the modules `source`, `shape` and `placement`.
    inputs: Inputs,
    jobs: Vec<Job>,
}

impl Batch {
    pub(super) fn new(
        surfaces: &Surfaces<'_>,
        pass: &SurfacePass,
        state: DrawState,
        marks: Marks,
        in_software: bool,
    ) -> Self {
        let role = marks.role;
        let is_mesh = matches!(marks.source, MarkSource::Mesh { .. });
        // A host's texture that is not bound is no picture.
        let is_textured = !is_mesh && surfaces.scene.texture_sets.get(state.textures).has_textures;
        let is_mapped = matches!(role, MarkRole::MappedLine { .. });
        let has_segments = is_mapped || matches!(role, MarkRole::Line | MarkRole::DashedLine | MarkRole::Trail);
        let record_rows = match role {
            MarkRole::DashedLine | MarkRole::MappedLine { .. } => 8,
            MarkRole::Line | MarkRole::Trail => 6,
            MarkRole::Edge => 5,
            _ if is_textured => 5,
            _ => 3,
        };
        let source = match marks.source {
            MarkSource::Given => "drawables::lines_points::given",
            MarkSource::Emitted => "drawables::lines_points::emitted",
            MarkSource::Mesh { .. } => "drawables::lines_points::mesh",
        };
        let (shape, placement) = match role {
            MarkRole::Edge => ("drawables::lines_points::edge", "drawables::lines_points::place_edge"),
            _ if has_segments => ("drawables::lines_points::segment", "drawables::lines_points::place_segment"),
            _ => ("drawables::lines_points::billboard", "drawables::lines_points::place_billboard"),
        };
        let inputs = (pass.state_inputs(&state))
            .define("source", source)
            .define("shape", shape)
            .define("placement", placement)
            .define("DEFORMED", marks.source == MarkSource::Mesh { deformed: true })
            .define("SEGMENTS", has_segments || role == MarkRole::Edge)
            .define("DASHED", matches!(role, MarkRole::DashedLine | MarkRole::MappedLine { dashed: true }))
            .define("BLANK", false)
            .define("MAPPED_LINES", is_mapped)
            .define("TRAILS", role == MarkRole::Trail)
            .define("POINTS", role == MarkRole::Point)
            .define("SPRITES", role == MarkRole::Sprite)
            .define("TEXTURED", is_textured)
            .define("AVOIDS_OVERLAP", pass.purpose == Purpose::Color && !state.blend.is_opaque() && has_segments)
            .define("RECORD_ROWS", record_rows);
        Self { state, marks, in_software, count: 0, starts: Vec::new(), record_rows, inputs, jobs: Vec::new() }
    }

    /// Adds an item, and returns the numbers of its marks.
    pub(super) fn add(&mut self, source: &jobs::Source<'_>, item: &Item) -> Result<Range<u32>> {
        let (start, mut end) = (self.count, u64::from(self.count));
        source.for_each(item, self.marks, |count, style, own| {
            if count > 0 {
                self.jobs.push(Job { first: end as u32, count: count as u32, slot: item.slot, style, own });
            }
            end += count;
        });
        Error::check_limit("the scene", end, MAX_MARKS, "points, segments or particles of one kind")?;
        self.count = end as u32;
        if self.count > start {
            self.starts.push(start);
        }
        Ok(start..self.count)
    }

    /// The size of the jobs in a work buffer.
    pub(super) fn job_bytes(&self) -> u64 {
        size_of_val(&self.jobs[..]) as u64
    }

    /// All inputs of one of its shaders.
    pub(super) fn inputs<'a>(
        &'a self,
        surfaces: &'a Surfaces<'_>,
        pass: &'a SurfacePass,
        own: &'a Inputs,
    ) -> [&'a Inputs; 6] {
        let [scene, view, pass, material, batch] = surfaces.inputs(pass, self.state.textures, &self.inputs);
        [scene, view, pass, material, batch, own]
    }

    /// Uploads the jobs, for dispatches over some of the marks. Returns the work buffer, and the bindings of `source.wesl`.
    pub(super) fn upload(
        &self,
        recorder: &mut Recorder<'_>,
        buffers: &mut Buffers,
        work: Work,
    ) -> Result<(wgpu::Buffer, Inputs)> {
        let uniform = BatchUniform {
            region: work.region,
            first: work.marks.start,
            count: work.marks.len() as u32,
            job_row: (work.room / ROW) as u32,
            job_count: self.jobs.len() as u32,
            first_rank: work.first_rank,
            scale_factor: work.scale_factor,
            padding: [0; 2],
        };
        let (number, usage) = (buffers.next(), BufferUsages::STORAGE | BufferUsages::INDEX);
        let size = size_of::<BatchUniform>() as u64;
        let batch = recorder.numbered_scratch("batch of marks", number, size, BufferUsages::UNIFORM)?;
        let buffer = recorder.numbered_scratch("marks on screen", number, work.room + self.job_bytes(), usage)?;
        recorder.write(&batch, 0, &[uniform])?;
        recorder.write(&buffer, work.room, &self.jobs)?;
        let inputs = Inputs::new().bind("batch", &batch).bind("work", &buffer);
        Ok((buffer, inputs))
    }
}

/// What some dispatches over a batch are about.
pub(super) struct Work {
    pub(super) marks: Range<u32>,
    pub(super) region: Region,
    pub(super) scale_factor: f32,
    /// The bytes that the work buffer has for records, before the jobs.
    pub(super) room: u64,
    /// The rank of mark 0 in the visibility buffer.
    pub(super) first_rank: u32,
}
