//! A quadtree that lists, for each of its cells, the commands whose boxes come near it, in order.
//!
//! A list holds what lies within an eighth of the cell's side, so a pixel takes the deepest cell for which its own
//! reach is less than that. Every level keeps its lists, but for those too long to run: a pixel that would need one
//! goes deeper and samples a smaller area, which bounds its work however far away the sheet is.
//!
//! A cell is one row: the first word of its list, its length or `UNLISTED`, and the address of its four children or 0.

use glam::{Vec2, Vec4, Vec4Swizzles};
use rayon::prelude::*;

use crate::gpu_scene::Row;
use crate::gpu_scene::art::Heap;

/// A cell with no more commands than this is not split.
const FEW: usize = 8;
/// A cell that is split keeps its list if it is no longer than this.
const LONGEST: usize = 1024;
const UNLISTED: u32 = u32::MAX;
/// `CELL_MARGIN` in `paint.wesl`: how far a list reaches past its cell, in half sides.
const MARGIN: f32 = 0.25;
const DEEPEST: usize = 16;
/// No level is added that would list each command more often than this, on average.
const MAX_REPEATS: usize = 24;

struct Cell {
    center: Vec2,
    commands: Vec<u32>,
}

impl Cell {
    /// `None` if its children would be little better: large boxes are in all of them.
    fn split(&self, boxes: &[Vec4], half_side: f32) -> Option<[Self; 4]> {
        let is_small = |&&command: &&u32| {
            let bounds = boxes[command as usize];
            (bounds.zw() - bounds.xy()).min_element() < 2.0 * half_side
        };
        self.commands.iter().filter(is_small).nth(FEW)?;
        // A little more than a shader relies on, for its rounding.
        let reach = 0.5 * half_side * (1.0 + 1.05 * MARGIN);
        Some([[-1.0, -1.0], [1.0, -1.0], [-1.0, 1.0], [1.0, 1.0]].map(|corner| {
            let center = self.center + 0.5 * half_side * Vec2::from(corner);
            let is_near = |&command: &u32| {
                let bounds = boxes[command as usize];
                (bounds.xy().cmple(center + reach) & bounds.zw().cmpge(center - reach)).all()
            };
            Self { center, commands: self.commands.iter().copied().filter(is_near).collect() }
        }))
    }
}

/// Adds the index of these boxes, and returns its address; 0 if they are too few to need one.
pub(super) fn add(heap: &mut Heap, boxes: &[Vec4], mut half_side: f32) -> u32 {
    if boxes.len() <= FEW {
        return 0;
    }
    let (mut cells, mut lists) = (Vec::<Row>::new(), Vec::new());
    let mut level = vec![Cell { center: Vec2::ZERO, commands: (0..boxes.len() as u32).collect() }];
    for depth in 0..=DEEPEST {
        let split = |cell: &Cell| cell.split(boxes, half_side).filter(|_| depth < DEEPEST);
        let mut children: Vec<_> = match boxes.len() > 4096 {
            true => level.par_iter().map(split).collect(),
            false => level.iter().map(split).collect(),
        };
        let listed: usize = children.iter().flatten().flatten().map(|child| child.commands.len()).sum();
        if listed > MAX_REPEATS * boxes.len() {
            children.fill_with(|| None);
        }
        let mut next_child = (cells.len() + level.len()) as u32;
        for (cell, children) in level.iter().zip(&children) {
            let mut row = [lists.len() as u32, UNLISTED, 0, 0];
            if children.is_none() || cell.commands.len() <= LONGEST {
                row[1] = cell.commands.len() as u32;
                lists.extend_from_slice(&cell.commands);
            }
            if children.is_some() {
                (row[2], next_child) = (next_child, next_child + 4);
            }
            cells.push(row);
        }
        level = children.into_iter().flatten().flatten().collect();
        half_side /= 2.0;
    }

    let first_word = heap.add_words(&lists).wrapping_mul(4);
    let address = heap.len() as u32;
    for [list, _, children, _] in &mut cells {
        *list = list.wrapping_add(first_word);
        *children += if *children == 0 { 0 } else { address };
    }
    heap.add(&cells)
}
