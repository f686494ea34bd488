//! Finds the files that a file refers to, however their paths are spelt, and refuses those that it may not have.

use std::fs;
use std::path::{Component, Path, PathBuf};

use data_url::DataUrl;
use percent_encoding::percent_decode_str;

use crate::error::{ErrorKind, Fault, Result, Within};
use crate::files::{self, Disk};

/// The folder in which a file's references are looked up.
#[derive(Clone, Copy)]
pub(crate) struct Folder<'a> {
    pub disk: &'a Disk,
    pub path: &'a Path,
}

impl Folder<'_> {
    /// Finds the file that a path names. `role` says what it is for, such as "texture".
    pub fn find(self, role: &str, path: &str) -> Result<PathBuf> {
        self.find_first(role, [path, &percent_decode_str(path).decode_utf8_lossy()])
    }

    /// Finds the file that a URI names.
    pub fn find_uri(self, role: &str, uri: &str) -> Result<PathBuf> {
        // Some exporters do not encode their URIs, so a percent sign may also mean itself.
        self.find_first(role, [&percent_decode_str(uri).decode_utf8_lossy(), uri])
    }

    /// Reads the data that a URI holds or names.
    pub fn read_uri(self, role: &str, uri: &str) -> Result<Vec<u8>> {
        if let Ok(url) = DataUrl::process(uri) {
            let decoded = url.decode_to_vec().map_err(|_| format!("{role} data URI is not valid base64"));
            return Ok(decoded.map_err(Fault::invalid)?.0);
        }
        let name = || format!("{role} {:?}", percent_decode_str(uri).decode_utf8_lossy());
        self.disk.read(&self.find_uri(role, uri)?).within(name)
    }

    fn find_first(self, role: &str, spellings: [&str; 2]) -> Result<PathBuf> {
        let (name, paths) = (spellings[0], spellings.map(as_path));
        let folder = if self.path.as_os_str().is_empty() { Path::new(".") } else { self.path };
        let refuse = |cause: &str| Err(Fault::new(ErrorKind::Refused, format_args!("{role} {name:?} {cause}")));
        const ADDRESS: &str = "is an address, and only local files are read";
        if paths.iter().any(|path| is_url(path)) {
            return refuse(ADDRESS);
        }
        // Windows would open `//host/share` over the network, so only its ending is looked for.
        let is_remote = paths.iter().any(|path| path.starts_with("//"));
        let as_written = || paths.iter().filter(|_| !is_remote).map(|path| self.path.join(path));
        let moved = paths.iter().flat_map(|path| endings(path)).filter_map(|names| in_any_case(folder, &names));
        let Some(root) = &self.disk.confinement else {
            // If it cannot be told whether the file exists, reading it will say why.
            let found = as_written().chain(moved).find(|path| path.try_exists().unwrap_or(true));
            return found.map_or_else(|| if is_remote { refuse(ADDRESS) } else { not_found(role, name, folder) }, Ok);
        };
        match as_written().chain(moved).find(|path| fs::canonicalize(path).is_ok_and(|path| path.starts_with(root))) {
            Some(path) => Ok(path),
            None if is_remote => refuse(ADDRESS),
            None if as_written().all(|path| destination(&path).starts_with(root)) => not_found(role, name, folder),
            None => refuse(&format!("lies outside {}, to which files are confined", root.display())),
        }
    }
}

fn not_found(role: &str, name: &str, folder: &Path) -> Result<PathBuf> {
    Err(Fault::new(ErrorKind::NotFound, format_args!("{role} {name:?} not found (looked in {})", folder.display())))
}

/// A reference with forward slashes, and without the start of a `file:` URL of this computer.
fn as_path(reference: &str) -> String {
    let path = reference.replace('\\', "/");
    let local = ["file:///", "file://localhost/"].iter().find_map(|start| path.strip_prefix(start));
    match local {
        Some(rest) if starts_with_drive(rest) => rest.to_owned(),
        Some(rest) => format!("/{rest}"),
        None => path,
    }
}

fn starts_with_drive(path: &str) -> bool {
    matches!(path.as_bytes(), [letter, b':', ..] if letter.is_ascii_alphabetic())
}

fn is_url(path: &str) -> bool {
    !starts_with_drive(path) && path.split_once("://").is_some_and(|(scheme, _)| !scheme.contains('/'))
}

/// What to look for below the folder, longest first: a relative path whole, and the last few names of an absolute one,
/// which was written on a computer with other folders.
fn endings(path: &str) -> Vec<Vec<&str>> {
    const DEEPEST_ENDING: usize = 4;
    let names: Vec<_> = path.split('/').filter(|name| !matches!(*name, "" | ".")).collect();
    let absolute = path.starts_with('/') || starts_with_drive(path);
    let starts = if absolute { names.len().saturating_sub(DEEPEST_ENDING)..names.len() } else { 0..names.len().min(1) };
    starts.map(|start| names[start..].to_vec()).collect()
}

/// Follows names as a computer that ignores case would.
fn in_any_case(folder: &Path, names: &[&str]) -> Option<PathBuf> {
    names.iter().try_fold(folder.to_owned(), |folder, &name| {
        if name == ".." {
            return Some(folder.join(name));
        }
        let (entries, name) = (fs::read_dir(folder).ok()?.flatten(), name.to_lowercase());
        let alike = entries.filter(|entry| entry.file_name().to_string_lossy().to_lowercase() == name);
        alike.map(|entry| entry.path()).min()
    })
}

/// Where a path leads, whether or not anything is there, so that an error does not tell which files exist outside.
fn destination(path: &Path) -> PathBuf {
    // Each name costs a look at all those before it, and only the wording of an error depends on them.
    const MAX_NAMES: usize = 256;
    path.components().take(MAX_NAMES).fold(files::identity(Path::new(".")), |mut reached, component| {
        match component {
            Component::ParentDir => _ = reached.pop(),
            _ => reached.push(component),
        }
        files::identity(&reached)
    })
}
