//! Time as caches count it, and a map that forgets what has not been asked for lately.
//!
//! What a frame used ages only as more frames are drawn, so no number of views or picks in between can free it. What
//! only queries used ages with queries too, so a host that draws no frames frees it all the same.

use std::hash::Hash;

use rustc_hash::FxHashMap;

/// The frames for which an unused entry, and whatever it keeps alive, stays.
pub(crate) const LIFETIME: u64 = 32;

#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Clock {
    pub(crate) frames: u64,
    pub(super) queries: u64,
    /// Whether what is being recorded is a query, and no part of a frame.
    pub(super) is_query: bool,
}

/// When a frame last used something, and when a query did.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct LastUse {
    frame: Option<u64>,
    query: Option<u64>,
}

impl Clock {
    /// Notes a use now.
    pub(crate) fn touch(&self, used: &mut LastUse) {
        match self.is_query {
            true => used.query = Some(self.frames + self.queries),
            false => used.frame = Some(self.frames),
        }
    }

    pub(crate) fn is_within(&self, lifetime: u64, used: LastUse) -> bool {
        used.frame.is_some_and(|frame| self.frames - frame <= lifetime)
            || used.query.is_some_and(|query| self.frames + self.queries - query <= lifetime)
    }
}

pub(super) struct Cache<K, V>(FxHashMap<K, (V, LastUse)>);

impl<K, V> Default for Cache<K, V> {
    fn default() -> Self {
        Self(FxHashMap::default())
    }
}

impl<K: Hash + Eq, V> Cache<K, V> {
    pub(super) fn get_or_insert(&mut self, clock: &Clock, key: K, make: impl FnOnce(&K) -> V) -> &mut V {
        let (value, used) = self.0.entry(key).or_insert_with_key(|key| (make(key), LastUse::default()));
        clock.touch(used);
        value
    }

    pub(super) fn keys(&self) -> impl Iterator<Item = &K> {
        self.0.keys()
    }

    pub(super) fn sweep(&mut self, clock: &Clock) {
        self.0.retain(|_, (_, used)| clock.is_within(LIFETIME, *used));
    }
}
