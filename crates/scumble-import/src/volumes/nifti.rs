//! NIfTI-1 and NIfTI-2 in one file, in either byte order, with or without gzip.

use std::io::Read;
use std::path::Path;

use flate2::read::MultiGzDecoder;
use glam::{DAffine3, DMat3, DMat4, DQuat, DVec3};

use super::{Grid, MILLIMETRE};
use crate::codecs::{skip, unpack};
use crate::error::{Fault, Result, ensure};
use crate::importer::Importer;
use crate::model::Model;
use crate::scalar::Scalar::{self, Float, Signed, Unsigned};

/// Where a field begins in each version, with its type.
type Field = [(usize, Scalar); 2];

const SIZES: [f64; 2] = [348.0, 540.0];
const MAGIC: [(usize, &[u8]); 2] = [(344, b"n+1"), (4, b"n+2")];
const DIMENSIONS: Field = [(40, Signed(2)), (16, Signed(8))];
const DATA_TYPE: Field = [(70, Signed(2)), (12, Signed(2))];
const SPACING: Field = [(76, Float(4)), (104, Float(8))];
const DATA_OFFSET: Field = [(108, Float(4)), (168, Signed(8))];
const RESCALE: Field = [(112, Float(4)), (176, Float(8))];
const UNITS: Field = [(123, Unsigned(1)), (500, Signed(4))];
/// Whether it has a quaternion, and whether it has a matrix.
const FORMS: Field = [(252, Signed(2)), (344, Signed(4))];
/// Three parts of the quaternion, and then its translation.
const QUATERNION: Field = [(256, Float(4)), (352, Float(8))];
const MATRIX_ROWS: Field = [(280, Float(4)), (400, Float(8))];

struct Header {
    bytes: Vec<u8>,
    /// From 0.
    version: usize,
    is_big_endian: bool,
}

impl Header {
    fn get<const N: usize>(&self, field: Field) -> [f64; N] {
        let (start, scalar) = field[self.version];
        std::array::from_fn(|i| {
            scalar.decode(&self.bytes[start + i * scalar.size()..][..scalar.size()], self.is_big_endian)
        })
    }

    fn scalar(&self) -> Result<Scalar> {
        Ok(match self.get(DATA_TYPE).map(|code| code as i32) {
            [2] => Unsigned(1),
            [4] => Signed(2),
            [8] => Signed(4),
            [16] => Float(4),
            [64] => Float(8),
            [256] => Signed(1),
            [512] => Unsigned(2),
            [768] => Unsigned(4),
            [1024] => Signed(8),
            [1280] => Unsigned(8),
            [128 | 2304] => return Err(Fault::invalid("its voxels are colours, and a volume has one number in each")),
            [code] => {
                return Err(Fault::invalid(format_args!("its voxels have the type {code}, which is no real number")));
            }
        })
    }

    /// By its matrix, or else by its quaternion, or else by its spacing alone.
    fn placement(&self) -> DAffine3 {
        let ([has_quaternion, has_matrix], [handedness, x, y, z]) = (self.get(FORMS), self.get(SPACING));
        let rows: [f64; 12] = self.get(MATRIX_ROWS);
        let matrix =
            DMat4::from_cols_array(&std::array::from_fn(|i| rows.get(i).copied().unwrap_or(f64::from(i == 15))));
        if has_matrix > 0.0 && rows != [0.0; 12] {
            return DAffine3::from_mat4(matrix.transpose());
        }
        let spacing = DVec3::new(x, y, z).map(|it| if it.is_normal() { it.abs() } else { 1.0 });
        if has_quaternion <= 0.0 {
            return DAffine3::from_scale(spacing);
        }
        let [b, c, d, x, y, z] = self.get(QUATERNION);
        // Rounding must not tilt a half turn.
        let rest = Some(1.0 - b * b - c * c - d * d).filter(|&rest| rest > 1e-7).unwrap_or(0.0);
        let turn = DMat3::from_quat(DQuat::from_xyzw(b, c, d, rest.sqrt()).normalize());
        let scale = spacing * DVec3::new(1.0, 1.0, if handedness < 0.0 { -1.0 } else { 1.0 });
        DAffine3::from_mat3_translation(turn * DMat3::from_diagonal(scale), DVec3::new(x, y, z))
    }

    fn grid(&self) -> Result<Grid> {
        let [count, sides @ ..] = self.get::<8>(DIMENSIONS);
        ensure!((1.0..=7.0).contains(&count), "it has {count} dimensions, and may have 1 to 7");
        let side = |axis: usize| if axis < count as usize { sides[axis] as u64 } else { 1 };
        let ([slope, intercept], [units]) = (self.get(RESCALE), self.get(UNITS));
        Ok(Grid {
            size: [0, 1, 2].map(side),
            frames: (3..7).map(side).fold(1, u64::saturating_mul),
            scalar: self.scalar()?,
            is_big_endian: self.is_big_endian,
            rescale: if slope.is_normal() {
                [slope, if intercept.is_finite() { intercept } else { 0.0 }]
            } else {
                [1.0, 0.0]
            },
            placement: self.placement(),
            metres_per_unit: match units as u32 & 7 {
                1 => 1.0,
                3 => 1e-6,
                _ => MILLIMETRE,
            },
            space: Some("RAS"),
        })
    }
}

pub(crate) fn read(importer: &mut Importer<'_>, path: &Path, file: &[u8]) -> Result<Model> {
    // A browser may unpack a file and keep its name.
    let from: &mut dyn Read =
        if file.starts_with(&[0x1f, 0x8b]) { &mut MultiGzDecoder::new(file) } else { &mut &*file };
    let mut bytes = unpack(from, 4, "its header", importer.budget)?;
    let fits = |&(version, is_big_endian): &(usize, bool)| Signed(4).decode(&bytes, is_big_endian) == SIZES[version];
    let form = [(0, false), (0, true), (1, false), (1, true)].into_iter().find(fits);
    let (version, is_big_endian) = form.ok_or_else(|| Fault::invalid("it does not begin as a NIfTI file does"))?;
    bytes.extend(unpack(from, SIZES[version] as u64 - 4, "its header", importer.budget)?);
    let (at, magic) = MAGIC[version];
    ensure!(bytes[at..].starts_with(magic), "it is only a header; save the header and the voxels as one .nii file");

    let header = Header { bytes, version, is_big_endian };
    let (grid, [offset]) = (header.grid()?, header.get(DATA_OFFSET));
    skip(from, (offset - SIZES[version]).max(4.0) as u64, "its header", importer.budget)?;
    let voxels = grid.unpack(from, importer.budget)?;
    grid.into_model(importer, path, voxels)
}
