//! Reads glTF 2.0, STL, OBJ, PLY, SVG and Scumble's scene files into a [`Scene`].
//!
//! ```no_run
//! # use scumble_scene::Scene;
//! let mut scene = Scene::new();
//! let fox = scumble_import::load(&mut scene, "Fox.glb")?;
//! for warning in &fox.warnings {
//!     eprintln!("{warning}");
//! }
//! fox.pose(&mut scene, 0.5)?;
//! let view = fox.view(&scene, [1280, 720])?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! An import that fails leaves the scene as it was. Only local files are ever opened.

mod choice;
mod codecs;
mod environment;
mod error;
mod files;
mod formats;
mod geometry;
mod gltf;
mod images;
mod imported;
mod importer;
mod json;
mod model;
mod options;
mod pixels;
mod plain;
mod scene_file;
mod svg;
mod textures;
mod viewpoint;

use std::path::Path;

pub use environment::load_environment;
pub use error::{Error, ErrorKind, Warning};
pub use gltf::GLTF_EXTENSIONS;
pub use imported::Imported;
pub use options::{Options, UpAxis};
use scumble_scene::Scene;
pub use viewpoint::{CameraChoice, Viewpoint};

/// Adds a file to the scene, under a new top-level node, with the default [`Options`].
pub fn load(scene: &mut Scene, path: impl AsRef<Path>) -> Result<Imported, Error> {
    Options::new().load(scene, path)
}

impl Options {
    /// Adds a file to the scene, under a new top-level node.
    pub fn load(&self, scene: &mut Scene, path: impl AsRef<Path>) -> Result<Imported, Error> {
        importer::import(scene, self, &[(path.as_ref(), None)]).map(|mut all| all.remove(0))
    }

    /// Adds several files, each under a top-level node of its own, or none of them. What they have in common is loaded
    /// once and shared, and the limits hold for all together.
    pub fn load_all(&self, scene: &mut Scene, paths: &[impl AsRef<Path>]) -> Result<Vec<Imported>, Error> {
        importer::import(scene, self, &paths.iter().map(|path| (path.as_ref(), None)).collect::<Vec<_>>())
    }

    /// Adds a file that is already in memory. `path` is not opened: its extension gives the format, its folder is
    /// where other files are looked up, and messages name it.
    pub fn load_bytes(&self, scene: &mut Scene, path: impl AsRef<Path>, bytes: &[u8]) -> Result<Imported, Error> {
        importer::import(scene, self, &[(path.as_ref(), Some(bytes))]).map(|mut all| all.remove(0))
    }
}
