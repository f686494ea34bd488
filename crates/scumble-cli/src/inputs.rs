//! The arguments that every subcommand on files shares, and the scene and view that they stand for.

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use scumble::import::{Imported, Options, UpAxis};
use scumble::{Scene, View};

use crate::view::ViewFlags;
use crate::{Result, terminal, values};

#[derive(Args)]
pub struct Inputs {
    /// Models (.gltf, .glb, .obj, .ply, .stl), SVG and scene files (.json), shown together; the first gives the camera
    #[arg(value_name = "INPUT", required = true)]
    pub paths: Vec<PathBuf>,
    /// Pose each file's first clip at this time, in seconds
    #[arg(long, value_name = "S", allow_hyphen_values = true, value_parser = values::number)]
    time: Option<f64>,
    /// Play this clip of the first input, by name or number, in place of its first
    #[arg(long, value_name = "NAME")]
    animation: Option<String>,
    /// Show this scene of the first input, by name or number
    #[arg(long, value_name = "NAME")]
    scene: Option<String>,
    /// Use this material variant of the first input, by name or number
    #[arg(long, value_name = "NAME")]
    variant: Option<String>,
    /// The axis that points up in the models
    #[arg(long, value_name = "AXIS", default_value = "y", ignore_case = true)]
    up: Axis,
    /// Where normals are made, edges that bend by more than this stay sharp [default: 30]
    #[arg(long, value_name = "DEG", value_parser = values::bend)]
    crease_angle: Option<f32>,
    #[command(flatten)]
    pub view: ViewFlags,
}

#[derive(Clone, Copy, ValueEnum)]
enum Axis {
    X,
    Y,
    Z,
}

pub struct Loaded {
    pub scene: Scene,
    pub files: Vec<Imported>,
    pub view: View,
}

impl Inputs {
    fn options(&self) -> Options {
        let options = Options::new().up(match self.up {
            Axis::X => UpAxis::X,
            Axis::Y => UpAxis::Y,
            Axis::Z => UpAxis::Z,
        });
        let options = self.scene.iter().fold(options, Options::scene_named);
        let options = self.variant.iter().fold(options, Options::variant);
        self.crease_angle.into_iter().fold(options, Options::crease_angle)
    }

    /// Loads and poses every file, and prints its warnings.
    pub fn load(&self) -> Result<Loaded> {
        let mut scene = Scene::new();
        let mut files = self.options().load_all(&mut scene, &self.paths)?;
        files.iter().flat_map(|file| &file.warnings).for_each(terminal::warn);
        if let Some(name) = &self.animation {
            files[0].play(name)?;
            files[0].pose(&mut scene, 0.0)?;
        }
        if let Some(time) = self.time {
            files.iter().try_for_each(|file| file.pose(&mut scene, time))?;
        }
        let view = self.view.view(&scene, &files[0], None)?;
        Ok(Loaded { scene, files, view })
    }
}
