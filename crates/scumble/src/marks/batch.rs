//! The marks of one draw state, numbered in drawing order, and the shaders that make them.
//!
//! The CPU lists *jobs*, runs of marks of one item. A thread finds its own by a binary search, so one dispatch serves
//! any number of nodes.

use std::ops::Range;

use scumble_scene::internal::{Blend, DrawState, Item, MarkRole, MarkSource, Marks};
use scumble_scene::{Content, Size};
use wgpu::{BufferUsages, ShaderStages};

use super::{Preparation, style};
use crate::context::Context;
use crate::error::{Error, Result};
use crate::gpu::{Binding, Bindings, Part, Shader, constant, wgsl};
use crate::mirror::{ROW, Row, Table};
use crate::{draws, mesh, shading};

/// So that the numbers of a batch's marks fit their field in an id texel.
const MAX_MARKS: u64 = 1 << 29;

crate::gpu::shared_struct! {
    struct BatchUniform = Batch in "source.wgsl" {
        region: [[u32; 2]; 2],
        first: u32,
        count: u32,
        job_row: u32,
        job_count: u32,
        first_rank: u32,
        scale_factor: f32,
        padding: [u32; 2],
    }
}

pub(super) struct Batch {
    pub(super) state: DrawState,
    pub(super) marks: Marks,
    /// Whether it is left to the compute rasteriser.
    pub(super) splatted: bool,
    /// Whether its billboards show a picture. A host's texture that is not bound is none.
    pub(super) textured: bool,
    pub(super) count: u32,
    /// Each item's first mark, if it has any.
    pub(super) starts: Vec<u32>,
    /// `Job` in `source.wgsl`.
    jobs: Vec<[Row; 2]>,
}

/// Calls `add` for each of an item's jobs with its number of marks, its style, and its source's own row.
pub(super) fn jobs_of(context: &Context<'_>, item: &Item, marks: Marks, mut add: impl FnMut(u64, u32, Row)) {
    let scene = context.posed.scene;
    if let MarkSource::Mesh { deformed } = marks.source {
        let indices = &context.mirror.geometry.level(item.mesh, level_of_detail(context, item)).indices;
        let material = scene.material_arena().at(item.material).map(|stored| &stored.value);
        let (corners, size) = match marks.role {
            MarkRole::Point => (1, material.map(|material| material.point_size)),
            // A mark for each side.
            MarkRole::Edge => (1, material.map(|material| material.line_width)),
            _ => (2, material.map(|material| material.line_width)),
        };
        let deformation = if deformed { context.posed.deformation_index(item.slot).unwrap_or(0) } else { 0 };
        let size = style::signed(size.unwrap_or(Size::Pixels(1.0))).to_bits();
        return add(
            indices.len() as u64 / corners,
            size,
            [item.mesh, item.material, deformation as u32, indices.start],
        );
    }
    let style = context.mirror.marks.style_row(item.mesh);
    let count = match scene.content_at(item.slot) {
        Content::Lines(lines) => lines.segments().map_or(0, |segments| segments.len()),
        Content::Points(points) => points.vertices.len(),
        Content::Particles(particles) => {
            let each = if marks.role == MarkRole::Trail { style::trail_segments(particles) } else { 1 };
            for brood in particles.emitter.iter().flat_map(|emitter| emitter.broods(scene.time())) {
                let own = [brood.stream, brood.first, brood.age.to_bits(), brood.interval.to_bits()];
                add(u64::from(brood.count) * u64::from(each), style, own);
            }
            if particles.emitter.is_some() { 0 } else { particles.vertices().len() * each as usize }
        }
        _ => 1,
    };
    add(count as u64, style, Row::default());
}

/// The compute rasteriser reads the batch as storage: in the id pass it would otherwise have four uniform buffers, and
/// Mesa's software driver crashes on a branch that depends on a fourth.
fn declare_batch(splatted: u64) -> String {
    format!("@group(3) @binding(0) var<{}> batch: Batch;\n", if splatted == 1 { "storage" } else { "uniform" })
}

