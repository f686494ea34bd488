//! The scene file: JSON, version 1.
//!
//! Each object is a type that refuses unknown and repeated keys. Nodes are parsed one at a time from their own slice
//! of the text, so nesting needs no recursion and every error has a line. A new kind of node is a file like
//! `light.rs`, a key in `node.rs`, and a use of each of its keys in the fixtures of `tests/it/version_1`.

mod camera;
mod edges;
mod effects;
mod environment;
mod light;
mod marks;
mod material;
mod mesh;
mod node;
mod paint;
mod particles;
#[cfg(test)]
mod schema;
mod sdf;
mod section;
mod shadow;
mod source;
mod style;
mod switch;
mod texture;
mod transform;
mod values;
mod vector;
mod view;

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use scumble_scene::{MaterialId, MaterialShader, MeshId, Sdf, UpAxis};
use serde::Deserialize;
use source::Source;
use values::{ColorValue, Part};

use crate::error::{ErrorKind, Fault, Result, ensure};
use crate::importer::Importer;
use crate::model::Model;

/// The JSON Schema of the scene file, for editors and validators. It knows the keys and the types of their values, but
/// not every rule that an import enforces.
pub const SCENE_FILE_SCHEMA: &str = include_str!("../../scene-file.schema.json");

#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, expecting = "an object")]
struct FileKeys<'a> {
    /// For editors.
    #[serde(rename = "$schema")]
    _schema: Option<String>,
    version: Option<serde_json::Value>,
    up: Option<node::AxisValue>,
    #[serde(borrow)]
    camera: Option<Part<'a, camera::CameraKeys>>,
    #[serde(borrow, default)]
    cameras: Vec<Part<'a, camera::CameraKeys>>,
    background: Option<ColorValue>,
    #[serde(borrow)]
    environment: Option<Part<'a, environment::EnvironmentKeys>>,
    #[serde(borrow)]
    view: Option<Part<'a, view::ViewKeys>>,
    #[serde(borrow, default)]
    nodes: Vec<Part<'a, node::NodeKeys<'a>>>,
}

/// What every version of the format has.
#[derive(Deserialize)]
struct Header {
    version: serde_json::Value,
}

/// The state of reading one file.
struct Reader<'a, 'i> {
    importer: &'a mut Importer<'i>,
    path: &'a Path,
    source: &'a Source<'a>,
    up: UpAxis,
    /// Meshes, shapes and materials by their text, so that nodes that spell one alike share it.
    meshes: HashMap<&'a str, MeshId>,
    sdfs: HashMap<&'a str, Sdf>,
    materials: HashMap<&'a str, MaterialId>,
    /// By the name of their file.
    shaders: HashMap<String, MaterialShader>,
}

pub(crate) fn read(importer: &mut Importer<'_>, path: &Path, file: &[u8]) -> Result<Model> {
    let text = &*importer.text(path, file);
    let source = &Source::new(text)?;
    let keys: FileKeys<'_> = source.read(text).or_else(|fault| {
        // The keys of a later version are unknown, and its number explains that best.
        if let Ok(Header { version }) = source.read(text) {
            check_version(Some(&version))?;
        }
        Err(fault)
    })?;
    check_version(keys.version.as_ref())?;
    ensure!(keys.camera.is_none() || keys.cameras.is_empty(), r#"a file has either "camera" or "cameras""#);

    importer.decode_ahead(texture::names_in(text).iter().map(|name| (path, name.as_str())));
    let (shaders, meshes, sdfs, materials) = Default::default();
    let up = keys.up.map_or(UpAxis::Y, Into::into);
    let mut reader = Reader { importer, path, source, up, shaders, meshes, sdfs, materials };
    let mut model = Model::new(path);
    (model.up, model.upright) = (Some(up), true);
    for camera in keys.camera.iter().chain(&keys.cameras) {
        model.cameras.push(reader.with(camera, |_, keys| keys.shot(up))?);
    }
    let view = keys.view.map(|view| reader.with(&view, |_, keys| Ok(keys))).transpose()?;
    model.transparency = view.as_ref().and_then(|view| view.transparency());
    let mut settings = view.unwrap_or_default().settings(keys.background);
    // An included file's settings go unused, so its panorama is not read.
    keys.environment.iter().try_for_each(|part| part.parse(source).map(drop))?;
    let environment = keys.environment.filter(|_| !reader.importer.is_included());
    settings.environment = environment.map(|part| reader.with(&part, Reader::environment)).transpose()?;
    model.settings = Some(settings);
    reader.add_nodes(keys.nodes, &mut model)?;
    Ok(model)
}

fn check_version(version: Option<&serde_json::Value>) -> Result<()> {
    let cause = match version {
        Some(version) if version.as_f64() == Some(1.0) => return Ok(()),
        Some(version) if version.is_number() => {
            format!("this is version {version} of the scene file; only version 1 is read")
        }
        Some(version) => format!(r#""version" must be the number 1, not {version}"#),
        None => r#"a scene file needs "version": 1"#.to_owned(),
    };
    Err(Fault::new(ErrorKind::Version, cause))
}

impl<'a> Reader<'a, '_> {
    /// Parses a part and acts on it. A fault that has no position of its own gets the part's.
    fn with<K: Deserialize<'a>, T>(
        &mut self,
        part: &Part<'a, K>,
        action: impl FnOnce(&mut Self, K) -> Result<T>,
    ) -> Result<T> {
        let keys = part.parse(self.source)?;
        action(self, keys).map_err(|fault| self.locate(fault, part.text()))
    }

    fn locate(&self, fault: Fault, part: &str) -> Fault {
        self.source.locate(fault, part)
    }

    fn find(&self, role: &str, path: &str) -> Result<PathBuf> {
        self.importer.disk.folder_of(self.path).find(role, path)
    }
}
