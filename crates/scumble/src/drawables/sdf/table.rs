//! The scene's shapes on the GPU: a record for each, and a grid for each large tree.
//!
//! An edit that fits where the old record and grid were is uploaded alone. Anything else lays the table out afresh.

use std::ops::Range;

use rustc_hash::FxHashMap;
use scumble_scene::internal::methods::*;
use scumble_scene::internal::{Geometry, Op, RenderList};
use scumble_scene::{Content, Effects, Scene, Sdf};

use super::grid::{self, Grid};
use super::records;
use crate::error::Result;
use crate::gpu::{GrowingBuffer, Recorder};
use crate::gpu_scene::{ROW, Row};

/// The most memory for one scene's grids. None takes more than half of what is left, so late ones are coarser.
const GRID_BYTES: u64 = 256 << 20;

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
    slots: Vec<u32>,
    /// For each of `slots`.
    places: Vec<Place>,
    /// The scene's structure and its latest change to a shape, as last seen.
    seen: (u64, u64),
}

impl Default for Table {
    fn default() -> Self {
        let [records, cells] =
            ["shapes", "pruned shapes"].map(|label| GrowingBuffer::new(label, wgpu::BufferUsages::STORAGE));
        Self { records, cells, slots: Vec::new(), places: Vec::new(), seen: (0, 0) }
    }
}

pub(super) fn has_trees(list: &RenderList) -> bool {
    list.states.iter().any(|state| matches!(state.geometry, Geometry::Sdf(draw) if draw.tree))
}

fn shape_in(scene: &Scene, slot: u32) -> (&Sdf, &Effects) {
    let Content::Sdf(shape) = scene.content_at(slot) else { unreachable!("the render list holds it as a shape") };
    (&shape.sdf, scene.effects_at(slot))
}

impl Table {
    pub(super) fn update(&mut self, recorder: &mut Recorder<'_>, scene: &Scene) -> Result<()> {
        let list = scene.render_list();
        let now = (list.structure, scene.reshaped(None));
        if list.shapes.is_empty() || now == self.seen {
            return Ok(());
        }
        let _span = tracing::debug_span!("upload_shapes").entered();
        // Taken, so that after a failure the next frame starts afresh.
        let mut slots = std::mem::take(&mut self.slots);
        let restructured = now.0 != self.seen.0;
        let mut grids = Vec::new();
        let same_nodes = slots.len() == list.shapes.len() && (!restructured || slots == list.shapes);
        if !(same_nodes && self.edit(recorder, scene, &slots, &mut grids)?) {
            slots.clone_from(&list.shapes);
            grids = self.lay_out(recorder, scene, &slots)?;
        }
        if has_trees(list) {
            grid::prune(recorder, self.records.get(), self.cells.get(), &grids)?;
        }
        (self.slots, self.seen) = (slots, now);
        Ok(())
    }

    /// Rewrites the records that have changed, and adds their grids to `grids`. False if one does not fit its place.
    fn edit(
        &self,
        recorder: &mut Recorder<'_>,
        scene: &Scene,
        slots: &[u32],
        grids: &mut Vec<(u32, Grid)>,
    ) -> Result<bool> {
        // Records that follow each other are uploaded together.
        let mut runs: Vec<(u32, Vec<Row>)> = Vec::new();
        for (&slot, place) in
            slots.iter().zip(&self.places).filter(|&(&slot, _)| scene.reshaped(Some(slot)) > self.seen.1)
        {
            if runs.last().is_none_or(|(first, rows)| first + rows.len() as u32 != place.rows.start) {
                runs.push((place.rows.start, Vec::new()));
            }
            let (first, rows) = runs.last_mut().expect("there is a run");
            let (sdf, effects) = shape_in(scene, slot);
            let grid = Grid::new(sdf, effects, place.words.clone());
            records::append(rows, *first as usize, sdf, effects, &grid);
            if place.shared || place.wanted != grid::words_for(sdf) || *first + rows.len() as u32 > place.rows.end {
                return Ok(false);
            }
            grids.extend((!grid.words.is_empty()).then_some((place.rows.start, grid)));
        }
        runs.iter().try_for_each(|(first, rows)| recorder.write(self.records.get(), u64::from(*first) * ROW, rows))?;
        Ok(true)
    }

    /// Uploads every record, and returns the grids.
    fn lay_out(&mut self, recorder: &mut Recorder<'_>, scene: &Scene, slots: &[u32]) -> Result<Vec<(u32, Grid)>> {
        let budget = GRID_BYTES.min(recorder.gpu.largest_binding()) / 256 * 64;
        let budget = if recorder.gpu.settings.prune_shapes { budget as u32 } else { 0 };
        let mut rows = vec![Row::default(); slots.len().div_ceil(4)];
        // Word 0 stands for no grid, and for no list.
        let (mut words, mut grids) = (1, Vec::new());
        let mut first_users: FxHashMap<*const Op, usize> = FxHashMap::default();
        self.places.clear();
        for (number, &slot) in slots.iter().enumerate() {
            let (sdf, effects) = shape_in(scene, slot);
            let first_user =
                if sdf.is_tree() { *first_users.entry(sdf.ops().as_ptr()).or_insert(number) } else { number };
            let place = if first_user != number && shape_in(scene, slots[first_user]) == (sdf, effects) {
                self.places[first_user].shared = true;
                self.places[first_user].clone()
            } else {
                let (first, wanted) = (rows.len() as u32, grid::words_for(sdf));
                let own = words..words + wanted.min(budget.saturating_sub(words) / 2);
                let grid = Grid::new(sdf, effects, own.clone());
                words = own.end;
                records::append(&mut rows, 0, sdf, effects, &grid);
                grids.extend((!grid.words.is_empty()).then_some((first, grid)));
                Place { rows: first..rows.len() as u32, wanted, words: own, shared: false }
            };
            rows[number / 4][number % 4] = place.rows.start;
            self.places.push(place);
        }
        self.cells.reset(recorder.gpu, 4 * u64::from(words))?;
        let table = self.records.reset(recorder.gpu, rows.len() as u64 * ROW)?;
        recorder.write(table, 0, &rows)?;
        Ok(grids)
    }
}
