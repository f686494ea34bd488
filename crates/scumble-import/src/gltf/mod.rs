//! glTF 2.0, as `.gltf` and `.glb`.
//!
//! The chosen scene is walked first, and only what it uses is decoded: images and primitives, each in parallel.

mod accessor;
mod animations;
mod container;
mod document;
mod hierarchy;
mod materials;
mod meshes;
mod modes;
mod nodes;
mod primitive;
mod schema;

use std::path::Path;

pub(crate) use container::MAGIC;
use document::Document;
pub use document::GLTF_EXTENSIONS;

use crate::error::Result;
use crate::importer::Importer;
use crate::model::Model;

pub(crate) fn read(importer: &mut Importer<'_>, path: &Path, file: &[u8]) -> Result<Model> {
    let document = Document::parse(path, file, importer.bytes)?;
    for extension in document.ignored_extensions() {
        importer.warn(path, format_args!("extension {extension} is not supported, and is ignored"));
    }
    let visits = hierarchy::walk(&document.json, importer.options.scene.filter(|_| importer.is_top()))?;
    if visits.is_empty() {
        importer.warn(path, "its scene has no nodes");
    }
    let meshes = meshes::read(importer, &document, &visits)?;
    let mut model = Model::new(path);
    let placed = nodes::read(importer, &document, &visits, &meshes, &mut model)?;
    model.animations = animations::read(importer, &document, &placed)?;
    Ok(model)
}
