//! Marks: lines, points, sprites and particles, and the meshes whose primitives are lines or points.
//!
//! A mark is made in compute from a *source* (given vertices, an emitter or a mesh) in a *shape* (a segment or a
//! billboard), as it lies on the screen. The items of one draw state are a [`Batch`], drawn in one of two ways:
//!
//! - [`pages`]: each mark is stored as a record, sorted first if it blends, and the hardware draws a quad over it.
//! - [`splat`]: opaque lines and points, when there are many, are rasterised in compute and never stored.
//!
//! Both ask the same functions which samples a mark covers, in the colour pass and in the id pass.

mod batch;
mod pages;
mod resident;
mod sort;
mod splat;
mod style;

use std::collections::BTreeMap;
use std::ops::Range;

use batch::Batch;
use pages::Pages;
pub(crate) use resident::Resident;
use scumble_scene::internal::{Geometry, MarkRole, Marks, Phase};

use crate::context::{Context, Region};
use crate::draws::{Drawer, Kind, Purpose, Share, SurfacePass};
use crate::error::Result;
use crate::gpu::{Bindings, Recorder};
use crate::visibility::Composite;

pub(crate) const KIND: Kind = Kind { draws: |geometry| matches!(geometry, Geometry::Marks(_)), prepare };

/// More than one batch has pages, or the compute rasteriser has batches.
const BUFFERS_PER_STATE: u32 = 1 << 12;

/// What every step of making a share ready needs.
struct Preparation<'a, 'r> {
    recorder: &'a mut Recorder<'r>,
    context: &'a Context<'a>,
    region: Region,
    pass: &'a SurfacePass<'a>,
    /// The pass's own bindings, or none.
    pass_bindings: Bindings,
    phase: Phase,
    /// The number of the last buffer that was handed out.
    buffers: u32,
}

impl Preparation<'_, '_> {
    /// A scratch buffer that no other batch of this frame has.
    fn own_buffer(&mut self, label: &'static str, size: u64, usage: wgpu::BufferUsages) -> Result<wgpu::Buffer> {
        self.buffers += 1;
        self.recorder.numbered_scratch(label, self.buffers.wrapping_mul(2) + self.phase as u32, size, usage)
    }
}

/// A part of a run.
enum Step {
    /// Some of a batch's marks.
    Draw { batch: usize, marks: Range<u32> },
    /// Everything that the compute rasteriser drew, in the place of its first item.
    Composite,
}

struct Prepared {
    steps: Vec<Step>,
    /// Where the steps of each run start, and then where the last end.
    starts: Vec<usize>,
    /// For each batch, unless it is empty or left to the compute rasteriser.
    pages: Vec<Option<Pages>>,
    composite: Option<Composite>,
}

fn is_drawn_in(pass: &SurfacePass<'_>, role: MarkRole) -> bool {
    match role {
        MarkRole::Trail => pass.purpose == Purpose::Color,
        MarkRole::Edge => pass.annotations,
        _ => true,
    }
}

fn prepare<'a>(
    recorder: &mut Recorder<'_>,
    context: &Context<'_>,
    share: &'a Share,
    region: Region,
    pass: &SurfacePass<'_>,
) -> Result<Box<dyn Drawer + 'a>> {
    let splatted_layer = splat::render_layer(recorder.gpu, context, share, pass);
    let (mut batches, mut numbers) = (Vec::<Batch>::new(), BTreeMap::new());
    let (mut steps, mut starts, mut composites) = (Vec::new(), vec![0], false);
    for run in &share.runs {
        let state = context.list.states[run.state as usize];
        let Geometry::Marks(marks @ Marks { role, .. }) = state.geometry else { unreachable!("the kind draws marks") };
        let first_step = steps.len();
        let skipped = !is_drawn_in(pass, role);
        for item in share.items[run.items.start as usize..run.items.end as usize].iter().filter(|_| !skipped) {
            let splatted = splatted_layer == Some(run.render_layer) && splat::can_draw(context, item);
            let batch = *numbers.entry((run.state, splatted)).or_insert_with(|| {
                batches.push(Batch::new(context, state, marks, splatted));
                batches.len() - 1
            });
            let added = batches[batch].add(context, item)?;
            match steps[first_step..].last_mut() {
                _ if splatted => steps.extend((!std::mem::replace(&mut composites, true)).then_some(Step::Composite)),
                Some(Step::Draw { batch: last, marks }) if *last == batch => marks.end = added.end,
                _ => steps.push(Step::Draw { batch, marks: added }),
            }
        }
        starts.push(steps.len());
    }

    let pass_bindings = pass.bindings.cloned().unwrap_or_else(|| recorder.gpu.bind(&[]));
    let mut preparation =
        Preparation { recorder, context, region, pass, pass_bindings, phase: share.phase, buffers: 0 };
    let composite = splatted_layer.map(|layer| splat::rasterise(&mut preparation, &batches, layer)).transpose()?;
    let mut pages: Vec<Option<Pages>> = batches.iter().map(|_| None).collect();
    for ((state, _), batch) in numbers.into_iter().filter(|&((_, splatted), at)| !splatted && batches[at].count > 0) {
        // Numbered by state and not by order, so that the camera cannot make a large batch grow every buffer in turn.
        preparation.buffers = (state + 1).wrapping_mul(BUFFERS_PER_STATE);
        pages[batch] = Some(Pages::fill(&mut preparation, &batches[batch])?);
    }
    Ok(Box::new(Prepared { steps, starts, pages, composite }))
}

impl Drawer for Prepared {
    fn record(&self, pass: &mut wgpu::RenderPass<'_>, _: &Context<'_>, run: usize) {
        for step in &self.steps[self.starts[run]..self.starts[run + 1]] {
            match step {
                Step::Draw { batch, marks } => self.pages[*batch].iter().for_each(|pages| pages.draw(pass, marks)),
                Step::Composite => self.composite.iter().for_each(|all| all.record(pass, all.render_layer)),
            }
        }
    }
}
