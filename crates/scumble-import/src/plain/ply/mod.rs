//! PLY, as text or binary in either byte order: faces, or else edges, or else a point cloud. It becomes one node, with a
//! part for each texture.
//!
//! [`header`] reads the names and types of its tables, [`columns`] finds what they mean, [`rows`] reads their numbers,
//! and [`contents`] makes a mesh of them. A file of [`splats`] is read as a [`table`] instead.

mod columns;
mod contents;
mod header;
mod rows;
mod splats;
mod table;

use std::path::Path;

use columns::Columns;
use contents::{Contents, Shape};
use header::{Encoding, Header};
use rows::{Binary, Body, Layout, Text};
use scumble_scene::{Color, TextureId, TextureSlot, Topology};
use table::Table;

use super::numbered::Numbered;
use super::parts::{Builder, default_material, node};
use super::text::{lines, listed};
use crate::error::Result;
use crate::files;
use crate::geometry::normals;
use crate::geometry::subsets::split;
use crate::importer::Importer;
use crate::limits::Budget;
use crate::model::Model;
use crate::paths::stem;

/// A file's rows, and whether more data followed them.
struct Rows {
    contents: Contents,
    has_extra: bool,
}

pub(crate) fn read(importer: &mut Importer<'_>, path: &Path, file: &[u8]) -> Result<Model> {
    let (head, rest) = file.split_at(header::length(file));
    let header = header::parse(lines(&files::text(head)))?;
    if splats::are_in(&header) {
        let (decoded, origin) = splats::decode(&tables(&header, file, importer.budget)?, importer.budget)?;
        return Ok(decoded.into_model(importer, path, origin));
    }
    let columns = Columns::of(&header)?;
    let Rows { contents, has_extra } = match header.encoding {
        Encoding::Text => read_text(&header, &columns, importer.budget, &files::text(file))?,
        _ => read_rows(&header, &columns, importer.budget, Binary::new(&header, head, rest))?,
    };
    for (what, names) in [("elements", &columns.unused_elements), ("properties", &columns.unused_properties)] {
        if !names.is_empty() {
            importer.warn(path, format_args!("these {what} are ignored: {}", listed(names)));
        }
    }
    if has_extra {
        importer.warn(path, "it holds more data than its header describes; the rest is ignored");
    }
    if contents.unfit_uvs > 0 {
        let count = contents.unfit_uvs;
        importer.warn(path, format_args!("lists \"texcoord\" that do not fit their faces are ignored; it has {count}"));
    }

    let mut builder = Builder::new(path);
    let Shape { mut mesh, origin, textures, incomplete } = contents.into_shape()?;
    builder.incomplete = incomplete;
    if mesh.indices.is_empty() {
        return builder.finish(importer);
    }
    // Before the mesh is split, so that no seam shows between the textures.
    if mesh.topology == Topology::Triangles {
        normals::complete(&mut mesh, importer.reading.crease_angle, importer.budget);
    }
    let mut pages = Numbered::default();
    let is_named = !header.textures.is_empty();
    let page_of: Vec<_> = textures.into_iter().map(|number| pages.number(number.filter(|_| is_named))).collect();
    let textures = read_textures(importer, path, &header.textures, &pages.values)?;
    let name = stem(path);
    let mut parts = Vec::new();
    for (mesh, texture) in split(mesh, &page_of, textures.len()).into_iter().zip(textures) {
        let mut material = default_material(&mesh);
        if let Some(texture) = texture {
            material = material.color(Color::WHITE).texture(TextureSlot::Color, texture);
        }
        let material = importer.add_material(material)?;
        parts.push(builder.add_part(importer, mesh.named(&name), material)?);
    }
    builder.model.add(None, node(&name, &parts, origin));
    builder.finish(importer)
}

fn tables<'a>(header: &'a Header, file: &'a [u8], budget: &Budget) -> Result<Vec<Table<'a>>> {
    if header.encoding == Encoding::Text {
        let text = files::text(file);
        let read = |layout| Table::gathered(header, Text::new(header, &text, layout), budget);
        return read(Layout::RowToALine).or_else(|fault| read(Layout::Free).or(Err(fault)));
    }
    let (head, rest) = file.split_at(header::length(file));
    let body = || Binary::new(header, head, rest);
    Table::in_place(header, body()).map_or_else(|| Table::gathered(header, body(), budget), Ok)
}

fn read_rows(header: &Header, columns: &Columns, budget: &Budget, body: impl Body) -> Result<Rows> {
    let mut contents = Contents::new(columns);
    let has_extra = rows::read(header, body, |element, row| {
        if budget.is_cancelled() { budget.spend(0) } else { contents.add(element, &columns.tables[element], row) }
    })?;
    Ok(Rows { contents, has_extra })
}

/// Rows need not each be a line. But only lines show where a number is missing, so any other layout must come out even.
fn read_text(header: &Header, columns: &Columns, budget: &Budget, text: &str) -> Result<Rows> {
    let read = |layout| read_rows(header, columns, budget, Text::new(header, text, layout));
    read(Layout::RowToALine).or_else(|fault| read(Layout::Free).ok().filter(|rows| !rows.has_extra).ok_or(fault))
}

/// The texture for each of the `numbers` that the faces use among the header's `names`.
fn read_textures(
    importer: &mut Importer<'_>,
    path: &Path,
    names: &[String],
    numbers: &[Option<u32>],
) -> Result<Vec<Option<TextureId>>> {
    let mut is_used = vec![false; names.len()];
    let mut unknown = Vec::new();
    for &number in numbers.iter().flatten() {
        match is_used.get_mut(number as usize) {
            Some(is_used) => *is_used = true,
            None => unknown.push(number.to_string()),
        }
    }
    if !unknown.is_empty() {
        importer.warn(path, format_args!("no \"TextureFile\" has these values of \"texnumber\": {}", listed(&unknown)));
    }
    let unused: Vec<_> = names.iter().zip(is_used).filter(|(_, is_used)| !is_used).map(|(name, _)| name).collect();
    if !unused.is_empty() {
        importer.warn(path, format_args!("no texture coordinates refer to these textures: {}", listed(&unused)));
    }

    let name = |number: &Option<u32>| names.get((*number)? as usize).map(String::as_str);
    importer.decode_ahead(numbers.iter().filter_map(name).map(|name| (path, name)));
    numbers.iter().map(|number| name(number).map_or(Ok(None), |name| importer.texture(path, name))).collect()
}
