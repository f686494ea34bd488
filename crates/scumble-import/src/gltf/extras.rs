//! `extras`, as the metadata of nodes and of the file.

use scumble_scene::Metadata;
use serde_json::Value;

use super::schema::{Mesh, Root};

/// The keys of an object are kept as they are, and any other value is kept as `extras`. Later values count.
pub(super) fn metadata<'a>(all: impl IntoIterator<Item = &'a Value>) -> Metadata {
    let entries = all.into_iter().flat_map(|extras| match extras {
        Value::Null => Vec::new(),
        Value::Object(object) => object.clone().into_iter().collect(),
        other => vec![("extras".to_owned(), other.clone())],
    });
    entries.collect()
}

pub(super) fn of_mesh(mesh: &Mesh) -> Metadata {
    metadata(mesh.primitives.iter().rev().map(|primitive| &primitive.extras).chain([&mesh.extras]))
}

pub(super) fn of_file(json: &Root, scene: Option<usize>) -> Metadata {
    let scene = json.scenes.get(scene.or(json.scene.map(|index| index.0)).unwrap_or(0));
    let of_asset = json.asset.iter().map(|asset| &asset.extras);
    let all = metadata(of_asset.chain([&json.extras]).chain(scene.map(|scene| &scene.extras)));
    let copyright = json.asset.as_ref().and_then(|asset| asset.copyright.as_str());
    Metadata::from_iter(copyright.map(|text| ("copyright", text))).with_all(&all)
}
