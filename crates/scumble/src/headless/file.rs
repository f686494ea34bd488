//! The kinds of output file, and the encoders of the plainest.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;

use scumble_import::output;
pub(crate) use scumble_import::output::{Failure, destination};

use crate::error::{Error, Result};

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

/// A whole file that waits beside its place.
pub(crate) struct Staged(output::Staged);

pub(crate) fn stage(path: &Path, write: impl FnOnce(&mut BufWriter<&File>) -> Result<(), Failure>) -> Result<Staged> {
    output::stage(path, write).map(Staged).map_err(|cause| failure(path, cause))
}

impl Staged {
    /// Puts the file in its place.
    pub(crate) fn commit(self) -> Result<()> {
        self.0.commit().map_err(|cause| failure(self.0.path(), cause))
    }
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
