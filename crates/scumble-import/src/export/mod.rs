//! Saves a scene as a scene file, which holds all of it, or as GLB, which other programs read.

mod glb;
mod page;
mod png;
mod scene_file;
mod subject;

use std::path::{Path, PathBuf};

pub use scene_file::{color_map_keys, lens_keys};
use scumble_scene::{Animation, Robot, SavedView, Scene, View};
use subject::Subject;

use crate::error::{Error, ErrorKind, Fault, Warning};
use crate::imported::Imported;

/// A scene, and what is to be saved with it.
///
/// ```
/// use scumble_import::{Export, load};
/// use scumble_scene::Scene;
///
/// # let folder = tempfile::tempdir().unwrap();
/// # let [model, saved] = ["sail.obj", "harbour.json"].map(|name| folder.path().join(name));
/// # std::fs::write(&model, "o sail\nv 0 0 0\nv 1 0 0\nv 0 2 0\nf 1 2 3\n").unwrap();
/// let mut scene = Scene::new();
/// let boat = load(&mut scene, &model)?;
/// scene.set_tint(scene.find("sail").unwrap(), [1.0, 0.0, 0.0]).unwrap();
/// // The file names sail.obj, and holds the tint.
/// Export::new(&scene).imports([&boat]).save(&saved)?;
///
/// let mut reopened = Scene::new();
/// load(&mut reopened, &saved)?;
/// assert_eq!(reopened.tint(reopened.find("sail").unwrap()).unwrap(), [1.0, 0.0, 0.0].into());
/// # Ok::<(), scumble_import::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Export<'a>(Subject<'a>);

/// What a save has done.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Exported {
    /// What the format cannot hold.
    pub warnings: Vec<Warning>,
    /// The files that were written: any that were put beside it, and last the file itself.
    pub files: Vec<PathBuf>,
}

impl<'a> Export<'a> {
    /// The scene alone. A scene file then holds every mesh and texture itself.
    pub fn new(scene: &'a Scene) -> Self {
        Self(Subject::new(scene))
    }

    /// Adds what was imported into the scene. Their cameras, clips and robots are saved, and a scene file names their files and
    /// holds only what has changed. The first gives the view's settings, unless there is a [`view`](Self::view).
    pub fn imports(mut self, imports: impl IntoIterator<Item = &'a Imported>) -> Self {
        self.0.imports.extend(imports);
        self
    }

    /// Saves a view's settings, and its camera as the first.
    pub fn view(mut self, view: &'a View) -> Self {
        self.0.view = Some(view);
        self
    }

    /// Saves these in place of the imports' [saved views](Imported::saved_views).
    pub fn saved_views(mut self, saved_views: &'a [SavedView]) -> Self {
        self.0.saved_views = Some(saved_views);
        self
    }

    /// Adds a clip that no import has.
    pub fn animation(mut self, animation: &'a Animation) -> Self {
        self.0.animations.push(animation);
        self
    }

    /// Adds a robot that no import has.
    pub fn robot(mut self, robot: &'a Robot) -> Self {
        self.0.robots.push(robot);
        self
    }

    /// Writes a scene file if the name ends in `.json`, or binary glTF if in `.glb`.
    ///
    /// A scene file's long arrays go to a binary file beside it, and what it names outside its folder is copied there.
    ///
    /// # Errors
    ///
    /// If the name has another ending, or something cannot be written. The folder is then as it was.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<Exported, Error> {
        let path = path.as_ref();
        let saved = match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("json") => scene_file::save(&self.0, path),
            Some("glb") => glb::save(&self.0, path),
            _ => Err(Fault::new(ErrorKind::UnknownFormat, "the name must end in .json or .glb")),
        };
        finish(saved, path)
    }

    /// Writes one HTML file that shows the scene, and needs no network. `viewer` is the text of `scumble-standalone.js`, from the
    /// web package.
    ///
    /// # Errors
    ///
    /// If something cannot be written.
    pub fn save_page(&self, path: impl AsRef<Path>, viewer: &str) -> Result<Exported, Error> {
        finish(page::save(&self.0, path.as_ref(), viewer), path.as_ref())
    }
}

fn finish(saved: Result<subject::Saved, Fault>, path: &Path) -> Result<Exported, Error> {
    let (mut files, warnings) = saved.map_err(|fault| fault.into_error(path))?;
    files.push(path.to_owned());
    Ok(Exported { warnings, files })
}
