//! Labels as files: NumPy arrays or 16-bit PNGs, and beside each array of ids its [`legend`].

use std::path::Path;

use scumble_scene::Scene;

use super::file::{self, Format, Staged};
use super::legend;
use crate::error::Result;
use crate::query::{IdKind, Labels};

/// The steps of a 16-bit depth in each unit, unless others are asked for: millimetres.
pub(super) const DEPTH_STEPS: u32 = 1000;

impl Labels {
    /// Writes the ids as a NumPy array of height × width or, by the file's extension, a 16-bit PNG, and a `.json` of the same name that maps each id to an object
    /// with the `name` of its node in `scene`. Both are written whole or not at all.
    ///
    /// If that `.json` exists and is not such a legend, it is kept, and the legend's name ends in `.legend.json`. A legend
    /// of more than 1 GiB is an error; [`FrameFiles`](crate::FrameFiles) can allow more, or leave it out.
    pub fn save_ids(&self, path: impl AsRef<Path>, kind: IdKind, scene: &Scene) -> Result<()> {
        let ids = self.stage_ids(path.as_ref(), kind)?;
        let (legend_path, warning) = legend::place(path.as_ref())?;
        if let Some(warning) = warning {
            tracing::warn!("{warning}");
        }
        let text = legend::text(scene, self.table(), kind, legend::DEFAULT_MAX_BYTES);
        let legend = legend::stage(&legend_path, &text.map_err(|cause| file::failure(&legend_path, cause))?)?;
        ids.commit()?;
        legend.commit()
    }

    /// Writes the depths as a NumPy array of height × width, whole or not at all. A `.png` has them in 16 bits, as thousandths of
    /// a unit, with 0 for nothing and for what is out of that range.
    pub fn save_depths(&self, path: impl AsRef<Path>) -> Result<()> {
        self.stage_lengths(path.as_ref(), &self.depths(), DEPTH_STEPS)?.commit()
    }

    /// Writes the normals as a NumPy array of height × width × 3, whole or not at all.
    pub fn save_normals(&self, path: impl AsRef<Path>) -> Result<()> {
        self.stage_normals(path.as_ref())?.commit()
    }

    pub(super) fn stage_ids(&self, path: &Path, kind: IdKind) -> Result<Staged> {
        let ids = self.ids(kind);
        if !is_png(path) {
            return self.stage(path, &[], &ids);
        }
        let narrow = |id| u16::try_from(id).map_err(|_| format!("id {id} does not fit a 16-bit PNG; write a .npy"));
        self.stage_png(
            path,
            ids.into_iter().map(narrow).collect::<Result<_, _>>().map_err(|it| file::failure(path, it))?,
        )
    }

    pub(super) fn stage_lengths(&self, path: &Path, lengths: &[f32], steps: u32) -> Result<Staged> {
        if !is_png(path) {
            return self.stage(path, &[], lengths);
        }
        let narrow = |length: &f32| u16::try_from((f64::from(*length) * f64::from(steps)).round() as i64).unwrap_or(0);
        self.stage_png(path, lengths.iter().map(narrow).collect())
    }

    fn stage_png(&self, path: &Path, values: Vec<u16>) -> Result<Staged> {
        let bytes = Vec::from_iter(values.into_iter().flat_map(u16::to_be_bytes));
        file::stage(path, |writer| file::write_grey_png(writer, self.size(), png::BitDepth::Sixteen, &bytes))
    }

    pub(super) fn stage_normals(&self, path: &Path) -> Result<Staged> {
        self.stage(path, &[3], self.normals().as_flattened())
    }

    pub(super) fn stage<T: file::Element>(&self, path: &Path, channels: &[u32], values: &[T]) -> Result<Staged> {
        check_name(path, false)?;
        let [width, height] = self.size();
        file::stage(path, |writer| file::write_npy(writer, &[&[height, width], channels].concat(), values))
    }
}

fn is_png(path: &Path) -> bool {
    matches!(Format::of(path), Ok(Format::Png))
}

/// Labels with one channel `may_be_png`.
pub(super) fn check_name(path: &Path, may_be_png: bool) -> Result<()> {
    match Format::of(path) {
        Ok(Format::Npy) => Ok(()),
        Ok(Format::Png) if may_be_png => Ok(()),
        _ if may_be_png => Err(file::failure(path, "the name must end in .npy, or in .png for 16 bits")),
        _ => Err(file::failure(path, "these labels are a NumPy array, so the name must end in .npy")),
    }
}
