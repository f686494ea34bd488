//! Loading and saving.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use pyo3::prelude::*;
use scumble::import::internal::settings_of;
use scumble::import::{Export, Options};
use scumble::{Camera, Content, Font, Robot, Unit, View};

use crate::cameras::Cameras;
use crate::errors::{Result, with_advice};
use crate::handles::NodeId;
use crate::program::web_bundle;
use crate::state::{State, axis};

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct LoadOptions {
    up: Option<String>,
    scene: Option<String>,
    variant: Option<String>,
    crease_angle: Option<f32>,
    packages: BTreeMap<String, PathBuf>,
    collision: bool,
    compressed_textures: bool,
    fonts: Vec<Vec<u8>>,
    allow: Vec<PathBuf>,
    max_bytes: Option<u64>,
    max_nodes: Option<u64>,
    /// Of the file that this one was converted from.
    pub metres_per_unit: Option<f64>,
}

impl LoadOptions {
    pub fn options(self) -> Result<Options> {
        let options = Options::new().collision(self.collision).compressed_textures(self.compressed_textures);
        let options = self.up.as_deref().map(axis).transpose()?.into_iter().fold(options, Options::up);
        let options = self.scene.into_iter().fold(options, Options::scene_named);
        let options = self.variant.into_iter().fold(options, Options::variant);
        let options = self.crease_angle.map(f32::to_radians).into_iter().fold(options, Options::crease_angle);
        let options = self.packages.into_iter().fold(options, |options, (name, folder)| options.package(name, folder));
        let options = self.allow.into_iter().fold(options, Options::allow_folder);
        let options = self.max_bytes.into_iter().fold(options, Options::max_bytes);
        let options = self.max_nodes.into_iter().fold(options, Options::max_nodes);
        self.fonts.into_iter().try_fold(options, |options, file| Ok(options.font(Font::from_bytes(file)?)))
    }
}

/// A robot's name, and the name and the limits of each free joint.
type RobotFacts = (String, Vec<(String, Option<[f64; 2]>)>);

#[derive(IntoPyObject)]
pub struct Loaded {
    root: NodeId,
    cameras: Vec<(Option<String>, Cameras)>,
    /// Each with its duration.
    animations: Vec<(Option<String>, f64)>,
    robots: Vec<RobotFacts>,
    /// The numbers that the first of each has in the scene.
    first_animation: usize,
    first_robot: usize,
    variants: Vec<String>,
    metres_per_unit: Option<f64>,
    warnings: Vec<String>,
}

pub fn load(
    state: &mut State,
    path: &Path,
    bytes: Option<&[u8]>,
    options: &Options,
    unit: Option<f64>,
) -> Result<Loaded> {
    let scene = &mut state.scene;
    let mut file = match bytes {
        Some(bytes) => options.load_bytes(scene, path, bytes)?,
        None => options.load(scene, path)?,
    };
    file.metres_per_unit = unit.or(file.metres_per_unit);
    let (settings, is_metered) = settings_of(&file);
    let has_lights = scene.subtree(file.root)?.any(|node| matches!(scene.content(node), Ok(Content::Light(_))));
    state.is_metered |= is_metered && has_lights;
    let mut settings = settings.unwrap_or_else(|| View::new(Camera::default(), [0, 0]));
    settings.guides.unit = settings.guides.unit.or(file.metres_per_unit.map(Unit::of_metres));
    state.settings.get_or_insert(settings);
    state.saved_views.extend_from_slice(&file.saved_views);
    let camera = |it: &scumble::import::Viewpoint| Ok((it.name().map(Into::into), Cameras(vec![it.camera(scene)?])));
    let robot =
        |it: &Robot| (it.name().into(), it.free_joints().map(|joint| (joint.name.clone(), joint.limits)).collect());
    let loaded = Loaded {
        root: NodeId(file.root),
        cameras: file.cameras.iter().map(camera).collect::<Result<_>>()?,
        animations: file.animations.iter().map(|clip| (clip.name.clone(), clip.duration())).collect(),
        robots: file.robots.iter().map(robot).collect(),
        first_animation: state.animations.len(),
        first_robot: state.robots.len(),
        variants: file.variants.clone(),
        metres_per_unit: file.metres_per_unit,
        warnings: file.warnings.iter().map(|warning| with_advice(warning, warning.outside_folder())).collect(),
    };
    state.animations.extend_from_slice(&file.animations);
    state.robots.extend_from_slice(&file.robots);
    state.imports.push(file);
    Ok(loaded)
}

/// Unless it `names_files`, what came from a file is saved as everything else is.
pub fn save(state: &State, path: &Path, view: Option<&View>, names_files: bool) -> Result<Vec<String>> {
    let imports = if names_files { &state.imports[..] } else { &[] };
    let (robots, animations): (usize, usize) =
        (imports.iter().map(|it| it.robots.len()).sum(), imports.iter().map(|it| it.animations.len()).sum());
    let export =
        view.into_iter().fold(Export::new(&state.scene).imports(imports).saved_views(&state.saved_views), Export::view);
    let export = state.robots[..state.robots.len() - robots].iter().fold(export, Export::robot);
    let export = state.animations[..state.animations.len() - animations].iter().fold(export, Export::animation);
    let saved = match path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("html")) {
        true => export.save_page(path, &web_bundle()?),
        false => export.save(path),
    };
    Ok(saved?.warnings.iter().map(ToString::to_string).collect())
}

/// Fills an empty scene from a file that was saved for a pickle, with no node around its own.
pub fn restore(state: &mut State, path: &Path, is_metered: Option<bool>) -> Result {
    let options = Options::new().max_bytes(u64::MAX).max_nodes(u64::MAX).max_image_pixels(u64::MAX);
    let file = options.max_nesting(usize::MAX).max_sdf_nodes(usize::MAX).load(&mut state.scene, path)?;
    let nodes = Vec::from_iter(state.scene.children(file.root)?);
    for node in nodes {
        state.scene.set_parent(node, None)?;
    }
    state.scene.remove(file.root)?;
    (state.settings, state.is_metered) = (is_metered.and(settings_of(&file).0), is_metered == Some(true));
    (state.robots, state.animations, state.saved_views) = (file.robots, file.animations, file.saved_views);
    Ok(())
}
