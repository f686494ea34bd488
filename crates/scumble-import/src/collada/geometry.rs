//! A `<geometry>`, as a mesh for each of its lists of primitives.

use glam::{DVec3, Vec2};
use rustc_hash::{FxHashMap, FxHashSet};
use scumble_scene::{Mesh, MeshId, Topology};

use super::document::Document;
use super::sources::{Input, Inputs, Sources};
use crate::error::{Brief, Result};
use crate::geometry::normals;
use crate::geometry::polygons::Triangulator;
use crate::importer::Importer;
use crate::plain::parts::{self, is_translucent};
use crate::xml::Element;

#[derive(Default)]
pub(super) struct Geometry {
    pub pieces: Vec<Piece>,
    /// The point that its positions are measured from.
    pub origin: DVec3,
}

pub(super) struct Piece {
    pub mesh: MeshId,
    /// Each use of the geometry binds this to a material.
    pub symbol: String,
    /// The number that the file gives its second texture coordinates.
    pub second_set: Option<u32>,
    pub surface: Surface,
}

/// What a material must know of a mesh.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Surface {
    pub has_colors: bool,
    pub is_translucent: bool,
    /// Whether its faces are there twice, once for each side.
    pub has_backs: bool,
}

pub(super) fn read<'a>(
    importer: &mut Importer<'_>,
    document: &Document<'a>,
    sources: &mut Sources,
    geometry: Element<'a>,
) -> Result<Geometry> {
    let name = geometry.attribute("name").or(geometry.attribute("id")).unwrap_or_default();
    let Some(mesh) = geometry.child("mesh") else {
        importer.warn(document.path, format_args!("geometry {} is no mesh; it is left out", Brief(&name)));
        return Ok(Geometry::default());
    };
    let (mut meshes, mut origin) = (Vec::new(), None);
    for primitives in mesh.children().filter(|it| it.find("p").is_some_and(|indices| !indices.text().is_empty())) {
        let inputs = sources.inputs(document, primitives, importer.budget)?;
        let source = &inputs.positions.source;
        let sample = (0..source.len()).step_by(source.len().div_ceil(4096).max(1));
        let origin = *origin.get_or_insert_with(|| {
            parts::origin(sample.filter_map(|it| source.get(it as u32, [0.0; 3]).map(DVec3::from)))
        });
        let mut mesher =
            Mesher { document, inputs: &inputs, origin, mesh: Mesh::default(), known: FxHashMap::default() };
        mesher.add(primitives)?;
        importer.budget.spend_on::<[f32; 14]>(mesher.mesh.positions.len())?;
        importer.budget.spend_on::<u32>(mesher.mesh.indices.len())?;
        meshes.push((mesher.mesh, primitives, inputs.uvs.get(1).map(|input| input.set)));
    }
    let has_backs = has_backs(meshes.iter().map(|(mesh, ..)| mesh));
    let mut pieces = Vec::new();
    for (mut mesh, primitives, second_set) in meshes.into_iter().filter(|(mesh, ..)| !mesh.indices.is_empty()) {
        if mesh.topology == Topology::Triangles {
            // Wings 3D gives every corner the first normal. A flat mesh gets the same one back.
            if mesh.normals.is_sorted_by(|a, b| a == b) {
                mesh.normals.clear();
            }
            normals::complete(&mut mesh, importer.reading.crease_angle, importer.budget);
        }
        let surface = Surface { has_colors: !mesh.colors.is_empty(), is_translucent: is_translucent(&mesh), has_backs };
        let symbol = primitives.attribute("material").unwrap_or_default().into_owned();
        pieces.push(Piece { mesh: importer.add_mesh(mesh.named(&*name))?, symbol, second_set, surface });
    }
    Ok(Geometry { pieces, origin: origin.unwrap_or_default() })
}

/// SketchUp writes each face again for its back, with that side's material. Were both double-sided, the later would always show.
fn has_backs<'a>(meshes: impl Iterator<Item = &'a Mesh>) -> bool {
    let (mut seen, mut twins, mut count) = (FxHashSet::default(), 0, 0);
    for mesh in meshes.filter(|mesh| mesh.topology == Topology::Triangles) {
        for corners in mesh.indices.as_chunks::<3>().0 {
            let mut corners = corners.map(|index| (mesh.positions[index as usize] + 0.0).to_array().map(f32::to_bits));
            let least = (0..3).min_by_key(|&corner| corners[corner]).unwrap_or(0);
            corners.rotate_left(least);
            twins += usize::from(seen.contains(&[corners[0], corners[2], corners[1]]));
            count += 1;
            seen.insert(corners);
        }
    }
    4 * twins > count
}

struct Mesher<'d, 'a> {
    document: &'d Document<'a>,
    inputs: &'d Inputs,
    origin: DVec3,
    mesh: Mesh,
    /// The vertex for each combination of indices.
    known: FxHashMap<[u32; 5], u32>,
}

