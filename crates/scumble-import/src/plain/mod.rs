//! The formats that hold plain geometry: STL, OBJ and PLY. This file has what they share.
//!
//! Their libraries read tidy files only, so each reader first brings the text into the one spelling that its library
//! knows. Their triangles are often wound either way, so their materials are double-sided.

pub(crate) mod obj;
pub(crate) mod ply;
pub(crate) mod stl;

use std::fmt::Display;
use std::path::Path;

use glam::DVec3;
use scumble_scene::{Aabb, AlphaMode, Color, Material, MaterialId, Mesh, Node, Part, TextureSlot, Topology};

use crate::error::{Fault, Position, Result};
use crate::geometry::{normals, tangents};
use crate::importer::Importer;
use crate::model::Model;

/// The point to measure positions from, so that they fit in 32 bits: the origin, unless they lie far from it.
fn origin(positions: impl IntoIterator<Item = DVec3>) -> DVec3 {
    let bounds = Aabb::from_points(positions);
    let (center, size) = (bounds.center(), bounds.size().max_element());
    if center.abs().max_element() <= (size * 256.0).min(size.max(1024.0)) {
        return DVec3::ZERO;
    }
    // A round number, which is subtracted without error.
    let step = (size / 16.0).log2().floor().exp2();
    if step > 0.0 { (center / step).round() * step } else { center }
}

/// Makes vertex colours linear. `full` is the number that means full intensity, if their type tells.
fn decode_colors(colors: &mut [[f32; 4]], full: Option<f32>) {
    let beyond_one = || colors.iter().any(|color| color[..3].iter().any(|&value| value > 1.5));
    let full = full.unwrap_or_else(|| if beyond_one() { 255.0 } else { 1.0 });
    // Some programs write an alpha of 0 where they mean none.
    let has_alpha = colors.iter().any(|color| color[3] > 0.0);
    for color in colors {
        let [r, g, b, a] = color.map(|value| if value > 0.0 { (value / full).min(1.0) } else { 0.0 });
        *color = Color::srgb(r, g, b).with_alpha(if has_alpha { a } else { 1.0 }).to_array();
    }
}

/// The material of a mesh whose file names none: light grey, or whatever its vertices say.
fn default_material(mesh: &Mesh) -> Material {
    let shade = if mesh.colors.is_empty() { 0.6 } else { 1.0 };
    let translucent = mesh.colors.iter().any(|color| color[3] < 1.0);
    let material = Material::new([shade; 3]).double_sided(true);
    material.alpha_mode(if translucent { AlphaMode::Blend } else { AlphaMode::Auto })
}

/// Gives a mesh the normals and tangents that it lacks, and adds it to the scene.
fn add_part(importer: &mut Importer<'_>, mut mesh: Mesh, material: MaterialId) -> Result<Part> {
    if mesh.topology == Topology::Triangles {
        normals::complete(&mut mesh, importer.options.crease_angle);
    }
    if importer.scene().material(material)?.textures.contains_key(&TextureSlot::Normal) {
        tangents::complete(&mut mesh, 0);
    }
    importer.budget.spend_on::<[f32; 6]>(mesh.positions.len())?;
    importer.budget.spend_on::<u32>(mesh.indices.len())?;
    Ok(Part { mesh: importer.add_mesh(mesh)?, material })
}

fn node(name: Option<&str>, parts: &[Part], origin: DVec3) -> Node {
    let mut node = match parts {
        [] => Node::empty(),
        [part] => Node::mesh(part.mesh, part.material),
        _ => Node::parts(parts.iter().copied()),
    };
    node.name = name.map(str::to_owned);
    node.at(origin)
}

/// The name of geometry that has none of its own: that of its file, without the extension.
fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

fn warn_if_empty(importer: &mut Importer<'_>, path: &Path, model: Model) -> Model {
    if model.node_count() == 0 {
        importer.warn(path, "it has no geometry");
    }
    model
}

/// The lines of a text that are not blank, trimmed, each with its number. A line may end in LF, CRLF or CR.
fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let lines = text.lines().flat_map(|line| line.trim_end_matches('\r').split('\r'));
    // DOS ended its files with control-Z, and some programs pad them with zeros.
    let lines = lines.map(|line| line.trim_matches(|c: char| c.is_whitespace() || matches!(c, '\0' | '\x1a')));
    (1..).zip(lines).filter(|(_, line)| !line.is_empty())
}

/// A line's first word, and the rest.
fn keyword(line: &str) -> (&str, &str) {
    line.split_once(char::is_whitespace).map_or((line, ""), |(word, rest)| (word, rest.trim_start()))
}

/// A fault in a line, which it quotes.
fn bad_line(number: usize, line: &str, cause: impl Display) -> Fault {
    let shown: String = line.chars().take(80).collect();
    let comma = line.as_bytes().windows(3).any(|w| w[0].is_ascii_digit() && w[1] == b',' && w[2].is_ascii_digit());
    let hint = if comma { "; numbers need a decimal point, not a comma" } else { "" };
    Fault::invalid(format_args!("{cause}: {shown:?}{hint}")).at(Position { line: number, column: 1 })
}
