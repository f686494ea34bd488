//! One pass of a stable counting sort, on any number of threads.
//!
//! Each chunk of the input counts its own digits. A prefix sum over buckets, and within a bucket over chunks, then
//! gives every chunk its own places in the output, in input order. So the result does not depend on the chunking.

use crate::prefetch::{LINE, prefetch};
use crate::threads::Chunks;

/// The bits of a word that choose its bucket: `(word - base) >> shift & mask`.
#[derive(Clone, Copy)]
pub(crate) struct Digit {
    pub base: u64,
    pub shift: u32,
    pub mask: u32,
    /// One more than the largest digit that occurs.
    pub buckets: usize,
}

impl Digit {
    #[inline(always)]
    fn of(self, word: u64) -> usize {
        (((word - self.base) >> self.shift) as u32 & self.mask) as usize
    }
}

/// The counters that each chunk needs. The padding keeps the threads off one another's cache lines.
pub(crate) const fn counters_per_chunk(buckets: usize) -> usize {
    buckets + 128 / size_of::<u32>()
}

/// Writes `value(index, word)` for each word to `output`, grouped by digit, and returns where each bucket ends.
pub(crate) fn distribute<'a, T: Copy + Send>(
    words: &[u64],
    digit: Digit,
    chunks: Chunks,
    counters: &'a mut [u32],
    output: &mut [T],
    value: impl Fn(usize, u64) -> T + Sync,
) -> &'a [u32] {
    assert!(words.len() == output.len() && u32::try_from(words.len()).is_ok());
    let stride = counters_per_chunk(digit.buckets);
    let counters = &mut counters[..chunks.count * stride];
    let row_start = |chunk| chunk * stride;

    chunks.for_each_with(&mut *counters, row_start, |range, row| count(&words[range], digit, row));

    let mut total = 0;
    for bucket in 0..digit.buckets {
        for chunk in 0..chunks.count {
            total += std::mem::replace(&mut counters[row_start(chunk) + bucket], total);
        }
    }

    let output = Shared(output.as_mut_ptr());
    chunks.for_each_with(&mut *counters, row_start, |range, row| {
        let (digit, output, row) = (digit, output, &mut row[..digit.buckets]);
        for (index, &word) in range.clone().zip(&words[range]) {
            let next = &mut row[digit.of(word)];
            let place = *next;
            *next = place + 1;
            // The buckets are more streams than a processor follows by itself.
            prefetch(output.0.wrapping_add(place as usize), LINE);
            // SAFETY: the prefix sum gave each chunk and bucket a separate span of `0..words.len()`, as long as the
            // number of its words counted there. The words and the digit are the same now, so `place` is within that
            // span, hence within `output`, and no other write on any thread has it.
            unsafe { output.0.add(place as usize).write(value(index, word)) };
        }
    });
    &counters[row_start(chunks.count - 1)..][..digit.buckets]
}

fn count(words: &[u64], digit: Digit, row: &mut [u32]) {
    let row = &mut row[..digit.buckets];
    row.fill(0);
    for &word in words {
        row[digit.of(word)] += 1;
    }
}

/// Where a bucket starts, given the ends that [`distribute`] returned. One past the last bucket gives the total.
#[inline]
pub(crate) fn bucket_start(ends: &[u32], bucket: usize) -> usize {
    bucket.checked_sub(1).map_or(0, |before| ends[before] as usize)
}

/// An output whose elements are written by several threads.
#[derive(Clone, Copy)]
struct Shared<T>(*mut T);

// SAFETY: it is used only to move values into elements, each from one thread, which is what `T: Send` permits.
unsafe impl<T: Send> Sync for Shared<T> {}
