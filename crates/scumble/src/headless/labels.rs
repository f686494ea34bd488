//! Labels as files: NumPy arrays, and beside each array of ids its [`legend`].

use std::path::Path;

use scumble_scene::Scene;

use super::file::{self, Format, Staged};
use super::legend;
use crate::error::Result;
use crate::query::{IdKind, Labels};

impl Labels {
    /// Writes the ids as a NumPy array of height × width, and a `.json` of the same name that maps each id to an object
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

    /// Writes the depths as a NumPy array of height × width, whole or not at all.
    pub fn save_depths(&self, path: impl AsRef<Path>) -> Result<()> {
        self.stage_depths(path.as_ref())?.commit()
    }

    /// Writes the normals as a NumPy array of height × width × 3, whole or not at all.
    pub fn save_normals(&self, path: impl AsRef<Path>) -> Result<()> {
        self.stage_normals(path.as_ref())?.commit()
    }

    pub(super) fn stage_ids(&self, path: &Path, kind: IdKind) -> Result<Staged> {
        self.stage(path, &[], &self.ids(kind))
    }

    pub(super) fn stage_depths(&self, path: &Path) -> Result<Staged> {
        self.stage(path, &[], &self.depths())
    }

    pub(super) fn stage_normals(&self, path: &Path) -> Result<Staged> {
        self.stage(path, &[3], self.normals().as_flattened())
    }

    fn stage<T: file::Element>(&self, path: &Path, channels: &[u32], values: &[T]) -> Result<Staged> {
        check_name(path)?;
        let [width, height] = self.size();
        file::stage(path, |writer| file::write_npy(writer, &[&[height, width], channels].concat(), values))
    }
}

pub(super) fn check_name(path: &Path) -> Result<()> {
    match Format::of(path) {
        Ok(Format::Npy) => Ok(()),
        _ => Err(file::failure(path, "labels are NumPy arrays, so the name must end in .npy")),
    }
}
