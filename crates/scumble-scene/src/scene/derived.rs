//! Values that are worked out from a scene when first asked for, through a shared reference.

use std::sync::{Mutex, OnceLock, PoisonError};

/// A lazily computed value. When it goes out of date it is kept, so that the update can reuse it.
pub(super) struct Derived<T> {
    fresh: OnceLock<T>,
    stale: Mutex<Option<T>>,
}

impl<T> Derived<T> {
    pub(super) fn get(&self, update: impl FnOnce(Option<T>) -> T) -> &T {
        self.fresh.get_or_init(|| update(self.stale.lock().unwrap_or_else(PoisonError::into_inner).take()))
    }

    #[inline]
    pub(super) fn invalidate(&mut self) {
        if self.fresh.get_mut().is_some() {
            self.stale = Mutex::new(self.fresh.take());
        }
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
