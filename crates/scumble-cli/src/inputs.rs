//! The arguments that every subcommand on files shares, and the scene and view that they stand for.

use std::path::PathBuf;

use clap::Args;
use scumble::import::{self, Imported};
use scumble::{Scene, View};

use crate::view::ViewFlags;
use crate::{Result, terminal, values};

#[derive(Args)]
pub struct Inputs {
    /// glTF files (.gltf, .glb), SVG files and scene files (.json), shown together; the first gives the camera
    #[arg(value_name = "INPUT", required = true)]
    pub paths: Vec<PathBuf>,
    /// Pose each file's first clip at this time, in seconds
    #[arg(long, value_name = "S", allow_hyphen_values = true, value_parser = values::number)]
    time: Option<f64>,
    #[command(flatten)]
    pub view: ViewFlags,
}

pub struct Loaded {
    pub scene: Scene,
    pub files: Vec<Imported>,
    pub view: View,
}

impl Inputs {
    /// Loads and poses every file, and prints its warnings.
    pub fn load(&self) -> Result<Loaded> {
        let (mut scene, mut files) = (Scene::new(), Vec::new());
        for path in &self.paths {
            let file = import::load(&mut scene, path)?;
            file.warnings.iter().for_each(terminal::warn);
            if let Some(time) = self.time {
                file.pose(&mut scene, time)?;
            }
            files.push(file);
        }
        let view = self.view.view(&scene, &files[0], None)?;
        Ok(Loaded { scene, files, view })
    }
}
