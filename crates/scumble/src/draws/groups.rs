//! An order laid out for the cull pass. Each batch is a *group*: a run of entries, and one indirect draw.

use bytemuck::Zeroable;
use glam::Vec3;
use scumble_scene::View;
use scumble_scene::internal::methods::*;
use scumble_scene::internal::{Batch, Geometry, Ordered, Phase};

use super::call::{Call, CallKind};
use super::candidates::Candidates;
use super::direct::spanned;
use super::entry;
use super::scene::UploadedScene;
use crate::error::Result;
use crate::gpu::{Gpu, GrowingBuffer, Recorder};
use crate::gpu_scene::ROW;

// The `GROUP_` flags of `culled.wesl`.
const DEFORMED: u32 = 1;
const RASTERISED: u32 = 2;
const MIRRORED: u32 = 4;
const DOUBLE_SIDED: u32 = 8;

crate::shader::shared_struct! {
    struct Group = "draws::cull::Group" {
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

/// A batch, and where its entries are.
struct Placed {
    batch: Batch,
    first_entry: u32,
    /// The entries for each of its items: none if they are no meshes, and two if each side is drawn on its own.
    sides: u32,
}

pub(super) struct Groups {
    placed: Vec<Placed>,
    pub(super) entry_count: u32,
    /// Whether the cull pass chooses levels of detail.
    chooses_lod: bool,
    pub(super) candidates: Candidates,
    /// A `Group` for each.
    pub(super) descriptions: GrowingBuffer,
    /// The numbers of the groups that the software rasteriser may draw, and how many they are.
    pub(super) rasterised: GrowingBuffer,
    pub(super) rasterised_count: u32,
    /// The stamp of the meshes that the descriptions were made from.
    described: Option<u64>,
}

impl Groups {
    /// Uploads the entries. [`describe`](Self::describe) uploads the rest.
    pub(super) fn upload(
        recorder: &mut Recorder<'_>,
        scene: &UploadedScene<'_>,
        view: &View,
        phase: Phase,
        ordered: Ordered<'_>,
        is_fixed: bool,
        entries: &mut GrowingBuffer,
    ) -> Result<Self> {
        let (mut placed, mut count) = (Vec::with_capacity(ordered.batches.len()), 0u64);
        for batch in ordered.batches {
            let sides = if scene.state(batch.state).geometry.is_mesh() { entry::sides(scene, view, batch) } else { 0 };
            placed.push(Placed { batch: batch.clone(), first_entry: count as u32, sides });
            count += batch.range.len() as u64 * u64::from(sides);
        }
        let items = scene.list.items(phase);
        recorder.write_with(entries.reset(recorder.gpu, count * ROW)?, 0, count as usize, |part| {
            spanned(&placed, |placed| placed.first_entry, part).map(|(group, number)| {
                let Placed { ref batch, sides, .. } = placed[group];
                let item = &items[ordered.indices[(batch.range.start + number / sides) as usize] as usize];
                entry::on_side(entry::whole(scene, item, group as u32), number % sides, sides)
            })
        })?;

        let candidates = Candidates::find(recorder.gpu, scene, view, phase);
        let chosen = (0..).zip(ordered.batches).filter(|(_, batch)| candidates.include(batch));
        let chosen: Vec<u32> = chosen.map(|(group, _)| group).collect();
        let [descriptions, mut rasterised] =
            [(); 2].map(|()| GrowingBuffer::new("drawn batches", wgpu::BufferUsages::STORAGE));
        recorder.write(rasterised.reset(recorder.gpu, size_of_val(&chosen[..]) as u64)?, 0, &chosen)?;
        Ok(Self {
            placed,
            entry_count: count as u32,
            chooses_lod: is_fixed && view.lod,
            candidates,
            descriptions,
            rasterised,
            rasterised_count: chosen.len() as u32,
            described: None,
        })
    }

    pub(super) fn len(&self) -> u32 {
        self.placed.len() as u32
    }

    /// The indirect draws. Without `INDIRECT_FIRST_INSTANCE`, each needs the vertex buffer bound at its own entries.
    pub(super) fn calls(&self, gpu: &Gpu, scene: &UploadedScene<'_>) -> Vec<Call> {
        let offsets_instances = gpu.features.contains(wgpu::Features::INDIRECT_FIRST_INSTANCE);
        let key = |Placed { batch, .. }: &Placed| (batch.state, batch.render_layer, batch.order);
        let (mut calls, mut end) = (Vec::new(), 0);
        for run in self.placed.chunk_by(|a, b| offsets_instances && a.sides > 0 && key(a) == key(b)) {
            end += run.len() as u32;
            let first_entry = if offsets_instances { 0 } else { run[0].first_entry };
            let kind = CallKind::Indirect { groups: end - run.len() as u32..end, first_entry };
            calls.push(Call::of_others(scene, &run[0].batch).unwrap_or(Call::new(&run[0].batch, kind)));
        }
        calls
    }

    /// Uploads the groups' descriptions if they are missing, or a mesh has changed since.
    pub(super) fn describe(&mut self, recorder: &mut Recorder<'_>, scene: &UploadedScene<'_>) -> Result<()> {
        let stamp = Some(scene.posed.scene.mesh_arena().stamp());
        if self.described != stamp {
            self.descriptions.reset(recorder.gpu, (self.placed.len() * size_of::<Group>()) as u64)?;
            recorder.write_with(self.descriptions.get(), 0, self.placed.len(), |part| {
                self.placed[part].iter().map(|placed| self.description(scene, placed))
            })?;
            self.described = stamp;
        }
        Ok(())
    }

    fn description(&self, scene: &UploadedScene<'_>, &Placed { ref batch, first_entry, sides }: &Placed) -> Group {
        let state = scene.state(batch.state);
        let Geometry::Mesh { deformed, .. } = state.geometry else { return Group::zeroed() };
        let record = &scene.posed.scene.mesh_arena().at(batch.mesh).expect("a mesh in use cannot be removed").value;
        let level = scene.gpu.geometry.level(batch.mesh, batch.lod);
        // A level takes the sizes from where the next one starts, up to where it starts itself. 0 is no limit.
        let lods = if self.chooses_lod { &record.mesh.lods[..] } else { &[] };
        let start_of = |lod: usize| lod.checked_sub(1).and_then(|i| lods.get(i)).map_or(0.0, |lod| lod.below);
        let flag = |flag: u32, holds: bool| if holds { flag } else { 0 };
        Group {
            first_entry,
            entry_count: batch.range.len() as u32 * sides,
            first_index: level.indices.start,
            index_count: level.indices.len() as u32,
            center: record.bounds.center().as_vec3(),
            from_size: start_of(usize::from(batch.lod) + 1),
            half_extent: record.bounds.size().as_vec3() / 2.0,
            below_size: start_of(batch.lod.into()),
            longest_edge: level.longest_edge,
            mesh: batch.mesh,
            flags: flag(DEFORMED, deformed)
                | flag(RASTERISED, self.candidates.include(batch) && level.longest_edge.is_finite())
                | flag(MIRRORED, state.mirrored)
                | flag(DOUBLE_SIDED, state.double_sided),
            texture_set: state.textures,
        }
    }
}
