//! The folders that references may lead to.
//!
//! Each file that the caller names has folders of its own, which also hold for all that it includes. Nothing that
//! lies outside them is opened, and no answer depends on whether it exists.

use std::fs;
use std::io::ErrorKind::PermissionDenied;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};

use os_display::Quotable;

use crate::error::{ErrorKind, Fault, Result};
use crate::options::Options;
use crate::paths::{self, Listings, Place, Walk};
use crate::supply::{Supply, tidy};

/// The files that mark the top of a ROS package and of a Gazebo model, whose meshes and textures lie side by side.
const PACKAGE_MARKS: [&str; 2] = ["package.xml", "model.config"];
/// How far above a file's own folder they are looked for.
const PACKAGE_LEVELS: usize = 3;

/// A file that the caller names.
#[derive(Clone, Copy)]
pub(crate) struct Input<'a> {
    pub path: &'a Path,
    /// Its contents, if they are not to be read from the path.
    pub bytes: Option<&'a [u8]>,
}

#[derive(Clone, PartialEq)]
struct Allowed {
    /// The canonical path.
    real: PathBuf,
    /// The absolute path that the caller knows it by, which may lead through symbolic links.
    named: PathBuf,
}

pub(crate) struct Confinement {
    /// For each input.
    folders: Vec<Vec<Allowed>>,
    /// The input that is being read.
    input: AtomicUsize,
    listings: Listings,
    /// What stands in for the disk.
    supply: Option<Supply>,
    /// The archive that is being read, all of which is allowed.
    archive: Mutex<Option<Supply>>,
}

/// What a path leads to.
pub(crate) enum Lookup {
    Found(PathBuf),
    Missing,
    /// Somewhere in this folder, which is not allowed.
    Outside(PathBuf),
}

impl Confinement {
    pub fn new(options: &Options, inputs: &[Input<'_>]) -> Result<Self> {
        let listings = Listings::default();
        let supply = options.supply.clone();
        let allow = |folder: &PathBuf| {
            if supply.is_some() { Allowed::supplied(folder) } else { Allowed::new(folder, &listings) }
        };
        let chosen: Vec<_> = options.confinement.iter().map(allow).collect();
        let packages = options.reading.packages.values();
        if let Some(folder) =
            options.confinement.iter().chain(packages.clone()).find(|it| supply.is_none() && !allow(it).real.is_dir())
        {
            return Err(Fault::new(ErrorKind::NotFound, "folder not found").in_file(folder));
        }
        let added: Vec<_> = options.allowed.iter().chain(packages).map(allow).collect();
        let folders_of = |input: &Input<'_>| {
            let own = match supply {
                _ if !chosen.is_empty() => chosen.clone(),
                Some(_) => vec![Allowed::supplied(paths::parent(input.path))],
                None => own_folders(input, &listings),
            };
            [own, added.clone()].concat()
        };
        Ok(Self {
            folders: inputs.iter().map(folders_of).collect(),
            input: AtomicUsize::new(0),
            listings,
            supply,
            archive: Mutex::default(),
        })
    }

    /// Reads from an archive from now on, and returns the one that was read before.
    #[cfg(feature = "zip")]
    pub fn mount(&self, archive: Option<Supply>) -> Option<Supply> {
        std::mem::replace(&mut self.archive.lock().unwrap_or_else(PoisonError::into_inner), archive)
    }