impl Mesher<'_, '_> {
    fn add(&mut self, primitives: Element<'_>) -> Result<()> {
        let (kind, mut triangulator) = (primitives.name(), Triangulator::default());
        if kind.starts_with("line") {
            self.mesh.topology = Topology::Lines;
        }
        let counts = primitives.child("vcount").map(indices).transpose()?.unwrap_or_default();
        for list in primitives.children() {
            let corners = match list.name() {
                "p" => self.vertices(list)?,
                "ph" => {
                    let rings = list.children().map(|ring| self.vertices(ring)).collect::<Result<Vec<_>>>()?;
                    self.add_holed(&rings);
                    continue;
                }
                _ => continue,
            };
            let Mesh { positions, indices, .. } = &mut self.mesh;
            let mut add_polygon = |polygon: &[u32]| -> Result<()> {
                indices.extend(triangulator.cut(positions, polygon)?.iter().map(|&place| polygon[place]));
                Ok(())
            };
            match kind {
                "polygons" => add_polygon(&corners)?,
                "polylist" if !counts.is_empty() => {
                    let mut rest = &corners[..];
                    for &count in &counts {
                        let polygon = rest.split_off(..count as usize);
                        add_polygon(polygon.ok_or_else(|| list.fault("it has fewer corners than <vcount> says"))?)?;
                    }
                }
                "triangles" | "polylist" => indices.extend(corners.as_chunks::<3>().0.as_flattened()),
                "trifans" => indices.extend(corners.windows(2).skip(1).flat_map(|two| [corners[0], two[0], two[1]])),
                "tristrips" => {
                    indices
                        .extend(corners.windows(3).enumerate().flat_map(|(n, it)| [it[n % 2], it[1 - n % 2], it[2]]));
                }
                "lines" => indices.extend(corners.as_chunks::<2>().0.as_flattened()),
                "linestrips" => indices.extend(corners.windows(2).flatten()),
                _ => {}
            }
        }
        Ok(())
    }

    /// The first ring is the outline.
    fn add_holed(&mut self, rings: &[Vec<u32>]) {
        let point = |&vertex: &u32| self.mesh.positions[vertex as usize].as_dvec3();
        let outline = Vec::from_iter(rings.first().into_iter().flatten().map(point));
        let area = |a: DVec3, b: DVec3, c: DVec3| (b - a).cross(c - a);
        let Some(normal) =
            outline.windows(2).map(|two| area(outline[0], two[0], two[1])).sum::<DVec3>().try_normalize()
        else {
            return;
        };
        let (corners, (across, up)) = (rings.concat(), normal.any_orthonormal_pair());
        let ends = rings.iter().scan(0, |end, ring| Some(std::mem::replace(end, *end + ring.len() as u32)));
        let (starts, mut places) = (Vec::from_iter(ends.skip(1)), Vec::<u32>::new());
        if corners.iter().all(|corner| point(corner).is_finite()) && rings.iter().all(|ring| ring.len() >= 3) {
            earcut::Earcut::new().earcut(
                corners.iter().map(point).map(|it| [it.dot(across), it.dot(up)]),
                &starts,
                &mut places,
            );
        }
        let wound = |places: &[u32; 3]| {
            let [a, b, c] = places.map(|place| corners[place as usize]);
            if area(point(&a), point(&b), point(&c)).dot(normal) < 0.0 { [a, c, b] } else { [a, b, c] }
        };
        let triangles = Vec::from_iter(places.as_chunks().0.iter().flat_map(wound));
        self.mesh.indices.extend(triangles);
    }

    /// The vertex at each corner of a `<p>`.
    fn vertices(&mut self, list: Element<'_>) -> Result<Vec<u32>> {
        let Inputs { positions, normals, colors, uvs, stride } = self.inputs;
        let vertex = |corner: &[u32]| {
            let index = |input: Option<&Input>| input.map_or(0, |input| corner[input.offset]);
            let key = [Some(positions), normals.as_ref(), colors.as_ref(), uvs.first(), uvs.get(1)].map(index);
            if let Some(&known) = self.known.get(&key) {
                return Ok(known);
            }
            let past = || list.fault(format_args!("index {} is past its {} positions", key[0], positions.source.len()));
            let (mesh, position) = (&mut self.mesh, positions.source.get(key[0], [0.0; 3]).ok_or_else(past)?);
            mesh.positions.push((DVec3::from(position) - self.origin).as_vec3());
            if let Some(input) = normals {
                mesh.normals.push(
                    DVec3::from(input.source.get(key[1], [0.0; 3]).unwrap_or_default()).normalize_or_zero().as_vec3(),
                );
            }
            if let Some(input) = colors {
                let [r, g, b, a] = input.source.get(key[2], [1.0; 4]).unwrap_or([1.0; 4]);
                // Some programs write an alpha of 0 where they mean none.
                mesh.colors.push(
                    self.document.color([r, g, b]).with_alpha(if a > 0.0 { a.min(1.0) as f32 } else { 1.0 }).to_array(),
                );
            }
            for (set, input) in uvs.iter().enumerate() {
                let [u, v] = input.source.get(key[3 + set], [0.0; 2]).unwrap_or_default();
                mesh.uvs[set].push(Vec2::new(u as f32, (1.0 - v) as f32));
            }
            Ok(*self.known.entry(key).or_insert(mesh.positions.len() as u32 - 1))
        };
        indices(list)?.chunks_exact(*stride).map(vertex).collect()
    }
}

/// A corner that lacks a normal or texture coordinates has -1 for them.
fn indices(list: Element<'_>) -> Result<Vec<u32>> {
    list.text().split_whitespace().map(|word| if word == "-1" { Ok(u32::MAX) } else { list.index_in(word) }).collect()
}
