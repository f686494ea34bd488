//! Signed-distance shapes, in the same passes and depth buffer as meshes.
//!
//! Shapes are data (`table.rs`), which one interpreter evaluates (`field.wgsl`) over a grid of pruned programs
//! (`grid.rs`). One function finds where a ray meets a shape (`hit.wgsl`), and is reached in two ways: from the fragment
//! stage of a rectangle around each shape (`pipeline.rs`), or, for opaque surfaces on a device that can, from compute
//! (`marcher.rs`). Effects are items of their own, which test depth and never write it (`effects.wgsl`).
//!
//! Group 3 is this module's, in every shader.

mod grid;
mod marcher;
mod pipeline;
mod records;
mod table;

use rustc_hash::FxHashMap;
use scumble_scene::internal::{Geometry, Phase, RenderList};
pub(crate) use table::Shapes;
use wgpu::ShaderStages;

use crate::context::{Context, Region};
use crate::draws::{self, Drawer, Kind, Share, SurfacePass};
use crate::error::Result;
use crate::gpu::{Binding, Bindings, Part, Recorder, constant, wgsl};
use crate::mirror::Table;
use crate::visibility::Composite;

pub(crate) const KIND: Kind = Kind { draws: |geometry| matches!(geometry, Geometry::Sdf(_)), prepare };

/// Reads a record and evaluates its nodes. It needs the constant `TREES`.
const PROGRAM: [Part; 3] = [wgsl!("record.wgsl"), wgsl!("primitives.wgsl"), wgsl!("program.wgsl")];
/// From a hit to a fragment. It needs the surface function.
const MATERIAL: Part = wgsl!("material.wgsl", "../sections/surface.wgsl");
/// From a fragment to a texel of the id pass.
const IDS: Part = wgsl!("ids.wgsl");

/// The parts that find where rays meet shapes. Without `trees`, they know lone primitives only.
fn hit_parts(trees: bool, samples: u32) -> Vec<Part> {
    let constants = [constant!(TREES: bool = trees), constant!(SHAPE_SAMPLES: u32 = samples)];
    [
        &constants[..],
        &PROGRAM,
        &[draws::ENTRY, crate::shading::RAYS, wgsl!("placed.wgsl"), wgsl!("field.wgsl"), wgsl!("hit.wgsl")],
    ]
    .concat()
}

fn has_trees(list: &RenderList) -> bool {
    list.states.iter().any(|state| matches!(state.geometry, Geometry::Sdf(draw) if draw.tree))
}

crate::gpu::shared_struct! {
    struct Job = Job in "placed.wgsl" {
        region: [[u32; 2]; 2],
        scale_factor: f32,
        item_count: u32,
        padding: [u32; 2],
    }
}

/// What the hardware's draws and the compute marcher both start from.
struct Setup<'a> {
    context: &'a Context<'a>,
    share: &'a Share,
    region: Region,
    pass: &'a SurfacePass<'a>,
    /// The pass's own group 2, or an empty one.
    pass_bindings: Bindings,
    /// The start of group 3: the job, the table and the cells.
    tables: [Binding; 3],
}

struct ShapeDrawer<'a> {
    share: &'a Share,
    /// Groups 0, 2 and 3.
    groups: [Bindings; 3],
    /// By draw state.
    pipelines: FxHashMap<u32, wgpu::RenderPipeline>,
    marched: Option<Composite>,
}

fn prepare<'a>(
    recorder: &mut Recorder<'_>,
    context: &Context<'_>,
    share: &'a Share,
    region: Region,
    pass: &SurfacePass<'_>,
) -> Result<Box<dyn Drawer + 'a>> {
    let job = Job {
        region: [region.min, region.max],
        scale_factor: context.view.scale_factor,
        item_count: share.items.len() as u32,
        padding: [0; 2],
    };
    let label = if share.phase == Phase::Opaque { "opaque shapes" } else { "blended shapes" };
    let job_buffer = recorder.scratch(label, size_of::<Job>() as u64, wgpu::BufferUsages::STORAGE)?;
    recorder.write(&job_buffer, 0, &[job])?;
    let (shapes, stages) = (&context.mirror.shapes, ShaderStages::VERTEX_FRAGMENT | ShaderStages::COMPUTE);
    let tables = [
        Binding::read(0, stages - ShaderStages::FRAGMENT, &job_buffer),
        Binding::read(1, stages, shapes.table.get()),
        Binding::read(2, stages, shapes.cells.get()),
    ];
    let pass_bindings = pass.bindings.cloned().unwrap_or_else(|| recorder.gpu.bind(&[]));
    let setup = Setup { context, share, region, pass, pass_bindings, tables };
    let marched = marcher::run(recorder, &setup)?;

    let gpu = &mut *recorder.gpu;
    let scene = context.bind(gpu, |table| match table {
        Table::Placements | Table::Looks => ShaderStages::VERTEX,
        Table::Materials | Table::Art => ShaderStages::FRAGMENT,
        _ => ShaderStages::empty(),
    });
    let groups = [scene, setup.pass_bindings, gpu.bind(&setup.tables)];
    let mut pipelines = FxHashMap::default();
    for run in share.runs.iter().filter(|run| !(marched.is_some() && marcher::takes(context, run))) {
        let state = &context.list.states[run.state as usize];
        if !pipelines.contains_key(&run.state)
            && let Some(key) = pipeline::key(gpu, context, state, pass)
        {
            let textures = &context.mirror.textures.set(state.textures).bindings;
            pipelines.insert(run.state, gpu.render_pipeline(key, &[&groups[0], textures, &groups[1], &groups[2]])?);
        }
    }
    Ok(Box::new(ShapeDrawer { share, groups, pipelines, marched }))
}

impl Drawer for ShapeDrawer<'_> {
    fn begin_layer(&self, pass: &mut wgpu::RenderPass<'_>, render_layer: i16) {
        self.marched.iter().for_each(|marched| marched.record(pass, render_layer));
    }

    fn record(&self, pass: &mut wgpu::RenderPass<'_>, context: &Context<'_>, run: usize) {
        let run = &self.share.runs[run];
        let by_hardware = !(self.marched.is_some() && marcher::takes(context, run));
        let Some(pipeline) = self.pipelines.get(&run.state).filter(|_| by_hardware) else { return };
        let textures = &context.mirror.textures.set(context.list.states[run.state as usize].textures).bindings;
        let groups = [&self.groups[0], textures, &self.groups[1], &self.groups[2]];
        pass.set_pipeline(pipeline);
        (0..).zip(groups).for_each(|(index, bindings)| pass.set_bind_group(index, &bindings.group, &[]));
        pass.set_vertex_buffer(0, self.share.entries.get().slice(..));
        pass.draw(0..4, run.items.clone());
    }
}
