//! Small, lasting numbers for the things of one kind, so that a renderer can keep a table of them.

use rustc_hash::FxHashMap;

use crate::stamps::Stamps;

#[derive(Debug)]
struct Entry<T> {
    key: u64,
    value: T,
    /// The items that have its number.
    uses: u32,
}

/// Values by number. A number is used again once no item has it.
#[derive(Debug)]
pub struct Numbered<T> {
    entries: Vec<Option<Entry<T>>>,
    numbers: FxHashMap<u64, u32>,
    free: Vec<u32>,
    /// Those that may have lost their last item in this update.
    idle: Vec<u32>,
    /// When each number was last given, listed again or freed.
    pub stamps: Stamps,
}

impl<T> Default for Numbered<T> {
    fn default() -> Self {
        let (entries, numbers, free, idle, stamps) = Default::default();
        Self { entries, numbers, free, idle, stamps }
    }
}

impl<T> Numbered<T> {
    /// One more than the highest number.
    pub fn end(&self) -> usize {
        self.entries.len()
    }

    /// Whether no number is in use.
    pub fn is_empty(&self) -> bool {
        self.numbers.is_empty()
    }

    /// `None` for a number that is free.
    #[inline]
    pub fn get(&self, number: u32) -> Option<&T> {
        Some(&self.entries.get(number as usize)?.as_ref()?.value)
    }

    /// Each value with its number.
    pub fn iter(&self) -> impl Iterator<Item = (u32, &T)> {
        (0..).zip(&self.entries).filter_map(|(number, entry)| Some((number, &entry.as_ref()?.value)))
    }

    pub(crate) fn number_of(&self, key: u64) -> Option<u32> {
        self.numbers.get(&key).copied()
    }

    pub(crate) fn get_mut(&mut self, number: u32) -> &mut T {
        &mut self.entry(number).value
    }

    /// Sets the value of a key, which keeps its number if it has one.
    pub(crate) fn put(&mut self, key: u64, value: T, stamp: u64) -> u32 {
        let number = *self.numbers.entry(key).or_insert_with(|| self.free.pop().unwrap_or(self.entries.len() as u32));
        self.entries.resize_with(self.entries.len().max(number as usize + 1), || None);
        let entry = &mut self.entries[number as usize];
        *entry = Some(Entry { key, value, uses: entry.as_ref().map_or(0, |old| old.uses) });
        self.stamps.touch(number as usize, stamp);
        number
    }

    pub(super) fn count(&mut self, number: u32, change: i32) {
        let entry = self.entry(number);
        entry.uses = entry.uses.wrapping_add_signed(change);
        if entry.uses == 0 {
            self.idle.push(number);
        }
    }

    /// Frees the numbers that no item has any more.
    pub(super) fn sweep(&mut self, stamp: u64) {
        for number in self.idle.drain(..) {
            if let Some(entry) = self.entries[number as usize].take_if(|entry| entry.uses == 0) {
                self.numbers.remove(&entry.key);
                self.free.push(number);
                self.stamps.touch(number as usize, stamp);
            }
        }
    }

    fn entry(&mut self, number: u32) -> &mut Entry<T> {
        self.entries[number as usize].as_mut().expect("a number is in use until it is swept")
    }
}
