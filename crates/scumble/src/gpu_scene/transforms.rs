//! The world transform of every slot.

use std::ops::Range;

use glam::DMat3;
use rayon::prelude::*;
use scumble_scene::internal::{Posed, Revision, slots_in};

use super::rows::{Row, floats, vector_and};
use crate::error::Result;
use crate::gpu::{GrowingBuffer, Recorder, extend_runs};

/// As `view/transform.wesl` reads it.
type Record = [Row; 4];
const RECORD: u64 = size_of::<Record>() as u64;
/// The number of chunks that are searched for changes as one job.
const CHUNKS_PER_JOB: usize = 256;

pub(super) struct Transforms {
    pub(super) buffer: GrowingBuffer,
    seen: Revision,
}

impl Default for Transforms {
    fn default() -> Self {
        Self { buffer: GrowingBuffer::windowed("transforms", wgpu::BufferUsages::empty()), seen: Revision::default() }
    }
}

#[inline]
pub(crate) fn transform_rows(world: &glam::DAffine3) -> Record {
    let DMat3 { x_axis: x, y_axis: y, z_axis: z } = world.matrix3;
    let high = world.translation.as_vec3();
    let low = (world.translation - high.as_dvec3()).as_vec3();
    let column = |axis: glam::DVec3, high: f32| floats(axis.as_vec3().extend(high));
    [column(x, high.x), column(y, high.y), column(z, high.z), vector_and(low, 0)]
}

/// The slots in some chunks that have moved. Where most have, the others between them go too.
fn changes(posed: &Posed<'_>, settled: u64, chunks: &[u32]) -> Vec<Range<u32>> {
    let slots = chunks.iter().flat_map(|&chunk| slots_in(chunk, posed.slot_count()));
    let (mut runs, mut count) = (Vec::new(), 0);
    for slot in slots.filter(|&slot| posed.moved(slot) > settled) {
        extend_runs(&mut runs, slot..slot + 1);
        count += 1;
    }
    let span = runs.first().zip(runs.last()).map(|(first, last)| first.start..last.end);
    span.filter(|span| 4 * count >= 3 * span.len()).map_or(runs, |span| vec![span])
}

impl Transforms {
    pub(super) fn update(&mut self, recorder: &mut Recorder<'_>, posed: &Posed<'_>) -> Result<()> {
        let buffer = self.buffer.reserve(recorder, posed.slot_count() as u64 * RECORD)?;
        if posed.revision() == self.seen {
            return Ok(());
        }
        let settled = posed.revision().settled_since(&self.seen);
        let chunks = posed.chunks_moved_since(settled);
        let found: Vec<_> = match chunks.len() > 8 * CHUNKS_PER_JOB {
            true => chunks.par_chunks(CHUNKS_PER_JOB).map(|chunks| changes(posed, settled, chunks)).collect(),
            false => chunks.chunks(CHUNKS_PER_JOB).map(|chunks| changes(posed, settled, chunks)).collect(),
        };
        let mut runs = Vec::new();
        for run in found.into_iter().flatten() {
            extend_runs(&mut runs, run);
        }
        recorder.write_runs(buffer, 0, &runs, |slot| transform_rows(&posed.world_from_local(slot)))?;
        self.seen = posed.revision();
        Ok(())
    }
}
