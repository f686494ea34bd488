//! Names what a file holds and the reader has no use for, so that nothing is dropped in silence.

use std::collections::BTreeSet;

use super::document::{Document, GLTF_EXTENSIONS};
use super::primitive::scalars_name;
use super::schema::{Primitive, Root};

/// The extensions that are not supported: those that the file declares, and those that its objects have without that.
pub(super) fn extensions(json: &Root) -> BTreeSet<&str> {
    let primitives = json.meshes.iter().flat_map(|mesh| &mesh.primitives);
    let others = (std::iter::once(&json.extensions.others))
        .chain(json.nodes.iter().map(|node| &node.extensions.others))
        .chain(primitives.map(|primitive| &primitive.extensions.others))
        .chain(json.materials.iter().map(|material| &material.extensions.others))
        .chain(json.textures.iter().map(|texture| &texture.extensions.others));
    let names = others.flat_map(|others| others.keys()).chain(&json.extensions_used);
    names.map(String::as_str).filter(|name| !GLTF_EXTENSIONS.contains(name)).collect()
}

/// What is ignored of a primitive, each as the start of a sentence.
pub(super) fn attributes(document: &Document<'_>, primitive: &Primitive) -> impl Iterator<Item = String> {
    let has = |name: String| primitive.attributes.contains_key(&name);
    let influence_sets = (0..).take_while(|set| has(format!("JOINTS_{set}")) && has(format!("WEIGHTS_{set}"))).count();
    let is_read = move |name: &str| match name.rsplit_once('_').map(|(kind, set)| (kind, set.parse::<usize>())) {
        // A set matters only to the textures that read it, and one that cannot has a warning of its own.
        Some(("TEXCOORD", Ok(_))) => true,
        Some(("JOINTS" | "WEIGHTS", Ok(set))) => set < influence_sets,
        _ => {
            name == "COLOR_0" || is_morphed(name) || scalars_name(document, name, primitive.attributes[name]).is_some()
        }
    };
    let own = primitive.attributes.keys().filter(move |name| !is_read(name));
    let morphed = primitive.targets.iter().flat_map(|target| target.keys()).filter(|name| !is_morphed(name));
    own.map(|name| format!("the attribute {name:?}")).chain(morphed.map(|name| format!("morphing of {name:?}")))
}

fn is_morphed(attribute: &str) -> bool {
    matches!(attribute, "POSITION" | "NORMAL" | "TANGENT")
}
