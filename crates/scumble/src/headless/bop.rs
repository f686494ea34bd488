//! Objects in the format of the BOP benchmark for estimating poses.

use std::collections::BTreeMap;
use std::path::PathBuf;

use glam::DMat3;
use rayon::prelude::*;
use scumble_scene::internal::methods::*;
use serde_json::{Value, json};

use super::file::{self, Staged};
use super::frame_files::FrameFiles;
use super::objects::{Mask, Objects, SeenObject};
use crate::error::Result;

/// BOP measures in millimetres.
const MILLIMETRES: f64 = 1000.0;
const LISTS: [&str; 3] = ["scene_camera.json", "scene_gt.json", "scene_gt_info.json"];

/// The folder of one BOP scene, which gets the same objects as a [`Coco`](crate::Coco) file, hidden ones too. An object's class
/// label is its `obj_id`, and a unit of the scene is a metre.
#[derive(Debug, Clone)]
pub struct Bop {
    folder: PathBuf,
    /// Each of the [`LISTS`], by frame.
    lists: [BTreeMap<u32, Value>; 3],
}

fn rows(matrix: DMat3) -> [f64; 9] {
    matrix.transpose().to_cols_array()
}

impl Bop {
    /// Makes the folder and those within it.
    pub fn new(folder: impl Into<PathBuf>) -> Result<Self> {
        let folder = folder.into();
        for inner in ["rgb", "depth", "mask", "mask_visib"].map(|name| folder.join(name)) {
            std::fs::create_dir_all(&inner).map_err(|cause| file::failure(&inner, cause))?;
        }
        Ok(Self { folder, lists: Default::default() })
    }

    /// The picture and the depth of a frame, for a [`FrameWriter`](crate::FrameWriter).
    pub fn files(&self, frame: u32) -> FrameFiles {
        let [color, depths] = ["rgb", "depth"].map(|inner| self.folder.join(inner).join(format!("{frame:06}.png")));
        FrameFiles::new().color(color).depths(depths)
    }

    /// Writes the masks of a frame, and notes its camera and poses. BOP has a form only for a pinhole.
    pub fn add(&mut self, frame: u32, objects: &Objects) -> Result<()> {
        let projection = objects.camera.projection;
        let Some(lens) = projection.to_intrinsics(objects.size).filter(|_| !projection.bends()) else {
            return Err(file::failure(&self.folder, "BOP needs a perspective camera without distortion"));
        };
        let (listed, (rotation, translation)) = (Vec::from_iter(objects.classified()), objects.camera.to_extrinsics());
        listed.par_iter().enumerate().try_for_each(|(number, seen)| {
            let name = format!("{frame:06}_{number:06}.png");
            self.stage_mask("mask", &name, &seen.unoccluded_mask)?.commit()?;
            self.stage_mask("mask_visib", &name, &seen.mask)?.commit()
        })?;
        let camera = json!({
            "cam_K": lens.matrix(),
            "cam_R_w2c": rows(rotation),
            "cam_t_w2c": (translation * MILLIMETRES).to_array(),
            "depth_scale": 1.0,
        });
        let pose = |SeenObject { object, .. }: &&SeenObject| {
            json!({
                "cam_R_m2c": rows(rotation * DMat3::from_quat(object.rotation)),
                "cam_t_m2c": (rotation * (object.position - objects.camera.position) * MILLIMETRES).to_array(),
                "obj_id": object.class_label,
            })
        };
        let info = |seen: &&SeenObject| {
            json!({
                "bbox_obj": seen.whole_bounds,
                "bbox_visib": seen.mask.bounds().map_or([-1; 4], |bounds| bounds.map(i64::from)),
                "px_count_all": seen.whole_area,
                "px_count_valid": seen.unoccluded_mask.indices().len(),
                "px_count_visib": seen.mask.indices().len(),
                "visib_fract": seen.visible_fraction(),
            })
        };
        let entries = [camera, listed.iter().map(pose).collect(), listed.iter().map(info).collect()];
        self.lists.iter_mut().zip(entries).for_each(|(list, entry)| _ = list.insert(frame, entry));
        Ok(())
    }

    fn stage_mask(&self, inner: &str, name: &str, mask: &Mask) -> Result<Staged> {
        let mut pixels = vec![0; mask.size().iter().product::<u32>() as usize];
        mask.indices().iter().for_each(|&index| pixels[index as usize] = 255);
        let path = self.folder.join(inner).join(name);
        file::stage(&path, |writer| file::write_grey_png(writer, mask.size(), png::BitDepth::Eight, &pixels))
    }

    /// Writes the three lists of all frames so far.
    pub fn save(&self) -> Result<()> {
        let staged = LISTS.iter().zip(&self.lists).map(|(name, list)| file::stage_json(&self.folder.join(name), list));
        staged.collect::<Result<Vec<_>>>()?.into_iter().try_for_each(Staged::commit)
    }
}
