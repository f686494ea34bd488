//! COLLADA 1.4 and 1.5, as the exporters of robots and CAD write it: nodes, meshes, lines and the common profile's materials.
//!
//! Only what the file's scene uses is read.

mod document;
mod effects;
mod geometry;
mod nodes;
mod sources;

use std::path::Path;

use document::Document;
use glam::{DAffine3, DVec3};
use scumble_scene::{Metadata, UpAxis};

use crate::error::{Brief, Result, ensure};
use crate::importer::Importer;
use crate::model::{Model, templates};
use crate::xml::{self, Element, Tree};

pub(crate) fn read(importer: &mut Importer<'_>, path: &Path, file: &[u8]) -> Result<Model> {
    let text = xml::text(importer, path, file);
    let tree = Tree::parse(&text, importer.budget)?;
    let root = tree.root();
    ensure!(root.name() == "COLLADA", "its top element is {}, and not <COLLADA>", Brief(root.full_name));
    let (asset, mut model) = (root.child("asset"), Model::new(path));
    let unit = asset.and_then(|asset| asset.child("unit")).map_or(Ok(1.0), metres_per_unit)?;
    (model.up, model.metres_per_unit) = (Some(up_axis(asset)?), Some(unit));
    let fact = |name| Some((name, asset?.find(name)?.text())).filter(|(_, text)| !text.is_empty());
    model.metadata =
        Metadata::from_iter(["title", "author", "copyright", "authoring_tool"].into_iter().filter_map(fact));

    let document = Document::new(path, root);
    let (all, mut roots) = nodes::read(importer, &document)?;
    roots.iter_mut().for_each(|(_, transform)| *transform = DAffine3::from_scale(DVec3::splat(unit)) * *transform);
    if all.iter().all(|template| template.node.content.parts().is_empty()) {
        importer.warn(path, "it has no geometry");
    }
    if root.all("library_animations").any(|library| library.children().next().is_some()) {
        importer.warn(path, "its animations are left out");
    }
    templates::expand(&mut model, &all, &roots, importer.budget)?;
    Ok(model)
}

/// Its name says nothing: a unit called "meter" may be a millimetre.
fn metres_per_unit(unit: Element<'_>) -> Result<f64> {
    let [metres] = unit.array("meter")?.unwrap_or([1.0]);
    if metres > 0.0 { Ok(metres) } else { Err(unit.fault("it must be longer than 0")) }
}

fn up_axis(asset: Option<Element<'_>>) -> Result<UpAxis> {
    let Some(axis) = asset.and_then(|asset| asset.child("up_axis")) else { return Ok(UpAxis::Y) };
    match axis.text().to_ascii_uppercase().as_str() {
        "X_UP" => Ok(UpAxis::X),
        "Y_UP" | "" => Ok(UpAxis::Y),
        "Z_UP" => Ok(UpAxis::Z),
        other => Err(axis.fault(format_args!("{} is none of X_UP, Y_UP and Z_UP", Brief(other)))),
    }
}
