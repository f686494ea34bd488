//! The flags that make one `scumble render` draw many frames.
//!
//! A frame's number alone decides its time and camera, so a part of a job gives the same files as the whole.

use std::ops::Range;
use std::path::{Path, PathBuf};

use clap::{ArgGroup, Args};
use scumble::{Camera, Framing, Motion, Scene, View};

use crate::inputs::Loaded;
use crate::view::ViewFlags;
use crate::{BadUsage, Result, values};

/// The number of poses that an animation is framed by.
const FRAMED_POSES: u32 = 32;

#[derive(Args)]
#[command(next_help_heading = "Many frames (the frame's number replaces #### in each output's name)")]
#[command(group = ArgGroup::new("sequence").multiple(true))]
pub struct SequenceFlags {
    /// Draw a frame through each camera of the first input
    #[arg(long, group = "sequence", conflicts_with_all = ["camera", "saved_view", "side"])]
    all_cameras: bool,
    /// Draw frames from START up to but not including END, in seconds
    #[arg(long, value_name = "START:END", group = "sequence", conflicts_with = "time")]
    #[arg(allow_hyphen_values = true, value_parser = values::times)]
    times: Option<Range<f64>>,
    /// Frames in each second of --times
    #[arg(long, value_name = "N", default_value_t = 30.0, requires = "times", value_parser = values::positive)]
    fps: f64,
    /// Draw only the frames from FIRST up to but not including END, to split a job
    #[arg(long, value_name = "FIRST:END", requires = "sequence", value_parser = values::frames)]
    frames: Option<Range<u32>>,
}

/// The frames of a job: for each time, each camera.
pub struct Sequence<'a> {
    flags: &'a SequenceFlags,
    view: &'a ViewFlags,
    cameras: u32,
    /// The numbers of the frames to draw.
    pub frames: Range<u32>,
    /// The step that the scene is posed at.
    posed: Option<u32>,
    /// A clone of the scene, which is posed for the frames that flow leads to.
    neighbour: Option<Scene>,
}

impl SequenceFlags {
    pub fn any(&self) -> bool {
        self.all_cameras || self.times.is_some()
    }

    /// The name of an output in a frame: the last run of `#` in its file name becomes the number, padded with zeros.
    pub fn numbered(&self, path: &Path, frame: u32) -> Result<PathBuf, BadUsage> {
        if !self.any() {
            return Ok(path.to_owned());
        }
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let missing = || format!("{}: put #### in the file's name, where each frame's number goes", path.display());
        let (through, after) = name.split_at(name.rfind('#').ok_or_else(|| BadUsage(missing()))? + 1);
        let before = through.trim_end_matches('#');
        Ok(path.with_file_name(format!("{before}{frame:0width$}{after}", width = through.len() - before.len())))
    }

    fn steps(&self) -> f64 {
        // A step that falls short of the end by rounding alone is at the end.
        self.times.as_ref().map_or(1.0, |times| ((times.end - times.start) * self.fps - 1e-6).ceil().max(1.0))
    }
}

impl<'a> Sequence<'a> {
    pub fn new(flags: &'a SequenceFlags, view: &'a ViewFlags, loaded: &mut Loaded) -> Result<Self> {
        let own_cameras = loaded.files[0].cameras.len();
        if flags.all_cameras && own_cameras == 0 {
            return Err(r#"the first input has no cameras; a scene file lists them under "cameras""#.into());
        }
        let cameras = if flags.all_cameras { own_cameras as u32 } else { 1 };
        let count = u32::try_from((flags.steps() * f64::from(cameras)) as u64);
        let count = count.map_err(|_| BadUsage(format!("a job has at most {} frames", u32::MAX)))?;
        let wanted = flags.frames.clone().unwrap_or(0..count);
        if wanted.start >= count {
            return Err(
                BadUsage(format!("--frames starts at {}, but the last frame is {}", wanted.start, count - 1)).into()
            );
        }
        let mut sequence =
            Self { flags, view, cameras, frames: wanted.start..wanted.end.min(count), posed: None, neighbour: None };
        if flags.times.is_some() && ((own_cameras == 0 && view.keep_aim()) || view.still.side.is_some()) {
            loaded.view.camera = sequence.framing(loaded)?;
        }
        Ok(sequence)
    }

    /// Poses the scene for a frame, and returns its view.
    pub fn show(&mut self, loaded: &mut Loaded, frame: u32) -> Result<View> {
        self.pose(loaded, frame / self.cameras)?;
        self.view_of(loaded, &loaded.scene, frame)
    }

    /// From the frame that is shown to that of its camera some steps of time away.
    pub fn motion(&mut self, loaded: &Loaded, frame: u32, steps: f64) -> Result<Motion> {
        let mut other = self.neighbour.take().unwrap_or_else(|| loaded.scene.clone());
        let start = self.flags.times.as_ref().map_or(0.0, |times| times.start);
        let time = start + (f64::from(frame / self.cameras) + steps) / self.flags.fps;
        loaded.files.iter().try_for_each(|file| file.pose(&mut other, time))?;
        let camera = self.view_of(loaded, &other, frame)?.camera;
        Ok(Motion::between(&loaded.scene, self.neighbour.insert(other), camera))
    }

    fn view_of(&self, loaded: &Loaded, scene: &Scene, frame: u32) -> Result<View> {
        let mut view = loaded.view.clone();
        // A file's camera may be animated. A framing one stands still.
        if !loaded.files[0].cameras.is_empty() && !self.view.replace_camera() {
            let camera = self.flags.all_cameras.then_some((frame % self.cameras) as usize);
            let now = self.view.still.scaled(self.view.view(scene, &loaded.files[0], camera)?);
            (view.camera, view.size) = (now.camera, now.size);
        }
        Ok(view)
    }

    fn pose(&mut self, loaded: &mut Loaded, step: u32) -> Result {
        if let Some(times) = self.flags.times.as_ref().filter(|_| self.posed.replace(step) != Some(step)) {
            let time = times.start + f64::from(step) / self.flags.fps;
            loaded.files.iter().try_for_each(|file| file.pose(&mut loaded.scene, time))?;
        }
        Ok(())
    }

    /// A camera that shows poses spread over the whole job.
    fn framing(&mut self, loaded: &mut Loaded) -> Result<Camera> {
        let mut framing = Framing::new(&loaded.view);
        for i in 0..FRAMED_POSES {
            self.pose(loaded, ((self.flags.steps() - 1.0) * f64::from(i) / f64::from(FRAMED_POSES - 1)) as u32)?;
            framing.add_scene(&loaded.scene);
        }
        Ok(framing.camera())
    }
}
