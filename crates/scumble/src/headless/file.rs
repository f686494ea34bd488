//! Writes output files whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, Seek, Write};
use std::path::{Path, PathBuf};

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
    path: PathBuf,
}

/// Has `write` fill a temporary file beside `path`.
pub(crate) fn stage(path: &Path, write: impl FnOnce(&mut BufWriter<&File>) -> Result<(), Failure>) -> Result<Staged> {
    let attempt = || -> Result<Staged, Failure> {
        if path.is_dir() {
            return Err("it is a folder".into());
        }
        let file = tempfile::tempfile_in(folder_of(path))?;
        let mut writer = BufWriter::new(&file);
        write(&mut writer)?;
        writer.flush()?;
        drop(writer);
        Ok(Staged { file, path: path.to_owned() })
    };
    attempt().map_err(|cause| failure(path, cause))
}

impl Staged {
    /// Puts the file in its place.
    pub(crate) fn commit(self) -> Result<()> {
        // Only a file with a name can replace another in one step.
        let named = tempfile::Builder::new().prefix(".scumble-").make_in(folder_of(&self.path), |name| self.name(name));
        named.and_then(|named| Ok(named.persist(&self.path)?)).map_err(|cause| failure(&self.path, cause))
    }

    /// Gives the file a name or, where the system cannot, makes a copy that has it.
    fn name(&self, name: &Path) -> io::Result<()> {
        #[cfg(target_os = "linux")]
        {
            use rustix::fs::{AtFlags, CWD, linkat};
            let nameless = format!("/proc/self/fd/{}", std::os::fd::AsRawFd::as_raw_fd(&self.file));
            if linkat(CWD, nameless, CWD, name, AtFlags::SYMLINK_FOLLOW).is_ok() {
                return Ok(());
            }
        }
        (&self.file).rewind()?;
        io::copy(&mut &self.file, &mut File::create_new(name)?).map(drop).inspect_err(|_| _ = fs::remove_file(name))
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
