//! The scene's shapes on the GPU: a record for each, and a grid for each large tree.
//!
//! An edit that fits where the old record and grid were is uploaded there, and any other goes at the end. When the table has
//! doubled, it is laid out afresh.

use std::ops::Range;

use rustc_hash::FxHashMap;
use scumble_scene::internal::methods::*;
use scumble_scene::internal::{Geometry, Op, RenderList};
use scumble_scene::{Content, Effects, Scene, Sdf};

use super::grid::{self, Grid};
use super::records;
use crate::error::Result;
use crate::gpu::{Gpu, GrowingBuffer, Recorder};
use crate::gpu_scene::{ROW, Row};

/// The most memory for one scene's grids. None takes more than half of what is left, so late ones are coarser.
const GRID_BYTES: u64 = 256 << 20;

/// A table that has grown by fewer rows or words than this is never worth laying out again.
const SLACK: u32 = 1 << 12;

/// Where a node's record and grid are.
#[derive(Clone)]
struct Place {
    rows: Range<u32>,
    /// The words that its grid asked for, and those that it got.
    wanted: u32,
    words: Range<u32>,
    /// Whether other nodes have the same place.
    shared: bool,
}

pub(super) struct Table {
    pub(super) records: GrowingBuffer,
    pub(super) cells: GrowingBuffer,
    /// For each of the render list's shapes. The table starts with the first row of each, and has room for this many.
    places: Vec<Option<Place>>,
    /// The rows of the records, and the words of the grids: now, and when they were laid out.
    used: [u32; 2],
    laid_out: [u32; 2],
    /// The scene's version and the epoch of its list.
    seen: Option<[u64; 2]>,
}

impl Default for Table {
    fn default() -> Self {
        let [records, cells] =
            ["shapes", "pruned shapes"].map(|label| GrowingBuffer::new(label, wgpu::BufferUsages::STORAGE));
        Self { records, cells, places: Vec::new(), used: [0; 2], laid_out: [0; 2], seen: None }
    }
}

pub(super) fn has_trees(list: &RenderList) -> bool {
    list.states_in_use().any(|state| matches!(state.geometry, Geometry::Sdf(draw) if draw.tree))
}

fn shape_in(scene: &Scene, slot: u32) -> (&Sdf, &Effects) {
    let Content::Sdf(shape) = scene.content_at(slot) else { unreachable!("the render list holds it as a shape") };
    (&shape.sdf, scene.effects_at(slot))
}

/// The words that all grids together may take.
fn grid_budget(gpu: &Gpu) -> u32 {
    if gpu.settings.prune_shapes { (GRID_BYTES.min(gpu.largest_binding()) / 256 * 64) as u32 } else { 0 }
}

impl Table {
    pub(super) fn update(&mut self, recorder: &mut Recorder<'_>, scene: &Scene) -> Result<()> {
        let (list, now) = (scene.render_list(), Some([scene.version(), scene.render_list().epoch]));
        if list.shapes.is_empty() || now == self.seen {
            return Ok(());
        }
        let _span = tracing::debug_span!("upload_shapes").entered();
        // Taken, so that after a failure the next frame starts afresh.
        let seen = self.seen.take().filter(|&[_, epoch]| epoch == list.epoch && list.shapes.end() <= self.places.len());
        let edited = seen.map(|[version, _]| self.edit(recorder, scene, version)).transpose()?.flatten();
        // Even with no grids, a new table builds the pipelines that a later edit may need.
        let prunes = edited.as_ref().is_none_or(|grids| !grids.is_empty());
        let grids = edited.map_or_else(|| self.lay_out(recorder, scene), Ok)?;
        if has_trees(list) && prunes {
            grid::prune(recorder, self.records.get(), self.cells.get(), &grids)?;
        }
        self.seen = now;
        Ok(())
    }