/// The level that fits the size of a mesh's bounding sphere.
fn level_of_detail(context: &Context<'_>, item: &Item) -> u8 {
    let record = context.posed.scene.mesh_arena().at(item.mesh).map(|stored| &stored.value);
    let Some(record) = record.filter(|record| context.view.lod && !record.mesh.lods.is_empty()) else { return 0 };
    let (bounds, world) = (context.posed.item_bounds(context.list, item), context.posed.world_from_local(item.slot));
    let scale = (0..3).map(|axis| world.matrix3.col(axis).length()).fold(0.0, f64::max);
    let frame = &context.frame;
    let distance = if frame.orthographic { 1.0 } else { world.transform_point3(bounds.center()).distance(frame.eye) };
    let size = (bounds.size().length() / 2.0 * scale / distance) as f32 * frame.clip_from_view.y_axis.y;
    record.mesh.lods.iter().filter(|lod| size < lod.below).count() as u8
}

impl Batch {
    pub(super) fn new(context: &Context<'_>, state: DrawState, marks: Marks, splatted: bool) -> Self {
        let is_mesh = matches!(marks.source, MarkSource::Mesh { .. });
        let textured = !is_mesh && !context.mirror.textures.set(state.textures).is_empty();
        Self { state, marks, splatted, textured, count: 0, starts: Vec::new(), jobs: Vec::new() }
    }

    /// Adds an item, and returns the numbers of its marks.
    pub(super) fn add(&mut self, context: &Context<'_>, item: &Item) -> Result<Range<u32>> {
        let (start, mut end) = (self.count, u64::from(self.count));
        jobs_of(context, item, self.marks, |count, style, own| {
            self.jobs.extend((count > 0).then_some([[end as u32, count as u32, item.slot, style], own]));
            end += count;
        });
        Error::check_limit("the scene", end, MAX_MARKS, "points, segments or particles of one kind")?;
        self.count = end as u32;
        self.starts.extend((self.count > start).then_some(start));
        Ok(start..self.count)
    }

    pub(super) fn has_segments(&self) -> bool {
        matches!(self.marks.role, MarkRole::Line | MarkRole::DashedLine | MarkRole::Trail)
    }

    /// The rows of one record, as `pack_mark` fills them.
    pub(super) fn record_rows(&self) -> u32 {
        match self.marks.role {
            MarkRole::DashedLine => 8,
            MarkRole::Line | MarkRole::Trail => 6,
            MarkRole::Edge => 5,
            _ if self.textured => 5,
            _ => 3,
        }
    }

    /// The size of the jobs in a work buffer.
    pub(super) fn job_bytes(&self) -> u64 {
        size_of_val(&self.jobs[..]) as u64
    }

    /// The parts that declare `Mark`, and say what it covers.
    pub(super) fn shape(&self, samples: u32) -> Shader {
        let (role, blend) = (self.marks.role, self.state.blend);
        vec![
            constant!(SEGMENTS: bool = self.has_segments() || role == MarkRole::Edge),
            constant!(DASHED: bool = role == MarkRole::DashedLine),
            constant!(TRAILS: bool = role == MarkRole::Trail),
            constant!(POINTS: bool = role == MarkRole::Point),
            constant!(SPRITES: bool = role == MarkRole::Sprite),
            constant!(TEXTURED: bool = self.textured),
            constant!(MASKED: bool = blend == Blend::Masked),
            constant!(BLENDED: bool = !blend.is_opaque()),
            constant!(ADDITIVE: bool = blend == Blend::Add),
            constant!(RECORD_ROWS: u32 = self.record_rows()),
            constant!(SAMPLES: u32 = samples),
            wgsl!("shape.wgsl"),
            match role {
                MarkRole::Edge => wgsl!("axis.wgsl", "edge.wgsl"),
                _ if self.has_segments() => wgsl!("axis.wgsl", "segment.wgsl"),
                _ => wgsl!("billboard.wgsl"),
            },
        ]
    }

