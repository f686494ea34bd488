//! An order laid out for the compute rasteriser. Each level of detail of a batch is a *group*, with a run of entries.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use glam::Vec3;
use scumble_scene::View;
use scumble_scene::internal::methods::*;
use scumble_scene::internal::{Batch, Blend, Geometry, Item, Ordered};
use wgpu::BufferUsages;

use super::call::Call;
use super::census::{Census, Class, Load, Member, RUN, Round};
use super::direct::spanned;
use super::entry;
use super::scene::UploadedScene;
use crate::error::Result;
use crate::gpu::{Gpu, GrowingBuffer, Recorder};
use crate::gpu_scene::{ROW, halves};

// The `GROUP_` flags of `groups.wesl`.
const DEFORMED: u32 = 1;
const MIRRORED: u32 = 2;
const DOUBLE_SIDED: u32 = 4;
/// The most triangles in a mesh of a narrow class.
const NARROW: u32 = 16;

crate::shader::shared_struct! {
    pub(super) struct Group = "draws::groups::Group" {
        first_entry: u32,
        entry_count: u32,
        first_cluster: u32,
        cluster_count: u32,
        center: Vec3,
        from_size: f32,
        half_extent: Vec3,
        below_size: f32,
        first_index: u32,
        triangles: u32,
        mesh: u32,
        hierarchy: u32,
        flags: u32,
        draw: u32,
        raster_class: u32,
        bias: u32,
    }
}

/// What the compute rasteriser reads.
#[derive(Clone)]
pub(crate) struct Groups {
    /// There may be gaps between the runs of groups.
    pub(crate) entries: wgpu::Buffer,
    /// A `Group` for each.
    pub(crate) descriptions: wgpu::Buffer,
    pub(crate) classes: Vec<Class>,
    pub(crate) rounds: Vec<Round>,
    /// The view's layer mask if the rasteriser is to test it, and what the view hides or ghosts; otherwise 0.
    pub(crate) layers: u32,
    /// The state of each, by render layer and number.
    pub(super) draws: BTreeMap<(i16, u32), u32>,
}

impl Groups {
    /// Ascending, each once for every draw that it has.
    pub(crate) fn render_layers(&self) -> impl Iterator<Item = i16> {
        self.draws.keys().map(|&(render_layer, _)| render_layer)
    }

    /// The number and the state of each draw in some render layers.
    pub(crate) fn draws_in(&self, render_layers: RangeInclusive<i16>) -> impl Iterator<Item = (u32, u32)> {
        let draws = self.draws.range((*render_layers.start(), 0)..=(*render_layers.end(), u32::MAX));
        draws.map(|(&(_, number), &state)| (number, state))
    }
}

/// What is behind [`Groups`].
pub(super) struct GroupBuffers {
    pub(super) entries: GrowingBuffer,
    pub(super) descriptions: GrowingBuffer,
    pub(super) census: Census,
}

impl Default for GroupBuffers {
    fn default() -> Self {
        let [entries, descriptions] =
            ["drawn items", "drawn batches"].map(|label| GrowingBuffer::new(label, BufferUsages::STORAGE));
        Self { entries, descriptions, census: Census::default() }
    }
}

impl GroupBuffers {
    /// `None` if there is nothing to draw.
    pub(super) fn groups(&self, gpu: &Gpu, entry_count: u32, layers: u32) -> Result<Option<Groups>> {
        if self.census.draws.is_empty() {
            return Ok(None);
        }
        Ok(Some(Groups {
            entries: self.entries.get().clone(),
            descriptions: self.descriptions.get().clone(),
            classes: self.census.classes.clone(),
            rounds: self.census.rounds(gpu, entry_count)?,
            layers,
            draws: self.census.draws.iter().map(|(&key, &(state, _))| (key, state)).collect(),
        }))
    }

