//! Writes many frames, with three stages at work at once: the caller's thread records a frame while the GPU draws the
//! one before it, and earlier ones are decoded, encoded and written on a thread each.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::Arc;
use std::thread::JoinHandle;

use scumble_scene::internal::methods::*;
use scumble_scene::{Scene, View};

use super::file::{self, Failure, Format, Staged};
use super::{FrameFiles, Headless, Image, LinearImage, labels, legend};
use crate::error::{Result, Warning};
use crate::gpu::Ticket;
use crate::query::{IdKind, Labels};

/// Frames that are being written hold at most about this many pixels in all, or a gigabyte, unless one alone does.
const PIXELS_IN_PROGRESS: usize = 16 << 20;

enum Picture {
    Display(Ticket<Image>),
    Linear(Ticket<LinearImage>),
}

/// The text of a legend, which frames share while the scene stays as it is.
type LegendText = Arc<Vec<u8>>;

/// A frame that has been submitted.
struct Frame {
    files: FrameFiles,
    picture: Option<Picture>,
    labels: Option<Ticket<Labels>>,
    albedo: Option<Ticket<Image>>,
    legends: Vec<(PathBuf, LegendText)>,
    pixels: usize,
    submission: wgpu::SubmissionIndex,
}

impl Frame {
    /// No file takes its place until all of the frame's are written.
    fn save(self) -> Result<()> {
        let Self { files, picture, labels, albedo, legends, .. } = self;
        let mut staged = Vec::new();
        if let Some((picture, path)) = picture.zip(files.color) {
            staged.push(match picture {
                Picture::Display(ticket) => ticket.take()?.stage(&path)?,
                Picture::Linear(ticket) => ticket.take()?.stage(&path)?,
            });
        }
        staged.extend(albedo.zip(files.albedo).map(|(ticket, path)| ticket.take()?.stage(&path)).transpose()?);
        if let Some(labels) = labels.map(Ticket::take).transpose()? {
            for (kind, path) in &files.ids {
                staged.push(labels.stage_ids(path, *kind)?);
            }
            for (path, text) in &legends {
                staged.push(legend::stage(path, text)?);
            }
            let steps = files.depth_steps.unwrap_or(labels::DEPTH_STEPS);
            let vectors = |path: PathBuf, values: Vec<[f32; 3]>| labels.stage(&path, &[3], values.as_flattened());
            let others = [
                files.depths.map(|path| labels.stage_lengths(&path, &labels.depths(), steps)),
                files.distances.map(|path| labels.stage_lengths(&path, &labels.distances(), steps)),
                files.normals.map(|path| labels.stage_normals(&path)),
                files.camera_normals.map(|path| vectors(path, labels.camera_normals())),
                files.positions.map(|path| vectors(path, labels.positions())),
            ];
            let flows =
                files.flows.iter().map(|(motion, path)| labels.stage(path, &[2], labels.flow(motion).as_flattened()));
            for file in others.into_iter().flatten().chain(flows) {
                staged.push(file?);
            }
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
    legends: ([u64; 2], Vec<(IdKind, LegendText)>),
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
        let legends = self.legends(scene, &files)?;
        let linear = files.color.as_deref().map(Format::of).transpose()?.map(Format::is_linear);
        let ((picture, labels, albedo), submission) = self.headless.submit(|headless, encoder| {
            let picture = match linear {
                Some(true) => Some(Picture::Linear(headless.record_linear_image(encoder, scene, view)?)),
                Some(false) => Some(Picture::Display(headless.record_image(encoder, scene, view)?)),
                None => None,
            };
            let labels = files.arrays().next().map(|_| headless.renderer.labels(encoder, scene, view));
            let albedo = files.albedo.as_ref().map(|_| headless.renderer.albedo(encoder, scene, view)).transpose()?;
            let size = view.size;
            Ok((picture, labels.transpose()?, albedo.map(|ticket| ticket.map(move |pixels| Image::new(size, pixels)))))
        })?;
        let pixels = view.size[0] as usize * view.size[1] as usize;
        let previous = self.drawing.replace(Frame { files, picture, labels, albedo, legends, pixels, submission });
        previous.map_or(Ok(()), |frame| self.start_saving(frame))
    }

    /// The renderer, for [objects](Headless::objects) or a [scan](Headless::scan) between frames.
    pub fn headless_mut(&mut self) -> &mut Headless {
        self.headless
    }

    /// The warnings of all frames since this was last called.
    pub fn take_warnings(&mut self) -> Vec<Warning> {
        self.headless.take_warnings()
    }

    /// Waits until every frame is written, and returns the first error. Dropping the writer waits too.
    pub fn finish(mut self) -> Result<()> {
        self.drain()
    }

    /// The place and text of each of a frame's legends.
    fn legends(&mut self, scene: &Scene, files: &FrameFiles) -> Result<Vec<(PathBuf, LegendText)>> {
        let mut bytes_left = files.max_legend_bytes.unwrap_or(legend::DEFAULT_MAX_BYTES);
        let mut legends = Vec::new();
        for (kind, ids) in files.with_legends() {
            let (path, warning) = legend::place(ids)?;
            self.headless.warnings.extend(warning);
            let text = self.legend_text(scene, *kind, bytes_left).map_err(|cause| file::failure(&path, cause))?;
            bytes_left = bytes_left.saturating_sub(text.len() as u64);
            legends.push((path, text));
        }
        files.check_distinct(legends.iter().map(|(path, _)| path.clone()))?;
        Ok(legends)
    }

    fn legend_text(&mut self, scene: &Scene, kind: IdKind, max_bytes: u64) -> Result<LegendText, Failure> {
        let (state, legends) = &mut self.legends;
        if std::mem::replace(state, [scene.identity(), scene.version()]) != *state {
            legends.clear();
        }
        if let Some((_, text)) = legends.iter().find(|(known, text)| *known == kind && text.len() as u64 <= max_bytes) {
            return Ok(text.clone());
        }
        let text = Arc::new(legend::text(scene, scene.pick_table(), kind, max_bytes)?);
        legends.push((kind, text.clone()));
        Ok(text)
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
