//! The folder that a scene file is saved in: the names that other files have from there, and the copies that this takes.
//!
//! A copy never replaces a file. One with the same bytes serves in its place, and any other sends it to a new folder.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Write};
use std::path::{Path, PathBuf};

use scumble_scene::internal::FileStamp;

use super::binary::{self, Binary};
use crate::error::Result;
use crate::export::subject::unwritable;
use crate::output::{self, Failure};
use crate::{files, paths};

/// How many folders are tried for a copy.
const MAX_FOLDERS: usize = 10_000;

pub(super) struct Folder {
    /// The scene file's own place, through no symbolic link.
    file: PathBuf,
    /// The folder of the scene file that was opened. What lies in it keeps its name.
    opened: Option<PathBuf>,
    /// From each copy to its original.
    copies: BTreeMap<PathBuf, PathBuf>,
    /// The names of the files of each group.
    names: HashMap<BTreeSet<PathBuf>, Names>,
}

/// What some files are called from the folder.
#[derive(Clone)]
pub(super) struct Names {
    pub of: BTreeMap<PathBuf, String>,
    /// Whether the files lie to one another as they did.
    pub are_together: bool,
}

impl Folder {
    pub fn new(path: &Path, opened: Option<&Path>) -> Result<Self> {
        let file = output::destination(path).map_err(unwritable)?;
        paths::parent(&file).metadata().map_err(unwritable)?;
        let opened = opened.map(|file| paths::identity(paths::parent(file)));
        Ok(Self { file, opened, copies: BTreeMap::new(), names: HashMap::new() })
    }

    fn path(&self) -> &Path {
        paths::parent(&self.file)
    }

    /// Whether a file is as it was read, will stay so, and has a name that a scene file can spell.
    pub fn can_name(&self, file: &FileStamp) -> bool {
        let is_spelt = |name: &std::ffi::OsStr| name.to_str().is_some_and(|name| !name.contains('\\'));
        let mut names = file.path.components().filter(|name| matches!(name, std::path::Component::Normal(_)));
        names.all(|name| is_spelt(name.as_os_str()))
            && files::stamp(&file.path).as_ref() == Some(file)
            && paths::identity(&file.path) != self.file
    }

    /// Whether a file can be opened from here with default settings.
    fn holds(&self, file: &Path) -> bool {
        let existing = file.ancestors().find(|path| path.symlink_metadata().is_ok());
        file.starts_with(self.path())
            && existing.is_some_and(|it| fs::canonicalize(it).is_ok_and(|it| it.starts_with(self.path())))
    }

    /// Whether some files will lie to one another as they do now.
    pub fn keeps_together(&self, group: &BTreeSet<PathBuf>) -> bool {
        [0, group.len()].contains(&group.iter().filter(|file| self.holds(file)).count())
    }

    pub fn name(&mut self, file: &Path) -> Result<String> {
        Ok(self.names(BTreeSet::from([file.to_owned()]))?.of.into_values().collect())
    }

    /// Names some files that refer to one another. Those from outside are to be copied, in the folders that they have.
    pub fn names(&mut self, group: BTreeSet<PathBuf>) -> Result<Names> {
        if let Some(names) = self.names.get(&group) {
            return Ok(names.clone());
        }
        let (inside, outside): (Vec<_>, Vec<_>) = group.iter().partition(|file| self.holds(file));
        let copies = self.places_for(&outside)?;
        let places = inside.iter().map(|&file| (file, file)).chain(outside.iter().copied().zip(&copies));
        let name = |place: &Path| paths::relative(self.path(), place).unwrap_or_default();
        let of = places.map(|(file, place)| (file.clone(), name(place))).collect();
        let names = Names { of, are_together: inside.is_empty() || outside.is_empty() };
        self.copies.extend(copies.into_iter().zip(outside.into_iter().cloned()));
        Ok(self.names.entry(group).or_insert(names).clone())
    }

    fn places_for(&self, originals: &[&PathBuf]) -> Result<Vec<PathBuf>> {
        let Some(first) = originals.first() else { return Ok(Vec::new()) };
        let has_all = |folder: &&Path| originals.iter().all(|file| file.starts_with(folder));
        let top = self.opened.as_deref().into_iter().chain(first.ancestors().skip(1)).find(has_all);
        let below = |file: &Path| -> PathBuf {
            let rest = top.and_then(|top| file.strip_prefix(top).ok()).unwrap_or(file);
            rest.components().filter(|name| matches!(name, std::path::Component::Normal(_))).collect()
        };
        let stem = first.file_stem().unwrap_or_default().to_string_lossy();
        let others = (2..MAX_FOLDERS).map(|number| self.path().join(format!("{stem}-{number}")));
        let mut choices = std::iter::once(self.path().to_owned()).chain(others);
        let found = choices.find_map(|folder| {
            let places = Vec::from_iter(originals.iter().map(|file| folder.join(below(file))));
            places.iter().zip(originals).all(|(place, file)| self.is_free(place, file)).then_some(places)
        });
        found.ok_or_else(|| unwritable(format_args!("there is no place for a copy of {}", first.display())))
    }

