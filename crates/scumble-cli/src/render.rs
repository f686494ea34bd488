//! `scumble render`.

use std::collections::HashSet;
use std::path::PathBuf;

use clap::Args;
use clap::builder::{PathBufValueParser, TypedValueParser};
use scumble::{FrameFiles, Headless, Motion, import};

use crate::device::DeviceFlags;
use crate::inputs::Inputs;
use crate::labels::LabelFlags;
use crate::lidar::LidarFlags;
use crate::sequence::{Sequence, SequenceFlags};
use crate::terminal::{self, Progress};
use crate::{BadUsage, Result};

#[derive(Args)]
pub struct Arguments {
    /// The image to write: .png, .jpg, or, linear and never tone-mapped, .exr or .npy
    #[arg(short, long, value_name = "OUT", required_unless_present = "labels")]
    #[arg(value_parser = PathBufValueParser::new().try_map(image_name))]
    output: Option<PathBuf>,
    #[command(flatten)]
    device: DeviceFlags,
    #[command(flatten)]
    inputs: Inputs,
    #[command(flatten)]
    labels: LabelFlags,
    #[command(flatten)]
    lidar: LidarFlags,
    #[command(flatten)]
    sequence: SequenceFlags,
}

fn image_name(path: PathBuf) -> scumble::Result<PathBuf> {
    Headless::check_file_name(&path).map(|()| path)
}

impl Arguments {
    fn name(&self, path: &Option<PathBuf>, frame: u32) -> Result<Option<PathBuf>, BadUsage> {
        path.as_ref().map(|path| self.sequence.numbered(path, frame)).transpose()
    }

    /// A frame's files, which must differ from each other and from the canonical paths in `inputs`. `motion` leads to the frame so
    /// many steps of time away.
    fn files(
        &self,
        frame: u32,
        inputs: &HashSet<PathBuf>,
        mut motion: impl FnMut(f64) -> Result<Motion>,
    ) -> Result<FrameFiles> {
        let mut files = self.labels.files(|path| self.name(path, frame))?;
        files.color = self.name(&self.output, frame)?;
        for (steps, path) in self.labels.flows() {
            if let Some(path) = self.name(path, frame)? {
                files.flows.push((motion(steps)?, path));
            }
        }
        files.check().map_err(|error| BadUsage(error.to_string()))?;

        let is_input = |path: &PathBuf| path.canonicalize().is_ok_and(|path| inputs.contains(&path));
        let legends = files.ids.iter().filter(|_| !files.omit_legends).map(|(_, ids)| ids.with_extension("json"));
        let mut all = Vec::from_iter(files.clone().omit_legends(true).paths().into_iter().chain(legends));
        for other in self.labels.coco.clone().into_iter().chain(self.name(&self.lidar.lidar, frame)?) {
            if all.contains(&other) {
                return Err(BadUsage(format!("{}: two outputs have this name", other.display())).into());
            }
            all.push(other);
        }
        match all.into_iter().find(is_input) {
            Some(path) => Err(BadUsage(format!(
                "{} is an input, so it cannot be an output; choose another name (ids come with a .json of the same name)",
                path.display()
            )).into()),
            None => Ok(files),
        }
    }
}

pub fn run(arguments: &Arguments) -> Result {
    // Bad usage is reported before anything is loaded.
    let named = arguments.inputs.paths.iter().filter_map(|input| input.canonicalize().ok()).collect();
    arguments
        .files(0, &named, |_| Ok(Motion::between(&Default::default(), &Default::default(), Default::default())))?;
    let reading = import::Progress::new();
    let mut loaded = arguments.inputs.load_with(&reading)?;
    let read =
        reading.files().iter().chain(&arguments.inputs.font).filter_map(|file| file.canonicalize().ok()).collect();
    let mut sequence = Sequence::new(&arguments.sequence, &arguments.inputs.view, &mut loaded)?;
    let mut renderer = arguments.device.open()?;
    let mut writer = renderer.frame_writer();
    let mut data_sets = arguments.labels.data_sets()?;
    let mut progress = arguments.sequence.any().then(|| Progress::new(sequence.frames.len())).transpose()?;
    for frame in sequence.frames.clone() {
        let view = sequence.show(&mut loaded, frame)?;
        let files = arguments.files(frame, &read, |steps| sequence.motion(&loaded, frame, steps))?;
        data_sets.add(&mut writer, (&loaded.scene, &view), frame, files.color.as_deref())?;
        writer.write(&loaded.scene, &view, files.max_legend_bytes(loaded.allowance.0))?;
        if let Some(path) = arguments.name(&arguments.lidar.lidar, frame)? {
            let hits = writer.headless_mut().scan(&loaded.scene, &view, &arguments.lidar.lidar())?;
            scumble::save_hits(path, hits.iter().flatten())?;
        }
        for warning in writer.take_warnings() {
            progress.as_ref().map_or_else(|| terminal::warn(&warning), |progress| progress.warn(&warning));
        }
        progress.iter_mut().for_each(Progress::advance);
    }
    writer.finish()?;
    data_sets.save()?;
    progress.into_iter().for_each(Progress::finish);
    Ok(())
}
