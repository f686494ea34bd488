//! The grids of pruned programs: their sizes, and the passes that fill them. `prune.wesl` has the algorithm.

use std::ops::Range;

use glam::{UVec3, Vec3};
use scumble_scene::internal::methods::*;
use scumble_scene::{Effects, Sdf};

use crate::error::Result;
use crate::gpu::{Inputs, Recorder, Workgroups};
use crate::shader::shared_struct;

shared_struct! {
    struct Task = "drawables::sdf::prune::Task" {
        record: u32,
        coarse_cell: u32,
    }
}

shared_struct! {
    struct Pruning = "drawables::sdf::prune::Pruning" {
        task_count: u32,
        fine: u32,
    }
}

/// The side of a coarse cell, in fine ones.
const SPLIT: u32 = 4;
/// The fine cells in a coarse one, and the threads in a workgroup.
const BLOCK: u32 = SPLIT.pow(3);
/// The words for a coarse cell and its fine ones: two for each, and lists of on average 256 and 16 nodes.
const WORDS_PER_BLOCK: u32 = 2 + 256 + BLOCK * (2 + 16);

/// Where a shape's grid lies. The default is none, for a shape that is evaluated whole.
#[derive(Debug, Clone, Default)]
pub(super) struct Grid {
    /// Its part of the buffer of cells.
    pub(super) words: Range<u32>,
    pub(super) origin: Vec3,
    /// The side of a fine cell.
    pub(super) cell_size: f32,
    coarse_cells: UVec3,
}

/// How many coarse cells a program of this length repays.
fn coarse_cells_for(nodes: usize) -> u32 {
    match nodes {
        ..8 => 0,
        8..32 => 8,
        32..128 => 64,
        128..512 => 512,
        _ => 16_384,
    }
}

/// The words that a shape's grid takes. It changes in a few large steps, so that most edits fit where the old grid was.
pub(super) fn words_for(sdf: &Sdf) -> u32 {
    coarse_cells_for(sdf.node_count()) * WORDS_PER_BLOCK
}

impl Grid {
    /// Covers a shape, and as much of its effects as is known without a view, with as many cubic cells as fit.
    pub(super) fn new(sdf: &Sdf, effects: &Effects, words: Range<u32>) -> Self {
        let (center, size) = (sdf.bounds().center().as_vec3(), sdf.bounds().size().as_vec3());
        let (longest, [units, pixels]) = (size.max_element(), effects.widths());
        let most_cells = words.len() as u32 / WORDS_PER_BLOCK;
        if most_cells == 0 || longest < 1e-20 {
            return Self::default();
        }
        let margin = (units * sdf.axial_reach() / longest).max(if pixels > 0.0 { 0.1 } else { 0.0 }).min(1.0) + 0.002;
        let size = size + 2.0 * margin * longest;
        let cells_of = |side: f32| (size / side).ceil().as_uvec3();
        let fits = |side: &f32| cells_of(*side).element_product() <= most_cells;
        let sides = std::iter::successors(Some(1.001 * size.max_element()), |side| Some(side * 0.97));
        let side = sides.take_while(fits).last().unwrap_or(longest);
        let coarse_cells = cells_of(side);
        let origin = center - coarse_cells.as_vec3() * side / 2.0;
        Self { words, origin, cell_size: side / SPLIT as f32, coarse_cells }
    }

    pub(super) fn fine_cells(&self) -> UVec3 {
        self.coarse_cells * SPLIT
    }
}

/// Fills the grids of these records.
pub(super) fn prune(
    recorder: &mut Recorder<'_>,
    table: &wgpu::Buffer,
    cells: &wgpu::Buffer,
    grids: &[(u32, Grid)],
) -> Result<()> {
    for (_, grid) in grids {
        let lists = grid.words.start + 2 + 2 * (BLOCK + 1) * grid.coarse_cells.element_product();
        recorder.write(cells, 4 * u64::from(grid.words.start), &[lists, grid.words.end])?;
    }
    for (fine, stride) in [(0, BLOCK as usize), (1, 1)] {
        let mut tasks = Vec::new();
        for &(record, ref grid) in grids {
            let cells = (0..grid.coarse_cells.element_product()).step_by(stride);
            tasks.extend(cells.map(|coarse_cell| Task { record, coarse_cell }));
        }
        let task_count = tasks.len() as u32;
        let inputs = Inputs::new()
            .define("TREES", true)
            .bind("shapes", table)
            .bind("cells", cells)
            .bind("tasks", &recorder.storage("cells to prune", &tasks)?)
            .bind("pruning", &recorder.uniform("pruning", &Pruning { task_count, fine })?);
        // Built even when there is nothing to do, so that a tree that grows later compiles nothing.
        let dispatch = recorder.dispatch("drawables::sdf::prune::prune", &[&inputs], Workgroups::Count(task_count))?;
        if task_count > 0 {
            recorder.compute_pass("prune shapes", &[dispatch]);
        }
    }
    Ok(())
}