    fn is_free(&self, place: &Path, original: &Path) -> bool {
        let is_absent = || place.symlink_metadata().is_err_and(|error| error.kind() == io::ErrorKind::NotFound);
        let is_same = |other: &Path| other == original || are_alike(other, original).unwrap_or(false);
        match self.copies.get(place) {
            Some(other) => is_same(other),
            None => place != self.file && self.holds(place) && (is_absent() || is_same(place)),
        }
    }

    /// Writes everything, or nothing. Returns the files that it has made beside the scene file.
    pub fn write(&self, path: &Path, text: &str, binary: &Binary<'_>) -> Result<Vec<PathBuf>> {
        let outdated = binary_of(&self.file).filter(|old| binary.name().as_ref() != Some(old));
        let mut made = Vec::new();
        if let Err(cause) = self.write_noting(path, text, binary, &mut made) {
            made.iter().rev().for_each(|path| _ = fs::remove_file(path).or_else(|_| fs::remove_dir(path)));
            return Err(unwritable(cause));
        }
        if let Some(name) = outdated.filter(|name| !self.is_mentioned(name).unwrap_or(true)) {
            // What is left behind does no harm.
            _ = fs::remove_file(self.path().join(name));
        }
        made.retain(|path| path.is_file());
        Ok(made)
    }

    fn write_noting(
        &self,
        path: &Path,
        text: &str,
        binary: &Binary<'_>,
        made: &mut Vec<PathBuf>,
    ) -> Result<(), Failure> {
        let scene_file = output::stage(path, |writer| Ok(writeln!(writer, "{text}")?))?;
        for (place, original) in self.copies.iter().filter(|(place, _)| !place.exists()) {
            copy(original, place, made).map_err(|cause| format!("copying {}: {cause}", original.display()))?;
        }
        if let Some(place) = binary.name().map(|name| self.path().join(name)) {
            let is_new = !place.exists();
            output::stage(&place, |writer| Ok(binary.write(writer)?))?.commit()?;
            made.extend(is_new.then_some(place));
        }
        Ok(scene_file.commit()?)
    }

    /// Whether a scene file in the folder, or a backup of one, names a file.
    fn is_mentioned(&self, name: &str) -> io::Result<bool> {
        for entry in fs::read_dir(self.path())? {
            let path = entry?.path();
            let is_json = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase().contains(".json");
            if is_json && path.is_file() && files::text(&fs::read(path)?).contains(name) {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

fn copy(original: &Path, place: &Path, made: &mut Vec<PathBuf>) -> Result<(), Failure> {
    let missing = Vec::from_iter(place.ancestors().skip(1).take_while(|folder| !folder.exists()));
    for folder in missing.into_iter().rev() {
        fs::create_dir(folder)?;
        made.push(folder.to_owned());
    }
    output::stage(place, |writer| Ok(io::copy(&mut File::open(original)?, writer).map(drop)?))?.commit()?;
    made.push(place.to_owned());
    Ok(())
}

fn are_alike(a: &Path, b: &Path) -> io::Result<bool> {
    let (of_a, of_b) = (fs::metadata(a)?, fs::metadata(b)?);
    if !of_a.is_file() || of_a.len() != of_b.len() {
        return Ok(false);
    }
    let (mut a, mut b) = (BufReader::new(File::open(a)?), BufReader::new(File::open(b)?));
    loop {
        let (from_a, from_b) = (a.fill_buf()?, b.fill_buf()?);
        let common = from_a.len().min(from_b.len());
        if common == 0 || from_a[..common] != from_b[..common] {
            return Ok(from_a.is_empty() && from_b.is_empty());
        }
        a.consume(common);
        b.consume(common);
    }
}

/// The binary file that an earlier save made for a scene file.
fn binary_of(scene_file: &Path) -> Option<String> {
    #[derive(serde::Deserialize)]
    struct Header {
        binary: String,
    }
    let file = fs::read(Some(scene_file).filter(|file| file.is_file())?).ok()?;
    let header: Header = serde_json::from_str(&files::text(&file)).ok()?;
    Some(header.binary).filter(|name| binary::is_name(name))
}
