//! An order laid out for the cull pass. Each level of detail of a batch is a *group*: a run of entries, and one indirect draw.

use glam::Vec3;
use scumble_scene::View;
use scumble_scene::internal::methods::*;
use scumble_scene::internal::{Batch, Geometry, Item, Ordered, Phase};
use wgpu::BufferUsages;

use super::call::{Call, CallKind};
use super::candidates::Candidates;
use super::direct::spanned;
use super::entry;
use super::scene::UploadedScene;
use crate::error::Result;
use crate::gpu::{Gpu, GrowingBuffer, Recorder};
use crate::gpu_scene::{ROW, Row};

// The `GROUP_` flags of `culled.wesl`.
const DEFORMED: u32 = 1;
const RASTERISED: u32 = 2;
const MIRRORED: u32 = 4;
const DOUBLE_SIDED: u32 = 8;

crate::shader::shared_struct! {
    pub(super) struct Group = "draws::cull::Group" {
        first_entry: u32,
        entry_count: u32,
        first_index: u32,
        index_count: u32,
        center: Vec3,
        from_size: f32,
        half_extent: Vec3,
        below_size: f32,
        longest_edge: f32,
        mesh: u32,
        flags: u32,
        texture_set: u32,
    }
}

/// What the cull pass reads.
#[derive(Clone)]
pub(super) struct Groups {
    /// There may be gaps between the runs of groups.
    pub(super) entries: wgpu::Buffer,
    pub(super) entry_count: u32,
    /// A `Group` for each.
    pub(super) descriptions: wgpu::Buffer,
    /// A row for each draw, which starts with its group.
    pub(super) sequence: wgpu::Buffer,
    pub(super) draw_count: u32,
    pub(super) candidates: Candidates,
    /// The view's layer mask if the cull pass is to test it, and what the view hides or ghosts; otherwise 0.
    pub(super) layers: u32,
}

/// The buffers behind [`Groups`].
pub(super) struct GroupBuffers {
    pub(super) entries: GrowingBuffer,
    pub(super) descriptions: GrowingBuffer,
    pub(super) sequence: GrowingBuffer,
}

impl Default for GroupBuffers {
    fn default() -> Self {
        let [entries, descriptions, sequence] = ["drawn items", "drawn batches", "drawn batches"]
            .map(|label| GrowingBuffer::new(label, BufferUsages::STORAGE));
        Self { entries, descriptions, sequence }
    }
}

impl GroupBuffers {
    /// `None` if there is nothing to draw.
    pub(super) fn groups(
        &self,
        entry_count: u32,
        draw_count: u32,
        candidates: Candidates,
        layers: u32,
    ) -> Option<Groups> {
        (draw_count > 0).then(|| {
            let [entries, descriptions, sequence] =
                [&self.entries, &self.descriptions, &self.sequence].map(|it| it.get().clone());
            Groups { entries, entry_count, descriptions, sequence, draw_count, candidates, layers }
        })
    }

