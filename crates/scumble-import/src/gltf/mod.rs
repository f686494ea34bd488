//! glTF 2.0, as `.gltf` and `.glb`.
//!
//! The chosen scene is walked first, and only what it uses is decoded: images and primitives, each in parallel.

mod accessor;
mod animations;
mod container;
mod document;
mod extras;
mod hierarchy;
mod images;
mod lobes;
mod material_schema;
mod materials;
mod meshes;
mod modes;
mod nodes;
mod pointers;
mod primitive;
mod schema;
mod skins;
mod specular_glossiness;
mod splats;
mod unread;
mod vertices;

use std::path::Path;

pub(crate) use container::MAGIC;
use document::Document;
pub use document::GLTF_EXTENSIONS;

use crate::error::Result;
use crate::importer::Importer;
use crate::model::Model;

pub(crate) fn read(importer: &mut Importer<'_>, path: &Path, file: &[u8]) -> Result<Model> {
    let document = Document::parse(path, file, importer.disk)?;
    for extension in unread::extensions(&document.json) {
        importer.warn(path, format_args!("extension {extension} is not supported, and is ignored"));
    }
    let (json, mut model) = (&document.json, Model::new(path));
    (model.up, model.metres_per_unit) = (Some(scumble_scene::UpAxis::Y), Some(1.0));
    model.scenes = json.scenes.iter().map(|scene| scene.name.clone()).collect();
    model.variants = json.extensions.variants.variants.iter().map(|variant| variant.name.clone()).collect();
    model.extensions = [&json.extensions_used[..], &json.extensions_required].concat();
    let (scene, variant) = (importer.reading.scene.as_ref(), importer.reading.variant.as_ref());
    let scene = scene.map(|scene| scene.among("scene", model.scenes.iter().map(Option::as_deref))).transpose()?;
    let variants = model.variants.iter().map(|name| Some(name.as_str()));
    let variant = variant.map(|variant| variant.among("variant", variants)).transpose()?;

    model.metadata = extras::of_file(json, scene);

    let visits = hierarchy::walk(json, scene, document.budget)?;
    if visits.is_empty() {
        importer.warn(path, "its scene has no nodes");
    }
    let meshes::Meshes { parts, materials } = meshes::read(importer, &document, &visits, variant)?;
    let placed = nodes::read(importer, &document, &visits, &parts, &mut model)?;
    model.skins = skins::read(&document, &visits, &placed)?;
    model.animations =
        animations::read(importer, &document, animations::Cast { placed: &placed, materials: &materials })?;
    Ok(model)
}
