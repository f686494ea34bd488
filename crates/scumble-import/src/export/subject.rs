//! What is saved, in whichever format.

use std::fmt::Display;
use std::path::PathBuf;

use scumble_scene::{Animation, Camera, Robot, SavedView, Scene, View};

use crate::error::{ErrorKind, Fault, Warning};
use crate::imported::Imported;
use crate::origins;
use crate::viewpoint::{Aim, CameraChoice, Mount, Shot, Viewpoint};

/// The name of the view's own camera.
const VIEW_CAMERA: &str = "last view";

/// The files that a save has put beside its own, and its warnings.
pub(super) type Saved = (Vec<PathBuf>, Vec<Warning>);

#[derive(Clone, Debug)]
pub(super) struct Subject<'a> {
    pub scene: &'a Scene,
    pub imports: Vec<&'a Imported>,
    pub view: Option<&'a View>,
    pub saved_views: Option<&'a [SavedView]>,
    pub animations: Vec<&'a Animation>,
    pub robots: Vec<&'a Robot>,
}

impl<'a> Subject<'a> {
    pub fn new(scene: &'a Scene) -> Self {
        Self { scene, imports: Vec::new(), view: None, saved_views: None, animations: Vec::new(), robots: Vec::new() }
    }

    pub fn clips(&self) -> Vec<Animation> {
        let all = self.imports.iter().flat_map(|file| &file.animations).chain(self.animations.iter().copied());
        all.map(|clip| origins::surviving(self.scene, clip)).collect()
    }

    pub fn robots(&self) -> impl Iterator<Item = &'a Robot> {
        self.imports.iter().flat_map(|file| &file.robots).chain(self.robots.iter().copied())
    }

    pub fn saved_views(&self) -> Vec<&'a SavedView> {
        self.saved_views
            .map_or_else(|| self.imports.iter().flat_map(|file| &file.saved_views).collect(), Vec::from_iter)
    }

    /// The files' cameras, after the view's if reopening would not give that anyway.
    pub fn cameras(&self) -> Vec<Viewpoint> {
        let is_there = |camera: &&Viewpoint| camera.node().is_none_or(|node| self.scene.camera(node).is_ok());
        let mut all = Vec::from_iter(self.imports.iter().flat_map(|file| &file.cameras).filter(is_there).cloned());
        let is_first =
            |view: &&View| CameraChoice::new().camera(&all, self.scene, view.size).is_ok_and(|it| it == view.camera);
        if let Some(view) = self.view.filter(|view| !is_first(view)) {
            let mount = Mount::Fixed(Aim::of(view.camera, self.scene.up().direction()));
            all.retain(|camera| camera.name() != Some(VIEW_CAMERA));
            all.insert(0, Viewpoint(Shot { name: Some(VIEW_CAMERA.into()), mount }));
        }
        all
    }

    /// A view with the settings that are to be saved. Its camera and size mean nothing.
    pub fn settings(&self) -> View {
        match (self.view, self.imports.first()) {
            (Some(view), _) => view.clone(),
            (None, Some(file)) => file.view_through(Camera::default(), self.scene, [0, 0]),
            (None, None) => View::new(Camera::default(), [0, 0]).metered(self.scene),
        }
    }
}

pub(super) fn unwritable(cause: impl Display) -> Fault {
    Fault::new(ErrorKind::Io, format_args!("cannot be saved: {cause}"))
}
