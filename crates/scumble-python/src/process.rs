//! Threads, locks and GPU drivers do not survive a fork, so a forked process must not touch them.

use std::mem::ManuallyDrop;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{PoisonError, RwLock};
use std::time::Duration;

use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

use crate::errors::Result;

/// The process that first did any work, or 0.
static OWNER: AtomicU32 = AtomicU32::new(0);

fn is_forked() -> bool {
    let own = std::process::id();
    OWNER.compare_exchange(0, own, Ordering::Relaxed, Ordering::Relaxed).is_err_and(|owner| owner != own)
}

/// Does some work without the GIL.
pub fn work<T: Send>(py: Python<'_>, job: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    if is_forked() {
        let message = "this process was forked from one that had used Scumble, whose threads and GPU do not survive that; \
            start workers with multiprocessing's \"spawn\" method, or use Scumble in the workers alone";
        return Err(PyRuntimeError::new_err(message).into());
    }
    py.detach(job)
}

/// The same on another thread, while this one waits for Ctrl-C. Then it calls `cancel`, and waits for the job to give up.
pub fn interruptibly<T: Send>(
    py: Python<'_>,
    cancel: impl FnOnce() + Send,
    job: impl FnOnce() -> Result<T> + Send,
) -> Result<T> {
    /// As much as a main thread has.
    const STACK: usize = 8 << 20;
    work(py, || {
        std::thread::scope(|scope| {
            let (sender, done) = mpsc::channel::<()>();
            let worker = std::thread::Builder::new().stack_size(STACK).spawn_scoped(scope, || {
                let _until_done = sender;
                job()
            });
            let worker = worker.map_err(PyErr::from)?;
            while done.recv_timeout(Duration::from_millis(30)) == Err(RecvTimeoutError::Timeout) {
                if let Err(interrupt) = Python::attach(|py| py.check_signals()) {
                    cancel();
                    return Err(interrupt.into());
                }
            }
            worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        })
    })
}

/// A value that a forked process never drops.
pub struct Unforked<T>(ManuallyDrop<T>);

impl<T> Unforked<T> {
    pub fn new(value: T) -> Self {
        Self(ManuallyDrop::new(value))
    }
}

impl<T> std::ops::Deref for Unforked<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T> Drop for Unforked<T> {
    fn drop(&mut self) {
        if !is_forked() {
            // SAFETY: It is not used again.
            unsafe { ManuallyDrop::drop(&mut self.0) }
        }
    }
}

/// A value that threads share. Its lock is taken only without the GIL, so the two cannot wait for each other.
pub struct Shared<T>(Unforked<RwLock<T>>);

impl<T: Send + Sync> Shared<T> {
    pub fn new(value: T) -> Self {
        Self(Unforked::new(RwLock::new(value)))
    }

    pub fn read<R: Send>(&self, py: Python<'_>, job: impl FnOnce(&T) -> Result<R> + Send) -> Result<R> {
        work(py, || job(&self.reading()))
    }

    pub fn write<R: Send>(&self, py: Python<'_>, job: impl FnOnce(&mut T) -> Result<R> + Send) -> Result<R> {
        work(py, || job(&mut self.writing()))
    }

    /// For use within [`work`].
    pub fn reading(&self) -> std::sync::RwLockReadGuard<'_, T> {
        self.0.read().unwrap_or_else(PoisonError::into_inner)
    }

    /// For use within [`work`].
    pub fn writing(&self) -> std::sync::RwLockWriteGuard<'_, T> {
        self.0.write().unwrap_or_else(PoisonError::into_inner)
    }
}