    /// Uploads an order of the assembler's, and lists the calls of what is no mesh. `is_fixed` if it holds for every camera.
    pub(super) fn upload(
        &mut self,
        recorder: &mut Recorder<'_>,
        scene: &UploadedScene<'_>,
        (view, is_fixed): (&View, bool),
        (items, ordered): (&[Item], Ordered<'_>),
        calls: &mut Vec<Call>,
    ) -> Result<Option<Groups>> {
        // Each batch of meshes with its first entry.
        let (mut placed, mut described, mut count, mut draws) = (Vec::new(), Vec::new(), 0u64, 0);
        self.census = Census::default();
        for batch in ordered.batches {
            if let Some(call) = Call::of_others(scene, batch) {
                calls.push(call);
                continue;
            }
            let entries = count as u32..count as u32 + batch.range.len() as u32;
            draws += u32::from(!batch.merged);
            let numbers = [placed.len() as u32, draws - 1];
            described.push(self.describe(scene, &Batch { range: entries, ..*batch }, numbers, view, is_fixed));
            placed.push((batch, count as u32));
            count += batch.range.len() as u64;
        }
        recorder.write_with(self.entries.reset(recorder.gpu, count * ROW)?, 0, count as usize, |part| {
            spanned(&placed, |placed| placed.1, part).map(|(group, number)| {
                let item = &items[ordered.indices[(placed[group].0.range.start + number) as usize] as usize];
                entry::grouped(scene, item, group as u32)
            })
        })?;
        recorder.write(self.descriptions.reset(recorder.gpu, size_of_val(&described[..]) as u64)?, 0, &described)?;
        self.groups(recorder.gpu, count as u32, if is_fixed { view.layers } else { 0 })
    }

    /// Counts a batch whose range is that of its entries as the group with a number, in the draw with another.
    pub(super) fn describe(
        &mut self,
        scene: &UploadedScene<'_>,
        batch: &Batch,
        [group, draw]: [u32; 2],
        view: &View,
        is_fixed: bool,
    ) -> Group {
        let (state, resident) = (scene.state(batch.state), scene.gpu.geometry.mesh(batch.mesh));
        let record = &scene.posed.scene.mesh_arena().at(batch.mesh).expect("a mesh in use cannot be removed").value;
        let (level, deformed) =
            (&resident.levels[usize::from(batch.lod)], state.geometry != Geometry::Mesh { deformed: false });
        let automatic = resident.auto_levels.as_ref().filter(|_| view.lod_error > 0.0 && batch.lod == 0 && !deformed);
        let (triangles, clusters) = (level.indices.len() as u32 / 3, u64::from(level.cluster_count));
        let own_state = (state.blend != Blend::Opaque).then_some(batch.state);
        let class = self.census.number_of(Class {
            narrow: triangles <= NARROW,
            deformed,
            clipped: state.clipped,
            state: own_state,
        });
        let plain = Load { entries: 1, runs: 0, clusters, spare: 0, triangles: triangles.into() };
        let each = match automatic {
            Some(levels) => Load { runs: 1, clusters: 1, spare: levels.cluster_count.into(), ..plain },
            None => Load { runs: if clusters > 1 { clusters.div_ceil(RUN) } else { 0 }, ..plain },
        };
        let Batch { range, render_layer, .. } = batch.clone();
        self.census.set(group, Some(Member { entries: range, each, render_layer, class, draw, state: batch.state }));

        // A level takes the sizes from where the next one starts, up to where it starts itself. 0 is no limit.
        let lods = if is_fixed && view.lod { &record.mesh.lods[..] } else { &[] };
        let start_of = |lod: usize| lod.checked_sub(1).and_then(|i| lods.get(i)).map_or(0.0, |lod| lod.below);
        let flag = |flag: u32, holds: bool| if holds { flag } else { 0 };
        Group {
            first_entry: batch.range.start,
            entry_count: batch.range.len() as u32,
            first_cluster: level.first_cluster,
            cluster_count: level.cluster_count,
            center: record.bounds.center().as_vec3(),
            from_size: start_of(usize::from(batch.lod) + 1),
            half_extent: record.bounds.size().as_vec3() / 2.0,
            below_size: start_of(batch.lod.into()),
            first_index: level.indices.start,
            triangles,
            mesh: resident.header(),
            hierarchy: automatic.map_or(0, |levels| levels.rows.start as u32),
            flags: flag(DEFORMED, deformed)
                | flag(MIRRORED, state.mirrored)
                | flag(DOUBLE_SIDED, state.double_sided)
                | u32::from(render_layer.cast_unsigned()) << 16,
            draw,
            raster_class: class,
            bias: halves([state.depth_bias.0 as f32, f32::from_bits(state.depth_bias.1), 0.0, 0.0])[0],
        }
    }
}
