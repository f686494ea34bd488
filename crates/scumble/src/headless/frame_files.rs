//! The names of the files that one frame is written to.

use std::collections::HashSet;
use std::path::PathBuf;

use scumble_scene::Motion;

use super::file::{self, Format};
use super::{labels, legend};
use crate::error::Result;
use crate::query::IdKind;

/// The files that one frame is written to.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct FrameFiles {
    /// The picture, as [`Headless::render_to_file`](crate::Headless::render_to_file) writes it.
    pub color: Option<PathBuf>,
    /// Any number of images of ids, as [`Labels::save_ids`](crate::Labels::save_ids) writes them.
    pub ids: Vec<(IdKind, PathBuf)>,
    /// As [`Labels::save_depths`](crate::Labels::save_depths) writes it.
    pub depths: Option<PathBuf>,
    /// As [`Labels::save_normals`](crate::Labels::save_normals) writes it.
    pub normals: Option<PathBuf>,
    /// [`Labels::distances`](crate::Labels::distances), in the form of depths.
    pub distances: Option<PathBuf>,
    /// [`Labels::positions`](crate::Labels::positions), as a NumPy array.
    pub positions: Option<PathBuf>,
    /// [`Labels::camera_normals`](crate::Labels::camera_normals), as a NumPy array.
    pub camera_normals: Option<PathBuf>,
    /// [`Labels::flow`](crate::Labels::flow) for each of any number of motions, as a NumPy array.
    pub flows: Vec<(Motion, PathBuf)>,
    /// [`Headless::albedo`](crate::Headless::albedo), as a PNG or a JPEG.
    pub albedo: Option<PathBuf>,
    /// The steps in each unit of a depth or a distance in a PNG; `None` for 1,000.
    pub depth_steps: Option<u32>,
    /// Leaves out the `.json` beside each file of ids. It has a line for every drawable node, in view or not.
    pub omit_legends: bool,
    /// The most that the legends may take together; `None` for 1 GiB. Each line repeats the names of a node's ancestors.
    pub max_legend_bytes: Option<u64>,
}

impl FrameFiles {
    /// No files.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the picture's file.
    #[must_use]
    pub fn color(self, path: impl Into<PathBuf>) -> Self {
        Self { color: Some(path.into()), ..self }
    }

    /// Adds a file of ids.
    #[must_use]
    pub fn ids(mut self, kind: IdKind, path: impl Into<PathBuf>) -> Self {
        self.ids.push((kind, path.into()));
        self
    }

    /// Sets the file of depths.
    #[must_use]
    pub fn depths(self, path: impl Into<PathBuf>) -> Self {
        Self { depths: Some(path.into()), ..self }
    }

    /// Sets the file of normals.
    #[must_use]
    pub fn normals(self, path: impl Into<PathBuf>) -> Self {
        Self { normals: Some(path.into()), ..self }
    }

    /// Sets the file of distances.
    #[must_use]
    pub fn distances(self, path: impl Into<PathBuf>) -> Self {
        Self { distances: Some(path.into()), ..self }
    }

    /// Sets the file of positions.
    #[must_use]
    pub fn positions(self, path: impl Into<PathBuf>) -> Self {
        Self { positions: Some(path.into()), ..self }
    }

    /// Sets the file of normals in the camera's frame.
    #[must_use]
    pub fn camera_normals(self, path: impl Into<PathBuf>) -> Self {
        Self { camera_normals: Some(path.into()), ..self }
    }

    /// Sets the file of albedo.
    #[must_use]
    pub fn albedo(self, path: impl Into<PathBuf>) -> Self {
        Self { albedo: Some(path.into()), ..self }
    }

    /// Adds a file of optical flow.
    #[must_use]
    pub fn flow(mut self, motion: Motion, path: impl Into<PathBuf>) -> Self {
        self.flows.push((motion, path.into()));
        self
    }

    /// Sets the steps in each unit of a depth or a distance in a PNG.
    #[must_use]
    pub fn depth_steps(self, steps: u32) -> Self {
        Self { depth_steps: Some(steps), ..self }
    }

    /// Sets whether the `.json` beside each file of ids is left out.
    #[must_use]
    pub fn omit_legends(self, omit_legends: bool) -> Self {
        Self { omit_legends, ..self }
    }

    /// Sets the most that the legends may take together.
    #[must_use]
    pub fn max_legend_bytes(self, bytes: u64) -> Self {
        Self { max_legend_bytes: Some(bytes), ..self }
    }

    /// Every file that is written, the legend beside each file of ids included. A legend's name depends on what is on
    /// disk: see [`Labels::save_ids`](crate::Labels::save_ids).
    pub fn paths(&self) -> Vec<PathBuf> {
        let place = |ids: &PathBuf| legend::place(ids).map_or_else(|_| legend::usual_path(ids), |(path, _)| path);
        self.named().cloned().chain(self.with_legends().map(|(_, ids)| place(ids))).collect()
    }

    /// Fails if a name has the wrong extension, or two lead to the same file.
    pub fn check(&self) -> Result<()> {
        self.color.iter().try_for_each(|path| Format::of(path).map(drop))?;
        if let Some(path) =
            self.albedo.as_ref().filter(|path| !matches!(Format::of(path), Ok(Format::Png | Format::Jpeg)))
        {
            return Err(file::failure(path, "albedo is a picture, so the name must end in .png, .jpg or .jpeg"));
        }
        self.scalars().try_for_each(|path| labels::check_name(path, true))?;
        self.vectors().try_for_each(|path| labels::check_name(path, false))?;
        self.check_distinct(self.with_legends().map(|(_, ids)| legend::usual_path(ids)))
    }

    pub(super) fn check_distinct(&self, legends: impl Iterator<Item = PathBuf>) -> Result<()> {
        let mut places = HashSet::new();
        for path in self.named().cloned().chain(legends) {
            if file::destination(&path).is_ok_and(|place| !places.insert(place)) {
                return Err(file::failure(&path, "two outputs have this name"));
            }
        }
        Ok(())
    }

    /// The files of ids that get a legend.
    pub(super) fn with_legends(&self) -> impl Iterator<Item = &(IdKind, PathBuf)> {
        self.ids.iter().filter(|_| !self.omit_legends)
    }

    /// The files that the caller has named.
    fn named(&self) -> impl Iterator<Item = &PathBuf> {
        self.color.iter().chain(&self.albedo).chain(self.arrays())
    }

    /// Those that are made from labels.
    pub(super) fn arrays(&self) -> impl Iterator<Item = &PathBuf> {
        self.scalars().chain(self.vectors())
    }

    fn scalars(&self) -> impl Iterator<Item = &PathBuf> {
        self.ids.iter().map(|(_, path)| path).chain(&self.depths).chain(&self.distances)
    }

    fn vectors(&self) -> impl Iterator<Item = &PathBuf> {
        let flows = self.flows.iter().map(|(_, path)| path);
        self.normals.iter().chain(&self.camera_normals).chain(&self.positions).chain(flows)
    }
}
