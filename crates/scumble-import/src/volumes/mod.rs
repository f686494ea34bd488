//! Volumes. Each format says how its numbers are laid out and where they lie, and they become one node in metres.

pub(crate) mod nifti;
pub(crate) mod nrrd;

use std::io::Read;
use std::path::Path;

use glam::{DAffine3, DMat3, DVec3};
use rayon::prelude::*;
use scumble_scene::{Metadata, Node, ScalarValues, UpAxis, Volume, Voxels};

use crate::codecs::unpack;
use crate::error::{ErrorKind, Fault, Result, ensure};
use crate::importer::Importer;
use crate::limits::Budget;
use crate::model::Model;
use crate::paths::stem;
use crate::scalar::Scalar;

/// The unit of a file that states none.
const MILLIMETRE: f64 = 1e-3;

/// What a header says.
struct Grid {
    size: [u64; 3],
    /// How many such grids follow one another.
    frames: u64,
    scalar: Scalar,
    is_big_endian: bool,
    /// The slope and the intercept.
    rescale: [f64; 2],
    /// From indices to centres, in the file's unit.
    placement: DAffine3,
    metres_per_unit: f64,
    /// Towards which side of a patient each axis points, as in "RAS".
    space: Option<&'static str>,
}

impl Grid {
    fn count(&self) -> Result<usize> {
        let ([x, y, z], most) = (self.size, Voxels::MAX_COUNT);
        let count = x.saturating_mul(y).saturating_mul(z);
        ensure!(count > 0, "it is {x} × {y} × {z}, and so has no voxels");
        match count <= most {
            true => Ok(count as usize),
            false => Err(Fault::new(
                ErrorKind::Limit,
                format_args!("it is {x} × {y} × {z}, past the limit of {most} voxels"),
            )),
        }
    }

    /// The bytes of its first frame.
    fn unpack(&self, from: &mut dyn Read, budget: &Budget) -> Result<Vec<u8>> {
        unpack(from, self.count()? as u64 * self.scalar.size() as u64, "its voxels", budget)
    }

    /// The values in the least type that holds them, and what to add to those.
    fn values(&self, bytes: Vec<u8>, budget: &Budget) -> Result<(ScalarValues, f64)> {
        if self.scalar == Scalar::Unsigned(1) {
            return Ok((bytes.into(), 0.0));
        }
        budget.spend(bytes.len() as u64 * if self.scalar == Scalar::Float(2) { 2 } else { 1 })?;
        let all = || {
            bytes
                .par_chunks(self.scalar.size())
                .with_min_len(1 << 16)
                .map(|it| self.scalar.decode(it, self.is_big_endian))
        };
        Ok(match self.scalar {
            Scalar::Signed(1) => (all().map(|it| (it + 128.0) as u8).collect::<Vec<_>>().into(), -128.0),
            Scalar::Signed(2) => (all().map(|it| (it + 32768.0) as u16).collect::<Vec<_>>().into(), -32768.0),
            Scalar::Unsigned(2) => (all().map(|it| it as u16).collect::<Vec<_>>().into(), 0.0),
            _ if all().all(|it| f64::from(it as f32) == it || it.is_nan()) => {
                (all().map(|it| it as f32).collect::<Vec<_>>().into(), 0.0)
            }
            _ => (all().collect::<Vec<_>>().into(), 0.0),
        })
    }

    fn into_model(self, importer: &mut Importer<'_>, path: &Path, bytes: Vec<u8>) -> Result<Model> {
        if self.frames > 1 {
            importer.warn(path, format_args!("only the first of its {} frames is read", self.frames));
        }
        let ((values, offset), [slope, intercept]) = (self.values(bytes, importer.budget)?, self.rescale);
        let mut placement = DAffine3::from_scale(DVec3::splat(self.metres_per_unit)) * self.placement;
        // A single slice may have no thickness.
        if self.size[2] == 1 && placement.z_axis == DVec3::ZERO {
            let DMat3 { x_axis, y_axis, .. } = placement.matrix3;
            placement.z_axis = x_axis.cross(y_axis).normalize_or_zero() * x_axis.length();
        }
        let is_placed = placement.is_finite() && placement.matrix3.determinant().is_normal();
        ensure!(is_placed, "its spacing and orientation leave its voxels no finite size");
        let voxels = Voxels::new(self.size.map(|side| side as u32), values)?.rescale(slope, intercept + slope * offset);
        let mut model = Model::new(path);
        (model.up, model.metres_per_unit) = (self.space.map(|_| UpAxis::Z), Some(self.metres_per_unit));
        model.metadata = self.space.into_iter().fold(Metadata::new(), |all, space| all.with("space", space));
        let name = stem(path);
        model.add(None, Node::volume(Volume::new(voxels.placement(placement))).named(name.trim_end_matches(".nii")));
        Ok(model)
    }
}
