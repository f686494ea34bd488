//! What an import hands back.

use std::path::{Path, PathBuf};

use scumble_scene::{Animation, NodeId, Scene, View};

use crate::error::{Error, Fault, Warning};
use crate::viewpoint::{CameraChoice, Viewpoint};

/// A file that is now part of a scene.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Imported {
    /// A new top-level node, named as the file, that holds the file's nodes. Move, hide or remove it to do so to all.
    pub root: NodeId,
    /// The file's cameras. Those of files that it includes are not listed.
    pub cameras: Vec<Viewpoint>,
    /// The clips of the file, and of each use of a file that it includes.
    pub animations: Vec<Animation>,
    /// What was left out or replaced.
    pub warnings: Vec<Warning>,
    /// The transparency mode, if the file asks for one.
    pub transparency: Option<scumble_scene::Transparency>,
    file: PathBuf,
    /// Where each file's clips start in `animations`.
    first_animations: Vec<usize>,
    settings: Option<View>,
}

impl Imported {
    pub(crate) fn new(file: &Path, root: NodeId, settings: Option<View>) -> Self {
        let (cameras, animations, warnings, first_animations) = Default::default();
        Self {
            root,
            cameras,
            animations,
            warnings,
            transparency: None,
            file: file.to_owned(),
            first_animations,
            settings,
        }
    }

    /// Adds the clips of one file.
    pub(crate) fn add_animations(&mut self, animations: impl ExactSizeIterator<Item = Animation>) {
        if animations.len() > 0 {
            self.first_animations.push(self.animations.len());
        }
        self.animations.extend(animations);
    }

    /// The first clip with this name.
    pub fn animation(&self, name: &str) -> Option<&Animation> {
        self.animations.iter().find(|animation| animation.name.as_deref() == Some(name))
    }

    /// Poses the scene as the first clip of each file has it at `time`, in seconds.
    pub fn pose(&self, scene: &mut Scene, time: f64) -> Result<(), Error> {
        let mut firsts = self.first_animations.iter().filter_map(|&first| self.animations.get(first));
        firsts.try_for_each(|animation| animation.apply(scene, time)).map_err(|error| self.error(error))
    }

    /// The view that the file asks for: its settings, and its first camera or, without one, the whole scene framed.
    pub fn view(&self, scene: &Scene, size: [u32; 2]) -> Result<View, Error> {
        self.view_with(scene, size, &CameraChoice::new())
    }

    /// The same as [`view`](Self::view), with another of the file's cameras or a changed one.
    pub fn view_with(&self, scene: &Scene, size: [u32; 2], choice: &CameraChoice) -> Result<View, Error> {
        let camera = choice.camera(&self.cameras, scene, size).map_err(|fault| self.error(fault))?;
        let mut view = self.settings.clone().unwrap_or_else(|| View::new(camera, size));
        (view.camera, view.size) = (camera, size);
        Ok(view)
    }

    fn error(&self, fault: impl Into<Fault>) -> Error {
        fault.into().into_error(&self.file)
    }
}
