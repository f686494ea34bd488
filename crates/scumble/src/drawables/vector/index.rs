//! A quadtree that lists, for each of its cells, the commands whose boxes come near it, in order.
//!
//! A list holds what lies within an eighth of the cell's side, so a pixel takes the deepest cell for which its own
//! reach is less than that. Every level keeps its lists, but for those too long to run: a pixel that would need one
//! goes deeper and samples a smaller area, which bounds its work however far away the sheet is.
//!
//! A cell is one row: the first word of its list, its length or `UNLISTED`, and the address of its four children or 0.

use std::ops::Range;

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

/// A cell that is not split may come to hold this many commands, or four times its first, before the index is built again.
const CROWDED: usize = 64;

#[derive(Default)]
struct Cell {
    center: Vec2,
    half_side: f32,
    /// Ascending.
    commands: Vec<u32>,
    /// The number of the first of its four children, or 0.
    children: u32,
    /// The rows that its list may take, and the length that it may reach.
    room: Range<u32>,
    most: usize,
}

impl Cell {
    /// If not, its children would be little better: large boxes are in all of them.
    fn is_worth_splitting(&self, boxes: &[Vec4]) -> bool {
        let is_small = |&&command: &&u32| {
            let bounds = boxes[command as usize];
            (bounds.zw() - bounds.xy()).min_element() < 2.0 * self.half_side
        };
        self.commands.iter().filter(is_small).nth(FEW).is_some()
    }

    fn is_near(&self, bounds: Vec4) -> bool {
        // A little more than a shader relies on, for its rounding.
        let reach = self.half_side * (1.0 + 1.05 * MARGIN);
        (bounds.xy().cmple(self.center + reach) & bounds.zw().cmpge(self.center - reach)).all()
    }

    fn split(&self, boxes: &[Vec4]) -> Option<[Self; 4]> {
        self.is_worth_splitting(boxes).then(|| {
            [[-1.0, -1.0], [1.0, -1.0], [-1.0, 1.0], [1.0, 1.0]].map(|corner| {
                let half_side = 0.5 * self.half_side;
                let child = Self { center: self.center + half_side * Vec2::from(corner), half_side, ..Self::default() };
                let commands = self.commands.iter().copied().filter(|&it| child.is_near(boxes[it as usize])).collect();
                Self { commands, ..child }
            })
        })
    }

    fn is_listed(&self) -> bool {
        self.children == 0 || self.commands.len() <= LONGEST
    }

    /// Writes its list, in a new place if it has outgrown the old, and returns its row in an index at an address.
    fn write(&mut self, heap: &mut Heap, index: u32) -> Row {
        let children = if self.children == 0 { 0 } else { index + self.children };
        if !self.is_listed() {
            return [0, UNLISTED, children, 0];
        }
        let rows = self.commands.len().div_ceil(4);
        if rows > self.room.len() {
            let rows = if self.room.is_empty() { rows } else { 2 * rows };
            let first = heap.add(&vec![Row::default(); rows]);
            self.room = first..first + rows as u32;
        }
        let words = self.commands.chunks(4).map(|words| std::array::from_fn(|i| words.get(i).copied().unwrap_or(0)));
        heap.set(self.room.start, words);
        [self.room.start.wrapping_mul(4), self.commands.len() as u32, children, 0]
    }
}

/// The index of some commands, as the heap holds it.
#[derive(Default)]
pub(super) struct Index {
    /// 0 if they are too few to need one.
    pub(super) address: u32,
    boxes: Vec<Vec4>,
    cells: Vec<Cell>,
}

impl Index {
    pub(super) fn add(heap: &mut Heap, boxes: Vec<Vec4>, half_side: f32) -> Self {
        if boxes.len() <= FEW {
            return Self { boxes, ..Self::default() };
        }
        let mut cells = vec![Cell { half_side, commands: (0..boxes.len() as u32).collect(), ..Cell::default() }];
        let mut done = 0;
        for _ in 0..DEEPEST {
            let children: Vec<_> = match boxes.len() > 4096 {
                true => cells[done..].par_iter().map(|cell| cell.split(&boxes)).collect(),
                false => cells[done..].iter().map(|cell| cell.split(&boxes)).collect(),
            };
            let listed: usize = children.iter().flatten().flatten().map(|child| child.commands.len()).sum();
            if listed > MAX_REPEATS * boxes.len() {
                break;
            }
            let first = std::mem::replace(&mut done, cells.len());
            for (parent, children) in (first..).zip(children) {
                cells[parent].children = if children.is_some() { cells.len() as u32 } else { 0 };
                cells.extend(children.into_iter().flatten());
            }
        }
        let address = heap.add(&vec![Row::default(); cells.len()]);
        for (own, cell) in (address..).zip(&mut cells) {
            // Which pixels shrink depends on which long lists there are, and must be as in an index that is built afresh.
            let length = cell.commands.len();
            cell.most = if length > LONGEST { length } else { (4 * length).clamp(CROWDED, LONGEST) };
            let row = cell.write(heap, address);
            heap.set(own, [row]);
        }
        Self { address, boxes, cells }
    }

    /// Gives some commands other boxes. If they have gone too far from where the cells are, a new index takes its place.
    pub(super) fn update(&mut self, heap: &mut Heap, moved: &[(u32, Vec4)]) {
        let (mut touched, mut pending) = (Vec::new(), Vec::new());
        for &(command, new) in moved {
            let old = std::mem::replace(&mut self.boxes[command as usize], new);
            pending.extend(self.cells.first().map(|root| root.children));
            while let Some(first) = pending.pop() {
                for number in (first..first + 4).filter(|_| first != 0) {
                    let cell = &mut self.cells[number as usize];
                    let (was_near, is_near) = (cell.is_near(old), cell.is_near(new));
                    pending.extend((was_near || is_near).then_some(cell.children));
                    if was_near != is_near {
                        match cell.commands.binary_search(&command) {
                            Ok(place) => _ = cell.commands.remove(place),
                            Err(place) => cell.commands.insert(place, command),
                        }
                        touched.push(number);
                    }
                }
            }
        }
        touched.sort_unstable();
        touched.dedup();
        let is_unfit = |&number: &u32| match &self.cells[number as usize] {
            cell if cell.children == 0 => cell.commands.len() > cell.most,
            cell => !cell.is_listed() && !cell.is_worth_splitting(&self.boxes),
        };
        if touched.iter().any(is_unfit) {
            *self = Self::add(heap, std::mem::take(&mut self.boxes), self.cells[0].half_side);
            return;
        }
        for number in touched {
            let row = self.cells[number as usize].write(heap, self.address);
            heap.set(self.address + number, [row]);
        }
    }
}
