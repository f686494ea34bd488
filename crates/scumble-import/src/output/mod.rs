//! Writes output files whole or not at all.
//!
//! An output is written to a file with no name, which then takes the place of the old one. To its user it is still the
//! same file: it has the old one's permissions, and symbolic links to it stay links.

#![allow(clippy::missing_errors_doc, reason = "it is no part of the API")]

mod temporary;

use std::fs::{self, File, Metadata};
use std::io::{self, BufWriter, Seek, Write};
use std::path::{Path, PathBuf};

use crate::paths;

pub type Failure = Box<dyn std::error::Error + Send + Sync>;

/// A whole file that waits beside its place. It has no name, so even a process that is killed leaves nothing behind.
pub struct Staged {
    file: File,
    /// As the caller named it.
    path: PathBuf,
    /// Where that leads.
    place: PathBuf,
    /// Of what is there now.
    old: Option<Metadata>,
}

/// Has `write` fill a temporary file beside the one that `path` leads to.
pub fn stage(path: &Path, write: impl FnOnce(&mut BufWriter<&File>) -> Result<(), Failure>) -> Result<Staged, Failure> {
    let (place, old) = (destination(path)?, fs::metadata(path).ok());
    let file = match &old {
        Some(old) if old.is_dir() => return Err("it is a folder".into()),
        Some(old) if !old.is_file() => tempfile::tempfile()?,
        _ => tempfile::tempfile_in(paths::parent(&place))?,
    };
    let mut writer = BufWriter::new(&file);
    write(&mut writer)?;
    writer.flush()?;
    drop(writer);
    Ok(Staged { file, path: path.to_owned(), place, old })
}

/// The file that a path leads to through any symbolic links, whether or not it exists.
pub fn destination(path: &Path) -> io::Result<PathBuf> {
    /// As on Linux.
    const MAX_LINKS: usize = 40;
    let mut path = path.to_owned();
    for _ in 0..=MAX_LINKS {
        let folder = paths::parent(&path);
        let folder = fs::canonicalize(folder).unwrap_or_else(|_| folder.to_owned());
        match fs::read_link(&path) {
            Ok(target) => path = folder.join(target),
            Err(_) => return Ok(folder.join(path.file_name().unwrap_or_default())),
        }
    }
    Err(io::Error::other("its symbolic links lead in a circle"))
}

impl Staged {
    /// As the caller named it.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Puts the file in its place.
    pub fn commit(&self) -> io::Result<()> {
        // A pipe or a device is written to, and never replaced.
        if self.old.as_ref().is_some_and(|old| !old.is_file()) {
            return self.copy_to(&File::options().write(true).open(&self.path)?);
        }
        let folder = paths::parent(&self.place);
        temporary::sweep(folder);
        if self.old.is_none() && self.link(&self.place).is_ok() {
            return Ok(());
        }
        temporary::replace(folder, &self.place, |name| self.name(name))
    }

    /// Gives the file a name or, where the system cannot, makes a copy that has it.
    fn name(&self, name: &Path) -> io::Result<File> {
        self.prepare(&self.file);
        if self.link(name).is_ok() {
            return self.file.try_clone();
        }
        let copy = File::create_new(name)?;
        self.prepare(&copy);
        self.copy_to(&copy).inspect_err(|_| _ = fs::remove_file(name))?;
        Ok(copy)
    }

    /// Locks a file that is to have a temporary name, and gives it the old one's owner and permissions. Some file systems
    /// have none of these, and few users may give a file away, so each is only tried.
    fn prepare(&self, file: &File) {
        _ = file.try_lock();
        let Some(old) = &self.old else { return };
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};
            _ = fchown(file, None, Some(old.gid()));
            _ = fchown(file, Some(old.uid()), None);
        }
        _ = file.set_permissions(old.permissions());
    }

    #[cfg(target_os = "linux")]
    fn link(&self, name: &Path) -> io::Result<()> {
        use rustix::fs::{AtFlags, CWD, linkat};
        let nameless = format!("/proc/self/fd/{}", std::os::fd::AsRawFd::as_raw_fd(&self.file));
        Ok(linkat(CWD, nameless, CWD, name, AtFlags::SYMLINK_FOLLOW)?)
    }

    #[cfg(not(target_os = "linux"))]
    fn link(&self, _: &Path) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }

    fn copy_to(&self, mut other: &File) -> io::Result<()> {
        (&self.file).rewind()?;
        io::copy(&mut &self.file, &mut other).map(drop)
    }
}
