//! Flat content: painter groups, paths and text, and the clips that cut them and everything else.
//!
//! Each *sheet* is painted pixel by pixel, as a whole. A pixel finds its spot in the sheet's plane, looks up the
//! commands near it, and composites them with the exact area that each outline covers. Nothing is tessellated for a
//! size or an angle, so what is on the GPU holds for every view, and members never meet in the depth buffer.
//!
//! A compute pass paints the view's sheets into a cache. The hardware then draws each sheet's rectangle from it, twice:
//! the opaque pixels with the opaque items, and the rest with the blended ones. Sheets that do not fit the cache, and
//! all sheets in the id pass, run the same function in the fragment stage.

mod art;
mod brush;
mod clips;
mod heap;
mod images;
mod index;
mod meshes;
mod outline;
mod program;
mod projection;

use std::sync::{Mutex, PoisonError};

pub(crate) use art::Art;
use projection::Projected;
use scumble_scene::internal::{DrawState, Geometry};
use wgpu::ShaderStages;

use crate::context::{Context, Region};
use crate::draws::{self, Drawer, Kind, Purpose, Share, SurfacePass};
use crate::error::Result;
use crate::gpu::{self, Binding, Bindings, Gpu, Part, Recorder, RenderPipelineKey, constant, wgsl};
use crate::mirror::Table;
use crate::{mesh, shading};

pub(crate) const KIND: Kind = Kind { draws: |geometry| geometry == Geometry::Flat, prepare };

/// The cache holds no more bytes than this: the pixels of 32 frames of 1920 × 1080.
const LARGEST_CACHE: u64 = 512 << 20;
const BLOCK_BYTES: u64 = projection::BLOCK as u64 * 8;

/// Gives the coverage of outlines and clips. It needs the constant `SOFT_EDGES`.
const COVERAGE: [Part; 3] = [wgsl!("heap.wgsl"), wgsl!("outline.wgsl"), wgsl!("clip.wgsl")];
const SHEET: Part = wgsl!("sheet.wgsl");
const COLORS: Part = wgsl!("colors.wgsl");

/// The parts that declare `is_clipped` for items in a draw state, and `is_removed`, which also tests sections and so
/// needs `SECTIONED`. If the state is clipped, the stage that calls either needs [`Table::Art`].
pub(crate) fn clip_test(state: &DrawState) -> Vec<Part> {
    let mut parts = match state.clipped {
        true => [&COVERAGE[..], &[constant!(SOFT_EDGES: bool = false), wgsl!("clipped.wgsl")]].concat(),
        false => vec![wgsl!("unclipped.wgsl")],
    };
    parts.push(wgsl!("removed.wgsl"));
    parts
}

/// Group 0 for a fragment stage that needs the view and [`clip_test`], and nothing else of the scene.
pub(crate) fn bind_clips(gpu: &mut Gpu, context: &Context<'_>, state: &DrawState) -> Bindings {
    let stages = |table| match table {
        Table::Placements | Table::Art if state.clipped => ShaderStages::FRAGMENT,
        _ => ShaderStages::empty(),
    };
    let bindings = [&context.uniforms[..1], &context.mirror.bindings(gpu, stages)].concat();
    gpu.bind(&bindings)
}

/// The sheets as they were last projected for a view, so that both phases of a pass share that work.
#[derive(Default)]
pub(crate) struct Projection(Mutex<Option<((Region, Purpose), Projected)>>);

/// The parts that declare `paint`.
fn painter(context: &Context<'_>, art: &Art, pass: &SurfacePass<'_>) -> Vec<Part> {
    let mut parts = vec![
        constant!(SOFT_EDGES: bool = pass.samples > 1),
        constant!(HAS_LAYERS: bool = art.features().layers),
        constant!(HAS_MASKS: bool = art.features().masks),
        constant!(HAS_TILES: bool = art.features().tiles),
        constant!(HAS_CLIPS: bool = !context.list.flat.clips.is_empty()),
        wgsl!("brush.wgsl"),
        wgsl!("tile.wgsl"),
        wgsl!("paint.wgsl"),
    ];
    parts.extend(COVERAGE);
    let surface = [context.mirror.textures.set(0).shader, shading::SURFACE, wgsl!("mesh.wgsl")];
    parts.extend(match (art.features().meshes, pass.purpose) {
        (false, _) => vec![wgsl!("no_mesh.wgsl")],
        (true, Purpose::Color) => [&surface[..], &[shading::LIGHTING, wgsl!("lit.wgsl")]].concat(),
        (true, _) => [&surface[..], &[wgsl!("unlit.wgsl")]].concat(),
    });
    parts
}

fn bind_tables(gpu: &mut Gpu, context: &Context<'_>, stages: ShaderStages) -> Bindings {
    context.bind(gpu, |table| match table {
        Table::Art | Table::Looks | Table::Materials => stages,
        _ => ShaderStages::empty(),
    })
}

