//! Lines, points, sprites and particles, and the meshes whose primitives are lines or points. One of any is a *mark*.
//!
//! A mark is made in compute from a *source* (given vertices, an emitter or a mesh) in a *shape* (a segment or a
//! billboard), as it lies on the screen. The items of one draw state are a [`Batch`], drawn in one of two ways:
//!
//! - [`pages`]: each mark is stored as a record, sorted first if it blends, and the hardware draws a quad over it.
//! - [`software`]: opaque lines and points, when there are many, are rasterised in compute and never stored.
//!
//! Both ask the same functions which samples a mark covers, in the colour pass and in the id pass.

mod batch;
mod chunks;
mod jobs;
mod pages;
mod resident;
mod software;
mod streams;
mod style;

use std::collections::BTreeMap;
use std::ops::{Range, RangeInclusive};

use batch::{Batch, Buffers};
use pages::Pages;
use resident::Resident;
use scumble_scene::internal::{Blend, DrawState, Geometry, MarkRole, Phase, Posed};

use crate::draws::{Call, Command, DrawList, Drawable, Queue, SurfacePass, Surfaces};
use crate::error::Result;
use crate::gpu::{Gpu, Recorder};
use crate::gpu_scene::GpuScene;
use crate::view::StoredSamples;

#[derive(Default)]
pub(crate) struct LinesAndPoints(Resident);

/// Some of a batch's marks, in the place of a call.
struct Part<'a> {
    call: &'a Call,
    batch: usize,
    marks: Range<u32>,
}

impl Drawable for LinesAndPoints {
    fn upload(&mut self, recorder: &mut Recorder<'_>, posed: &Posed<'_>, tables: &mut GpuScene) -> Result<()> {
        self.0.update(recorder, posed.scene, &mut tables.geometry.pool)
    }

    fn is_in_order(&self, state: &DrawState) -> bool {
        let is_particles = matches!(state.geometry, Geometry::Marks(marks) if marks.role == MarkRole::Particle);
        is_particles && matches!(state.blend, Blend::Over | Blend::Add)
    }

    fn prepare(
        &self,
        recorder: &mut Recorder<'_>,
        surfaces: &Surfaces<'_>,
        pass: &SurfacePass,
        draws: &mut DrawList,
    ) -> Result<()> {
        surfaces.queues.iter().try_for_each(|queue| self.prepare_queue(recorder, surfaces, pass, queue, draws))
    }

    fn rasterise(
        &self,
        recorder: &mut Recorder<'_>,
        surfaces: &Surfaces<'_>,
        pass: &SurfacePass,
        (phase, _): (Phase, RangeInclusive<i16>),
    ) -> Result<Option<StoredSamples>> {
        if pass.every_fragment && phase == Phase::Opaque {
            software::witness(
                recorder,
                surfaces,
                pass,
                &self.batched(recorder.gpu, surfaces, pass, surfaces.queues[0])?.batches,
            )?;
        }
        Ok(None)
    }
}

/// The marks of a queue.
struct Batched<'a> {
    batches: Vec<Batch>,
    /// Of each batch, by its state and whether the software rasteriser has it.
    numbers: BTreeMap<(u32, bool), usize>,
    parts: Vec<Part<'a>>,
}

impl LinesAndPoints {
    fn batched<'a>(
        &self,
        gpu: &Gpu,
        surfaces: &Surfaces<'a>,
        pass: &SurfacePass,
        queue: &'a Queue,
    ) -> Result<Batched<'a>> {
        let jobs = jobs::Source { scene: surfaces.scene, view: surfaces.view, resident: &self.0, region: None };
        let software_layer = software::render_layer(gpu, &jobs, queue, pass);
        // Warming is for what the camera may turn to, as well.
        let jobs = jobs::Source { region: (!gpu.is_warming).then_some(pass.region), ..jobs };
        let (mut batches, mut numbers, mut parts) = (Vec::<Batch>::new(), BTreeMap::new(), Vec::<Part<'_>>::new());
        for (call, state, items) in queue.other_calls(surfaces.scene) {
            let Geometry::Marks(marks) = state.geometry else { continue };
            for item in queue.items(items).iter().filter(|_| jobs::is_drawn_in(pass, marks.role)) {
                let in_software = software_layer == Some(call.render_layer) && software::can_draw(&jobs, pass, item);
                let batch = *numbers.entry((call.state, in_software)).or_insert_with(|| {
                    batches.push(Batch::new(surfaces, pass, *state, marks, in_software));
                    batches.len() - 1
                });
                let marks = batches[batch].add(&jobs, item)?;
                match parts.last_mut() {
                    Some(last) if last.batch == batch && last.call.number == call.number => last.marks.end = marks.end,
                    _ => parts.push(Part { call, batch, marks }),
                }
            }
        }

        Ok(Batched { batches, numbers, parts })
    }

    fn prepare_queue(
        &self,
        recorder: &mut Recorder<'_>,
        surfaces: &Surfaces<'_>,
        pass: &SurfacePass,
        queue: &Queue,
        draws: &mut DrawList,
    ) -> Result<()> {
        let Batched { batches, numbers, parts } = self.batched(recorder.gpu, surfaces, pass, queue)?;
        let mut composite = match !pass.every_fragment && batches.iter().any(|batch| batch.in_software) {
            true => Some(draws.add_setup(software::rasterise(recorder, surfaces, pass, &batches)?)),
            false => None,
        };
        let mut pages: Vec<Pages> = batches.iter().map(|_| Pages::default()).collect();
        for ((state, _), batch) in numbers.into_iter().filter(|((_, in_software), _)| !in_software) {
            let buffers = Buffers::of_state(state, queue.phase);
            pages[batch] = Pages::fill(recorder, surfaces, pass, &batches[batch], buffers, draws)?;
        }
        for Part { call, batch, marks } in parts {
            let state = &batches[batch].state;
            // All that the software rasteriser drew goes in the place of its first item.
            if let Some(composite) = composite.take_if(|_| batches[batch].in_software) {
                draws.add(call, state, composite, Command::FULLSCREEN);
            }
            for (setup, command) in pages[batch].draws(marks) {
                draws.add(call, state, setup, command);
            }
        }
        Ok(())
    }
}
