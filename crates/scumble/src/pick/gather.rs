//! Finds the objects that others cover, by storage writes from fragments that no depth test stops.
//!
//! Each slot has a place of its own in the results, so there is no list to overflow, and atomic maxima make the result
//! independent of the order of fragments. A selection needs one step, which sets a bit for each slot. A deep pick takes
//! three: the pixel closest to the cursor, the nearest depth at that pixel, and then the surface at that depth.
//!
//! Everything is drawn by the hardware, as the compute rasteriser keeps only winners. Callers add the id pass's own
//! result, so what is seen is always in the answer.

use wgpu::{BufferUsages, LoadOp, ShaderStages};

use super::footprint::Footprint;
use super::hit::Hit;
use super::texels::{Decoder, Identity, Texel};
use super::{Asked, pass};
use crate::draws::{Draws, SurfacePass};
use crate::error::Result;
use crate::gpu::{Binding, Readback, Recorder, wgsl};
use crate::mirror::{ROW, Row};

/// The `STEP_` constants of `gather.wgsl`.
#[derive(Clone, Copy)]
enum Step {
    Mark,
    Closest,
    Nearest,
    Describe,
}

/// A bit for each slot, for [`marked`].
pub(super) fn mark_each(recorder: &mut Recorder<'_>, asked: &Asked<'_>) -> Result<Readback> {
    run(recorder, asked, &[Step::Mark], 4 * asked.context.posed.slot_count().div_ceil(32) as u64)
}

/// A record for each slot, for [`hits`].
pub(super) fn nearest_of_each(recorder: &mut Recorder<'_>, asked: &Asked<'_>) -> Result<Readback> {
    run(recorder, asked, &[Step::Closest, Step::Nearest, Step::Describe], ROW * asked.context.posed.slot_count() as u64)
}

fn run(recorder: &mut Recorder<'_>, asked: &Asked<'_>, steps: &[Step], size: u64) -> Result<Readback> {
    let Asked { context, footprint: Footprint { region, weights }, .. } = asked;
    let job = recorder.scratch("gather job", ROW, BufferUsages::UNIFORM)?;
    let footprint = recorder.scratch("picked pixels", size_of_val(&weights[..]) as u64, BufferUsages::STORAGE)?;
    let results = recorder.scratch("picked objects", size, BufferUsages::STORAGE)?;
    recorder.write(&footprint, 0, weights)?;
    recorder.encoder.clear_buffer(&results, 0, Some(size));

    let own = [
        Binding::uniform(10, ShaderStages::FRAGMENT, &job),
        Binding::read(11, ShaderStages::FRAGMENT, &footprint),
        Binding::write(12, ShaderStages::FRAGMENT, &results),
    ];
    let query = pass::query_bindings(recorder, context, pass::Wanted::Pickable(asked.layers))?;
    let (shader, bindings) =
        (pass::parts(wgsl!("nearness.wgsl", "gather.wgsl")), recorder.gpu.bind(&[&query[..], &own].concat()));
    let surfaces = SurfacePass { hardware_only: true, ..pass::surfaces(&shader, &bindings) };
    let draws = asked.queues.iter().map(|queue| Draws::prepare(recorder, context, queue, *region, &surfaces));
    let draws = draws.collect::<Result<Vec<Draws<'_>>>>()?;
    for &step in steps {
        recorder.write(&job, 0, &[region.min[0], region.min[1], region.size()[0], step as u32])?;
        // Every fragment is discarded, so the depth buffer stays clear and the planes keep the id pass's result.
        let mut pass = asked.planes.begin(recorder, context, LoadOp::Clear(0.0));
        for draws in &draws {
            draws.render_layers().for_each(|render_layer| draws.record(&mut pass, context, render_layer));
        }
    }
    Ok(asked.copies.buffer(recorder.encoder, &results, size))
}

pub(super) fn marked(words: &[u32], decoder: &Decoder) -> impl Iterator<Item = Identity> {
    let words = words.iter().enumerate().filter(|&(_, &word)| word != 0);
    let slots =
        words.flat_map(|(i, &word)| (0..32).filter(move |bit| word >> bit & 1 != 0).map(move |bit| 32 * i + bit));
    slots.map(|slot| decoder.identity_of(slot))
}

pub(super) fn hits(records: &[Row], footprint: &Footprint, decoder: &Decoder) -> Vec<Hit> {
    let mut index_of_weight = vec![0; footprint.weights.len() + 1];
    footprint.weights.iter().enumerate().for_each(|(index, &weight)| index_of_weight[weight as usize] = index);
    let hit = |(slot, &[weight, nearness, normal, primitive]): (usize, &Row)| {
        let texel = Texel { identity: decoder.identity_of(slot), depth: depth_of(nearness), normal, primitive };
        decoder.hit(texel, footprint.region.pixel(index_of_weight[weight as usize]))
    };
    records.iter().enumerate().filter(|(_, record)| record[0] != 0).filter_map(hit).collect()
}

/// Undoes `nearness_of` in `nearness.wgsl`.
fn depth_of(nearness: u32) -> f32 {
    f32::from_bits(if nearness >> 31 == 0 { nearness ^ 0x7fff_ffff } else { nearness })
}
