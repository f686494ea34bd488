//! Works out where a path leads, a name at a time, whether or not anything is there.
//!
//! The system's own lookup would not do. It stops at the first name that is missing, so its answer tells which files
//! exist, and it matches names exactly, though models are made on computers that do not.

use std::collections::HashMap;
use std::ffi::{OsStr, OsString};
use std::fs;
use std::path::{Component, Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use icu_normalizer::DecomposingNormalizerBorrowed;

/// As on Linux.
const MAX_LINKS: usize = 40;

/// A path that is the same however a file is reached.
pub(crate) fn identity(path: &Path) -> PathBuf {
    fs::canonicalize(path).unwrap_or_else(|_| path.to_owned())
}

/// The folder that a file is named in, which is never the empty path.
pub(crate) fn parent(file: &Path) -> &Path {
    file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// An absolute path through no symbolic link, but perhaps its last name.
pub(crate) fn in_real_folder(file: &Path) -> PathBuf {
    identity(parent(file)).join(file.file_name().unwrap_or_default())
}

/// The shortest way from a folder to a file, both absolute, with `/` between the names. `None` if one is not Unicode.
pub(crate) fn relative(folder: &Path, file: &Path) -> Option<String> {
    let common = folder.components().zip(file.components()).take_while(|(a, b)| a == b).count();
    let up = folder.components().skip(common).map(|_| Some(".."));
    let names: Option<Vec<_>> =
        up.chain(file.components().skip(common).map(|name| name.as_os_str().to_str())).collect();
    Some(names?.join("/"))
}

/// The entries of each folder in which a name was missing, by their [`folded`] names. A folder is listed once.
#[derive(Default)]
pub(crate) struct Listings(Mutex<HashMap<PathBuf, HashMap<String, OsString>>>);

impl Listings {
    /// The entry whose name differs from this one only in case or in how its accents are encoded.
    fn alike(&self, folder: &Path, name: &OsStr) -> Option<OsString> {
        let mut listings = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if !listings.contains_key(folder) {
            let mut names: Vec<_> = fs::read_dir(folder).ok()?.flatten().map(|entry| entry.file_name()).collect();
            // Of several alike, the first in this order stays, whatever order the system lists them in.
            names.sort_unstable();
            listings.insert(folder.to_owned(), names.into_iter().rev().map(|name| (folded(&name), name)).collect());
        }
        listings[folder].get(&folded(name)).cloned()
    }
}

pub(crate) fn folded(name: &OsStr) -> String {
    DecomposingNormalizerBorrowed::new_nfd().normalize(&name.to_string_lossy()).to_lowercase()
}

/// Where a path leads.
pub(crate) struct Place {
    /// With its last name as it is spelt on disk, which may be that of a symbolic link.
    pub named: PathBuf,
    /// With that link followed too.
    pub real: PathBuf,
}

/// Follows one path.
pub(crate) struct Walk<'a> {
    listings: &'a Listings,
    /// Whether the disk may be asked about a path. Elsewhere, names are taken as they are written.
    is_visible: &'a dyn Fn(&Path) -> bool,
    links: usize,
}

impl<'a> Walk<'a> {
    pub fn new(listings: &'a Listings, is_visible: &'a dyn Fn(&Path) -> bool) -> Self {
        Self { listings, is_visible, links: 0 }
    }

    /// Follows `path` from the canonical folder `start`. `None` if symbolic links lead in a circle.
    pub fn follow(&mut self, start: PathBuf, path: &Path) -> Option<Place> {
        let (mut reached, mut last_link) = (start, None);
        // How many of the last names lead to nothing, so that the disk need not be asked about what is below them.
        let mut missing = 0usize;
        for component in path.components() {
            last_link = None;
            match component {
                Component::CurDir => {}
                Component::Prefix(_) => reached.push(component),
                // Windows spells canonical paths in a way of their own, from the drive on.
                Component::RootDir => reached = identity(&reached.join(component)),
                Component::ParentDir => {
                    reached.pop();
                    missing = missing.saturating_sub(1);
                }
                Component::Normal(name) if missing > 0 => {
                    reached.push(name);
                    missing += 1;
                }
                Component::Normal(name) => match self.entry(&reached, name) {
                    None => {
                        reached.push(name);
                        missing = 1;
                    }
                    Some(entry) if entry.is_symlink() => {
                        reached = self.follow_link(reached, &entry)?;
                        last_link = Some(entry);
                    }
                    Some(entry) => reached = entry,
                },
            }
        }
        Some(Place { named: last_link.unwrap_or_else(|| reached.clone()), real: reached })
    }

    /// What has this name in the folder, or else a name like it, if that is visible.
    fn entry(&self, folder: &Path, name: &OsStr) -> Option<PathBuf> {
        let exact = folder.join(name);
        let entry = match fs::symlink_metadata(&exact) {
            Ok(_) => exact,
            Err(_) => folder.join(self.listings.alike(folder, name)?),
        };
        (self.is_visible)(&entry).then_some(entry)
    }

    fn follow_link(&mut self, folder: PathBuf, link: &Path) -> Option<PathBuf> {
        self.links += 1;
        let target = fs::read_link(link).ok().filter(|_| self.links <= MAX_LINKS)?;
        Some(self.follow(folder, &target)?.real)
    }
}

/// The name of geometry that has none of its own: that of its file, without the extension.
pub(crate) fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}
