//! The flags of `scumble render` for labels and data sets.

use std::path::{Path, PathBuf};

use clap::{ArgGroup, Args};
use scumble::{Bop, Coco, FrameFiles, FrameWriter, IdKind, Scene, View};

use crate::{BadUsage, Result};

#[derive(Args)]
#[command(
    next_help_heading = "Labels (of the nearest surface at each pixel's centre; those of one channel may be 16-bit .png)"
)]
#[command(group = ArgGroup::new("labels").multiple(true))]
pub struct LabelFlags {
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
    /// Distance along the ray
    #[arg(long, group = "labels", value_name = "DISTANCE.npy")]
    distance: Option<PathBuf>,
    /// The steps in each unit of a depth or a distance in a .png [default: 1000]
    #[arg(long, value_name = "N", conflicts_with = "bop", value_parser = clap::value_parser!(u32).range(1..))]
    depth_steps: Option<u32>,
    /// Points in world space, NaN for nothing
    #[arg(long, group = "labels", value_name = "POSITIONS.npy")]
    positions: Option<PathBuf>,
    /// Normals in world space, facing the camera
    #[arg(long, group = "labels", value_name = "NORMALS.npy")]
    normals: Option<PathBuf>,
    /// Normals in the camera's frame
    #[arg(long, group = "labels", value_name = "NORMALS.npy")]
    camera_normals: Option<PathBuf>,
    /// Base colours, without light
    #[arg(long, group = "labels", value_name = "ALBEDO.png")]
    albedo: Option<PathBuf>,
    /// Optical flow to the next of --times, in pixels
    #[arg(long, group = "labels", requires = "times", value_name = "FLOW.npy")]
    forward_flow: Option<PathBuf>,
    /// Optical flow to the one before
    #[arg(long, group = "labels", requires = "times", value_name = "FLOW.npy")]
    backward_flow: Option<PathBuf>,
    /// The masks, boxes and poses of the objects in all frames, and their cameras, as one COCO file
    #[arg(long, requires = "output", value_name = "COCO.json")]
    pub coco: Option<PathBuf>,
    /// The same as a BOP scene, with its own pictures and depths
    #[arg(long, group = "labels", value_name = "FOLDER")]
    bop: Option<PathBuf>,
}

type Named = Result<Option<PathBuf>, BadUsage>;

impl LabelFlags {
    /// A frame's files but those of flow. `name` gives each its number.
    pub fn files(&self, name: impl Fn(&Option<PathBuf>) -> Named) -> Result<FrameFiles, BadUsage> {
        let mut files = FrameFiles::new().omit_legends(self.no_legend);
        (files.depths, files.distances, files.depth_steps) =
            (name(&self.depth)?, name(&self.distance)?, self.depth_steps);
        (files.normals, files.camera_normals) = (name(&self.normals)?, name(&self.camera_normals)?);
        (files.positions, files.albedo) = (name(&self.positions)?, name(&self.albedo)?);
        let kinds = [IdKind::Node, IdKind::InstanceLabel, IdKind::ClassLabel];
        for (kind, path) in kinds.into_iter().zip([&self.ids, &self.instance_labels, &self.class_labels]) {
            files.ids.extend(name(path)?.map(|path| (kind, path)));
        }
        Ok(files)
    }

    /// Each file of flow, with the steps of time to its other frame.
    pub fn flows(&self) -> [(f64, &Option<PathBuf>); 2] {
        [(1.0, &self.forward_flow), (-1.0, &self.backward_flow)]
    }

    pub fn data_sets(&self) -> Result<DataSets<'_>> {
        let coco = self.coco.as_deref().map(|path| (Coco::new(), path));
        Ok(DataSets { coco, bop: self.bop.as_ref().map(Bop::new).transpose()? })
    }
}

/// What gathers the objects of all frames.
pub struct DataSets<'a> {
    coco: Option<(Coco, &'a Path)>,
    bop: Option<Bop>,
}

impl DataSets<'_> {
    /// `picture` is the frame's file.
    pub fn add(
        &mut self,
        writer: &mut FrameWriter<'_>,
        (scene, view): (&Scene, &View),
        frame: u32,
        picture: Option<&Path>,
    ) -> Result {
        if self.coco.is_none() && self.bop.is_none() {
            return Ok(());
        }
        let objects = writer.headless_mut().objects(scene, view)?;
        if let Some(((coco, path), picture)) = self.coco.as_mut().zip(picture) {
            let beside = path.parent().and_then(|folder| picture.strip_prefix(folder).ok());
            coco.add(frame, &beside.unwrap_or(picture).to_string_lossy(), &objects);
        }
        if let Some(bop) = &mut self.bop {
            bop.add(frame, &objects)?;
            writer.write(scene, view, bop.files(frame))?;
        }
        Ok(())
    }

    pub fn save(&self) -> Result {
        self.coco.iter().try_for_each(|(coco, path)| coco.save(path))?;
        Ok(self.bop.iter().try_for_each(Bop::save)?)
    }
}
