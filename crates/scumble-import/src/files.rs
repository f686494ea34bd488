//! The one door to the file system: every file that an import reads is opened here.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use crate::error::{ErrorKind, Fault, Result};
use crate::limits::Budget;
use crate::options::Options;
use crate::references::Folder;

/// The file system, as far as one import may use it.
pub(crate) struct Disk {
    pub budget: Budget,
    /// The canonical path of the folder that references must stay in.
    pub confinement: Option<PathBuf>,
    opened: Mutex<BTreeSet<PathBuf>>,
}

impl Disk {
    pub fn new(options: &Options) -> Result<Self> {
        let canonical =
            |folder: &PathBuf| fs::canonicalize(folder).map_err(|error| fault("folder", error).in_file(folder));
        let confinement = options.confinement.as_ref().map(canonical).transpose()?;
        Ok(Self {
            budget: Budget::new(options.limits, options.progress.clone()),
            confinement,
            opened: Mutex::default(),
        })
    }

    /// Where the references in a file are looked up.
    pub fn folder_of<'a>(&'a self, file: &'a Path) -> Folder<'a> {
        Folder { disk: self, path: file.parent().unwrap_or(Path::new("")) }
    }

    /// Reads a whole file: one that the caller named, or that a [`Folder`] found.
    pub fn read(&self, path: &Path) -> Result<Vec<u8>> {
        let fault = |error| fault("file", error);
        self.budget.progress.iter().for_each(|progress| progress.open(path));
        let metadata = fs::metadata(path).map_err(fault)?;
        // A device or a pipe may never end.
        if !metadata.is_file() {
            let cause = if metadata.is_dir() { "this is a folder, not a file" } else { "this is not a regular file" };
            return Err(Fault::new(ErrorKind::Io, cause));
        }
        self.budget.spend(metadata.len())?;
        self.opened.lock().unwrap_or_else(PoisonError::into_inner).insert(identity(path));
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

fn fault(what: &str, error: io::Error) -> Fault {
    match error.kind() {
        io::ErrorKind::NotFound => Fault::new(ErrorKind::NotFound, format_args!("{what} not found")),
        _ => Fault::new(ErrorKind::Io, error),
    }
}

/// A path that is the same however a file is reached.
pub(crate) fn identity(path: &Path) -> PathBuf {
    fs::canonicalize(path).unwrap_or_else(|_| path.to_owned())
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
