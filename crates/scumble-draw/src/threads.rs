//! Fork-join over the parts of a buffer.
//!
//! Work is halved with `rayon::join` until it is small. Rayon's iterators are avoided because they start the global
//! pool even for work that stays on the calling thread, and a host that asked for one thread should get none extra.

use std::ops::Range;

/// Below this many instances, waking other threads costs more than it saves.
const PARALLEL_FROM: usize = 16_384;
/// The fewest instances worth handing to another thread.
const GRAIN: usize = 4096;
/// The most chunks that one loop is cut into.
pub(crate) const MAX_CHUNKS: usize = 32;

/// How many threads a job may use.
#[derive(Clone, Copy)]
pub(crate) struct Threads(usize);

impl Threads {
    pub const ONE: Self = Self(1);

    /// Runs a job on `len` instances. If it may and should use threads, the whole job moves into the rayon pool, so
    /// that the caller sleeps and wakes once and not at every stage.
    pub fn run(parallel: bool, len: usize, job: impl FnOnce(Self) + Send) {
        let count = if parallel && len >= PARALLEL_FROM { rayon::current_num_threads() } else { 1 };
        if count > 1 { rayon::scope(|_| job(Self(count))) } else { job(Self::ONE) }
    }

    pub fn is_one(self) -> bool {
        self.0 == 1
    }

    /// Cuts a loop into chunks: a few for each thread, so that a slow thread delays little.
    pub fn chunks(self, len: usize) -> Chunks {
        let most = if self.0 > 1 { (self.0 * 4).min(MAX_CHUNKS) } else { 1 };
        Chunks::new(len, (len / GRAIN).min(most))
    }

    /// Calls `job` on each of `count` uneven parts of `data`. Part `k` spans `start(k)..start(k + 1)`.
    pub fn for_each_part<D: Split>(
        self,
        data: D,
        count: usize,
        start: impl Fn(usize) -> usize + Sync,
        job: impl Fn(usize, D) + Sync,
    ) {
        let grain = if self.0 > 1 { GRAIN } else { usize::MAX };
        fork(data, 0..count, grain, &start, &job);
    }
}

/// A loop over `len` items, cut into `count` nearly equal chunks.
#[derive(Clone, Copy)]
pub(crate) struct Chunks {
    len: usize,
    step: usize,
    pub count: usize,
}

impl Chunks {
    fn new(len: usize, count: usize) -> Self {
        if count > 1 { Self { len, step: len.div_ceil(count), count } } else { Self { len, step: len, count: 1 } }
    }

    pub fn at_most(self, count: usize) -> Self {
        Self::new(self.len, self.count.min(count))
    }

    fn range(self, chunk: usize) -> Range<usize> {
        self.start(chunk)..self.start(chunk + 1)
    }

    pub fn start(self, chunk: usize) -> usize {
        (chunk * self.step).min(self.len)
    }

    /// Calls `job` with the range of each chunk and the same range of `data`.
    pub fn for_each<D: Split>(self, data: D, job: impl Fn(Range<usize>, D) + Sync) {
        self.for_each_with(data, |chunk| self.start(chunk), job);
    }

    /// Calls `job` with the range of each chunk and its own share of `data`, `start(chunk)..start(chunk + 1)`.
    pub fn for_each_with<D: Split>(
        self,
        data: D,
        start: impl Fn(usize) -> usize + Sync,
        job: impl Fn(Range<usize>, D) + Sync,
    ) {
        fork(data, 0..self.count, 0, &start, &|chunk, part| job(self.range(chunk), part));
    }

    /// Computes one value from each chunk. Only the first `count` of the results are filled.
    pub fn map<T: Copy + Default + Send>(self, job: impl Fn(Range<usize>) -> T + Sync) -> [T; MAX_CHUNKS] {
        let mut results = [T::default(); MAX_CHUNKS];
        self.for_each_with(&mut results[..], |chunk| chunk, |range, result| result[0] = job(range));
        results
    }
}

fn fork<D: Split>(
    data: D,
    parts: Range<usize>,
    grain: usize,
    start: &(impl Fn(usize) -> usize + Sync),
    job: &(impl Fn(usize, D) + Sync),
) {
    if parts.len() > 1 && start(parts.end) - start(parts.start) >= grain {
        let middle = parts.start.midpoint(parts.end);
        let (left, right) = data.split(start(middle) - start(parts.start));
        rayon::join(
            || fork(left, parts.start..middle, grain, start, job),
            || fork(right, middle..parts.end, grain, start, job),
        );
    } else {
        let mut rest = data;
        for part in parts {
            let (head, tail) = rest.split(start(part + 1) - start(part));
            job(part, head);
            rest = tail;
        }
    }
}

/// Buffers that can be cut in two for different threads.
pub(crate) trait Split: Sized + Send {
    fn split(self, at: usize) -> (Self, Self);
}

impl<T: Send> Split for &mut [T] {
    fn split(self, at: usize) -> (Self, Self) {
        self.split_at_mut(at)
    }
}

impl<D: Split> Split for Option<D> {
    fn split(self, at: usize) -> (Self, Self) {
        self.map(|data| data.split(at)).unzip()
    }
}

impl<A: Split, B: Split> Split for (A, B) {
    fn split(self, at: usize) -> (Self, Self) {
        let (a, b) = (self.0.split(at), self.1.split(at));
        ((a.0, b.0), (a.1, b.1))
    }
}
