//! Writes many frames, with three stages at work at once: the caller's thread records a frame while the GPU draws the
//! one before it, and earlier ones are decoded, encoded and written on a thread each.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread::JoinHandle;

use scumble_scene::{Scene, View};

use super::file::{self, Format, Staged};
use super::{Headless, Image, LinearImage, labels};
use crate::error::{Result, Warning};
use crate::gpu::Ticket;
use crate::pick::{IdKind, Labels};

/// Frames that are being written hold at most about this many pixels in all, or a gigabyte, unless one alone does.
const PIXELS_IN_PROGRESS: usize = 16 << 20;

/// The files that one frame is written to.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct FrameFiles {
    /// The picture, as [`Headless::render_to_file`] writes it.
    pub color: Option<PathBuf>,
    /// Any number of images of ids, as [`Labels::save_ids`] writes them.
    pub ids: Vec<(IdKind, PathBuf)>,
    /// As [`Labels::save_depths`] writes it.
    pub depths: Option<PathBuf>,
    /// As [`Labels::save_normals`] writes it.
    pub normals: Option<PathBuf>,
    /// Leaves out the `.json` beside each file of ids. It has a line for every drawable node, in view or not.
    pub omit_legends: bool,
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

    /// Sets whether the `.json` beside each file of ids is left out.
    #[must_use]
    pub fn omit_legends(self, omit_legends: bool) -> Self {
        Self { omit_legends, ..self }
    }

    /// Every file that is written, the `.json` beside each file of ids included.
    pub fn paths(&self) -> Vec<PathBuf> {
        let legends = self.legends().map(|(_, path)| path);
        self.color.iter().chain(self.arrays()).cloned().chain(legends).collect()
    }

    /// Fails if a name has the wrong extension, or two are the same.
    pub fn check(&self) -> Result<()> {
        self.color.iter().try_for_each(Headless::check_file_name)?;
        self.arrays().try_for_each(|path| labels::check_name(path))?;
        let paths = self.paths();
        let absolute = |path: &Path| std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
        match paths
            .iter()
            .enumerate()
            .find(|&(i, path)| paths[..i].iter().any(|other| absolute(other) == absolute(path)))
        {
            Some((_, path)) => Err(file::failure(path, "two outputs have this name")),
            None => Ok(()),
        }
    }

    fn legends(&self) -> impl Iterator<Item = (IdKind, PathBuf)> {
        self.ids.iter().filter(|_| !self.omit_legends).map(|(kind, path)| (*kind, labels::legend_path(path)))
    }

    fn arrays(&self) -> impl Iterator<Item = &PathBuf> {
        self.ids.iter().map(|(_, path)| path).chain(&self.depths).chain(&self.normals)
    }
}

enum Picture {
    Display(Ticket<Image>),
    Linear(Ticket<LinearImage>),
}

/// A frame that has been submitted.
struct Frame {
    files: FrameFiles,
    picture: Option<Picture>,
    labels: Option<Ticket<Labels>>,
    legends: Vec<(PathBuf, Arc<str>)>,
    pixels: usize,
    submission: wgpu::SubmissionIndex,
}

impl Frame {
    /// No file takes its place until all of the frame's are written.
    fn save(self) -> Result<()> {
        let Self { files, picture, labels, legends, .. } = self;
        let mut staged = Vec::new();
        if let Some((picture, path)) = picture.zip(files.color) {
            staged.push(match picture {
                Picture::Display(ticket) => ticket.take()?.stage(&path)?,
                Picture::Linear(ticket) => ticket.take()?.stage(&path)?,
            });
        }
        if let Some(labels) = labels.map(Ticket::take).transpose()? {
            for (kind, path) in &files.ids {
                staged.push(labels.stage_ids(path, *kind)?);
            }
            for (path, legend) in &legends {
                staged.push(labels::stage_legend(path, legend)?);
            }
            staged.extend(files.depths.map(|path| labels.stage_depths(&path)).transpose()?);
            staged.extend(files.normals.map(|path| labels.stage_normals(&path)).transpose()?);
        }
        staged.into_iter().try_for_each(Staged::commit)
    }
}

