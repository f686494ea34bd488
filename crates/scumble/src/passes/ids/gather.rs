//! Finds the objects that others cover, by storage writes from fragments that no depth test stops.
//!
//! Each slot has a place of its own in the results, so there is no list to overflow, and atomic maxima make the result
//! independent of the order of fragments. A selection needs one step, which sets a bit for each slot. A deep pick takes
//! three: the pixel closest to the cursor, the nearest depth at that pixel, and then the surface at that depth.
//!
//! Shapes and lines go to the hardware here, whichever rasteriser they have elsewhere. Callers add the id pass's own
//! result, so what is seen is always in the answer.

use std::collections::BTreeMap;
use std::ops::Range;

use scumble_scene::internal::methods::*;
use scumble_scene::internal::{Geometry, MarkRole, Marks};
use scumble_scene::{Content, Scene, StepPose};
use wgpu::{BufferUsages, LoadOp};

use super::{Planes, Question};
use crate::draws::Surfaces;
use crate::error::Result;
use crate::gpu::{Inputs, Recorder, Resource};

crate::shader::shared_struct! {
    struct GatherUniform = "passes::ids::gather::Gather" {
        first_pixel: [u32; 2],
        width: u32,
        step: u32,
    }
}

/// What is gathered for each slot.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Gather {
    /// A bit.
    Presence,
    /// A [`Nearest`].
    Nearest,
    /// Nothing, but after their count a list of up to so many fragments, each a slot and its pixel's weight.
    Fragments(u32),
    /// The first word of its points' bits, or 0. Those follow, as [`words_of_clouds`] has them.
    Points,
}

/// The slot of each cloud, with the words that hold a bit for each of its points.
pub(crate) fn words_of_clouds(scene: &Scene) -> Vec<(u32, Range<usize>)> {
    let (list, mut counts) = (scene.render_list(), BTreeMap::<u32, usize>::new());
    for item in list.drawn() {
        let count = match (list.state(item).geometry, scene.content_at(item.slot)) {
            (Geometry::Marks(Marks { role: MarkRole::Point, .. }), Content::Points(points)) => points.vertices.len(),
            (Geometry::Marks(Marks { role: MarkRole::Point, .. }), _) => scene
                .mesh_arena()
                .at(item.mesh)
                .and_then(|it| it.value.mesh.levels().map(<[u32]>::len).max())
                .unwrap_or(0),
            _ => continue,
        };
        counts.entry(item.slot).and_modify(|most| *most = count.max(*most)).or_insert(count);
    }
    let mut end = scene.posed(StepPose::Interpolated).slot_count();
    let place = |(slot, count): (u32, usize)| {
        end += count.div_ceil(32);
        (slot, end - count.div_ceil(32)..end)
    };
    counts.into_iter().map(place).collect()
}

/// A slot's nearest surface, at its pixel closest to the cursor.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(crate) struct Nearest {
    /// Of the pixel; 0 if the slot has none.
    pub(crate) weight: u32,
    nearness: u32,
    pub(crate) normal: u32,
    pub(crate) primitive: u32,
}

impl Nearest {
    /// Undoes `nearness_of` in `gpu/math.wesl`.
    pub(crate) fn depth(&self) -> f32 {
        f32::from_bits(if self.nearness >> 31 == 0 { self.nearness ^ 0x7fff_ffff } else { self.nearness })
    }
}

/// Gathers over the pixels of the question's region whose `weights` are not 0. Returns the results, and their size.
pub(crate) fn run(
    recorder: &mut Recorder<'_>,
    surfaces: &Surfaces<'_>,
    question: &Question,
    planes: &Planes,
    weights: &[u32],
    gather: Gather,
) -> Result<(wgpu::Buffer, u64)> {
    let slots = surfaces.scene.posed.slot_count();
    let clouds = if gather == Gather::Points { words_of_clouds(surfaces.scene.posed.scene) } else { Vec::new() };
    // The `STEP_` constants of `gather.wesl`.
    let (steps, size) = match gather {
        Gather::Presence => (0..1, 4 * slots.div_ceil(32) as u64),
        Gather::Nearest => (1..4, (size_of::<Nearest>() * slots) as u64),
        Gather::Fragments(capacity) => (4..5, 8 + 8 * u64::from(capacity)),
        Gather::Points => (5..6, 4 * clouds.last().map_or(slots, |(_, words)| words.end) as u64),
    };
    let uniform = recorder.scratch("gather job", size_of::<GatherUniform>() as u64, BufferUsages::UNIFORM)?;
    let results = recorder.scratch("picked objects", size, BufferUsages::STORAGE)?;
    recorder.commands.clear_buffer(&results, 0, Some(size));
    if !clouds.is_empty() {
        let mut firsts = vec![0; slots];
        for (slot, words) in clouds {
            firsts[slot as usize] = words.start as u32;
        }
        recorder.write(&results, 0, &firsts)?;
    }
    let footprint = recorder.storage("picked pixels", weights)?;

    let inputs = Inputs::new()
        .bind("gather", &uniform)
        .bind("footprint", &footprint)
        .bind("results", Resource::Buffer(results.clone(), 0..size.max(4)));
    let mut surface_pass = question.pass("passes::ids::gather", inputs);
    surface_pass.every_fragment = true;
    let draws = surfaces.prepare(recorder, &surface_pass)?;
    for step in steps {
        let region = question.region;
        recorder.write(&uniform, 0, &[GatherUniform { first_pixel: region.min, width: region.size()[0], step }])?;
        surfaces.rasterise_all(recorder, &surface_pass)?;
        // Every fragment is discarded, so the depth buffer stays clear and the planes keep the id pass's result.
        draws.record_all(&mut planes.begin(recorder, LoadOp::Clear(0.0)));
    }
    Ok((results, size))
}
