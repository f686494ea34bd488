//! A map that forgets what has not been asked for lately.

use std::borrow::Borrow;
use std::hash::Hash;

use rustc_hash::FxHashMap;

/// The number of recordings for which an unused entry, and whatever it keeps alive, stays.
const LIFETIME: u64 = 32;

pub(super) struct Cache<K, V> {
    entries: FxHashMap<K, (V, u64)>,
    now: u64,
}

impl<K, V> Default for Cache<K, V> {
    fn default() -> Self {
        Self { entries: FxHashMap::default(), now: 0 }
    }
}

impl<K: Hash + Eq, V: Clone> Cache<K, V> {
    pub(super) fn get<Q: Hash + Eq + ?Sized>(&mut self, key: &Q) -> Option<V>
    where
        K: Borrow<Q>,
    {
        let (value, used) = self.entries.get_mut(key)?;
        *used = self.now;
        Some(value.clone())
    }

    pub(super) fn insert(&mut self, key: K, value: V) -> V {
        self.entries.insert(key, (value.clone(), self.now));
        value
    }

    pub(super) fn keys(&self) -> impl Iterator<Item = &K> {
        self.entries.keys()
    }

    /// Ends a recording.
    pub(super) fn age(&mut self) {
        self.now += 1;
        self.entries.retain(|_, (_, used)| self.now - *used <= LIFETIME);
    }
}