    /// Uploads an order of the assembler's, and lists its calls. `is_fixed` if it holds for every camera.
    pub(super) fn upload(
        &mut self,
        recorder: &mut Recorder<'_>,
        scene: &UploadedScene<'_>,
        (view, phase, is_fixed): (&View, Phase, bool),
        (items, ordered): (&[Item], Ordered<'_>),
        calls: &mut Vec<Call>,
    ) -> Result<Option<Groups>> {
        /// A batch of meshes, where its entries are, and how many each of its items has.
        struct Placed<'a>(&'a Batch, u32, u32);
        let (mut placed, mut count) = (Vec::new(), 0u64);
        for batch in ordered.batches {
            if let Some(call) = Call::of_others(scene, batch) {
                calls.push(call);
                continue;
            }
            let sides = entry::sides(scene, view, batch);
            add_draw(recorder.gpu, calls, Call::new(batch, CallKind::Others(0..0)), placed.len() as u32, count as u32);
            placed.push(Placed(batch, count as u32, sides));
            count += batch.range.len() as u64 * u64::from(sides);
        }
        recorder.write_with(self.entries.reset(recorder.gpu, count * ROW)?, 0, count as usize, |part| {
            spanned(&placed, |placed| placed.1, part).map(|(group, number)| {
                let Placed(batch, _, sides) = placed[group];
                let item = &items[ordered.indices[(batch.range.start + number / sides) as usize] as usize];
                entry::on_side(entry::whole(scene, item, group as u32), number % sides, sides)
            })
        })?;

        let candidates = Candidates::find(recorder.gpu, scene, view, phase);
        let descriptions = self.descriptions.reset(recorder.gpu, (placed.len() * size_of::<Group>()) as u64)?;
        recorder.write_with(descriptions, 0, placed.len(), |part| {
            placed[part].iter().map(|&Placed(batch, first, sides)| {
                let entries = first..first + batch.range.len() as u32 * sides;
                describe(scene, &Batch { range: entries, ..*batch }, is_fixed && view.lod, &candidates)
            })
        })?;
        let sequence = self.sequence.reset(recorder.gpu, placed.len() as u64 * ROW)?;
        recorder.write_with(sequence, 0, placed.len(), |part| part.map(|group| sequence_row(group as u32)))?;
        Ok(self.groups(count as u32, placed.len() as u32, candidates, if is_fixed { view.layers } else { 0 }))
    }
}

pub(super) fn sequence_row(group: u32) -> Row {
    [group, 0, 0, 0]
}

/// Adds the indirect draw with a number to some calls, in the state and place of `call`. Without `INDIRECT_FIRST_INSTANCE`,
/// each needs the vertex buffer bound at its own entries.
#[inline]
pub(super) fn add_draw(gpu: &Gpu, calls: &mut Vec<Call>, call: Call, draw: u32, first_entry: u32) {
    let offsets_instances = gpu.features.contains(wgpu::Features::INDIRECT_FIRST_INSTANCE);
    let key = |call: &Call| (call.state, call.render_layer, call.order);
    match calls.last_mut().filter(|last| offsets_instances && key(last) == key(&call)).map(|last| &mut last.kind) {
        Some(CallKind::Indirect { groups, .. }) => groups.end += 1,
        _ => {
            let first_entry = if offsets_instances { 0 } else { first_entry };
            calls.push(Call { kind: CallKind::Indirect { groups: draw..draw + 1, first_entry }, ..call });
        }
    }
}

/// The group of a batch whose range is that of its entries.
pub(super) fn describe(scene: &UploadedScene<'_>, batch: &Batch, chooses_lod: bool, candidates: &Candidates) -> Group {
    let state = scene.state(batch.state);
    let record = &scene.posed.scene.mesh_arena().at(batch.mesh).expect("a mesh in use cannot be removed").value;
    let level = scene.gpu.geometry.level(batch.mesh, batch.lod);
    // A level takes the sizes from where the next one starts, up to where it starts itself. 0 is no limit.
    let lods = if chooses_lod { &record.mesh.lods[..] } else { &[] };
    let start_of = |lod: usize| lod.checked_sub(1).and_then(|i| lods.get(i)).map_or(0.0, |lod| lod.below);
    let flag = |flag: u32, holds: bool| if holds { flag } else { 0 };
    Group {
        first_entry: batch.range.start,
        entry_count: batch.range.len() as u32,
        first_index: level.indices.start,
        index_count: level.indices.len() as u32,
        center: record.bounds.center().as_vec3(),
        from_size: start_of(usize::from(batch.lod) + 1),
        half_extent: record.bounds.size().as_vec3() / 2.0,
        below_size: start_of(batch.lod.into()),
        longest_edge: level.longest_edge,
        mesh: batch.mesh,
        flags: flag(DEFORMED, state.geometry == Geometry::Mesh { deformed: true })
            | flag(RASTERISED, candidates.include(batch.render_layer, batch.state) && level.longest_edge.is_finite())
            | flag(MIRRORED, state.mirrored)
            | flag(DOUBLE_SIDED, state.double_sided),
        texture_set: state.textures,
    }
}
