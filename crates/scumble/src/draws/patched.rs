//! The default order on the GPU, patched from the render list's log of splices.
//!
//! Each group has a run of the buffer of entries to itself, with room to grow. A splice has the GPU shift the entries after it,
//! which costs less than culling them does, so only new entries are uploaded.

use std::ops::Range;

use range_alloc::RangeAllocator;
use rustc_hash::FxHashMap;
use scumble_scene::View;
use scumble_scene::internal::methods::*;
use scumble_scene::internal::{Batch, BatchKey, Geometry, ListedBatch};

use super::call::{Call, CallKind};
use super::entry;
use super::groups::{Group, GroupBuffers};
use super::pieces::{Piece, Pieces};
use super::queue::Queue;
use super::scene::UploadedScene;
use crate::error::{Error, Result};
use crate::gpu::{LONG_RUN, Recorder, Shifts};
use crate::gpu_scene::ROW;

/// The buffer is laid out afresh once it is this many entries longer than three times those in it.
const SLACK: u64 = 1 << 16;

/// One level of detail of a batch.
struct Level {
    group: u32,
    room: Range<u32>,
}

/// A batch of meshes on the GPU.
struct Resident {
    key: BatchKey,
    len: u32,
    levels: Vec<Level>,
}

/// What of a scene the order was last brought up to.
#[derive(Clone, Copy, PartialEq)]
struct Seen {
    epoch: u64,
    log: u64,
    others: u64,
    meshes: u64,
    rig: u64,
}

/// New entries: the positions of their items in a batch, and where they go in a group.
struct Gap {
    batch: u32,
    items: Range<u32>,
    group: u32,
    first_entry: u32,
}

pub(super) struct Patched {
    seen: Option<Seen>,
    /// By the number of the batch.
    residents: Vec<Option<Resident>>,
    rooms: RangeAllocator<u32>,
    /// The end of the last room that was ever given, and the entries in all of them.
    end: u32,
    live: u64,
    group_count: u32,
    free_groups: Vec<u32>,
    /// Those that this update has freed.
    freed: Vec<u32>,
    buffers: GroupBuffers,
}

impl Default for Patched {
    fn default() -> Self {
        Self {
            seen: None,
            residents: Vec::new(),
            rooms: RangeAllocator::new(0..u32::MAX),
            end: 0,
            live: 0,
            group_count: 0,
            free_groups: Vec::new(),
            freed: Vec::new(),
            buffers: GroupBuffers::default(),
        }
    }
}

impl Patched {
    /// Brings a queue up to date. The view's layer mask and whether it has levels of detail must be as they were.
    pub(super) fn update(
        &mut self,
        recorder: &mut Recorder<'_>,
        scene: &UploadedScene<'_>,
        view: &View,
        queue: &mut Queue,
    ) -> Result<()> {
        let (list, batches) = (scene.list, &scene.list.batches);
        let now = Seen {
            epoch: list.epoch,
            log: batches.log_end(),
            others: list.stamps.others,
            meshes: scene.posed.scene.mesh_arena().stamp(),
            rig: scene.posed.rig(),
        };
        if self.seen == Some(now) {
            return Ok(());
        }
        let _span = tracing::debug_span!("patch_order").entered();
        entry::check_capacity(scene)?;
        // Taken, so that after a failure the next frame starts afresh.
        let is_sparse = u64::from(self.end) > 3 * self.live + SLACK;
        let seen = self.seen.take().filter(|seen| seen.epoch == now.epoch && !is_sparse);
        let seen = seen.filter(|seen| batches.splices_since(seen.log).is_some());
        if seen.is_none() {
            *self = Self::default();
        }
        self.residents.resize_with(batches.end(), || None);

        let changes = self.changes(scene, seen);
        self.write_entries(recorder, scene, view, &changes)?;
        self.describe(recorder, scene, view, seen, changes.iter().map(|(batch, _)| *batch))?;
        queue.groups = self.buffers.groups(recorder.gpu, self.end, view.layers)?;
        if seen.is_none_or(|seen| seen.others != now.others) {
            gather_others(recorder, scene, view, queue)?;
        }
        queue.number_calls();
        self.seen = Some(now);
        Ok(())
    }