    fn archive(&self) -> Option<Supply> {
        self.archive.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    pub fn is_in_archive(&self) -> bool {
        self.archive().is_some()
    }

    /// Where files come from now, unless that is the disk.
    pub fn supply(&self) -> Option<Supply> {
        self.archive().or_else(|| self.supply.clone())
    }

    /// Goes on to an input, and tells whether its folders are others than those of the one before.
    pub fn enter(&self, input: usize) -> bool {
        let previous = self.input.swap(input, Ordering::Relaxed);
        self.folders[previous] != self.folders[input]
    }

    fn allowed(&self) -> &[Allowed] {
        self.folders.get(self.input.load(Ordering::Relaxed)).map_or(&[], Vec::as_slice)
    }

    /// Whether a canonical path is allowed.
    pub fn holds(&self, path: &Path) -> bool {
        match self.archive() {
            Some(archive) => archive.name_of(path).is_some(),
            None => self.allowed().iter().any(|folder| path.starts_with(&folder.real)),
        }
    }

    /// Follows a path from a canonical folder.
    pub fn look_up(&self, folder: &Path, path: &Path) -> Lookup {
        if let Some(supply) = self.supply() {
            let path = tidy(&folder.join(path));
            return match supply.name_of(&path) {
                Some(name) if self.holds(&path) => {
                    supply.find(&name).filter(|it| self.holds(it)).map_or(Lookup::Missing, Lookup::Found)
                }
                Some(_) => Lookup::Outside(paths::parent(&path).to_owned()),
                None => Lookup::Missing,
            };
        }
        let is_visible = |path: &Path| {
            let mut folders = self.allowed().iter().flat_map(|folder| [&folder.real, &folder.named]);
            folders.any(|folder| path.starts_with(folder) || folder.starts_with(path))
        };
        let Some(Place { named, real }) = Walk::new(&self.listings, &is_visible).follow(folder.to_owned(), path) else {
            return Lookup::Missing;
        };
        // The system has the last word on what would be opened.
        match fs::canonicalize(&named) {
            Ok(opened) if self.holds(&opened) => Lookup::Found(named),
            _ if !self.holds(&real) => Lookup::Outside(real.parent().unwrap_or(&real).to_owned()),
            // Reading it will say why it cannot be read.
            Err(error) if error.kind() == PermissionDenied => Lookup::Found(named),
            _ => Lookup::Missing,
        }
    }

    /// The canonical path of a folder that the caller named, or would have if it existed.
    pub fn real_folder(&self, folder: &Path) -> PathBuf {
        if self.supply().is_some() { tidy(folder) } else { Allowed::new(folder, &self.listings).real }
    }

    /// The fault of a reference to something in `folder`. `what` is its role and name.
    pub fn refusal(&self, what: &str, folder: PathBuf) -> Fault {
        let allowed = outermost(self.allowed().iter().map(|allowed| &*allowed.real));
        let allowed: Vec<_> = allowed.iter().map(|folder| folder.display().to_string()).collect();
        // The flag replaces the default for every input, so it has to name their own folders as well.
        let own = self
            .folders
            .iter()
            .flatten()
            .map(|allowed| &*allowed.real)
            .filter(|folder| self.supply.is_some() || folder.is_dir());
        let mut needed = outermost(own.chain([&*folder]));
        needed.sort_by_key(|needed| !folder.starts_with(needed));
        let flags: Vec<_> = needed.iter().map(|folder| format!("--confine-to {}", folder.maybe_quote())).collect();
        let cause = format!("{what} lies outside {}, to which files are confined", allowed.join(" and "));
        Fault::outside(cause, folder, flags.join(" "))
    }
}

impl Allowed {
    fn supplied(folder: &Path) -> Self {
        Self { real: tidy(folder), named: tidy(folder) }
    }

    /// A message cannot look outside, so it spells a folder as the reference does. It is found as leniently here.
    fn new(folder: &Path, listings: &Listings) -> Self {
        let named = std::path::absolute(folder).unwrap_or_else(|_| folder.to_owned());
        let leniently = || Some(Walk::new(listings, &|_| true).follow(PathBuf::new(), &named)?.real);
        let real = fs::canonicalize(folder).ok().or_else(leniently).unwrap_or_else(|| named.clone());
        Self { real, named }
    }
}

/// The folder that an input is named in and, if it is a symbolic link, the one that it lies in; or their packages.
fn own_folders(input: &Input<'_>, listings: &Listings) -> Vec<Allowed> {
    let mut folders = vec![Allowed::new(paths::parent(input.path), listings)];
    if input.bytes.is_none() && input.path.is_symlink() {
        folders.push(Allowed::new(paths::parent(&paths::identity(input.path)), listings));
    }
    let is_package = |folder: &&Path| PACKAGE_MARKS.iter().any(|mark| folder.join(mark).is_file());
    for folder in &mut folders {
        if let Some(package) = folder.real.ancestors().take(1 + PACKAGE_LEVELS).find(is_package) {
            folder.real = package.to_owned();
        }
    }
    folders
}

/// Those of some folders that lie in none of the others.
fn outermost<'a>(folders: impl Iterator<Item = &'a Path>) -> Vec<&'a Path> {
    let mut folders: Vec<_> = folders.collect();
    folders.sort_unstable();
    folders.dedup_by(|later, earlier| later.starts_with(earlier));
    folders
}
