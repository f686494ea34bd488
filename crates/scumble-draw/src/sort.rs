//! A stable, adaptive sort of ids by a 32-bit key.
//!
//! Each id is packed under its key in one word. Ids arrive in ascending order, so ordering whole words is stable
//! whatever does it, and the method can be chosen freely by the size of the input and the width of its keys:
//!
//! | Input | Method |
//! |---|---|
//! | a few words | insertion |
//! | already in order | nothing |
//! | too few to repay the radix passes that their varying bits need | comparison |
//! | fits in the cache | least-significant-digit radix, over the varying bits only |
//! | larger | split by the top digit into buckets, each sorted on its own, on any thread |

use crate::buffer::Buffer;
use crate::distribute::{Digit, bucket_start, counters_per_chunk, distribute};
use crate::threads::{MAX_CHUNKS, Split, Threads};

const KEY_SHIFT: u32 = u32::BITS;
const INSERTION_UP_TO: usize = 16;
/// A radix pass pays for its counters from about this many words.
const WORDS_PER_PASS: usize = 32;
const MAX_DIGIT_BITS: u32 = 11;
const SPLIT_FROM: usize = 16_384;
const SPLIT_BITS: u32 = 8;

/// The working memory of the sort: two words for each id.
#[derive(Clone, Debug, Default)]
pub(crate) struct SortScratch {
    words: Buffer<u64>,
    spare: Buffer<u64>,
}

impl SortScratch {
    pub fn sorter<'a>(&'a mut self, ids: &'a mut [u32]) -> Sorter<'a> {
        Sorter { words: self.words.resize(ids.len(), 0), spare: self.spare.resize(ids.len(), 0), ids }
    }
}

/// Ids to sort, with the memory to do it.
pub(crate) struct Sorter<'a> {
    ids: &'a mut [u32],
    words: &'a mut [u64],
    spare: &'a mut [u64],
}

impl Split for Sorter<'_> {
    fn split(self, at: usize) -> (Self, Self) {
        let (ids, words, spare) = (self.ids.split(at), self.words.split(at), self.spare.split(at));
        (Self { ids: ids.0, words: words.0, spare: spare.0 }, Self { ids: ids.1, words: words.1, spare: spare.1 })
    }
}

