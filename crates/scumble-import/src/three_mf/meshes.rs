//! An object's triangles, as a mesh for each material.

use std::collections::HashMap;
use std::ops::Range;

use glam::{DVec3, Vec2};
use scumble_scene::{Color, Material, MaterialId, Mesh, Node, TextureRef, TextureSlot};

use super::package::Package;
use super::part::{Object, Part, Triangle};
use super::properties::Property;
use crate::error::{Brief, Fault, Result, Within, ensure};
use crate::geometry::subsets::split;
use crate::geometry::{normals, per_vertex};
use crate::images;
use crate::importer::Importer;
use crate::plain::numbered::Numbered;
use crate::plain::parts::{self, default_material};

/// Which material a triangle needs.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Surface {
    Plain,
    /// A group and an index.
    Base(u32, u32),
    Filament(u8),
    Colored,
    Textured(u32),
}

/// The colours of a slicer's filaments from the first on, and the one for triangles that are not painted.
type Filaments<'a> = (&'a [Color], u8);

#[derive(Default)]
pub(super) struct Mesher {
    /// By the name of their part.
    materials: HashMap<(String, Surface), MaterialId>,
    nodes: HashMap<(String, u32, Range<usize>, u8), Node>,
}

impl Mesher {
    /// A node that shows some of an object's triangles.
    pub fn node(
        &mut self,
        importer: &mut Importer<'_>,
        archive: &mut Package<'_>,
        (name, part): (&str, &Part),
        object: &Object,
        range: Range<usize>,
        filaments: Filaments<'_>,
    ) -> Result<Node> {
        let key = (name.to_owned(), object.id, range.clone(), filaments.1);
        if let Some(known) = self.nodes.get(&key) {
            return Ok(known.clone());
        }
        let past = || Fault::invalid(format_args!("a volume reaches past its {} triangles", object.triangles.len()));
        let triangles = object.triangles.get(range).ok_or_else(past)?;
        importer.budget.spend_on::<[f32; 24]>(triangles.len())?;
        let (mut mesh, mut surfaces) = (geometry(object, triangles)?, Numbered::default());
        let (mut surface_of, mut colors, mut uvs) = (Vec::new(), Vec::new(), Vec::new());
        for (number, triangle) in triangles.iter().enumerate() {
            let surface = surface(part, triangle, filaments)?;
            surface_of.push(surfaces.number(surface));
            let (Surface::Colored | Surface::Textured(_), Some((group, indices))) = (surface, triangle.property) else {
                continue;
            };
            for (corner, index) in (3 * number..).zip(indices) {
                match part.properties.get(group, index)? {
                    Property::Texel(_, uv) => put(&mut uvs, mesh.indices.len(), corner, uv, Vec2::ZERO),
                    Property::Base(_, own) | Property::Color(own) => {
                        put(&mut colors, mesh.indices.len(), corner, own.to_array(), [1.0; 4])
                    }
                }
            }
        }
        normals::complete(&mut mesh, importer.reading.crease_angle, importer.budget);
        if !colors.is_empty() {
            mesh.colors = per_vertex(&mut mesh, &colors);
        }
        if !uvs.is_empty() {
            mesh.uvs[0] = per_vertex(&mut mesh, &uvs);
        }
        let mut all = Vec::new();
        for (mut mesh, surface) in split(mesh, &surface_of, surfaces.values.len()).into_iter().zip(surfaces.values) {
            if surface != Surface::Colored {
                mesh.colors.clear();
            }
            mesh.name.clone_from(&object.name);
            let key = (name.to_owned(), surface);
            if !self.materials.contains_key(&key) {
                let material = material(importer, archive, part, surface, filaments.0)?;
                self.materials.insert(key.clone(), importer.add_material(material)?);
            }
            all.push(scumble_scene::Part { mesh: importer.add_mesh(mesh)?, material: self.materials[&key] });
        }
        Ok(self.nodes.entry(key).or_insert(parts::node("", &all, DVec3::ZERO)).clone())
    }
}

/// Sets the value of a corner in a list that is made when the first is set.
fn put<T: Copy>(list: &mut Vec<T>, corners: usize, corner: usize, value: T, otherwise: T) {
    list.resize(corners, otherwise);
    list[corner] = value;
}

/// Some triangles, with only the vertices that they use.
fn geometry(object: &Object, triangles: &[Triangle]) -> Result<Mesh> {
    let (mut mesh, mut used) = (Mesh::default(), Numbered::default());
    for &index in triangles.iter().flat_map(|triangle| &triangle.corners) {
        ensure!(
            (index as usize) < object.vertices.len(),
            "index {index} is past its {} vertices",
            object.vertices.len()
        );
        mesh.indices.push(used.number(index));
    }
    mesh.positions = used.values.iter().map(|&index| object.vertices[index as usize].as_vec3()).collect();
    Ok(mesh)
}

fn surface(part: &Part, triangle: &Triangle, (colors, usual): Filaments<'_>) -> Result<Surface> {
    let is_known = |filament: u8| (1..=colors.len()).contains(&filament.into());
    Ok(match triangle.property {
        _ if is_known(triangle.filament) => Surface::Filament(triangle.filament),
        Some((group, [index, ..])) => match part.properties.get(group, index)? {
            Property::Base(..) => Surface::Base(group, index),
            Property::Color(_) => Surface::Colored,
            Property::Texel(image, _) => Surface::Textured(image),
        },
        None if is_known(usual.max(1)) => Surface::Filament(usual.max(1)),
        None => Surface::Plain,
    })
}

fn material(
    importer: &mut Importer<'_>,
    archive: &mut Package<'_>,
    part: &Part,
    surface: Surface,
    filaments: &[Color],
) -> Result<Material> {
    let plain = default_material(&Mesh::default());
    Ok(match surface {
        Surface::Plain => plain,
        Surface::Colored => plain.color(Color::WHITE),
        Surface::Filament(number) => {
            plain.color(filaments[usize::from(number) - 1]).named(format!("filament {number}"))
        }
        Surface::Base(group, index) => match part.properties.get(group, index)? {
            // Some programs write an alpha of 0 where they mean none.
            Property::Base(name, color) => {
                plain.color(if color.a > 0.0 { color } else { color.with_alpha(1.0) }).named(name)
            }
            _ => plain,
        },
        Surface::Textured(id) => {
            let image = part
                .properties
                .images
                .get(&id)
                .ok_or_else(|| Fault::invalid(format_args!("there is no texture {id}")))?;
            let texture = archive
                .parts
                .read(&image.part, importer.budget)
                .and_then(|file| images::decode(&file, None, importer.budget));
            let texture = texture.map(|it| it.named(&image.part)).within(|| format!("texture {}", Brief(&image.part)));
            match importer.add_texture(archive.path, texture)? {
                Some(id) => plain
                    .color(Color::WHITE)
                    .texture(TextureSlot::Color, TextureRef::new(id).with_sampler(image.sampler)),
                None => plain,
            }
        }
    })
}