    /// The batches that have changed, ascending, each with what is left of its entries; `None` if nothing is.
    fn changes(&self, scene: &UploadedScene<'_>, seen: Option<Seen>) -> Vec<(u32, Option<Pieces>)> {
        let batches = &scene.list.batches;
        let Some(seen) = seen else { return (0..batches.end() as u32).map(|batch| (batch, None)).collect() };
        let mut changes: FxHashMap<u32, Option<Pieces>> = FxHashMap::default();
        if seen.rig != scene.posed.rig() {
            let is_deformed = |it: &Resident| scene.state(it.key.state).geometry == Geometry::Mesh { deformed: true };
            changes.extend(self.residents().filter(|(_, it)| is_deformed(it)).map(|(batch, _)| (batch, None)));
        }
        for splice in batches.splices_since(seen.log).unwrap_or_default() {
            let whole = || self.residents[splice.batch as usize].as_ref().map(|it| Piece { old: Some(0), len: it.len });
            if let Some(pieces) = changes.entry(splice.batch).or_insert_with(|| whole().map(Pieces::new)) {
                pieces.splice(splice.at, splice.removed, splice.inserted);
            }
        }
        let mut changes = Vec::from_iter(changes);
        changes.sort_unstable_by_key(|(batch, _)| *batch);
        changes
    }

    fn residents(&self) -> impl Iterator<Item = (u32, &Resident)> {
        (0..).zip(&self.residents).filter_map(|(batch, resident)| Some((batch, resident.as_ref()?)))
    }

    fn write_entries(
        &mut self,
        recorder: &mut Recorder<'_>,
        scene: &UploadedScene<'_>,
        view: &View,
        changes: &[(u32, Option<Pieces>)],
    ) -> Result<()> {
        let (mut shifts, mut gaps) = (Shifts::default(), Vec::new());
        for (number, pieces) in changes {
            let batch = scene.list.batches.get(*number);
            let (len, level_count) = (batch.items.len() as u32, level_count(scene, view, batch));
            let old = self.residents[*number as usize].take();
            self.live -= old.as_ref().map_or(0, |old| u64::from(old.len) * old.levels.len() as u64);
            self.live += u64::from(len) * level_count as u64;
            let mut levels = old.map_or(Vec::new(), |old| old.levels);
            // A batch's number is used again, and its mesh changes its levels, only after all its items have gone.
            let had_all = levels.len() == level_count;
            for Level { group, room } in levels.drain(level_count.min(levels.len())..) {
                self.rooms.free_range(room);
                self.free_groups.push(group);
                self.freed.push(group);
            }
            levels.resize_with(level_count, || Level { group: self.new_group(), room: 0..0 });

            let all_new = Pieces::new(Piece { old: None, len });
            for Level { group, room } in &mut levels {
                let first = room.start;
                if len > room.len() as u32 {
                    *room = self.larger_room(room.clone(), len)?;
                }
                for (position, piece) in pieces.as_ref().filter(|_| had_all).unwrap_or(&all_new).iter() {
                    let (first_entry, items) = (room.start + position, position..position + piece.len);
                    match piece.old {
                        Some(old) => shifts.add(first + old, first_entry, piece.len),
                        None => gaps.push(Gap { batch: *number, items, group: *group, first_entry }),
                    }
                }
            }
            self.residents[*number as usize] = (level_count > 0).then_some(Resident { key: batch.key, len, levels });
        }

        let entries = self.buffers.entries.reserve(recorder, u64::from(self.end) * ROW)?;
        shifts.run(recorder, entries)?;
        let mut scattered = Vec::new();
        for Gap { batch, items, group, first_entry } in gaps {
            let (all, first) = (&scene.list.batches.get(batch).items, items.start as usize);
            let rows = |part: Range<usize>| {
                all.range(first + part.start..first + part.end).map(move |item| entry::grouped(scene, item, group))
            };
            recorder.stats.items_sorted += items.len();
            match items.len() {
                count @ LONG_RUN.. => recorder.write_with(entries, u64::from(first_entry) * ROW, count, rows)?,
                count => scattered.extend((first_entry..).zip(rows(0..count))),
            }
        }
        recorder.write_each(entries, scattered)
    }

