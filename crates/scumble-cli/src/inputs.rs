//! The arguments that every subcommand on files shares, and the scene and view that they stand for.

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use scumble::import::{Imported, Options, Progress, UpAxis};
use scumble::{Font, Scene, View};

use crate::drafting::DraftingFlags;
use crate::figure::FigureFlags;
use crate::lighting::LightingFlags;
use crate::limits::{Allowance, LimitFlags};
use crate::robots::RobotFlags;
use crate::view::ViewFlags;
use crate::visibility::VisibilityFlags;
use crate::{Result, terminal, values};

#[derive(Args, Clone)]
pub struct Inputs {
    /// Models (.gltf, .glb, .obj, .ply, .stl, .dae, .3mf), robots (.urdf), scans (.las, .laz, .e57, .pcd), splats (.ply,
    /// .splat, .spz, .sog), volumes (.nii, .nii.gz, .nrrd, .nhdr), SVG and scene files (.json), shown together; the first gives the camera
    #[arg(value_name = "INPUT", required = true)]
    pub paths: Vec<PathBuf>,
    /// Pose each file's first clip at this time, in seconds
    #[arg(long, value_name = "S", allow_hyphen_values = true, value_parser = values::number)]
    pub time: Option<f64>,
    /// Play this clip of the first input, by name or number, in place of its first
    #[arg(long, value_name = "NAME")]
    animation: Option<String>,
    /// Show this scene of the first input, by name or number
    #[arg(long, value_name = "NAME")]
    pub scene: Option<String>,
    /// Use this material variant of the first input, by name or number
    #[arg(long, value_name = "NAME")]
    pub variant: Option<String>,
    /// The axis that points up in the models [default: what their format says, or else the world's]
    #[arg(long, value_name = "AXIS", ignore_case = true)]
    pub up: Option<Axis>,
    /// The axis that points up in the world, for the sky, framing, flags and labels [default: the first input's, or y]
    #[arg(long, value_name = "AXIS", ignore_case = true)]
    pub world_up: Option<Axis>,
    /// Where normals are made, edges that bend by more than this stay sharp [default: 30]
    #[arg(long, value_name = "DEG", value_parser = values::bend)]
    crease_angle: Option<f32>,
    /// Keep KTX2 textures compressed on the GPU, in a quarter of the memory
    #[arg(long)]
    compressed_textures: bool,
    /// A font for the letters that others lack, and for SVG files, which choose it by its family's name; may be repeated
    #[arg(long, value_name = "FILE")]
    pub font: Vec<PathBuf>,
    #[command(flatten)]
    robots: RobotFlags,
    #[command(flatten)]
    pub view: ViewFlags,
    #[command(flatten)]
    lighting: LightingFlags,
    #[command(flatten)]
    drafting: DraftingFlags,
    #[command(flatten)]
    figure: FigureFlags,
    #[command(flatten)]
    visibility: VisibilityFlags,
    #[command(flatten)]
    pub limits: LimitFlags,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Axis {
    X,
    Y,
    Z,
    NegativeY,
}

impl From<Axis> for UpAxis {
    fn from(axis: Axis) -> Self {
        match axis {
            Axis::X => Self::X,
            Axis::Y => Self::Y,
            Axis::Z => Self::Z,
            Axis::NegativeY => Self::NegativeY,
        }
    }
}

pub struct Loaded {
    pub scene: Scene,
    pub files: Vec<Imported>,
    pub view: View,
    pub allowance: Allowance,
}

impl Inputs {
    fn options(&self) -> Result<Options> {
        let options = Options::new().adopt_up(self.world_up.is_none());
        let options = self.up.map(UpAxis::from).into_iter().fold(options, Options::up);
        let options = self.robots.options(options.compressed_textures(self.compressed_textures));
        let options = self.scene.iter().fold(options, Options::scene_named);
        let options = self.variant.iter().fold(options, Options::variant);
        let options = self.crease_angle.into_iter().fold(options, Options::crease_angle);
        self.font.iter().try_fold(self.limits.apply(options), |options, path| {
            let font = || -> Result<Font> { Ok(Font::from_bytes(std::fs::read(path)?)?) };
            Ok(options.font(font().map_err(|cause| format!("{}: {cause}", path.display()))?))
        })
    }

    /// The same flags for other files. Those that name something in the first input go if that is another, and so do
    /// the folders that were allowed for it.
    #[cfg(feature = "viewer")]
    pub fn with_paths(&self, paths: Vec<PathBuf>) -> Self {
        let mut inputs = Self { paths, ..self.clone() };
        if !self.paths.is_empty() && self.paths.first() != inputs.paths.first() {
            (inputs.animation, inputs.scene, inputs.variant) = (None, None, None);
            (inputs.view.camera, inputs.view.eye, inputs.view.target) = (None, None, None);
            inputs.visibility = VisibilityFlags::default();
            inputs.robots.joints.clear();
            inputs.figure.forget_data();
            inputs.drafting.forget_model();
            inputs.view.saved_view = None;
        }
        if self.paths.first() != inputs.paths.first() {
            inputs.limits.allowed.clear();
        }
        inputs
    }

    /// For the scene file that they have been saved as, which holds what the flags did.
    #[cfg(feature = "viewer")]
    pub fn saved_as(&self, path: PathBuf) -> Self {
        use clap::FromArgMatches;
        let bare = Self::augment_args(clap::Command::new("scumble")).get_matches_from(["scumble", "saved.json"]);
        let mut inputs = Self::from_arg_matches(&bare).expect("one input is enough");
        (inputs.paths, inputs.limits, inputs.view.size) = (vec![path], self.limits.clone(), self.view.size);
        Self { compressed_textures: self.compressed_textures, ..inputs }
    }

    /// The first input, if a save can take its place without loss: a scene file of which nothing was left out.
    pub fn home(&self, files: &[Imported]) -> Option<PathBuf> {
        let (path, file) = self.paths.first().zip(files.first())?;
        let is_whole = file.warnings.iter().all(|warning| warning.file() != path);
        (values::has_extension(path, &["json"]) && is_whole).then(|| path.clone())
    }

    /// Loads and poses every file, and prints its warnings.
    pub fn load(&self) -> Result<Loaded> {
        self.load_with(&Progress::new())
    }

    pub fn load_with(&self, progress: &Progress) -> Result<Loaded> {
        let (mut scene, options) = (Scene::new(), self.options()?.progress(progress));
        scene.set_up(self.world_up.map(UpAxis::from).unwrap_or_default());
        let mut files = options.load_all(&mut scene, &self.paths)?;
        files.iter().flat_map(|file| &file.warnings).for_each(terminal::warn);
        if let Some(name) = &self.animation {
            files[0].play(name)?;
            files[0].pose(&mut scene, 0.0)?;
        }
        if let Some(time) = self.time {
            files.iter().try_for_each(|file| file.pose(&mut scene, time))?;
        }
        self.robots.apply(&mut scene, &files)?;
        self.drafting.change_scene(&mut scene, &files)?;
        let mut view = self.view.view(&scene, &files[0], None)?;
        self.lighting.apply(&mut scene, &mut view, &options)?;
        self.figure.apply(&mut scene, &files, &mut view)?;
        self.visibility.apply(&scene, &mut view)?;
        self.drafting.apply(&scene, &mut view)?;
        if self.figure.guide() && files[0].cameras.is_empty() && self.view.keep_aim() {
            view = view.reframed(&scene);
        }
        let view = self.view.still.apply(&scene, view);
        Ok(Loaded { scene, files, view, allowance: self.limits.allowance(progress.bytes()) })
    }
}