    /// Rewrites the records that have changed, and returns their grids; `None` if it is time to lay all out afresh.
    fn edit(&mut self, recorder: &mut Recorder<'_>, scene: &Scene, seen: u64) -> Result<Option<Vec<(u32, Grid)>>> {
        let shapes = &scene.render_list().shapes;
        let (mut written, mut grids, mut moved) = (Vec::new(), Vec::new(), Vec::new());
        for number in scene.changed_since(shapes, seen) {
            let old = self.places[number as usize].take();
            let Some((sdf, effects)) = shapes.get(number).map(|&slot| shape_in(scene, slot)) else { continue };
            let wanted = grid::words_for(sdf);
            let old = old.filter(|old| !old.shared);
            let words = match old.as_ref().filter(|old| old.wanted == wanted) {
                Some(old) => old.words.clone(),
                None if u64::from(self.used[1]) + 2 * u64::from(wanted) > grid_budget(recorder.gpu).max(1).into() => {
                    return Ok(None);
                }
                None => self.used[1]..self.used[1] + wanted,
            };
            let grid = Grid::new(sdf, effects, words.clone());
            let record_at = |first: u32| {
                let mut rows = Vec::new();
                records::append(&mut rows, first as usize, sdf, effects, &grid);
                rows
            };
            let in_place = old
                .map(|old| (record_at(old.rows.start), old.rows))
                .filter(|(record, rows)| record.len() <= rows.len());
            let (record, rows) = in_place.unwrap_or_else(|| {
                let record = record_at(self.used[0]);
                moved.push(number / 4);
                let rows = self.used[0]..self.used[0] + record.len() as u32;
                (record, rows)
            });
            self.used = [self.used[0].max(rows.end), self.used[1].max(words.end)];
            written.extend((rows.start..).zip(record));
            grids.extend((!grid.words.is_empty()).then_some((rows.start, grid)));
            self.places[number as usize] = Some(Place { rows, wanted, words, shared: false });
        }
        if (0..2).any(|part| self.used[part] > 2 * self.laid_out[part] + SLACK) {
            return Ok(None);
        }
        written.extend(moved.into_iter().map(|row| (row, self.addresses(row))));
        self.cells.reserve(recorder, 4 * u64::from(self.used[1]))?;
        let table = self.records.reserve(recorder, u64::from(self.used[0]) * ROW)?;
        recorder.write_each(table, written).map(|()| Some(grids))
    }

    /// One of the table's first rows.
    fn addresses(&self, row: u32) -> Row {
        std::array::from_fn(|i| self.places[4 * row as usize + i].as_ref().map_or(0, |place| place.rows.start))
    }

    /// Uploads every record, and returns the grids.
    fn lay_out(&mut self, recorder: &mut Recorder<'_>, scene: &Scene) -> Result<Vec<(u32, Grid)>> {
        let (shapes, budget) = (&scene.render_list().shapes, grid_budget(recorder.gpu));
        let address_rows = (shapes.end() + shapes.end() / 4).div_ceil(4);
        let mut rows = vec![Row::default(); address_rows];
        // Word 0 stands for no grid, and for no list.
        let (mut words, mut grids) = (1, Vec::new());
        let mut first_users: FxHashMap<*const Op, (u32, u32)> = FxHashMap::default();
        self.places = vec![None; 4 * address_rows];
        for (number, &slot) in shapes.iter() {
            let (sdf, effects) = shape_in(scene, slot);
            let first_user = sdf.is_tree().then(|| *first_users.entry(sdf.ops().as_ptr()).or_insert((number, slot)));
            let twin = first_user.filter(|&(first, slot)| first != number && shape_in(scene, slot) == (sdf, effects));
            let place = if let Some(place) = twin.and_then(|(first, _)| self.places[first as usize].as_mut()) {
                place.shared = true;
                place.clone()
            } else {
                let (first, wanted) = (rows.len() as u32, grid::words_for(sdf));
                let own = words..words + wanted.min(budget.saturating_sub(words) / 2);
                let grid = Grid::new(sdf, effects, own.clone());
                words = own.end;
                records::append(&mut rows, 0, sdf, effects, &grid);
                grids.extend((!grid.words.is_empty()).then_some((first, grid)));
                Place { rows: first..rows.len() as u32, wanted, words: own, shared: false }
            };
            rows[number as usize / 4][number as usize % 4] = place.rows.start;
            self.places[number as usize] = Some(place);
        }
        (self.used, self.laid_out) = ([rows.len() as u32, words], [rows.len() as u32, words]);
        self.cells.reset(recorder.gpu, 4 * u64::from(words))?;
        let table = self.records.reset(recorder.gpu, rows.len() as u64 * ROW)?;
        recorder.write(table, 0, &rows)?;
        Ok(grids)
    }
}
