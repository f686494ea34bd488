//! The change log: when each of many things last changed, in a tree that finds the recent ones without visiting the rest.
//!
//! A reader keeps the clock of its last visit, so the scene knows nothing of its readers, and none can fall too far behind.

/// The stamps that share a summary, and the slots that share a stamp where it is kept by *chunk*.
pub const CHUNK: usize = 16;

/// A stamp for each index; 0 until it is touched.
#[derive(Debug, Clone, Default)]
pub struct Stamps {
    /// The stamps, then the latest of each chunk of those, and so on.
    levels: [Vec<u64>; 5],
}

impl Stamps {
    /// One more than the highest index that was ever touched.
    pub fn end(&self) -> usize {
        self.levels[0].len()
    }

    /// The stamp of an index.
    #[inline]
    pub fn get(&self, index: usize) -> u64 {
        self.levels[0].get(index).copied().unwrap_or(0)
    }

    /// The latest of all.
    pub fn latest(&self) -> u64 {
        self.levels[4].iter().copied().max().unwrap_or(0)
    }

    /// Raises the stamp of an index.
    #[inline]
    pub fn touch(&mut self, mut index: usize, stamp: u64) {
        if index >= self.end() {
            self.grow(index + 1);
        }
        for level in &mut self.levels {
            if level[index] >= stamp {
                break;
            }
            level[index] = stamp;
            index /= CHUNK;
        }
    }

    /// Raises the stamp of the chunk that a slot is in.
    #[inline]
    pub fn touch_chunk_of(&mut self, slot: u32, stamp: u64) {
        self.touch(slot as usize / CHUNK, stamp);
    }

    /// The indices with a later stamp than this, ascending.
    pub fn since(&self, stamp: u64) -> Vec<u32> {
        let mut found: Vec<u32> = (0..self.levels[4].len().div_ceil(CHUNK) as u32).collect();
        for level in self.levels.iter().rev() {
            let below = found.iter().flat_map(|&above| slots_in(above, level.len()));
            found = below.filter(|&index| level[index as usize] > stamp).collect();
        }
        found
    }

    /// Lets `update` raise any stamps directly, on several threads perhaps. It costs a visit to all of them.
    pub(crate) fn update_all<T>(&mut self, update: impl FnOnce(&mut [u64]) -> T) -> T {
        let result = update(&mut self.levels[0]);
        for level in 1..self.levels.len() {
            let latest = self.levels[level - 1].chunks(CHUNK).map(|chunk| chunk.iter().copied().fold(0, u64::max));
            self.levels[level] = latest.collect();
        }
        result
    }

    #[cold]
    fn grow(&mut self, mut length: usize) {
        for level in &mut self.levels {
            level.resize(length, 0);
            length = length.div_ceil(CHUNK);
        }
    }
}

/// The slots of a chunk, of `count` in all.
#[inline]
pub fn slots_in(chunk: u32, count: usize) -> std::ops::Range<u32> {
    let first = chunk as usize * CHUNK;
    first as u32..count.min(first + CHUNK) as u32
}

/// All indices of some ascending lists, ascending, and each once.
pub fn merged(lists: impl IntoIterator<Item = Vec<u32>>) -> Vec<u32> {
    let mut all: Vec<u32> = lists.into_iter().flatten().collect();
    all.sort();
    all.dedup();
    all
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_later_stamps_are_found() {
        let mut stamps = Stamps::default();
        assert_eq!(stamps.since(0), [0; 0]);
        for (index, stamp) in [(70_000, 1), (3, 2), (1_100_000, 3), (4, 4), (3, 1)] {
            stamps.touch(index, stamp);
        }
        assert_eq!(stamps.since(0), [3, 4, 70_000, 1_100_000]);
        assert_eq!(stamps.since(2), [4, 1_100_000]);
        stamps.update_all(|all| all[500] = 9);
        assert_eq!((stamps.since(4), stamps.latest()), (vec![500], 9));
    }
}
