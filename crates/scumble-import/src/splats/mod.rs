//! Gaussian splats, in the formats that hold nothing else. PLY and glTF have theirs read beside their meshes.

pub(crate) mod records;
#[cfg(feature = "sog")]
pub(crate) mod sog;
#[cfg(feature = "spz")]
pub(crate) mod spz;

use std::path::Path;

use glam::{DVec3, Vec3};
use rayon::prelude::*;
use scumble_scene::{Node, Splat, Splats};

use crate::error::{Result, ensure};
use crate::importer::Importer;
use crate::limits::Budget;
use crate::model::Model;
use crate::paths::stem;

/// The coefficients of each splat at degree 4, which some files have.
const OF_DEGREE_4: usize = 24;

/// The colour that a coefficient of the constant harmonic stands for.
pub(crate) fn base_color(coefficient: Vec3) -> Vec3 {
    0.5 + Splat::CONSTANT_HARMONIC * coefficient
}

/// The opacity that a trainer's number stands for.
pub(crate) fn logistic(number: f32) -> f32 {
    (1.0 + (-number).exp()).recip()
}

/// A unit quaternion from the three parts that are not its largest, which goes at `place`.
pub(crate) fn with_largest(others: Vec3, place: usize) -> [f32; 4] {
    let mut parts = others.extend((1.0 - others.length_squared()).max(0.0).sqrt()).to_array();
    parts[place..].rotate_right(1);
    parts
}

/// From the order of the reference implementation.
pub(crate) fn w_last([w, x, y, z]: [f32; 4]) -> [f32; 4] {
    [x, y, z, w]
}

/// A file's splats, and whether they had harmonics above degree 3.
pub(crate) struct Decoded {
    pub splats: Splats,
    is_cut: bool,
}

impl Decoded {
    /// Makes `count` splats on all cores, with `each` coefficients besides their colours.
    pub fn new(
        budget: &Budget,
        (count, splat): (usize, impl Fn(usize) -> Splat + Sync + Send),
        (each, coefficient): (usize, impl Fn(usize, usize) -> Vec3 + Sync + Send),
    ) -> Result<Self> {
        let is_cut = each == OF_DEGREE_4;
        ensure!(
            is_cut || Splats::HARMONICS.contains(&each),
            "its harmonics have {each} coefficients, which fit no degree"
        );
        let kept = each.min(Splats::HARMONICS[3]);
        budget.spend_on::<(Splat, Vec3)>(count)?;
        budget.spend_on::<Vec3>(count.saturating_mul(kept))?;
        let splats: Vec<Splat> = (0..count).into_par_iter().with_min_len(4096).map(splat).collect();
        let harmonics =
            (0..count * kept).into_par_iter().with_min_len(1 << 14).map(|i| coefficient(i / kept, i % kept));
        Ok(Self { splats: Splats::new(splats).with_harmonics(harmonics.collect::<Vec<_>>()), is_cut })
    }

    /// Warns of what will not show.
    pub fn report(self, importer: &mut Importer<'_>, path: &Path) -> Splats {
        if self.is_cut {
            importer.warn(path, "its harmonics of degree 4 are left out");
        }
        match self.splats.splats().par_iter().filter(|splat| !splat.is_finite()).count() {
            _ if self.splats.is_empty() => importer.warn(path, "it has no splats"),
            0 => {}
            lost => importer
                .warn(path, format_args!("splats with a number that is not finite are not drawn; it has {lost}")),
        }
        self.splats
    }

    /// A model of one node, which lies at the point that the splats are measured from.
    pub fn into_model(self, importer: &mut Importer<'_>, path: &Path, origin: DVec3) -> Model {
        let mut model = Model::new(path);
        model.add(None, Node::splats(self.report(importer, path)).named(stem(path)).at(origin));
        model
    }
}
