//! Files that come from the host or from an archive, and not from the disk.

use std::collections::{BTreeMap, HashMap};
use std::io;
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, OnceLock};

use crate::paths;

/// Supplies an import with its files, in place of the disk. See [`Options::files`](crate::Options::files).
///
/// A name is a relative path with `/` between its parts, and no `.` or `..` among them.
pub trait Files: Send + Sync {
    /// A file's size in bytes, or `None` if there is no such file. It counts against the import's limit before the file is read.
    fn size(&self, name: &str) -> Option<u64>;

    /// A file's bytes.
    ///
    /// # Errors
    ///
    /// Any becomes that of the import, or a warning for a texture.
    fn read(&self, name: &str) -> io::Result<Vec<u8>>;

    /// All names, if they can be listed. A reference then also finds a file whose name differs only in case. Without them,
    /// only its own name in lower case is tried.
    fn names(&self) -> Vec<String> {
        Vec::new()
    }
}

impl Files for BTreeMap<String, Vec<u8>> {
    fn size(&self, name: &str) -> Option<u64> {
        self.get(name).map(|bytes| bytes.len() as u64)
    }

    fn read(&self, name: &str) -> io::Result<Vec<u8>> {
        self.get(name).cloned().ok_or_else(|| io::ErrorKind::NotFound.into())
    }

    fn names(&self) -> Vec<String> {
        self.keys().cloned().collect()
    }
}

/// Some files, as if they lay in a folder.
#[derive(Clone)]
pub(crate) struct Supply {
    root: PathBuf,
    pub files: Arc<dyn Files>,
    /// By their folded names.
    listing: Arc<OnceLock<HashMap<String, String>>>,
}

impl std::fmt::Debug for Supply {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Supply").field("root", &self.root).finish_non_exhaustive()
    }
}

/// Without its `.` and `..`, but for those that lead above its start.
pub(crate) fn tidy(path: &Path) -> PathBuf {
    let mut tidy = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir if tidy.file_name().is_some() => _ = tidy.pop(),
            other => tidy.push(other),
        }
    }
    tidy
}

impl Supply {
    pub fn new(root: &Path, files: Arc<dyn Files>) -> Self {
        Self { root: tidy(root), files, listing: Arc::default() }
    }

    /// `None` if the path leads out of the folder.
    pub fn name_of(&self, path: &Path) -> Option<String> {
        let path = tidy(path);
        let names = path.strip_prefix(&self.root).ok()?.components();
        let names = names.map(|name| if let Component::Normal(name) = name { name.to_str() } else { None });
        Some(names.collect::<Option<Vec<_>>>()?.join("/"))
    }

    /// The path of the file that has this name, or else one like it.
    pub fn find(&self, name: &str) -> Option<PathBuf> {
        if self.files.size(name).is_some() {
            return Some(self.root.join(name));
        }
        let entry = |name: String| (paths::folded(name.as_ref()), name);
        let listing = self.listing.get_or_init(|| self.files.names().into_iter().map(entry).collect());
        if listing.is_empty() {
            let lower = name.to_lowercase();
            let own = Path::new(&lower).file_name()?.to_str()?;
            let guess = name.rsplit_once('/').map_or_else(|| own.into(), |(folder, _)| format!("{folder}/{own}"));
            return self.files.size(&guess).map(|_| self.root.join(guess));
        }
        listing.get(&paths::folded(name.as_ref())).map(|name| self.root.join(name))
    }
}
