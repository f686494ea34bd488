//! The art table's rows, as blocks that are added and seldom overwritten. What several users share is added once.

use std::any::Any;
use std::sync::Arc;

use glam::Vec2;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use scumble_scene::internal::Lettering;
use scumble_scene::internal::methods::*;
use scumble_scene::{FillRule, Path};

use super::outline::{self, Tree};
use crate::gpu_scene::Row;

/// `EVEN_ODD` in `outline.wesl`.
const EVEN_ODD: u32 = 1 << 31;
/// The number of outlines that are built side by side before they are added.
const BATCH: usize = 4096;

#[derive(Default)]
pub(crate) struct Heap {
    /// Addresses hold only within one generation.
    pub(crate) generation: u64,
    /// The number of rows that are on the GPU.
    uploaded: usize,
    /// The rows after those.
    pending: Vec<Row>,
    /// Rows among the uploaded ones that have changed, by address.
    pub(super) overwritten: Vec<(u32, Row)>,
    /// Blocks by the address of what they were made from. That is kept alive, so that nothing else gets its address.
    shared: FxHashMap<usize, (u32, Arc<dyn Any + Send + Sync>)>,
    /// The same for paths, with the root of each one's tree.
    outlines: FxHashMap<usize, (u32, [Row; 2], Path)>,
}

impl Heap {
    /// A heap with only its first row, so that no block has the address 0.
    pub(super) fn new(generation: u64) -> Self {
        Self { generation, pending: vec![Row::default()], ..Self::default() }
    }

    /// The rows that are still to be uploaded, and the address of the first.
    pub(super) fn take_pending(&mut self) -> (usize, Vec<Row>) {
        let first = self.uploaded;
        self.uploaded = self.len();
        (first, std::mem::take(&mut self.pending))
    }

    pub(crate) fn len(&self) -> usize {
        self.uploaded + self.pending.len()
    }

    /// Adds a block and returns its address.
    pub(crate) fn add(&mut self, rows: &[Row]) -> u32 {
        let address = self.len() as u32;
        self.pending.extend_from_slice(rows);
        address
    }

    /// Overwrites rows of a block.
    pub(crate) fn set(&mut self, address: u32, rows: impl IntoIterator<Item = Row>) {
        for (address, row) in (address..).zip(rows) {
            match (address as usize).checked_sub(self.uploaded) {
                Some(index) => self.pending[index] = row,
                None => self.overwritten.push((address, row)),
            }
        }
    }

    /// Adds a block of single words, and returns the address of its first row.
    pub(crate) fn add_words(&mut self, words: &[u32]) -> u32 {
        let (rows, rest) = words.as_chunks();
        let address = self.add(rows);
        self.pending.extend((!rest.is_empty()).then(|| std::array::from_fn(|i| rest.get(i).copied().unwrap_or(0))));
        address
    }

    /// The address of what was made from `source`, if anything was.
    pub(crate) fn find<T>(&self, source: &Arc<T>) -> Option<u32> {
        self.shared.get(&Arc::as_ptr(source).addr()).map(|(address, _)| *address)
    }

    /// The address of what `make` makes of `source`. It is called only the first time.
    pub(crate) fn share<T: Any + Send + Sync>(&mut self, source: &Arc<T>, make: impl FnOnce(&mut Self) -> u32) -> u32 {
        self.find(source).unwrap_or_else(|| {
            let address = make(self);
            self.shared.insert(Arc::as_ptr(source).addr(), (address, source.clone()));
            address
        })
    }

    /// Adds those of the paths that are new, on several threads.
    pub(crate) fn add_outlines<'a>(&mut self, paths: impl Iterator<Item = &'a Path>) {
        let mut seen = FxHashSet::default();
        let is_new = |path: &&Path| !self.outlines.contains_key(&path.identity()) && seen.insert(path.identity());
        for batch in paths.filter(is_new).collect::<Vec<_>>().chunks(BATCH) {
            let trees: Vec<_> = batch.par_iter().with_min_len(64).map(|path| outline::rows_of_path(path)).collect();
            for (path, rows) in batch.iter().zip(trees) {
                self.add_outline(path, &rows);
            }
        }
    }

    /// A path's outline as a shader names it.
    pub(crate) fn outline(&mut self, path: &Path, rule: FillRule) -> u32 {
        self.tree_of(path).0 | if rule == FillRule::EvenOdd { EVEN_ODD } else { 0 }
    }

    /// The outline of all of a text's glyphs together, so that those which touch or overlap show no seam.
    pub(crate) fn lettering(&mut self, lettering: &Arc<Lettering>) -> u32 {
        self.share(lettering, |heap| {
            let glyphs = lettering.glyphs.iter().map(|(path, at)| {
                let (address, root) = heap.tree_of(path);
                let offset: Vec2 = (at + outline::origin_of(path) - lettering.ink.center()).as_vec2();
                Tree::glyph(root, address, offset)
            });
            let rows = outline::rows_of(glyphs.collect());
            heap.add(&rows)
        })
    }

    fn tree_of(&mut self, path: &Path) -> (u32, [Row; 2]) {
        let known = self.outlines.get(&path.identity()).map(|&(address, root, _)| (address, root));
        known.unwrap_or_else(|| self.add_outline(path, &outline::rows_of_path(path)))
    }

    fn add_outline(&mut self, path: &Path, rows: &[Row]) -> (u32, [Row; 2]) {
        let (address, root) = (self.add(rows), [rows[0], rows[1]]);
        self.outlines.insert(path.identity(), (address, root, path.clone()));
        (address, root)
    }
}
