//! Wavefront OBJ. Each object is a node, with its groups as children; each material in a group is a part.
//!
//! [`outline`] reads the file, and [`meshes`] builds each group's meshes. [`libraries`] finds the materials that [`mtl`]
//! reads and [`material`] converts.

mod libraries;
mod map;
mod material;
mod meshes;
mod mtl;
mod outline;
mod statements;

use std::path::Path;

use glam::DVec3;
use libraries::Materials;
use meshes::Mesher;
use outline::Outline;

use super::parts::{Builder, node};
use super::text::listed;
use crate::error::{Result, ensure};
use crate::importer::Importer;
use crate::model::Model;
use crate::paths::stem;

/// A group's node in the model.
#[derive(Clone, Copy)]
struct Placed {
    node: usize,
    origin: DVec3,
}

pub(crate) fn read(importer: &mut Importer<'_>, path: &Path, file: &[u8]) -> Result<Model> {
    let text = importer.text(path, file);
    ensure!(!text.trim_end_matches('\0').contains('\0'), "it is not text, so it is no Wavefront OBJ file");
    let outline = Outline::of(&text, importer.budget)?;
    if outline.has_curves {
        importer.warn(path, "its free-form curves and surfaces are left out");
    }
    if outline.has_other_numbers {
        importer.warn(path, "the numbers after its vertices' positions are no colours, and are ignored");
    }
    if !outline.ignored.values.is_empty() {
        importer.warn(path, format_args!("these statements are ignored: {}", listed(&outline.ignored.values)));
    }
    let mut materials = Materials::read(importer, path, &outline)?;

    let mut builder = Builder::new(path);
    builder.incomplete = outline.incomplete;
    let mut mesher = Mesher::new(&outline.vertices, importer.reading.crease_angle, importer.budget);
    let mut placed: Vec<Option<Placed>> = vec![None; outline.groups.len()];
    for (n, group) in outline.groups.iter().enumerate().filter(|(_, group)| group.is_used) {
        let name = group.name.clone().unwrap_or_else(|| stem(path));
        let origin = mesher.origin(group);
        let mut parts = Vec::new();
        for piece in mesher.pieces(group, origin)? {
            let material = materials.get(importer, piece.material, &piece.mesh)?;
            parts.push(builder.add_part(importer, piece.mesh.named(&name), material)?);
        }
        let parent = group.parent.and_then(|parent| placed[parent]);
        let offset = origin - parent.map_or(DVec3::ZERO, |parent| parent.origin);
        let node = builder.model.add(parent.map(|parent| parent.node), node(&name, &parts, offset));
        placed[n] = Some(Placed { node, origin });
    }
    builder.finish(importer)
}
