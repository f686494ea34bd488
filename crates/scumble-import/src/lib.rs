//! Reads models, robots, laser scans, splats, volumes, SVG and Scumble's scene files into a [`Scene`], and [saves](Export) one.
//!
//! [`load`] reads a file with the default [`Options`], which can also read one from memory:
//!
//! ```
//! use scumble_import::{Options, UpAxis};
//!
//! let mut scene = scumble_scene::Scene::new();
//! let obj = b"o sail\nv 0 0 0\nv 1 0 0\nv 0 0 2\nf 1 2 3\n";
//! let boat = Options::new().up(UpAxis::Z).load_bytes(&mut scene, "boat.obj", obj)?;
//! for warning in &boat.warnings {
//!     eprintln!("{warning}");
//! }
//! assert!(scene.find("sail").is_some() && scene.bounds().size().y > 1.99);
//! let view = boat.view(&scene, [1280, 720])?;
//! # Ok::<(), scumble_import::Error>(())
//! ```
//!
//! An import that fails leaves the scene as it was. Only local files are ever opened, and by default only those in
//! the folder of the file that is loaded: see [`Options::confine_to`].

#![cfg_attr(target_family = "wasm", allow(dead_code, reason = "a page may leave SVG out"))]

#[cfg(any(feature = "3mf", feature = "sog", feature = "zip"))]
#[cfg_attr(not(any(feature = "3mf", feature = "sog")), allow(dead_code, reason = "it has no parts to read"))]
mod archive;
mod choice;
mod codecs;
#[cfg(feature = "collada")]
mod collada;
mod confinement;
mod environment;
mod error;
mod export;
mod files;
mod formats;
mod geometry;
mod gltf;
mod heights;
mod image_file;
mod images;
mod imported;
mod importer;
mod json;
mod limits;
mod main_files;
mod model;
mod options;
mod origins;
#[doc(hidden)]
pub mod output;
mod paths;
mod pixels;
mod plain;
mod progress;
mod reading;
mod references;
mod scalar;
#[cfg(any(feature = "e57", feature = "las", feature = "pcd"))]
mod scans;
mod scene_file;
mod spelling;
mod splats;
mod supply;
mod svg;
mod textures;
#[cfg(feature = "3mf")]
mod three_mf;
#[cfg(feature = "urdf")]
mod urdf;
mod viewpoint;
mod volumes;
#[cfg(any(feature = "3mf", feature = "collada", feature = "e57", feature = "urdf"))]
#[cfg_attr(
    not(all(feature = "3mf", feature = "collada", feature = "urdf")),
    allow(dead_code, reason = "each format uses a part")
)]
mod xml;

#[cfg(feature = "zip")]
mod zipped;

use std::path::Path;

use confinement::Input;
pub use environment::load_environment;
pub use error::{Error, ErrorKind, Warning};
pub use export::{Export, Exported};
pub use formats::{extensions, main_files};
pub use gltf::GLTF_EXTENSIONS;
pub use image_file::load_texture;
pub use imported::Imported;
pub use options::Options;
pub use progress::Progress;
pub use scene_file::SCENE_FILE_SCHEMA;
use scumble_scene::Scene;
pub use scumble_scene::UpAxis;
pub use supply::Files;
pub use viewpoint::{CameraChoice, Viewpoint};

/// What bindings to other languages need. It may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::error::cause_of;
    pub use crate::export::{color_map_keys, lens_keys};
    pub use crate::scene_file::fragment::{Fragment, change_view, lens, settings_of};
}

/// Adds a file to the scene, under a new top-level node, with the default [`Options`].
///
/// # Errors
///
/// If the file cannot be read, is damaged, or is past a limit. The scene is then as it was.
pub fn load(scene: &mut Scene, path: impl AsRef<Path>) -> Result<Imported, Error> {
    Options::new().load(scene, path)
}

impl Options {
    /// Adds a file to the scene, under a new top-level node.
    ///
    /// # Errors
    ///
    /// If the file cannot be read, is damaged, or is past a limit. The scene is then as it was.
    pub fn load(&self, scene: &mut Scene, path: impl AsRef<Path>) -> Result<Imported, Error> {
        self.load_one(scene, Input { path: path.as_ref(), bytes: None })
    }

    /// Adds several files, each under a top-level node of its own, or none of them. What they have in common is loaded
    /// once and shared, and the limits hold for all together.
    ///
    /// # Errors
    ///
    /// If any of them cannot be read, is damaged, or is past a limit. The scene is then as it was.
    pub fn load_all(&self, scene: &mut Scene, paths: &[impl AsRef<Path>]) -> Result<Vec<Imported>, Error> {
        let inputs: Vec<_> = paths.iter().map(|path| Input { path: path.as_ref(), bytes: None }).collect();
        importer::import(scene, self, &inputs, formats::reader)
    }

    /// Adds a file that is already in memory. `path` is not opened: its extension gives the format, its folder is
    /// where other files are looked up and [confined to](Self::confine_to), and messages name it.
    ///
    /// # Errors
    ///
    /// If a file cannot be read, is damaged, or is past a limit. The scene is then as it was.
    pub fn load_bytes(&self, scene: &mut Scene, path: impl AsRef<Path>, bytes: &[u8]) -> Result<Imported, Error> {
        self.load_one(scene, Input { path: path.as_ref(), bytes: Some(bytes) })
    }

    fn load_one(&self, scene: &mut Scene, input: Input<'_>) -> Result<Imported, Error> {
        Ok(importer::import(scene, self, &[input], formats::reader)?.remove(0))
    }
}
