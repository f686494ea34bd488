//! The views of a batch, side by side in one picture.

use scumble_scene::View;
use scumble_scene::internal::Frame;

use super::uniform::{allowed_error, camera_rows};
use crate::gpu_scene::Row;

/// `VIEW_ROWS` in `batch.wesl`.
pub(crate) const VIEW_ROWS: usize = 12;

/// Views of one size, row by row.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Atlas {
    pub(crate) tile: [u32; 2],
    pub(crate) count: u32,
    pub(crate) columns: u32,
    /// Where the first view is in the table of worlds.
    pub(crate) first_row: u32,
}

impl Atlas {
    /// The most views of a size that fit so many pixels, and a texture with sides of some length.
    pub(crate) fn capacity([width, height]: [u32; 2], pixels: u64, side: u32) -> u64 {
        (u64::from(side / width) * u64::from(side / height)).min(pixels / (u64::from(width) * u64::from(height)))
    }

    /// About square. They must be within the [`capacity`](Self::capacity).
    pub(crate) fn new(tile @ [width, height]: [u32; 2], count: u32, side: u32, first_row: u32) -> Self {
        let square = (u64::from(count) * u64::from(height) / u64::from(width)).isqrt() as u32;
        let columns = square.max(count.div_ceil(side / height)).clamp(1, count.min(side / width).max(1));
        Self { tile, count, columns, first_row }
    }

    pub(crate) fn size(&self) -> [u32; 2] {
        [self.tile[0] * self.columns, self.tile[1] * self.count.div_ceil(self.columns)]
    }
}

/// A view as `batch.wesl` loads it, with the first rows of its list of slots, its world and its lights.
pub(crate) fn batch_rows(view: &View, frame: &Frame, [slots, world, lights]: [u32; 3]) -> [Row; VIEW_ROWS] {
    let mut rows = camera_rows(view, frame);
    (rows[5][3], rows[8][3], rows[9][3], rows[10][3]) = (allowed_error(view, frame).to_bits(), slots, world, lights);
    rows
}
