//! A list of distinct values, in which a value's place is found by hashing.

use std::collections::HashMap;
use std::hash::Hash;

/// Distinct values, numbered in the order in which they first appear.
pub(crate) struct Numbered<T> {
    pub values: Vec<T>,
    numbers: HashMap<T, u32>,
    /// Values tend to come in runs, which need no hashing.
    latest: u32,
}

impl<T> Default for Numbered<T> {
    fn default() -> Self {
        Self { values: Vec::new(), numbers: HashMap::new(), latest: 0 }
    }
}

impl<T: Clone + Eq + Hash> Numbered<T> {
    pub fn number(&mut self, value: T) -> u32 {
        if self.values.get(self.latest as usize) != Some(&value) {
            self.latest = *self.numbers.entry(value).or_insert_with_key(|value| {
                self.values.push(value.clone());
                self.values.len() as u32 - 1
            });
        }
        self.latest
    }
}
