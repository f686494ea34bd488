//! The one door to the file system: every file that an import reads is found and opened here.

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::{fs, io};

use data_url::DataUrl;
use percent_encoding::percent_decode_str;

use crate::error::{ErrorKind, Fault, Result, Within};
use crate::options::Budget;

/// Reads a whole file.
pub(crate) fn read(path: &Path, bytes: &Budget) -> Result<Vec<u8>> {
    let fault = |error: io::Error| match error.kind() {
        io::ErrorKind::NotFound => Fault::new(ErrorKind::NotFound, "file not found"),
        _ => Fault::new(ErrorKind::Io, error),
    };
    let metadata = fs::metadata(path).map_err(fault)?;
    // A device or a pipe may never end.
    if !metadata.is_file() {
        let cause = if metadata.is_dir() { "this is a folder, not a file" } else { "this is not a regular file" };
        return Err(Fault::new(ErrorKind::Io, cause));
    }
    bytes.spend(metadata.len())?;
    fs::read(path).map_err(fault)
}

/// A path that is the same however a file is reached.
pub(crate) fn identity(path: &Path) -> PathBuf {
    fs::canonicalize(path).unwrap_or_else(|_| path.to_owned())
}

/// Decodes UTF-8, or the encoding that a byte-order mark names.
pub(crate) fn text(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

/// The folder in which a file's references are looked up.
#[derive(Clone, Copy)]
pub(crate) struct Folder<'a>(&'a Path);

impl<'a> Folder<'a> {
    pub fn of(file: &'a Path) -> Self {
        Self(file.parent().unwrap_or(Path::new("")))
    }

    /// Finds the file that a path names. `role` says what it is for, such as "texture".
    pub fn find(self, role: &str, path: &str) -> Result<PathBuf> {
        self.find_first(role, &[path, &percent_decode_str(path).decode_utf8_lossy()])
    }

    /// Reads the data that a URI holds or names.
    pub fn read_uri(self, role: &str, uri: &str, bytes: &Budget) -> Result<Vec<u8>> {
        if let Ok(url) = DataUrl::process(uri) {
            let decoded = url.decode_to_vec().map_err(|_| format!("{role} data URI is not valid base64"));
            return Ok(decoded.map_err(Fault::invalid)?.0);
        }
        let name = || format!("{role} {:?}", percent_decode_str(uri).decode_utf8_lossy());
        read(&self.find_uri(role, uri)?, bytes).within(name)
    }

    /// Finds the file that a URI names.
    pub fn find_uri(self, role: &str, uri: &str) -> Result<PathBuf> {
        // Some exporters do not encode their URIs, so a percent sign may also mean itself.
        self.find_first(role, &[&percent_decode_str(uri).decode_utf8_lossy(), uri])
    }

    fn find_first(self, role: &str, spellings: &[&str]) -> Result<PathBuf> {
        let name = spellings[0];
        for spelling in spellings {
            let path = spelling.replace('\\', "/");
            if is_address(&path) {
                let cause = format!("{role} {name:?} is an address, and only local files are read");
                return Err(Fault::new(ErrorKind::Refused, cause));
            }
            let path = self.0.join(path);
            // If it cannot be told whether the file exists, reading it will say why.
            if path.try_exists().unwrap_or(true) {
                return Ok(path);
            }
        }
        let folder = if self.0.as_os_str().is_empty() { Path::new(".") } else { self.0 };
        spellings.iter().find_map(|spelling| find_moved(folder, &spelling.replace('\\', "/"))).ok_or_else(|| {
            Fault::new(ErrorKind::NotFound, format_args!("{role} {name:?} not found (looked in {})", folder.display()))
        })
    }
}

/// Finds a file whose path was written on another computer: one that ignores case, or one with other folders. Of an
/// absolute path, the longest ending that exists below `folder` is taken.
fn find_moved(folder: &Path, path: &str) -> Option<PathBuf> {
    const DEEPEST_ENDING: usize = 4;
    let names: Vec<_> = path.split('/').filter(|name| !matches!(*name, "" | ".")).collect();
    let absolute = path.starts_with('/') || names.first()?.ends_with(':');
    let starts = if absolute { names.len().saturating_sub(DEEPEST_ENDING)..names.len() } else { 0..1 };
    let step = |folder: PathBuf, name: &&str| {
        if *name == ".." {
            return Some(folder.join(name));
        }
        let (entries, name) = (fs::read_dir(folder).ok()?.flatten(), name.to_lowercase());
        entries
            .filter(|entry| entry.file_name().to_string_lossy().to_lowercase() == name)
            .map(|entry| entry.path())
            .min()
    };
    starts.into_iter().find_map(|start| names[start..].iter().try_fold(folder.to_owned(), step))
}

/// Whether a path is a URL, or starts with `//host`, which Windows would open over the network.
fn is_address(path: &str) -> bool {
    // One letter before the colon is a drive.
    let is_scheme = |scheme: &str| scheme.len() > 1 && !scheme.contains('/');
    path.starts_with("//") || path.split_once("://").is_some_and(|(scheme, _)| is_scheme(scheme))
}
