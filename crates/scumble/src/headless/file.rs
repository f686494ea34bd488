//! Writes output files whole or not at all.
//!
//! An output is written to a file with no name, which then takes the place of the old one. To its user it is still the
//! same file: it has the old one's permissions, and symbolic links to it stay links.

use std::fs::{self, File, Metadata};
use std::io::{self, BufWriter, Seek, Write};
use std::path::{Path, PathBuf};

use super::temporary;
use crate::error::{Error, Result};

pub(crate) type Failure = Box<dyn std::error::Error + Send + Sync>;

/// The kinds of picture file.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Format {
    Png,
    Jpeg,
    Exr,
    Npy,
}

impl Format {
    pub(crate) fn of(path: &Path) -> Result<Self> {
        match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("png") => Ok(Self::Png),
            Some("jpg" | "jpeg") => Ok(Self::Jpeg),
            Some("exr") => Ok(Self::Exr),
            Some("npy") => Ok(Self::Npy),
            _ => Err(failure(path, "the name must end in .png, .jpg, .jpeg, .exr or .npy")),
        }
    }

    pub(crate) fn is_linear(self) -> bool {
        matches!(self, Self::Exr | Self::Npy)
    }
}

pub(crate) fn failure(path: &Path, cause: impl Into<Failure>) -> Error {
    Error::Save { path: path.to_owned(), cause: cause.into() }
}

/// A whole file that waits beside its place. It has no name, so even a process that is killed leaves nothing behind.
pub(crate) struct Staged {
    file: File,
    /// As the caller named it.
    path: PathBuf,
    /// Where that leads.
    place: PathBuf,
    /// Of what is there now.
    old: Option<Metadata>,
}

/// Has `write` fill a temporary file beside the one that `path` leads to.
pub(crate) fn stage(path: &Path, write: impl FnOnce(&mut BufWriter<&File>) -> Result<(), Failure>) -> Result<Staged> {
    let attempt = || -> Result<Staged, Failure> {
        let (place, old) = (destination(path)?, fs::metadata(path).ok());
        let file = match &old {
            Some(old) if old.is_dir() => return Err("it is a folder".into()),
            Some(old) if !old.is_file() => tempfile::tempfile()?,
            _ => tempfile::tempfile_in(folder_of(&place))?,
        };
        let mut writer = BufWriter::new(&file);
        write(&mut writer)?;
        writer.flush()?;
        drop(writer);
        Ok(Staged { file, path: path.to_owned(), place, old })
    };
    attempt().map_err(|cause| failure(path, cause))
}

/// The file that a path leads to through any symbolic links, whether or not it exists.
pub(crate) fn destination(path: &Path) -> io::Result<PathBuf> {
    /// As on Linux.
    const MAX_LINKS: usize = 40;
    let mut path = path.to_owned();
    for _ in 0..=MAX_LINKS {
        let folder = folder_of(&path);
        let folder = fs::canonicalize(folder).unwrap_or_else(|_| folder.to_owned());
        match fs::read_link(&path) {
            Ok(target) => path = folder.join(target),
            Err(_) => return Ok(folder.join(path.file_name().unwrap_or_default())),
        }
    }
    Err(io::Error::other("its symbolic links lead in a circle"))
}

impl Staged {
    /// Puts the file in its place.
    pub(crate) fn commit(self) -> Result<()> {
        self.put().map_err(|cause| failure(&self.path, cause))
    }

    fn put(&self) -> io::Result<()> {
        // A pipe or a device is written to, and never replaced.
        if self.old.as_ref().is_some_and(|old| !old.is_file()) {
            return self.copy_to(&File::options().write(true).open(&self.path)?);
        }
        let folder = folder_of(&self.place);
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

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// A number that NumPy knows.
pub(crate) trait Element: bytemuck::Pod {
    /// Its type code, without the byte order.
    const CODE: &str;
}

impl Element for f32 {
    const CODE: &str = "f4";
}

impl Element for u32 {
    const CODE: &str = "u4";
}

/// Writes an array of two or more axes in version 1.0 of NumPy's format, last axis fastest.
///
/// The crates for this bring a Python parser, and with it the need for a C compiler, which writing does not call for.
pub(crate) fn write_npy<T: Element>(mut writer: impl Write, shape: &[u32], values: &[T]) -> Result<(), Failure> {
    let order = if cfg!(target_endian = "little") { '<' } else { '>' };
    let shape = shape.iter().map(u32::to_string).collect::<Vec<_>>().join(", ");
    let header = format!("{{'descr': '{order}{}', 'fortran_order': False, 'shape': ({shape}), }}", T::CODE);
    // The magic, the version and the header's length take 10 bytes, and the values start at byte 128.
    writer.write_all(b"\x93NUMPY\x01\x00\x76\x00")?;
    writeln!(writer, "{header:117}")?;
    Ok(writer.write_all(bytemuck::cast_slice(values))?)
}

/// Samples of 16 bits have their high byte first.
pub(crate) fn write_grey_png(
    writer: impl Write,
    [width, height]: [u32; 2],
    depth: png::BitDepth,
    bytes: &[u8],
) -> Result<(), Failure> {
    let mut encoder = png::Encoder::new(writer, width, height);
    encoder.set_depth(depth);
    encoder.set_compression(png::Compression::Fast);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(bytes)?;
    Ok(writer.finish()?)
}

pub(crate) fn stage_json(path: &Path, value: &impl serde::Serialize) -> Result<Staged> {
    stage(path, |writer| Ok(serde_json::to_writer(writer, value)?))
}
