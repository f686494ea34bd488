//! The scene file: JSON, version 1.
//!
//! Each object is a type that refuses unknown and repeated keys. Nodes are parsed one at a time from their own slice
//! of the text, so nesting needs no recursion and every error has a line. A new kind of node is a file like
//! `light.rs`, a key in `node.rs`, its writer in `export/scene_file`, and a use of each of its keys in the fixtures of
//! `tests/it/version_1`.

mod animation;
mod arrays;
mod camera;
mod color_map;
mod edges;
mod effects;
mod environment;
mod files;
mod font;
pub(crate) mod fragment;
mod guides;
mod instances;
mod light;
mod links;
mod marks;
mod material;
mod media;
mod mesh;
mod node;
mod paint;
mod particles;
mod program;
mod review;
mod robot;
mod saved_view;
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
mod tree;
mod values;
mod vector;
mod view;

use std::collections::HashMap;
use std::path::{Path, PathBuf};

pub(crate) use mesh::BUILT_IN_MESHES;
use scumble_scene::{Font, MaterialId, MaterialShader, MeshId, Sdf, Splats, TextureId, UpAxis, Vertices, Voxels};
use serde::Deserialize;
use source::Source;
pub(crate) use values::Degrees;
use values::{ColorValue, Part};

use crate::error::{ErrorKind, Fault, Result, Within, ensure};
use crate::importer::Importer;
use crate::model::Model;
use crate::origins::Borrowed;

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
    up: Option<style::AxisValue>,
    time: Option<f64>,
    metadata: Option<serde_json::Map<String, serde_json::Value>>,
    binary: Option<String>,
    #[serde(default)]
    fallback_fonts: Vec<font::FontValue>,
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
    saved_views: Vec<Part<'a, saved_view::SavedViewKeys>>,
    #[serde(borrow, default)]
    nodes: Vec<Part<'a, node::NodeKeys<'a>>>,
    #[serde(default)]
    adopts: Vec<links::Id>,
    #[serde(borrow, default)]
    animations: Vec<Part<'a, animation::AnimationKeys>>,
    #[serde(borrow, default)]
    robots: Vec<Part<'a, robot::RobotKeys>>,

    // What nodes name by number.
    #[serde(borrow, default)]
    textures: Vec<Part<'a, texture::ImageKeys>>,
    #[serde(borrow, default)]
    materials: Vec<Part<'a, material::MaterialKeys>>,
    #[serde(borrow, default)]
    meshes: Vec<Part<'a, mesh::MeshValue>>,
    #[serde(borrow, default)]
    shapes: Vec<Part<'a, sdf::SdfKeys<'a>>>,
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
    fonts: HashMap<arrays::SpanKeys, Font>,
    vertices: HashMap<arrays::StoredVertices, Vertices>,
    splats: HashMap<Vec<arrays::SpanKeys>, Splats>,
    /// By their size and the bits of their slope and intercept too.
    voxels: HashMap<(arrays::SpanKeys, arrays::ScalarTypeValue, [u32; 3], [u64; 2]), Voxels>,
    binary: Option<Vec<u8>>,
    listed: Lists,
    links: links::Links<'a>,
    borrowed: Borrowed,
}

/// What the lists at the top of the file have become.
#[derive(Default)]
struct Lists {
    textures: Vec<Option<TextureId>>,
    materials: Vec<MaterialId>,
    meshes: Vec<MeshId>,
    shapes: Vec<Sdf>,
}