    fn new_group(&mut self) -> u32 {
        self.free_groups.pop().unwrap_or_else(|| {
            self.group_count += 1;
            self.group_count - 1
        })
    }

    /// The old room may be given again at once, as entries leave all rooms before any arrive.
    fn larger_room(&mut self, old: Range<u32>, len: u32) -> Result<Range<u32>> {
        let wanted = len.saturating_add(if old.is_empty() { len / 32 } else { len / 4 });
        if !old.is_empty() {
            self.rooms.free_range(old);
        }
        let room = self.rooms.allocate_range(wanted).map_err(|_| Error::TooLarge {
            what: "the table of drawn items".into(),
            needed: u64::from(self.end) + u64::from(wanted),
            limit: u32::MAX.into(),
            unit: "items",
        })?;
        self.end = self.end.max(room.end);
        Ok(room)
    }

    /// Uploads the groups of the batches that have changed, or whose meshes have.
    fn describe(
        &mut self,
        recorder: &mut Recorder<'_>,
        scene: &UploadedScene<'_>,
        view: &View,
        seen: Option<Seen>,
        changed: impl Iterator<Item = u32>,
    ) -> Result<()> {
        let meshes = seen.map_or(Vec::new(), |seen| scene.posed.scene.mesh_arena().changed_since(seen.meshes));
        let mut stale: Vec<u32> = changed.collect();
        if !meshes.is_empty() {
            let is_stale = |(_, it): &(u32, &Resident)| meshes.binary_search(&it.key.mesh).is_ok();
            stale.extend(self.residents().filter(is_stale).map(|(batch, _)| batch));
        }

        // A group that was freed must claim no entries.
        self.freed.iter().for_each(|&group| self.buffers.census.set(group, None));
        let mut records: Vec<(u32, Group)> =
            self.freed.drain(..).map(|group| (group, bytemuck::Zeroable::zeroed())).collect();
        for Resident { key, len, levels } in
            stale.into_iter().filter_map(|batch| self.residents[batch as usize].as_ref())
        {
            for (lod, Level { group, room }) in (0..).zip(levels) {
                let BatchKey { state, mesh, render_layer, order } = *key;
                let batch =
                    Batch { range: room.start..room.start + len, state, mesh, lod, render_layer, order, merged: false };
                records.push((*group, self.buffers.describe(scene, &batch, [*group, state], view, true)));
            }
        }
        let size = u64::from(self.group_count) * size_of::<Group>() as u64;
        let descriptions = self.buffers.descriptions.reserve(recorder, size)?;
        recorder.write_each(descriptions, records)
    }
}

/// Lists the items that are no meshes, and their calls.
fn gather_others(recorder: &mut Recorder<'_>, scene: &UploadedScene<'_>, view: &View, queue: &mut Queue) -> Result<()> {
    let list = scene.list;
    queue.calls.clear();
    queue.others.clear();
    for ListedBatch { key, items, .. } in list.batches.of_others() {
        let first = queue.others.len() as u32;
        queue.others.extend(items.iter().filter(|item| list.traits(item).layers & view.layers != 0));
        let (BatchKey { state, render_layer, .. }, end) = (*key, queue.others.len() as u32);
        match queue.calls.last_mut().filter(|last| (last.state, last.render_layer) == (state, render_layer)) {
            Some(Call { kind: CallKind::Others(places), .. }) => places.end = end,
            _ if first == end => {}
            _ => {
                queue.calls.push(Call { state, render_layer, order: 0, number: 0, kind: CallKind::Others(first..end) })
            }
        }
    }
    recorder.stats.items_sorted += queue.others.len();
    queue.upload_others(recorder, scene)
}

/// The groups that a batch needs in a view: none if it is empty, not of meshes, or in other layers.
fn level_count(scene: &UploadedScene<'_>, view: &View, batch: &ListedBatch) -> usize {
    if batch.items.is_empty() || batch.layers & view.layers == 0 || !scene.state(batch.key.state).geometry.is_mesh() {
        return 0;
    }
    let mesh = scene.posed.scene.mesh_arena().at(batch.key.mesh).filter(|_| view.lod);
    1 + mesh.map_or(0, |mesh| mesh.value.mesh.lods.len())
}
