//! `scumble render`.

use std::collections::HashSet;
use std::path::PathBuf;

use clap::builder::{PathBufValueParser, TypedValueParser};
use clap::{ArgGroup, Args};
use scumble::{FrameFiles, Headless, IdKind, import};

use crate::device::DeviceFlags;
use crate::inputs::Inputs;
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
    sequence: SequenceFlags,
}

#[derive(Args)]
#[command(next_help_heading = "Labels (NumPy arrays of the nearest surface at each pixel's centre)")]
#[command(group = ArgGroup::new("labels").multiple(true))]
struct LabelFlags {
    /// Each pixel's node, 0 for nothing, with a .json of the same name that names each id
    #[arg(long, group = "labels", value_name = "IDS.npy")]
    ids: Option<PathBuf>,
    /// The same with each node's instance label in place of its id
    #[arg(long, group = "labels", value_name = "IDS.npy")]
    instance_labels: Option<PathBuf>,
    /// The same with each node's class label
    #[arg(long, group = "labels", value_name = "IDS.npy")]
    class_labels: Option<PathBuf>,
    /// Leave out the .json beside those
    #[arg(long)]
    no_legend: bool,
    /// Distance along the view axis, infinity for nothing
    #[arg(long, group = "labels", value_name = "DEPTH.npy")]
    depth: Option<PathBuf>,
    /// Normals in world space, facing the camera
    #[arg(long, group = "labels", value_name = "NORMALS.npy")]
    normals: Option<PathBuf>,
}

fn image_name(path: PathBuf) -> scumble::Result<PathBuf> {
    Headless::check_file_name(&path).map(|()| path)
}

impl Arguments {
    /// A frame's files, which must differ from each other and from the canonical paths in `inputs`.
    fn files(&self, frame: u32, inputs: &HashSet<PathBuf>) -> Result<FrameFiles, BadUsage> {
        let name = |path: &Option<PathBuf>| path.as_ref().map(|path| self.sequence.numbered(path, frame)).transpose();
        let LabelFlags { ids, instance_labels, class_labels, no_legend, depth, normals } = &self.labels;
        let mut files = FrameFiles::new().omit_legends(*no_legend);
        (files.color, files.depths, files.normals) = (name(&self.output)?, name(depth)?, name(normals)?);
        for (kind, path) in
            [(IdKind::Node, ids), (IdKind::InstanceLabel, instance_labels), (IdKind::ClassLabel, class_labels)]
        {
            files.ids.extend(name(path)?.map(|path| (kind, path)));
        }
        files.check().map_err(|error| BadUsage(error.to_string()))?;

        let is_input = |path: &PathBuf| path.canonicalize().is_ok_and(|path| inputs.contains(&path));
        let legends = files.ids.iter().filter(|_| !no_legend).map(|(_, ids)| ids.with_extension("json"));
        match files.clone().omit_legends(true).paths().into_iter().chain(legends).find(is_input) {
            Some(path) => Err(BadUsage(format!(
                "{} is an input, so it cannot be an output; choose another name (ids come with a .json of the same name)",
                path.display()
            ))),
            None => Ok(files),
        }
    }
}

pub fn run(arguments: &Arguments) -> Result {
    // Bad usage is reported before anything is loaded.
    arguments.files(0, &arguments.inputs.paths.iter().filter_map(|input| input.canonicalize().ok()).collect())?;
    let reading = import::Progress::new();
    let mut loaded = arguments.inputs.load_with(&reading)?;
    let read =
        reading.files().iter().chain(&arguments.inputs.font).filter_map(|file| file.canonicalize().ok()).collect();
    let mut sequence = Sequence::new(&arguments.sequence, &arguments.inputs.view, &mut loaded)?;
    let mut renderer = arguments.device.open()?;
    let mut writer = renderer.frame_writer();
    let mut progress = arguments.sequence.any().then(|| Progress::new(sequence.frames.len())).transpose()?;
    for frame in sequence.frames.clone() {
        let view = sequence.show(&mut loaded, frame)?;
        writer.write(&loaded.scene, &view, arguments.files(frame, &read)?.max_legend_bytes(loaded.allowance.0))?;
        for warning in writer.take_warnings() {
            progress.as_ref().map_or_else(|| terminal::warn(&warning), |progress| progress.warn(&warning));
        }
        progress.iter_mut().for_each(Progress::advance);
    }
    writer.finish()?;
    progress.into_iter().for_each(Progress::finish);
    Ok(())
}
