//! STL, as text or binary. Each solid becomes a node.
//!
//! The facets' normals are ignored: they are often zero or stale, and say nothing that the corners do not.

mod ascii;
mod binary;
mod solid;

use std::collections::HashMap;
use std::path::Path;

use super::parts::{Builder, default_material, node};
use crate::error::Result;
use crate::importer::Importer;
use crate::model::Model;
use crate::paths::stem;
use crate::{files, geometry};

pub(crate) fn read(importer: &mut Importer<'_>, path: &Path, file: &[u8]) -> Result<Model> {
    let budget = importer.budget;
    let mut warn = |message: String| importer.warn(path, message);
    let mut solids = if may_be_text(file) { ascii::read(&files::text(file), budget, &mut warn)? } else { Vec::new() };
    if solids.is_empty() {
        solids.push(binary::read(file, &mut warn)?);
    }

    let mut builder = Builder::new(path);
    let mut materials = HashMap::new();
    for solid in solids {
        builder.incomplete += solid.incomplete;
        if solid.mesh.indices.is_empty() {
            continue;
        }
        let name = if solid.name.is_empty() { stem(path) } else { solid.name };
        let mut mesh = solid.mesh.named(&name);
        // One colour for a whole solid belongs in its material, which a user can replace.
        let only_color = solid.colors.first().filter(|&first| solid.colors.iter().all(|color| color == first));
        if only_color.is_none() && !solid.colors.is_empty() {
            let corners: Vec<_> = solid.colors.iter().flat_map(|&color| [color; 3]).collect();
            mesh.colors = geometry::per_vertex(&mut mesh, &corners);
        }
        let mut material = default_material(&mesh);
        material.color = only_color.map_or(material.color, |&color| color.into());
        let key = material.color.to_array().map(f32::to_bits);
        let material = match materials.get(&key) {
            Some(&known) => known,
            None => importer.add_material(material)?,
        };
        materials.insert(key, material);
        let part = builder.add_part(importer, mesh, material)?;
        builder.model.add(None, node(&name, &[part], solid.origin));
    }
    builder.finish(importer)
}

/// A binary header may begin with "solid" too. But the count of facets after it has a zero byte, or else fits the size.
fn may_be_text(file: &[u8]) -> bool {
    let start = files::text(&file[..file.len().min(512)]);
    binary::promised_size(file) != Some(file.len()) && !start.trim_end_matches('\0').contains('\0')
}
