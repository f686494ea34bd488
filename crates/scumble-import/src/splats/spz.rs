//! Niantic's SPZ: a table for each attribute, in fixed point. Versions 1 to 3 are one gzip stream, and version 4 has a Zstandard
//! stream for each table.

use std::f32::consts::FRAC_1_SQRT_2;
use std::io::Read;
use std::path::Path;

use flate2::read::GzDecoder;
use glam::{DVec3, Vec3};
use rayon::prelude::*;
use scumble_scene::Splat;

use super::{Decoded, base_color, with_largest};
use crate::codecs::{guarded, unpack};
use crate::error::{ErrorKind, Fault, Result, ensure};
use crate::importer::Importer;
use crate::limits::Budget;
use crate::model::Model;
use crate::scalar::Scalar;

const MAGIC: &[u8] = b"NGSP";
const IS_ANTIALIASED: u8 = 1;
/// What the coefficients of colours were multiplied by.
const COLOR_SCALE: f32 = 0.15;

struct Header {
    version: u32,
    count: usize,
    /// Of each splat's harmonics.
    coefficients: usize,
    fraction_bits: u8,
    flags: u8,
}

impl Header {
    fn read(from: &mut dyn Read, budget: &Budget) -> Result<Self> {
        let bytes = unpack(from, 16, "its header", budget)?;
        ensure!(bytes.starts_with(MAGIC), "it does not begin with \"NGSP\"");
        let [version, count] = [4, 8].map(|at| Scalar::Unsigned(4).decode(&bytes[at..at + 4], false) as u32);
        if !(1..=4).contains(&version) {
            return Err(Fault::new(ErrorKind::Version, format_args!("this is SPZ {version}; only 1 to 4 are read")));
        }
        let coefficients = (usize::from(bytes[12]) + 1).pow(2) - 1;
        Ok(Self { version, count: count as usize, coefficients, fraction_bits: bytes[13], flags: bytes[14] })
    }

    /// The names of its tables, each with its bytes.
    fn tables(&self) -> [(&'static str, u64); 6] {
        let (position, rotation) = (if self.version == 1 { 6 } else { 9 }, if self.version < 3 { 3 } else { 4 });
        let widths = [
            ("its positions", position),
            ("its opacities", 1),
            ("its colours", 3),
            ("its scales", 3),
            ("its rotations", rotation),
            ("its harmonics", 3 * self.coefficients as u64),
        ];
        widths.map(|(name, width)| (name, width * self.count as u64))
    }
}

/// The tables of version 4. Those that are empty have no stream.
fn streams(file: &[u8], header: &Header, budget: &Budget) -> Result<Vec<Vec<u8>>> {
    let part = |start: usize, length: usize| {
        file.get(start..start.saturating_add(length))
            .ok_or_else(|| Fault::new(ErrorKind::Truncated, "the file is cut short"))
    };
    let number =
        |at: usize, size: usize| part(at, size).map(|bytes| Scalar::Unsigned(size).decode(bytes, false) as usize);
    let (count, mut entry) = (number(15, 1)?, number(16, 4)?);
    let (mut start, mut packed) = (entry.saturating_add(16 * count), Vec::new());
    for (name, size) in header.tables() {
        let length = if size == 0 { 0 } else { number(entry, 8)? };
        ensure!(size == 0 || number(entry + 8, 8)? as u64 == size, "{name} do not have the size that its header gives");
        packed.push((name, size, part(start, length)?));
        (start, entry) = (start + length, entry + if size == 0 { 0 } else { 16 });
    }
    let table = |(name, size, stream): (&str, u64, &[u8])| match size {
        0 => Ok(Vec::new()),
        _ => guarded(|| {
            let damaged = |error| Fault::invalid(format_args!("{name} cannot be unpacked ({error})"));
            unpack(&mut ruzstd::StreamingDecoder::new(stream).map_err(damaged)?, size, name, budget)
        }),
    };
    packed.into_par_iter().map(table).collect()
}

pub(crate) fn decode(file: &[u8], budget: &Budget) -> Result<Decoded> {
    let is_plain = file.starts_with(MAGIC);
    let from: &mut dyn Read = if is_plain { &mut &*file } else { &mut GzDecoder::new(file) };
    let header = Header::read(from, budget)?;
    let tables = match header.version {
        4 if is_plain => streams(file, &header, budget)?,
        _ => header.tables().into_iter().map(|(name, size)| unpack(from, size, name, budget)).collect::<Result<_>>()?,
    };
    let three = |table: usize, index: usize| Vec3::from(tables[table].as_chunks::<3>().0[index].map(f32::from));
    let (scalar, unit) = match header.version {
        1 => (Scalar::Float(2), 1.0),
        _ => (Scalar::Signed(3), 0.5f64.powi(header.fraction_bits.into())),
    };
    let coordinate =
        |index: usize| (scalar.decode(&tables[0][index * scalar.size()..][..scalar.size()], false) * unit) as f32;
    let rotation = |index: usize| {
        if header.version < 3 {
            return with_largest(three(4, index) / 127.5 - 1.0, 3);
        }
        let bits = u32::from_le_bytes(tables[4].as_chunks().0[index]);
        let part = |shift: u32| (bits >> shift & 511) as f32 / if bits >> shift & 512 == 0 { 511.0 } else { -511.0 };
        with_largest(Vec3::from([20, 10, 0].map(part)) * FRAC_1_SQRT_2, (bits >> 30) as usize)
    };
    let splat = |index: usize| Splat {
        position: Vec3::from([0, 1, 2].map(|axis| coordinate(3 * index + axis))),
        scale: (three(3, index) / 16.0 - 10.0).exp(),
        rotation: rotation(index),
        color: base_color((three(2, index) / 255.0 - 0.5) / COLOR_SCALE),
        opacity: f32::from(tables[1][index]) / 255.0,
    };
    let coefficient = |index: usize, number: usize| three(5, index * header.coefficients + number) / 128.0 - 1.0;
    let mut decoded = Decoded::new(budget, (header.count, splat), (header.coefficients, coefficient))?;
    decoded.splats.antialiased = header.flags & IS_ANTIALIASED != 0;
    Ok(decoded)
}

pub(crate) fn read(importer: &mut Importer<'_>, path: &Path, file: &[u8]) -> Result<Model> {
    Ok(decode(file, importer.budget)?.into_model(importer, path, DVec3::ZERO))
}
