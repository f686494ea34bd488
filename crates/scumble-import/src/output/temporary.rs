//! The name that a finished output has for a moment, because only a file with a name can replace another in one step.
//!
//! A process that is killed in that moment leaves the file behind. Its writer holds a lock on it, which the system
//! releases then, so whoever next writes to the folder can tell that it was abandoned, and removes it.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

const PREFIX: &str = ".scumble-";
const RANDOM_LETTERS: usize = 12;
const SUFFIX: &str = ".tmp";

/// Far longer than it takes to lock a file that has just been made.
const LOCKING_TIME: Duration = Duration::from_secs(60);

/// Has `make` make a file under a temporary name, and renames that to `path`. `make` returns the file, locked.
pub(super) fn replace(folder: &Path, path: &Path, make: impl FnMut(&Path) -> io::Result<File>) -> io::Result<()> {
    let named =
        tempfile::Builder::new().prefix(PREFIX).rand_bytes(RANDOM_LETTERS).suffix(SUFFIX).make_in(folder, make)?;
    named.persist(path)?;
    Ok(())
}

/// Removes the abandoned files in a folder. A process does so once, as a run of many frames fills one folder.
pub(super) fn sweep(folder: &Path) {
    static SWEPT: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());
    let Ok(folder) = fs::canonicalize(folder) else { return };
    if !SWEPT.lock().unwrap_or_else(PoisonError::into_inner).insert(folder.clone()) {
        return;
    }
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if entry.file_name().to_str().is_some_and(is_temporary) && is_abandoned(&entry).unwrap_or(false) {
            // It may be another user's, and is no reason to fail.
            _ = fs::remove_file(entry.path());
        }
    }
}

fn is_temporary(name: &str) -> bool {
    let letters = name.strip_prefix(PREFIX).and_then(|rest| rest.strip_suffix(SUFFIX));
    letters.is_some_and(|letters| letters.len() == RANDOM_LETTERS && letters.chars().all(|c| c.is_ascii_alphanumeric()))
}

fn is_abandoned(entry: &fs::DirEntry) -> io::Result<bool> {
    let metadata = entry.metadata()?;
    let awaits_lock = metadata.len() == 0 && metadata.modified()?.elapsed().unwrap_or_default() < LOCKING_TIME;
    Ok(metadata.is_file() && !awaits_lock && File::open(entry.path())?.try_lock_shared().is_ok())
}
