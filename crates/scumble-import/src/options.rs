//! The settings of an import, and the budget that enforces its limits.

use std::sync::atomic::{AtomicU64, Ordering};

use crate::error::{ErrorKind, Fault, Result};

/// How files are imported.
///
/// ```
/// let options = scumble_import::Options::new().scene(1).max_bytes(256 << 20);
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Options {
    pub(crate) scene: Option<usize>,
    pub(crate) max_bytes: u64,
    pub(crate) max_nodes: u64,
    pub(crate) max_nesting: usize,
}

impl Default for Options {
    fn default() -> Self {
        Self { scene: None, max_bytes: 8 << 30, max_nodes: 1 << 24, max_nesting: 1024 }
    }
}

impl Options {
    /// The default options.
    pub fn new() -> Self {
        Self::default()
    }

    /// Imports the scene of this index from a glTF file, in place of the file's default scene.
    pub fn scene(self, index: usize) -> Self {
        Self { scene: Some(index), ..self }
    }

    /// Limits the bytes of files, geometry and pixels that one import reads or decodes. The default is 8 GiB.
    pub fn max_bytes(self, max_bytes: u64) -> Self {
        Self { max_bytes, ..self }
    }

    /// Limits the nodes and instances that one import makes, included files counted at each use. The default is 16,777,216.
    pub fn max_nodes(self, max_nodes: u64) -> Self {
        Self { max_nodes, ..self }
    }

    /// Limits how deep the nodes of one scene file nest. The default is 1,024. glTF hierarchies may have any depth.
    pub fn max_nesting(self, max_nesting: usize) -> Self {
        Self { max_nesting, ..self }
    }
}

/// What is left of a limit. Whoever allocates by a number from a file spends first.
pub(crate) struct Budget {
    unit: &'static str,
    limit: u64,
    left: AtomicU64,
}

impl Budget {
    pub fn new(limit: u64, unit: &'static str) -> Self {
        Self { unit, limit, left: AtomicU64::new(limit) }
    }

    pub fn spend(&self, amount: u64) -> Result<()> {
        match self.left.fetch_update(Ordering::Relaxed, Ordering::Relaxed, |left| left.checked_sub(amount)) {
            Ok(_) => Ok(()),
            Err(_) => Err(Fault::new(
                ErrorKind::Limit,
                format_args!("the import would exceed its limit of {} {}", self.limit, self.unit),
            )),
        }
    }

    /// Spends the bytes of `count` values of `T`.
    pub fn spend_on<T>(&self, count: usize) -> Result<()> {
        self.spend((count as u64).saturating_mul(size_of::<T>() as u64))
    }
}
