//! STL, as text or binary. Each solid becomes a node.
//!
//! The facets' normals are ignored: they are often zero or stale, and say nothing that the corners do not.

use std::fmt::Write;
use std::io::Cursor;
use std::path::Path;

use glam::{DVec3, Vec3};
use scumble_scene::Mesh;

use super::{add_part, bad_line, default_material, keyword, lines, node, origin, stem, warn_if_empty};
use crate::error::{ErrorKind, Fault, Result};
use crate::importer::Importer;
use crate::model::Model;
use crate::{files, geometry};

const HEADER: usize = 80;
const FACET: usize = 50;

struct Solid {
    name: String,
    /// What has been subtracted from the corners.
    origin: DVec3,
    corners: Vec<Vec3>,
}

pub(crate) fn read(importer: &mut Importer<'_>, path: &Path, file: &[u8]) -> Result<Model> {
    let solids = if is_text(file) { read_text(&files::text(file))? } else { vec![read_binary(file)?] };
    let counted = binary_size(file).filter(|&size| !is_text(file) && size > HEADER + 4);
    if let Some(spare) = counted.map(|size| &file[size..]).filter(|spare| spare.len() >= FACET)
        && spare.iter().any(|&byte| byte != 0)
    {
        importer.warn(
            path,
            format_args!("{} bytes follow the facets that its header counts; they are ignored", spare.len()),
        );
    }
    let (mut model, material) = (Model::new(path), importer.add_material(default_material(&Mesh::default()))?);
    for solid in solids.into_iter().filter(|solid| !solid.corners.is_empty()) {
        let name = if solid.name.is_empty() { stem(path) } else { solid.name };
        let shift = origin(solid.corners.iter().map(|corner| corner.as_dvec3()));
        let (positions, indices) = geometry::weld(solid.corners.iter().map(|c| (c.as_dvec3() - shift).as_vec3()));
        let part = add_part(importer, Mesh::new(positions, indices).named(&name), material)?;
        model.add(None, node(Some(&name), &[part], solid.origin + shift), None);
    }
    Ok(warn_if_empty(importer, path, model))
}

/// A binary header may begin with "solid" too. But the count of facets after it has a zero byte, or else fits the size.
fn is_text(file: &[u8]) -> bool {
    let start = files::text(&file[..file.len().min(512)]);
    let zeros = start.trim_end_matches('\0').contains('\0');
    binary_size(file) != Some(file.len()) && after_solid(start.trim_start()).is_some() && !zeros
}

fn after_solid(text: &str) -> Option<&str> {
    text.split_at_checked(5).filter(|(start, _)| start.eq_ignore_ascii_case("solid")).map(|(_, rest)| rest)
}

/// The size that the header of a binary file promises.
fn binary_size(file: &[u8]) -> Option<usize> {
    let facets = u32::from_le_bytes(*file.get(HEADER..)?.first_chunk()?) as usize;
    Some(facets.saturating_mul(FACET).saturating_add(HEADER + 4))
}

fn read_binary(file: &[u8]) -> Result<Solid> {
    let size = binary_size(file).unwrap_or(HEADER + 4);
    if file.len() < size {
        let cause = format!("the file is cut short, or is not STL: it has {} bytes, and needs {size}", file.len());
        return Err(Fault::new(ErrorKind::Truncated, cause));
    }
    let mut file = file.to_vec();
    // The library would take "solid" for the start of text.
    file[..HEADER].fill(0);
    // A program that writes to a stream cannot go back to fill in the count.
    if size == HEADER + 4 && (file.len() - size).is_multiple_of(FACET) {
        let facets = ((file.len() - size) / FACET) as u32;
        file[HEADER..size].copy_from_slice(&facets.to_le_bytes());
    }
    let corners = corners(&file, |_, error| Fault::invalid(error))?;
    Ok(Solid { name: String::new(), origin: DVec3::ZERO, corners })
}

fn read_text(text: &str) -> Result<Vec<Solid>> {
    let (mut lines, mut solids) = (lines(text), Vec::new());
    // Whatever stands between or after the solids is a remark.
    while let Some(name) = lines.find_map(|(_, line)| after_solid(line)) {
        solids.push(read_solid(name.trim_start(), &mut lines)?);
    }
    Ok(solids)
}

/// The library reads one solid, in lower case, to 32 bits. So it is given each on its own, measured from near by.
fn read_solid<'a>(name: &str, lines: &mut impl Iterator<Item = (usize, &'a str)>) -> Result<Solid> {
    const FAR: f64 = 1024.0;
    let (mut tidy, mut facets, mut origin) = ("solid \n".to_owned(), Vec::new(), None);
    loop {
        let cut_short = || Fault::new(ErrorKind::Truncated, "the file is cut short: it has no \"endsolid\"");
        let (number, line) = lines.next().ok_or_else(cut_short)?;
        let (word, rest) = keyword(line);
        match &*word.to_ascii_lowercase() {
            "color" => continue,
            "facet" => {
                facets.push((number, line));
                tidy.push_str("facet normal 0 0 0");
            }
            "vertex" => {
                let numbers: Result<Vec<f64>, _> = rest.split_whitespace().map(str::parse).collect();
                let corner = numbers.ok().and_then(|numbers| numbers.try_into().ok()).map(DVec3::from_array);
                let corner = corner.ok_or_else(|| bad_line(number, line, "a vertex needs three numbers"))?;
                let far = corner.abs().max_element() > FAR;
                _ = match *origin.get_or_insert(if far { corner.round() } else { DVec3::ZERO }) {
                    DVec3::ZERO => write!(tidy, "vertex {rest}"),
                    origin => {
                        write!(tidy, "vertex {} {} {}", corner.x - origin.x, corner.y - origin.y, corner.z - origin.z)
                    }
                };
            }
            // Programs differ in where they put spaces.
            _ => match &*line.to_ascii_lowercase().replace(char::is_whitespace, "") {
                words if words == "end" || words.starts_with("endsolid") => break,
                "outerloop" => tidy.push_str("outer loop"),
                words => tidy.push_str(words),
            },
        }
        tidy.push('\n');
    }
    tidy.push_str("endsolid\n");
    let corners = corners(tidy.as_bytes(), |facet, error| match facets.get(facet) {
        Some(&(number, line)) => bad_line(number, line, format_args!("this facet cannot be read ({error})")),
        None => Fault::invalid(error),
    })?;
    Ok(Solid { name: name.to_owned(), origin: origin.unwrap_or_default(), corners })
}

/// `fault` is given the number of the facet that could not be read.
fn corners(file: &[u8], fault: impl Fn(usize, std::io::Error) -> Fault) -> Result<Vec<Vec3>> {
    let (mut source, mut corners) = (Cursor::new(file), Vec::new());
    for (n, facet) in stl_io::create_stl_reader(&mut source).map_err(|error| fault(0, error))?.enumerate() {
        corners.extend(facet.map_err(|error| fault(n, error))?.vertices.map(|corner| Vec3::from_array(corner.0)));
    }
    Ok(corners)
}
