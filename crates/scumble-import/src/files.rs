//! The one door to the file system: every file that an import reads is opened here.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use scumble_scene::internal::FileStamp;

use crate::confinement::{Confinement, Input};
use crate::error::{ErrorKind, Fault, Result};
use crate::limits::Budget;
use crate::options::Options;
use crate::paths;
use crate::reading::Links;
use crate::supply::tidy;

/// The file system, as far as one import may use it.
pub(crate) struct Disk {
    pub budget: Budget,
    pub confinement: Confinement,
    opened: Mutex<BTreeSet<PathBuf>>,
    trail: Mutex<Trail>,
}

/// The references of the file that is being read, and of those that it includes.
#[derive(Default)]
pub(crate) struct Trail {
    pub links: Links,
    pub followed: BTreeSet<Followed>,
}

/// A reference, and the file that it led to.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Followed {
    pub reference: String,
    pub file: FileStamp,
    /// Whether it is the shortest relative path, and so still leads there when both files are moved together.
    pub is_plain: bool,
}

/// A file as it is now, if it can be found.
pub(crate) fn stamp(path: &Path) -> Option<FileStamp> {
    let metadata = fs::metadata(path).ok().filter(fs::Metadata::is_file)?;
    Some(FileStamp { path: paths::in_real_folder(path), bytes: metadata.len(), modified: metadata.modified().ok() })
}

impl Disk {
    pub fn new(options: &Options, inputs: &[Input<'_>]) -> Result<Self> {
        Ok(Self {
            budget: Budget::new(options.limits, options.progress.clone()),
            confinement: Confinement::new(options, inputs)?,
            opened: Mutex::default(),
            trail: Mutex::default(),
        })
    }

    pub fn trail(&self) -> MutexGuard<'_, Trail> {
        self.trail.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// A path that is the same however a file is reached.
    pub fn identity(&self, path: &Path) -> PathBuf {
        if self.confinement.supply().is_some() { tidy(path) } else { paths::identity(path) }
    }

    /// Only a file on the disk has one.
    pub fn stamp(&self, path: &Path) -> Option<FileStamp> {
        self.confinement.supply().is_none().then(|| stamp(path))?
    }

    /// Reads a whole file: one that the caller named, or that a [`Folder`](crate::references::Folder) found.
    pub fn read(&self, path: &Path) -> Result<Vec<u8>> {
        if let Some(supply) = self.confinement.supply() {
            let name = supply.name_of(path).and_then(|name| Some((supply.files.size(&name)?, name)));
            let (size, name) = name.ok_or_else(|| fault(io::ErrorKind::NotFound.into()))?;
            if !self.confinement.is_in_archive()
                && self.opened.lock().unwrap_or_else(PoisonError::into_inner).insert(tidy(path))
            {
                self.budget.note_file(size);
            }
            self.budget.spend(size)?;
            return supply.files.read(&name).map_err(fault);
        }
        self.budget.progress.iter().for_each(|progress| progress.open(path));
        let metadata = fs::metadata(path).map_err(fault)?;
        // A device or a pipe may never end.
        if !metadata.is_file() {
            let cause = if metadata.is_dir() { "this is a folder, not a file" } else { "this is not a regular file" };
            return Err(Fault::new(ErrorKind::Io, cause));
        }
        if self.opened.lock().unwrap_or_else(PoisonError::into_inner).insert(paths::identity(path)) {
            self.budget.note_file(metadata.len());
        }
        self.budget.spend(metadata.len())?;
        let mut bytes = Vec::new();
        bytes.try_reserve_exact(metadata.len() as usize).map_err(|error| fault(error.into()))?;
        // Nor may a file that is growing, or one of the kernel's that claims to be empty.
        File::open(path).and_then(|file| file.take(metadata.len()).read_to_end(&mut bytes)).map_err(fault)?;
        Ok(bytes)
    }

    /// The files that have been read since this was last called.
    pub fn take_opened(&self) -> Vec<PathBuf> {
        std::mem::take(&mut *self.opened.lock().unwrap_or_else(PoisonError::into_inner)).into_iter().collect()
    }
}

fn fault(error: io::Error) -> Fault {
    match error.kind() {
        io::ErrorKind::NotFound => Fault::new(ErrorKind::NotFound, "file not found"),
        _ => Fault::new(ErrorKind::Io, error),
    }
}

/// Decodes UTF-8, or the encoding that a byte-order mark names. Other bytes become U+FFFD.
pub(crate) fn text(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

/// The warning for a text that had such bytes.
pub(crate) fn encoding_warning(text: &str) -> Option<String> {
    let line = text[..text.find('\u{fffd}')?].matches('\n').count() + 1;
    Some(format!("line {line} has letters that are not UTF-8, which are replaced; save the file as UTF-8"))
}
