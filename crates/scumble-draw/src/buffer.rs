//! Memory that is reused from frame to frame.

use std::ops::{Deref, DerefMut};

/// A vector whose old contents stay when it is resized, so that a steady frame neither allocates nor clears it.
#[derive(Clone, Debug)]
pub(crate) struct Buffer<T> {
    items: Vec<T>,
    len: usize,
}

impl<T: Copy> Buffer<T> {
    /// Sets the length, and returns the items for the caller to overwrite. `filler` stands in memory never used.
    pub fn resize(&mut self, len: usize, filler: T) -> &mut [T] {
        if self.items.len() < len {
            self.items.resize(len, filler);
        }
        self.len = len;
        self
    }

    #[inline]
    pub fn push(&mut self, item: T) {
        match self.items.get_mut(self.len) {
            Some(old) => *old = item,
            None => self.items.push(item),
        }
        self.len += 1;
    }

    pub fn reserve(&mut self, additional: usize) {
        self.items.reserve(additional.saturating_sub(self.items.len() - self.len));
    }

    pub fn clear(&mut self) {
        self.len = 0;
    }
}

impl<T> Default for Buffer<T> {
    fn default() -> Self {
        Self { items: Vec::new(), len: 0 }
    }
}

impl<T> Deref for Buffer<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.items[..self.len]
    }
}

impl<T> DerefMut for Buffer<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.items[..self.len]
    }
}
