//! What an import hands back.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use scumble_scene::{Animation, Camera, NodeId, Robot, SavedView, Scene, Unit, View};

use crate::choice::Choice;
use crate::error::{Error, Fault, Warning};
use crate::origins::Origins;
use crate::viewpoint::{CameraChoice, Viewpoint};

/// A file that is now part of a scene.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Imported {
    /// A new top-level node, named as the file, that holds the file's nodes. Move, hide or remove it to do so to all.
    pub root: NodeId,
    /// The file's cameras. Those of files that it includes are not listed.
    pub cameras: Vec<Viewpoint>,
    /// The views that a scene file has saved.
    pub saved_views: Vec<SavedView>,
    /// The clips of the file, and of each use of a file that it includes.
    pub animations: Vec<Animation>,
    /// The names of a glTF file's scenes, one of which was imported.
    pub scenes: Vec<Option<String>>,
    /// The names of a glTF file's material variants. See [`Options::variant`](crate::Options::variant).
    pub variants: Vec<String>,
    /// The glTF extensions that the file, or one that it includes, uses. Those in
    /// [`GLTF_EXTENSIONS`](crate::GLTF_EXTENSIONS) took effect.
    pub extensions: BTreeSet<String>,
    /// What was left out or replaced.
    pub warnings: Vec<Warning>,
    /// The canonical paths of the files that were read for it, its own too: those to watch for changes. Of several files
    /// that are loaded together, only the first to need one lists it.
    pub files: Vec<PathBuf>,
    /// The transparency mode, if the file asks for one.
    pub transparency: Option<scumble_scene::Transparency>,
    /// The robots of the file, and of each use of a file that it includes.
    pub robots: Vec<Robot>,
    /// The length of the file's unit, if it states one. Its nodes have been scaled to metres.
    pub metres_per_unit: Option<f64>,
    pub(crate) file: PathBuf,
    /// The clips that `pose` plays: at first, the first of each file's in `animations`.
    playing: Vec<usize>,
    pub(crate) settings: Option<View>,
    /// Whether those are to be metered.
    pub(crate) is_metered: bool,
    pub(crate) origins: Origins,
}

impl Imported {
    pub(crate) fn new(file: &Path, root: NodeId, settings: Option<View>, is_metered: bool) -> Self {
        let (cameras, animations, warnings, playing, robots, origins, saved_views) = Default::default();
        let (scenes, variants, extensions, files, transparency, metres_per_unit) = Default::default();
        Self {
            root,
            cameras,
            saved_views,
            animations,
            scenes,
            variants,
            extensions,
            warnings,
            files,
            transparency,
            robots,
            metres_per_unit,
            file: file.to_owned(),
            playing,
            settings,
            is_metered,
            origins,
        }
    }

    /// Keeps only the first so many clips.
    pub(crate) fn truncate_animations(&mut self, count: usize) {
        self.animations.truncate(count);
        self.playing.truncate(self.playing.partition_point(|&index| index < count));
    }

    /// Adds the clips of one file.
    pub(crate) fn add_animations(&mut self, animations: impl ExactSizeIterator<Item = Animation>) {
        if animations.len() > 0 {
            self.playing.push(self.animations.len());
        }
        self.animations.extend(animations);
    }

    /// The first clip with this name.
    pub fn animation(&self, name: &str) -> Option<&Animation> {
        self.animations.iter().find(|animation| animation.name.as_deref() == Some(name))
    }

    /// Makes [`pose`](Self::pose) play one clip alone: that with this name, or else with this index written out.
    ///
    /// # Errors
    ///
    /// If there is no such clip. The message lists those that there are.
    pub fn play(&mut self, name: &str) -> Result<(), Error> {
        let names = self.animations.iter().map(|animation| animation.name.as_deref());
        let index = Choice::Text(name.into()).among("animation", names).map_err(|fault| self.error(fault))?;
        self.playing = vec![index];
        Ok(())
    }

    /// The clips that [`pose`](Self::pose) plays.
    pub fn playing(&self) -> impl Iterator<Item = &Animation> {
        self.playing.iter().filter_map(|&index| self.animations.get(index))
    }

    /// The index of the camera with this name, or else with this index written out.
    ///
    /// # Errors
    ///
    /// If there is no such camera. The message lists those that there are.
    pub fn camera_index(&self, name: &str) -> Result<usize, Error> {
        let names = self.cameras.iter().map(Viewpoint::name);
        Choice::Text(name.into()).among("camera", names).map_err(|fault| self.error(fault))
    }

    /// The saved view with this name, or else with this index written out.
    ///
    /// # Errors
    ///
    /// If there is no such view. The message lists those that there are.
    pub fn saved_view(&self, name: &str) -> Result<&SavedView, Error> {
        let names = self.saved_views.iter().map(|saved| Some(saved.name.as_str()));
        let index = Choice::Text(name.into()).among("saved view", names).map_err(|fault| self.error(fault))?;
        Ok(&self.saved_views[index])
    }

    /// Poses the scene as the first clip of each file has it at `time`, in seconds, and sets the scene's time for its
    /// emitters.
    ///
    /// # Errors
    ///
    /// If the time is not finite, or the file was imported into another scene.
    pub fn pose(&self, scene: &mut Scene, time: f64) -> Result<(), Error> {
        scene.set_time(time).map_err(|error| self.error(error))?;
        self.playing().try_for_each(|animation| animation.apply(scene, time)).map_err(|error| self.error(error))
    }

    /// The view that the file asks for: its settings, and its first camera or, without one, the whole scene framed. A camera
    /// whose picture has another shape than `size` shows all of that picture.
    /// A format that has no settings gets the default ones, [metered](View::metered), and lengths in the file's unit.
    ///
    /// # Errors
    ///
    /// If the camera's node has been removed.
    pub fn view(&self, scene: &Scene, size: [u32; 2]) -> Result<View, Error> {
        self.view_with(scene, size, &CameraChoice::new())
    }

    /// The same as [`view`](Self::view), with another of the file's cameras or a changed one.
    ///
    /// # Errors
    ///
    /// Also if there is no such camera, or its eye would be at its target.
    pub fn view_with(&self, scene: &Scene, size: [u32; 2], choice: &CameraChoice) -> Result<View, Error> {
        let camera = choice.camera(&self.cameras, scene, size).map_err(|fault| self.error(fault))?;
        let view = self.view_through(camera, scene, size);
        let is_framed = self.cameras.is_empty() && choice.eye.is_none() && choice.target.is_none();
        Ok(if is_framed && !view.guides.is_empty() { view.reframed(scene) } else { view })
    }

    pub(crate) fn view_through(&self, camera: Camera, scene: &Scene, size: [u32; 2]) -> View {
        let mut view = self.settings.clone().unwrap_or_else(|| View::new(camera, size));
        (view.camera, view.size) = (camera, size);
        view.guides.unit = view.guides.unit.or(self.metres_per_unit.map(Unit::of_metres));
        if self.is_metered || self.settings.is_none() { view.metered(scene) } else { view }
    }

    fn error(&self, fault: impl Into<Fault>) -> Error {
        fault.into().into_error(&self.file)
    }
}

#[test]
fn it_can_cross_a_caught_panic() {
    fn check<T: std::panic::UnwindSafe + std::panic::RefUnwindSafe>() {}
    check::<Imported>();
}
