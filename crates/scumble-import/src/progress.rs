//! Watching an import from another thread.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::error::{ErrorKind, Fault, Result};

/// What the imports that were [given](crate::Options::progress) it have done so far. Clones share their state.
///
/// There is no total, as a file's references and decoded sizes are known only once it is read.
#[derive(Clone, Debug, Default)]
pub struct Progress(Arc<State>);

#[derive(Debug, Default)]
struct State {
    bytes: AtomicU64,
    files: Mutex<Vec<PathBuf>>,
    cancelled: AtomicBool,
}

impl Progress {
    /// Nothing has been read.
    pub fn new() -> Self {
        Self::default()
    }

    /// The bytes of files, geometry and pixels that have been read or decoded, or are being.
    pub fn bytes(&self) -> u64 {
        self.0.bytes.load(Ordering::Relaxed)
    }

    /// Each file that was opened, the latest last: models, buffers, images and fonts. Unlike
    /// [`Imported::files`](crate::Imported::files), it is there after a failure too, and holds a file that could not be read.
    pub fn files(&self) -> Vec<PathBuf> {
        self.opened().clone()
    }

    /// Makes the import fail with [`ErrorKind::Cancelled`] when it next reads or decodes anything.
    pub fn cancel(&self) {
        self.0.cancelled.store(true, Ordering::Relaxed);
    }

    pub(crate) fn open(&self, path: &Path) {
        self.opened().push(path.to_owned());
    }

    pub(crate) fn is_cancelled(&self) -> bool {
        self.0.cancelled.load(Ordering::Relaxed)
    }

    pub(crate) fn advance(&self, bytes: u64) -> Result<()> {
        self.0.bytes.fetch_add(bytes, Ordering::Relaxed);
        match self.is_cancelled() {
            true => Err(Fault::new(ErrorKind::Cancelled, "the import was cancelled")),
            false => Ok(()),
        }
    }

    fn opened(&self) -> MutexGuard<'_, Vec<PathBuf>> {
        self.0.files.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