pub(crate) fn read(importer: &mut Importer<'_>, path: &Path, file: &[u8]) -> Result<Model> {
    let text = &*importer.text(path, file);
    let source = &Source::new(text)?;
    let mut keys: FileKeys<'_> = source.read(text).or_else(|fault| {
        // The keys of a later version are unknown, and its number explains that best.
        if let Ok(Header { version }) = source.read(text) {
            check_version(Some(&version))?;
        }
        Err(fault)
    })?;
    check_version(keys.version.as_ref())?;
    ensure!(keys.camera.is_none() || keys.cameras.is_empty(), r#"a file has either "camera" or "cameras""#);

    importer.decode_ahead(texture::names_in(text).iter().map(|name| (path, name.as_str())));
    let up = keys.up.map_or(UpAxis::Y, Into::into);
    let mut reader = Reader::new(importer, path, source, up);
    let mut model = Model::new(path);
    (model.up, model.upright, model.time) = (Some(up), true, keys.time);
    model.metadata = keys.metadata.take().into_iter().flatten().collect();
    reader.read_lists(&keys)?;
    for font in std::mem::take(&mut keys.fallback_fonts) {
        let font = reader.font(font)?;
        reader.importer.fallback_fonts.push(font);
    }
    reader.add_nodes(std::mem::take(&mut keys.nodes), &mut model)?;
    reader.link(&keys.adopts, &mut model)?;
    for clip in &keys.animations {
        model.animations.push(reader.with(clip, |reader, keys| reader.animation(keys))?);
    }
    for robot in &keys.robots {
        model.robots.push(reader.with(robot, |reader, keys| reader.robot(keys))?);
    }
    reader.read_settings(&keys, &mut model)?;
    model.borrowed = Some(reader.borrowed);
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

impl<'a, 'i> Reader<'a, 'i> {
    fn new(importer: &'a mut Importer<'i>, path: &'a Path, source: &'a Source<'a>, up: UpAxis) -> Self {
        let (shaders, meshes, sdfs, materials, fonts, vertices, binary, listed, links, borrowed) = Default::default();
        Self {
            importer,
            path,
            source,
            up,
            shaders,
            meshes,
            sdfs,
            materials,
            fonts,
            vertices,
            splats: HashMap::new(),
            voxels: HashMap::new(),
            binary,
            listed,
            links,
            borrowed,
        }
    }

    fn read_lists(&mut self, keys: &FileKeys<'a>) -> Result<()> {
        if let Some(name) = &keys.binary {
            let file = self.importer.disk.read(&self.find("binary file", name)?);
            self.binary = Some(file.within(|| format!("binary file {name:?}"))?);
        }
        self.listed.textures = self.with_each(&keys.textures, Self::listed_texture)?;
        self.listed.materials = self.with_each(&keys.materials, Self::add_material)?;
        self.listed.meshes = self.with_each(&keys.meshes, Self::listed_mesh)?;
        self.listed.shapes = keys.shapes.iter().map(|part| self.own_sdf(part)).collect::<Result<_>>()?;
        Ok(())
    }

    fn read_settings(&mut self, keys: &FileKeys<'a>, model: &mut Model) -> Result<()> {
        for camera in keys.camera.iter().chain(&keys.cameras) {
            model.cameras.push(self.with(camera, |reader, keys| keys.shot(reader))?);
        }
        let mut settings = match &keys.view {
            Some(view) => self.with(view, |reader, view| view.settings(keys.background, &reader.links, model))?,
            None => view::ViewKeys::default().settings(keys.background, &self.links, model)?,
        };
        // An included file's settings go unused, so its panorama is not read.
        keys.environment.iter().try_for_each(|part| part.parse(self.source).map(drop))?;
        let environment = keys.environment.filter(|_| !self.importer.is_included());
        settings.environment = environment.map(|part| self.with(&part, Reader::environment)).transpose()?;
        model.settings = Some(settings);
        model.saved_views = self.with_each(&keys.saved_views, Self::saved_view)?;
        Ok(())
    }

    fn with_each<K: Deserialize<'a>, T>(
        &mut self,
        parts: &[Part<'a, K>],
        action: impl Fn(&mut Self, K) -> Result<T>,
    ) -> Result<Vec<T>> {
        parts.iter().map(|part| self.with(part, &action)).collect()
    }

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