    /// A compute shader of these parts that can call `mark_at`.
    pub(super) fn shader(&self, preparation: &Preparation<'_, '_>, samples: u32, parts: &[Part]) -> Shader {
        let context = preparation.context;
        let source = match self.marks.source {
            MarkSource::Given => vec![wgsl!("given.wgsl")],
            MarkSource::Emitted => vec![wgsl!("emitted.wgsl")],
            MarkSource::Mesh { deformed } => vec![
                constant!(DEFORMED: bool = deformed),
                context.mirror.textures.set(self.state.textures).shader,
                draws::ENTRY,
                mesh::VERTEX,
                shading::SURFACE,
                shading::LIGHTING,
                wgsl!("mesh.wgsl"),
            ],
        };
        let place = match self.marks.role {
            MarkRole::Edge => wgsl!("clip_segment.wgsl", "place_edge.wgsl"),
            _ if self.has_segments() => wgsl!("clip_segment.wgsl", "place_segment.wgsl"),
            _ => wgsl!("place_billboard.wgsl"),
        };
        let batch = Part { name: "batch of marks", argument: self.splatted.into(), source: declare_batch };
        let all = [&self.shape(samples), &source, &[batch, wgsl!("source.wgsl"), place][..], parts].concat();
        context.shader(preparation.recorder.gpu, &all)
    }

    /// Groups 0 and 1 of such a shader, which has `own` storage bindings apart from the scene's tables.
    pub(super) fn scene_bindings(&self, preparation: &mut Preparation<'_, '_>, own: u32) -> Result<[Bindings; 2]> {
        let (context, gpu) = (preparation.context, &mut *preparation.recorder.gpu);
        let is_mesh = matches!(self.marks.source, MarkSource::Mesh { .. });
        let stages = |table| match table {
            Table::Placements | Table::Looks | Table::Geometry => ShaderStages::COMPUTE,
            Table::Meshes | Table::Materials | Table::Deformations if is_mesh => ShaderStages::COMPUTE,
            _ => ShaderStages::empty(),
        };
        let needed = context.mirror.bindings(gpu, stages).len() as u64 + u64::from(own);
        let limit = gpu.limits.max_storage_buffers_per_shader_stage.into();
        Error::check_limit("a scene of this size with lines or points", needed, limit, "storage bindings")?;
        let textures = context.mirror.textures.set(if is_mesh { self.state.textures } else { 0 });
        Ok([context.bind(gpu, stages), textures.bindings.clone()])
    }

    /// Uploads the jobs behind `records` bytes of a work buffer, for dispatches over these marks. Returns that buffer,
    /// and the bindings of `source.wgsl`.
    pub(super) fn upload(
        &self,
        preparation: &mut Preparation<'_, '_>,
        marks: Range<u32>,
        records: u64,
        first_rank: u32,
    ) -> Result<(wgpu::Buffer, [Binding; 2])> {
        let uniform = BatchUniform {
            region: [preparation.region.min, preparation.region.max],
            first: marks.start,
            count: marks.len() as u32,
            job_row: (records / ROW) as u32,
            job_count: self.jobs.len() as u32,
            first_rank,
            scale_factor: preparation.context.view.scale_factor,
            padding: [0; 2],
        };
        let settings = preparation.own_buffer(
            "batch of marks",
            size_of_val(&uniform) as u64,
            BufferUsages::UNIFORM | BufferUsages::STORAGE,
        )?;
        let work = preparation.own_buffer(
            "marks on screen",
            records + self.job_bytes(),
            BufferUsages::STORAGE | BufferUsages::INDEX,
        )?;
        preparation.recorder.write(&settings, 0, &[uniform])?;
        preparation.recorder.write(&work, records, &self.jobs)?;
        let stages = ShaderStages::COMPUTE;
        let as_declared = if self.splatted { Binding::read } else { Binding::uniform };
        let bindings = [as_declared(0, stages, &settings), Binding::write(1, stages, &work)];
        Ok((work, bindings))
    }
}
