//! Values that are worked out from a scene when first asked for, through a shared reference.

use std::sync::{Mutex, OnceLock, PoisonError};

/// A lazily computed value. When it goes out of date it is kept, so that the update can reuse it.
pub(super) struct Derived<T> {
    fresh: OnceLock<Box<T>>,
    stale: Mutex<Option<Box<T>>>,
}

impl<T> Derived<T> {
    pub(super) fn get(&self, update: impl FnOnce(Option<T>) -> T) -> &T {
        let stale = || self.stale.lock().unwrap_or_else(PoisonError::into_inner).take();
        self.fresh.get_or_init(|| Box::new(update(stale().map(|stale| *stale))))
    }

    #[inline]
    pub(super) fn invalidate(&mut self) {
        if self.fresh.get_mut().is_some() {
            self.stale = Mutex::new(self.fresh.take());
        }
    }

    /// Puts the value out of date, and gives it for a note of why, or to be dropped.
    #[inline]
    pub(super) fn outdated(&mut self) -> &mut Option<Box<T>> {
        self.invalidate();
        self.stale.get_mut().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<T> Default for Derived<T> {
    fn default() -> Self {
        Self { fresh: OnceLock::new(), stale: Mutex::new(None) }
    }
}

impl<T> Clone for Derived<T> {
    fn clone(&self) -> Self {
        Self::default()
    }
}

/// Whether an update of `count` things should use threads.
///
/// Never on one of rayon's own: while it waited it could take up a job that asks for the value being updated, and so
/// wait for itself.
pub(super) fn worth_threads(count: usize, least: usize) -> bool {
    count >= least && rayon::current_thread_index().is_none()
}
