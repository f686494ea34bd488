//! An order laid out for the cull pass. Each batch is a *group*: a run of entries, and one indirect draw.
//!
//! The queue's buffer holds the entries, then a description of each group, then the numbers of the groups that the
//! compute rasteriser may draw.

use scumble_scene::internal::{Batch, Geometry, Ordered, Phase};

use super::direct::spanned;
use super::{Call, CallKind, entry};
use crate::context::Context;
use crate::error::Result;
use crate::gpu::{Gpu, GrowingBuffer, Recorder};
use crate::mirror::{ROW, Row, floats};
use crate::visibility::Candidates;

/// The rows of `Group` in `cull.wgsl`.
const GROUP_ROWS: u64 = 4;

pub(super) struct Groups {
    /// Each with its first entry.
    batches: Vec<(u32, Batch)>,
    pub(super) entry_count: u32,
    /// Whether the cull pass chooses levels of detail.
    chooses_lod: bool,
    pub(super) candidates: Candidates,
    /// The groups that the compute rasteriser may draw.
    pub(super) rasterised: Vec<u32>,
    /// The stamp of the meshes that the descriptions were made from.
    described: Option<u64>,
}

/// Other kinds keep their places in the order, as groups with no entries.
fn entry_count(context: &Context<'_>, batch: &Batch) -> u32 {
    let is_mesh = context.list.states[batch.state as usize].geometry.is_mesh();
    if is_mesh { batch.range.len() as u32 * entry::sides(context, batch) } else { 0 }
}

impl Groups {
    /// Uploads the entries. [`describe`](Self::describe) uploads the rest.
    pub(super) fn upload(
        recorder: &mut Recorder<'_>,
        context: &Context<'_>,
        phase: Phase,
        ordered: Ordered<'_>,
        fixed: bool,
        entries: &mut GrowingBuffer,
    ) -> Result<Self> {
        let mut count = 0u64;
        let numbered = ordered.batches.iter().map(|batch| {
            let entries = entry_count(context, batch);
            count += u64::from(entries);
            ((count - u64::from(entries)) as u32, batch.clone())
        });
        let batches: Vec<(u32, Batch)> = numbered.collect();
        let candidates = Candidates::find(recorder.gpu, context, phase);
        let rasterised = (0..).zip(ordered.batches).filter(|(_, batch)| candidates.include(batch));
        let rasterised: Vec<u32> = rasterised.map(|(group, _)| group).collect();

        let rows = count + GROUP_ROWS * batches.len() as u64 + rasterised.len().div_ceil(4) as u64;
        let buffer = entries.reset(recorder.gpu, rows * ROW)?;
        let items = context.list.items(phase);
        recorder.write_with(buffer, 0, count as usize, |part| {
            spanned(&batches, |(first_entry, _)| *first_entry, part).map(|(group, number)| {
                let batch = &batches[group].1;
                let sides = entry::sides(context, batch);
                let item = &items[ordered.indices[(batch.range.start + number / sides) as usize] as usize];
                entry::on_side(entry::whole(context, item, group as u32), number % sides, sides)
            })
        })?;
        let chooses_lod = fixed && context.view.lod;
        let groups = Self { batches, entry_count: count as u32, chooses_lod, candidates, rasterised, described: None };
        recorder.write(buffer, u64::from(groups.rasterised_row()) * ROW, &groups.rasterised)?;
        Ok(groups)
    }

    pub(super) fn len(&self) -> u32 {
        self.batches.len() as u32
    }

    /// The row at which the numbers of the compute rasteriser's groups start.
    pub(super) fn rasterised_row(&self) -> u32 {
        self.entry_count + GROUP_ROWS as u32 * self.len()
    }

    /// The indirect draws. Without `INDIRECT_FIRST_INSTANCE`, each needs the vertex buffer bound at its own entries.
    pub(super) fn calls(&self, gpu: &Gpu, context: &Context<'_>) -> Vec<Call> {
        let offsets_instances = gpu.features.contains(wgpu::Features::INDIRECT_FIRST_INSTANCE);
        let joined = |(_, a): &(u32, Batch), (_, b): &(u32, Batch)| {
            offsets_instances
                && (a.state, a.render_layer, a.order) == (b.state, b.render_layer, b.order)
                && context.list.states[a.state as usize].geometry.is_mesh()
        };
        let mut end = 0;
        let call = |run: &[(u32, Batch)]| {
            let (first_entry, first) = &run[0];
            end += run.len() as u32;
            let first_entry = if offsets_instances { 0 } else { *first_entry };
            let kind = CallKind::Indirect { groups: end - run.len() as u32..end, first_entry };
            Call::of_other_kind(context, first).unwrap_or(Call::new(first, kind))
        };
        self.batches.chunk_by(joined).map(call).collect()
    }

    /// Uploads the groups' descriptions if they are missing, or a mesh has changed since.
    pub(super) fn describe(
        &mut self,
        recorder: &mut Recorder<'_>,
        context: &Context<'_>,
        buffer: &wgpu::Buffer,
    ) -> Result<()> {
        let stamp = Some(context.posed.scene.mesh_arena().stamp());
        if self.described != stamp {
            recorder.write_with(buffer, u64::from(self.entry_count) * ROW, self.batches.len(), |part| {
                self.batches[part].iter().map(|(first_entry, batch)| self.description(context, *first_entry, batch))
            })?;
            self.described = stamp;
        }
        Ok(())
    }

    fn description(&self, context: &Context<'_>, first_entry: u32, batch: &Batch) -> [Row; GROUP_ROWS as usize] {
        let state = &context.list.states[batch.state as usize];
        let Geometry::Mesh { deformed, .. } = state.geometry else { return Default::default() };
        let record = &context.posed.scene.mesh_arena().at(batch.mesh).expect("a mesh in use cannot be removed").value;
        let level = context.mirror.geometry.level(batch.mesh, batch.lod);
        // A level takes the sizes from where the next one starts, up to where it starts itself. 0 is no limit.
        let lods = if self.chooses_lod { &record.mesh.lods[..] } else { &[] };
        let start_of = |lod: usize| lod.checked_sub(1).and_then(|i| lods.get(i)).map_or(0.0, |lod| lod.below);
        let flags = [
            deformed,
            self.candidates.include(batch) && level.longest_edge.is_finite(),
            state.mirrored,
            state.double_sided,
        ];
        let flags = flags.iter().rev().fold(0, |word, &flag| word << 1 | u32::from(flag));
        [
            [first_entry, entry_count(context, batch), level.indices.start, level.indices.len() as u32],
            floats(record.bounds.center().as_vec3().extend(start_of(usize::from(batch.lod) + 1))),
            floats((record.bounds.size().as_vec3() / 2.0).extend(start_of(batch.lod.into()))),
            [level.longest_edge.to_bits(), batch.mesh, flags, state.textures],
        ]
    }
}
