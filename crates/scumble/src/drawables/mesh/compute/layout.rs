//! Lays out the rasteriser's two buffers for one band of a view and one round. `work.wesl` reads them.
//!
//! The lists of clusters have room for all that could come. Those of triangles may fill up, and then the same pixels are reached
//! by a longer way.

use crate::draws::{Load, RUN, Round, work_budget};
use crate::gpu::{Gpu, Region};

/// The lists before those of the classes, and those that each class has.
pub(super) const HELD: u32 = 0;
pub(super) const RUNS: u32 = 1;
pub(super) const RECORDS: u32 = 2;
pub(super) const TOUCHED: u32 = 3;
pub(super) const PARTS: u32 = 4;
/// The words before the lists' counts.
const STATISTICS: u64 = 2;
/// The bytes of a `Hint`.
pub(super) const HINT: u64 = 112;
/// `LEVELS` and `OWN_LEVELS` in `pyramid.wesl`.
const LEVELS: u32 = 9;
const OWN_LEVELS: u32 = 5;
/// `TILE` and `TILE_LISTS` in `shade.wesl`.
const TILE: u32 = 8;
const TILE_LISTS: u64 = 256;
/// However few its samples, a view has room for this many triangles in each list.
const LEAST_TRIANGLES: u64 = 1 << 16;

crate::shader::shared_struct! {
    pub(super) struct Job = "drawables::mesh::compute::work::Job" {
        pub(super) region: Region,
        pub(super) render_layers: [i32; 2],
        pub(super) first_entry: u32,
        pub(super) entry_count: u32,
        pub(super) list_count: u32,
        pub(super) first_tile_list: u32,
        pub(super) layers: u32,
        pub(super) culls: u32,
        pub(super) occludes: u32,
        pub(super) small_size: i32,
        pub(super) lod_error: f32,
        pub(super) first_cell: u32,
        pub(super) first_sample: u32,
        pub(super) is_first_round: u32,
        pub(super) profiles: u32,
        pub(super) views: u32,
    }
}

pub(super) fn of_class(list: u32, class: u32) -> u32 {
    list + 3 * class
}

/// Cuts a region into bands of rows whose samples fit one binding.
pub(super) fn bands(gpu: &Gpu, region: Region, samples: u32) -> impl Iterator<Item = Region> + use<> {
    let [width, height] = region.size();
    let pixels = work_budget(gpu) * 7 / 8 / (8 * u64::from(samples) + 2);
    let count = height.div_ceil((pixels / u64::from(width)).clamp(1, height.into()) as u32);
    let rows = height.div_ceil(count);
    let band = move |top| Region { min: [region.min[0], top], max: [region.max[0], region.max[1].min(top + rows)] };
    (region.min[1]..region.max[1]).step_by(rows as usize).map(band)
}

/// Where things are among the atomics, in words. The counts come first.
pub(super) struct Atomics {
    pub(super) first_cell: u64,
    /// Of the levels that several workgroups share.
    pub(super) first_shared_cell: u64,
    pub(super) first_depth: u64,
    pub(super) first_id: u64,
    pub(super) end: u64,
}

impl Atomics {
    pub(super) fn new(band: Region, samples: u32, classes: usize, has_pyramid: bool) -> Self {
        let first_cell = (STATISTICS + u64::from(of_class(RECORDS, classes as u32)) + TILE_LISTS).next_multiple_of(64);
        let cells: u64 = band.size().map(|side| u64::from(side.next_multiple_of(1 << LEVELS) / 2)).iter().product();
        let cells = cells * u64::from(has_pyramid);
        let after_levels = |levels: u32| first_cell + (0..levels).map(|level| cells >> (2 * level)).sum::<u64>();
        let (first_depth, plane) = (after_levels(LEVELS).next_multiple_of(64), band.area() * u64::from(samples));
        let (first_shared_cell, first_id) = (after_levels(OWN_LEVELS), first_depth + plane);
        Self { first_cell, first_shared_cell, first_depth, first_id, end: first_id + plane }
    }
}

/// The words that describe each list, and the words of all of them.
pub(super) struct Lists {
    pub(super) descriptions: Vec<[u32; 8]>,
    pub(super) first_tile_list: u32,
    pub(super) words: u64,
}

impl Lists {
    /// `loads` has each class's, and whether that is narrow. Tiles are listed for so many `draws`.
    pub(super) fn new(
        gpu: &Gpu,
        round: &Round,
        loads: &[(Load, bool)],
        (band, samples): (Region, u32),
        draws: u32,
    ) -> Self {
        let budget = work_budget(gpu) / 4;
        let all: Load = loads.iter().map(|(load, _)| *load).sum();
        let tiles = band.size().map(|side| u64::from(side.div_ceil(TILE))).iter().product::<u64>();
        let tile_lists = u64::from(draws).min(TILE_LISTS).min((budget / 32 / tiles).max(1));
        let first_tile_list = of_class(RECORDS, loads.len() as u32);
        let count = u64::from(first_tile_list) + tile_lists;
        let mut lists = Self { descriptions: vec![[0; 8]; count as usize], first_tile_list, words: 8 * count };

        // Levels of detail take what room there is, and the first step leaves half of it to the second.
        let spare = all.spare.min(round.spare);
        let share = |of: u64, own: u64, all: u64| (u128::from(of) * u128::from(own)).div_ceil(all.max(1).into()) as u64;
        let is_short = spare < all.spare;
        for (class, (load, is_narrow)) in (0..).zip(loads) {
            let capacity = load.clusters + share(spare, load.spare, all.spare);
            let halves = is_short && load.spare > 0;
            lists.place(of_class(RECORDS, class), capacity, halves, 8, if *is_narrow { 4 } else { 6 });
        }
        lists.place(HELD, all.entries, false, 1, 0);
        lists.place(
            RUNS,
            all.runs + all.spare.div_ceil(RUN).min(spare / 8) + all.entries.min(spare / 8),
            is_short,
            4,
            5,
        );
        let in_view = band.area() * u64::from(samples);
        for (class, (load, _)) in (0..).zip(loads) {
            let room = |wanted: u64| share(wanted, load.triangles, all.triangles).max(load.triangles.min(1 << 10));
            let touched = in_view.max(LEAST_TRIANGLES).min(all.triangles).min(budget * 3 / 16);
            lists.place(of_class(TOUCHED, class), room(touched), false, 1, 0);
            let parts = (in_view / 4).max(LEAST_TRIANGLES).min(budget / 32);
            let at_least = if load.entries > 0 { parts / 4 / loads.len() as u64 } else { 0 };
            lists.place(of_class(PARTS, class), room(parts * 3 / 4) + at_least, false, 2, 5);
        }
        (first_tile_list..count as u32).for_each(|list| lists.place(list, tiles, false, 1, 6));
        lists
    }

    /// A list whose elements have so many words, and two to the power of `shift` threads.
    fn place(&mut self, list: u32, capacity: u64, halves: bool, words: u64, shift: u32) {
        let (first, capacity) = (self.words as u32, capacity as u32);
        self.descriptions[list as usize] = [first, capacity, capacity >> u32::from(halves), shift, 0, 0, 0, 0];
        self.words += u64::from(capacity) * words;
    }
}