impl Sorter<'_> {
    /// Sorts the ids, which must ascend, by `key`. Equal keys keep their order.
    pub fn sort(&mut self, threads: Threads, key: impl Fn(u32) -> u32 + Sync) {
        debug_assert!(self.ids.is_sorted());
        if self.ids.len() < 2 {
            return;
        }
        let ids = &*self.ids;
        threads.chunks(ids.len()).for_each(&mut *self.words, |range, words| {
            for (word, &id) in words.iter_mut().zip(&ids[range]) {
                *word = u64::from(key(id)) << KEY_SHIFT | u64::from(id);
            }
        });
        self.sort_words(threads);
    }

    /// Sorts by `key`, then each run of equal keys by `tie_break`.
    pub fn sort_then(
        mut self,
        threads: Threads,
        key: impl Fn(u32) -> u32 + Sync,
        tie_break: impl Fn(u32) -> u32 + Sync,
    ) {
        self.sort(threads, &key);
        while let Some(&first) = self.ids.first() {
            let first = key(first);
            let ties = self.ids.iter().take_while(|&&id| key(id) == first).count();
            let (mut run, rest) = self.split(ties);
            run.sort(threads, &tie_break);
            self = rest;
        }
    }

    /// Writes the ids of `words` to `ids`, in order. Both word buffers are left in any state.
    fn sort_words(&mut self, threads: Threads) {
        let len = self.words.len();
        if len <= INSERTION_UP_TO {
            insertion_sort(self.words);
        } else if !self.words.is_sorted() {
            if len >= SPLIT_FROM {
                return self.split_and_sort(threads);
            }
            let first = self.words[0];
            let varying = (self.words.iter().fold(0, |bits, word| bits | (word ^ first)) >> KEY_SHIFT) as u32;
            let width = u32::BITS - varying.leading_zeros() - varying.trailing_zeros();
            let passes = width.div_ceil(len.ilog2().min(MAX_DIGIT_BITS));
            if len < WORDS_PER_PASS * passes as usize {
                self.words.sort_unstable();
            } else {
                self.radix_sort(varying, width.div_ceil(passes));
            }
        }
        for (id, &word) in self.ids.iter_mut().zip(&*self.words) {
            *id = word as u32;
        }
    }

    /// Sorts by digits of `bits` bits, lowest first. Each starts at a key bit that varies, so none is constant.
    #[inline(never)]
    fn radix_sort(&mut self, mut varying: u32, bits: u32) {
        let mut counters = [0; counters_per_chunk(1 << MAX_DIGIT_BITS)];
        let chunks = Threads::ONE.chunks(self.words.len());
        let mask = (1 << bits) - 1;
        while varying != 0 {
            let shift = varying.trailing_zeros();
            let digit = Digit { base: 0, shift: KEY_SHIFT + shift, mask, buckets: 1 << bits };
            distribute(self.words, digit, chunks, &mut counters, self.spare, |_, word| word);
            std::mem::swap(&mut self.words, &mut self.spare);
            varying &= !(mask << shift);
        }
    }

    /// Cuts the range of the keys into equal buckets. A crowded bucket is cut again, with a range that is
    /// `SPLIT_BITS` narrower, so the recursion is shallow however the keys are spread.
    #[inline(never)]
    fn split_and_sort(&mut self, threads: Threads) {
        let words = &*self.words;
        let chunks = threads.chunks(words.len());
        let widen = |(min, max): (u32, u32), (low, high): (u32, u32)| (min.min(low), max.max(high));
        let limits = chunks.map(|range| {
            words[range].iter().map(|word| (word >> KEY_SHIFT) as u32).map(|key| (key, key)).fold((u32::MAX, 0), widen)
        });
        let (min, max) = limits[..chunks.count].iter().copied().fold((u32::MAX, 0), widen);
        let shift = (u32::BITS - (max - min).leading_zeros()).saturating_sub(SPLIT_BITS);
        let buckets = ((max - min) >> shift) as usize + 1;
        let digit = Digit { base: u64::from(min) << KEY_SHIFT, shift: KEY_SHIFT + shift, mask: u32::MAX, buckets };

        let mut counters = [0; MAX_CHUNKS * counters_per_chunk(1 << SPLIT_BITS)];
        let ends = distribute(words, digit, chunks, &mut counters, self.spare, |_, word| word);
        let split = Sorter { ids: self.ids, words: self.spare, spare: self.words };
        let start = |bucket| bucket_start(ends, bucket);
        threads.for_each_part(split, buckets, start, |_, mut bucket| bucket.sort_words(threads));
    }
}

fn insertion_sort(words: &mut [u64]) {
    for end in 1..words.len() {
        let word = words[end];
        let mut place = end;
        while place > 0 && words[place - 1] > word {
            words[place] = words[place - 1];
            place -= 1;
        }
        words[place] = word;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_method_agrees_with_a_stable_sort() {
        let noise =
            |id: u32| (u64::from(id).wrapping_mul(0x9E37_79B9_7F4A_7C15).rotate_left(23).wrapping_pow(3) >> 32) as u32;
        let keys: [&(dyn Fn(u32) -> u32 + Sync); 8] = [
            &noise,
            &|_| 7,
            &|id| id,
            &|id| !id,
            &|id| noise(id) & 1,
            &|id| noise(id) & 0x8000_0101,
            &|id| noise(id) >> (noise(!id) % 32),
            &|id| if id == 1 { u32::MAX } else { noise(id) % 1000 },
        ];
        let mut scratch = SortScratch::default();
        for len in [0, 1, 2, INSERTION_UP_TO, INSERTION_UP_TO + 1, 100, 300, 3000, SPLIT_FROM - 1, SPLIT_FROM, 50_000] {
            for (shape, key) in keys.iter().enumerate() {
                let mut expected: Vec<u32> = (0..len as u32).collect();
                expected.sort_by_key(|&id| key(id));
                for parallel in [false, true] {
                    let mut ids: Vec<u32> = (0..len as u32).collect();
                    Threads::run(parallel, len, |threads| scratch.sorter(&mut ids).sort(threads, key));
                    assert!(ids == expected, "{len} ids, keys of shape {shape}, parallel: {parallel}");
                }
            }
        }
    }
}