/// Renders frames to files, overlapping the GPU's work with read-back and encoding. [`Headless::frame_writer`] makes one.
///
/// The scene may change between frames. A frame's files appear together, each of them whole.
///
/// ```no_run
/// # use scumble::*;
/// # fn dataset(scene: &Scene, cameras: &[Camera]) -> Result<()> {
/// let mut renderer = Headless::new()?;
/// let mut writer = renderer.frame_writer();
/// for (i, &camera) in cameras.iter().enumerate() {
///     let files = FrameFiles::new().color(format!("{i}.png")).ids(IdKind::ClassLabel, format!("{i}.npy"));
///     writer.write(scene, &View::new(camera, [640, 480]), files)?;
/// }
/// writer.finish()
/// # }
/// ```
#[must_use = "errors of the last frames are seen only by calling `finish`"]
pub struct FrameWriter<'a> {
    headless: &'a mut Headless,
    drawing: Option<Frame>,
    /// The oldest first.
    saving: VecDeque<JoinHandle<Result<()>>>,
    threads: usize,
    /// The legends that hold for a scene's identity and version.
    legends: ([u64; 2], Vec<(IdKind, Arc<str>)>),
}

impl Headless {
    /// Starts writing a series of frames.
    pub fn frame_writer(&mut self) -> FrameWriter<'_> {
        let threads = std::thread::available_parallelism().map_or(1, usize::from);
        FrameWriter { headless: self, drawing: None, saving: VecDeque::new(), threads, legends: Default::default() }
    }
}

impl FrameWriter<'_> {
    /// Submits a frame, and returns without waiting for its files. An error may be that of an earlier frame.
    pub fn write(&mut self, scene: &Scene, view: &View, files: FrameFiles) -> Result<()> {
        files.check()?;
        let linear = files.color.as_deref().map(Format::of).transpose()?.map(Format::is_linear);
        let ((picture, labels), submission) = self.headless.submit(|headless, encoder| {
            let picture = match linear {
                Some(true) => Some(Picture::Linear(headless.record_linear_image(encoder, scene, view)?)),
                Some(false) => Some(Picture::Display(headless.record_image(encoder, scene, view)?)),
                None => None,
            };
            let labels = files.arrays().next().map(|_| headless.renderer.labels(encoder, scene, view));
            Ok((picture, labels.transpose()?))
        })?;
        let legends = files.legends().map(|(kind, path)| (path, self.legend(scene, kind))).collect();
        let pixels = view.size[0] as usize * view.size[1] as usize;
        let previous = self.drawing.replace(Frame { files, picture, labels, legends, pixels, submission });
        previous.map_or(Ok(()), |frame| self.start_saving(frame))
    }

    /// The warnings of all frames since this was last called.
    pub fn take_warnings(&mut self) -> Vec<Warning> {
        self.headless.take_warnings()
    }

    /// Waits until every frame is written, and returns the first error. Dropping the writer waits too.
    pub fn finish(mut self) -> Result<()> {
        self.drain()
    }

    fn legend(&mut self, scene: &Scene, kind: IdKind) -> Arc<str> {
        let (state, legends) = &mut self.legends;
        if std::mem::replace(state, [scene.identity(), scene.version()]) != *state {
            legends.clear();
        }
        let known = legends.iter().find(|(known, _)| *known == kind).map(|(_, legend)| legend.clone());
        known.unwrap_or_else(|| {
            legends.push_mut((kind, labels::legend(scene, scene.pick_table(), kind).into())).1.clone()
        })
    }

    fn start_saving(&mut self, frame: Frame) -> Result<()> {
        self.headless.wait(frame.submission.clone())?;
        let most = (PIXELS_IN_PROGRESS / frame.pixels.max(1)).clamp(1, self.threads);
        let mut outcome = Ok(());
        while self.saving.len() >= most || self.saving.front().is_some_and(JoinHandle::is_finished) {
            outcome = outcome.and(self.join_oldest());
        }
        self.saving.push_back(std::thread::spawn(|| frame.save()));
        outcome
    }

    fn join_oldest(&mut self) -> Result<()> {
        let joined = self.saving.pop_front().map_or(Ok(Ok(())), JoinHandle::join);
        joined.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }

    fn drain(&mut self) -> Result<()> {
        let mut outcome = self.drawing.take().map_or(Ok(()), |frame| self.start_saving(frame));
        while !self.saving.is_empty() {
            outcome = outcome.and(self.join_oldest());
        }
        outcome
    }
}

impl Drop for FrameWriter<'_> {
    fn drop(&mut self) {
        if let Err(error) = self.drain() {
            tracing::error!("{error}");
        }
    }
}

impl std::fmt::Debug for FrameWriter<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("FrameWriter").finish_non_exhaustive()
    }
}
