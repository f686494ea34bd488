//! Which file something was read from.

use std::path::PathBuf;
use std::time::SystemTime;

/// A file as it was when it was read. It has changed since if a new stamp differs.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct FileStamp {
    /// Absolute, through no symbolic link but perhaps its last name.
    pub path: PathBuf,
    /// Its size.
    pub bytes: u64,
    /// When it was last written.
    pub modified: Option<SystemTime>,
}