fn cache(recorder: &mut Recorder<'_>, projected: &Projected) -> Result<wgpu::Buffer> {
    recorder.scratch("painted pixels", u64::from(projected.blocks) * BLOCK_BYTES, wgpu::BufferUsages::STORAGE)
}

/// Projects the view's sheets, and paints them if the pass is for colour.
fn project(
    recorder: &mut Recorder<'_>,
    context: &Context<'_>,
    art: &Art,
    region: Region,
    pass: &SurfacePass<'_>,
) -> Result<Projected> {
    let (mut last, key) = (context.sheets.0.lock().unwrap_or_else(PoisonError::into_inner), (region, pass.purpose));
    if let Some((_, projected)) = last.as_ref().filter(|(held, _)| *held == key) {
        return Ok(projected.clone());
    }
    let limits = &recorder.gpu.limits;
    let bytes = LARGEST_CACHE.min(limits.max_storage_buffer_binding_size).min(limits.max_buffer_size);
    let capacity = if pass.purpose == Purpose::Color { (bytes / BLOCK_BYTES) as u32 } else { 0 };
    let projected = projection::upload(recorder, context, art, region, capacity)?;
    if projected.blocks > 0 {
        let (cache, stage) = (cache(recorder, &projected)?, ShaderStages::COMPUTE);
        let gpu = &mut *recorder.gpu;
        let own = gpu.bind(&[Binding::read(0, stage, &projected.sheets), Binding::write(1, stage, &cache)]);
        let groups = [&bind_tables(gpu, context, stage), &own];
        let parts = [&painter(context, art, pass)[..], &[SHEET, COLORS, wgsl!("cache.wgsl")]].concat();
        let pipeline = gpu.compute_pipeline(&context.shader(gpu, &parts), "paint_sheets", &groups)?;
        gpu::dispatch(&mut recorder.compute_pass("paint sheets", &groups), &pipeline, projected.blocks);
    }
    *last = Some((key, projected.clone()));
    Ok(projected)
}

struct Sheets<'a> {
    share: &'a Share,
    pipeline: wgpu::RenderPipeline,
    groups: Vec<Bindings>,
}

fn prepare<'a>(
    recorder: &mut Recorder<'_>,
    context: &Context<'_>,
    share: &'a Share,
    region: Region,
    pass: &SurfacePass<'_>,
) -> Result<Box<dyn Drawer + 'a>> {
    let art = context.mirror.art.as_ref().expect("a scene with sheets has their table");
    let projected = project(recorder, context, art, region, pass)?;
    // Each phase has one state.
    let state = &context.list.states[share.runs[0].state as usize];
    let mut own = vec![Binding::read(0, ShaderStages::VERTEX_FRAGMENT, &projected.sheets)];
    let mut parts = pass.ending(context, state);
    parts.extend([constant!(OPAQUE_PHASE: bool = state.blend.is_opaque()), draws::ENTRY, SHEET, wgsl!("draw.wgsl")]);
    let fragment_entry = if pass.purpose == Purpose::Color {
        own.push(Binding::read(1, ShaderStages::FRAGMENT, &cache(recorder, &projected)?));
        parts.extend(match projected.overflows {
            true => [painter(context, art, pass), vec![COLORS]].concat(),
            false => vec![wgsl!("all_cached.wgsl")],
        });
        parts.push(wgsl!("color.wgsl"));
        "color_sheet"
    } else {
        parts.extend(painter(context, art, pass));
        parts.push(wgsl!("ids.wgsl"));
        "identify_sheet"
    };

    let gpu = &mut *recorder.gpu;
    let key = RenderPipelineKey {
        shader: context.shader(gpu, &parts),
        vertex_entry: "place_sheet",
        fragment_entry,
        vertex_buffer: Some(mesh::ENTRY_BUFFER),
        primitive: wgpu::PrimitiveState { topology: wgpu::PrimitiveTopology::TriangleStrip, ..Default::default() },
        depth: Some(mesh::depth_test(pass.writes_depth(state))),
        samples: pass.samples,
        targets: pass.targets(state),
    };
    let groups = [bind_tables(gpu, context, ShaderStages::FRAGMENT), gpu.bind(&own)];
    let groups: Vec<Bindings> = groups.into_iter().chain(pass.bindings.cloned()).collect();
    let pipeline = gpu.render_pipeline(key, &groups.iter().collect::<Vec<_>>())?;
    Ok(Box::new(Sheets { share, pipeline, groups }))
}

impl Drawer for Sheets<'_> {
    fn record(&self, pass: &mut wgpu::RenderPass<'_>, _: &Context<'_>, run: usize) {
        pass.set_pipeline(&self.pipeline);
        (0..).zip(&self.groups).for_each(|(index, bindings)| pass.set_bind_group(index, &bindings.group, &[]));
        pass.set_vertex_buffer(0, self.share.entries.get().slice(..));
        pass.draw(0..4, self.share.runs[run].items.clone());
    }
}
