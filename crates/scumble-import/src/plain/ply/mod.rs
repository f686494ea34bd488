//! PLY, as text or binary in either byte order: faces, or else edges, or else a point cloud. It becomes one node.

mod header;
mod rows;

use std::path::Path;

use glam::{DVec3, Vec2};
use ply_rs_bw::ply::{ElementDef, Header, PropertyType, ScalarType};
use rows::{ALPHA, COLOR, ENDS, File, NORMAL, POSITION, Row, UV};
use scumble_scene::{Color, Mesh, TextureSlot, Topology};

use super::{add_part, decode_colors, default_material, keyword, node, origin, stem, warn_if_empty};
use crate::error::{Fault, Result, ensure};
use crate::geometry::per_vertex;
use crate::geometry::polygons::Triangulator;
use crate::importer::Importer;
use crate::model::Model;

pub(crate) fn read(importer: &mut Importer<'_>, path: &Path, file: &[u8]) -> Result<Model> {
    let file = File::open(file)?;
    let mut contents = Contents::new(&file.header)?;
    file.for_each(|element, row| contents.add(element, &row))?;
    let (mesh, origin) = contents.into_mesh();

    let mut model = Model::new(path);
    if !mesh.indices.is_empty() {
        let mut material = default_material(&mesh);
        let mut comments = file.header.comments.iter().map(|comment| keyword(comment));
        if let Some((_, name)) = comments.find(|(word, _)| word.eq_ignore_ascii_case("TextureFile"))
            && !mesh.uvs[0].is_empty()
            && let Some(texture) = importer.texture(path, name)?
        {
            material.color = Color::WHITE;
            material = material.texture(TextureSlot::Color, texture);
        }
        let (name, material) = (stem(path), importer.add_material(material)?);
        let part = add_part(importer, mesh.named(&name), material)?;
        model.add(None, node(Some(&name), &[part], origin), None);
    }
    Ok(warn_if_empty(importer, path, model))
}

/// Which groups of properties an element has.
#[derive(Clone, Copy, Default)]
struct Columns {
    normal: bool,
    color: bool,
    alpha: bool,
    uv: bool,
    /// The number that means full colour, for whole numbers.
    full: Option<f32>,
}

impl Columns {
    fn of(element: &ElementDef) -> Self {
        let full = scalar(element, COLOR).and_then(|scalar| match scalar {
            ScalarType::Float | ScalarType::Double => None,
            ScalarType::UShort => Some(65535.0),
            _ => Some(255.0),
        });
        let [normal, color, alpha, uv] =
            [(NORMAL, 3), (COLOR, 3), (ALPHA, 1), (UV, 2)].map(|(start, count)| has(element, start, count));
        Self { normal, color, alpha, uv, full }
    }

    fn color(self, row: &Row) -> Option<[f32; 4]> {
        let [r, g, b, a] = row.get(COLOR).map(|value| value as f32);
        self.color.then_some([r, g, b, if self.alpha { a } else { 0.0 }])
    }
}

fn scalar(element: &ElementDef, place: usize) -> Option<&ScalarType> {
    match &element.properties.values().find(|property| rows::place(&property.name) == Some(place))?.data_type {
        PropertyType::Scalar(scalar) => Some(scalar),
        PropertyType::List(..) => None,
    }
}

fn has(element: &ElementDef, start: usize, count: usize) -> bool {
    (start..start + count).all(|place| scalar(element, place).is_some())
}

/// The rows that have been read. Faces may come before the vertices that they name.
#[derive(Default)]
struct Contents {
    vertex: Columns,
    face: Columns,
    vertex_count: usize,
    positions: Vec<DVec3>,
    /// Holds the vertices' other attributes.
    mesh: Mesh,
    /// The corners of all faces, and where each face ends among them.
    corners: Vec<u32>,
    ends: Vec<usize>,
    /// For each corner, up to the last that has them.
    corner_uvs: Vec<Vec2>,
    face_colors: Vec<[f32; 4]>,
    edges: Vec<u32>,
}

impl Contents {
    fn new(header: &Header) -> Result<Self> {
        let vertex = header.elements.get("vertex").filter(|vertex| has(vertex, POSITION, 3));
        let vertex = vertex.ok_or_else(|| Fault::invalid("its header has no element \"vertex\" with x, y and z"))?;
        let face = header.elements.get("face").filter(|face| face.count > 0);
        let has_corners = |face: &ElementDef| rows::INDICES.iter().any(|&name| face.properties.contains_key(name));
        ensure!(face.is_none_or(has_corners), "its element \"face\" has no list \"vertex_indices\"");
        let face = face.map(Columns::of).unwrap_or_default();
        Ok(Self { vertex: Columns::of(vertex), face, vertex_count: vertex.count, ..Self::default() })
    }

    fn add(&mut self, element: &str, row: &Row) -> Result<()> {
        let count = self.vertex_count.min(u32::MAX as usize);
        let index = |&index: &f64| {
            ensure!((0.0..count as f64).contains(&index), "index {index} is not among the {count} vertices");
            Ok(index as u32)
        };
        let uv = |[u, v]: [f64; 2]| Vec2::new(u as f32, (1.0 - v) as f32);
        match element {
            "vertex" => {
                self.positions.push(row.get(POSITION).into());
                self.mesh.normals.extend(self.vertex.normal.then(|| DVec3::from(row.get(NORMAL)).as_vec3()));
                self.mesh.colors.extend(self.vertex.color(row));
                self.mesh.uvs[0].extend(self.vertex.uv.then(|| uv(row.get(UV))));
            }
            "face" => {
                if !row.uvs.is_empty() && row.uvs.len() == 2 * row.indices.len() {
                    self.corner_uvs.resize(self.corners.len(), Vec2::ZERO);
                    self.corner_uvs.extend(row.uvs.as_chunks().0.iter().copied().map(uv));
                }
                row.indices.iter().try_for_each(|value| index(value).map(|index| self.corners.push(index)))?;
                self.ends.push(self.corners.len());
                self.face_colors.extend(self.face.color(row));
            }
            "tristrips" => {
                for strip in row.indices.split(|&index| index == -1.0) {
                    for (n, three) in strip.windows(3).enumerate() {
                        self.corners.extend([index(&three[n % 2])?, index(&three[1 - n % 2])?, index(&three[2])?]);
                        self.ends.push(self.corners.len());
                    }
                }
            }
            "edge" => self.edges.extend([index(&row.values[ENDS])?, index(&row.values[ENDS + 1])?]),
            _ => {}
        }
        Ok(())
    }

    /// The mesh, and the point that its positions are measured from.
    fn into_mesh(mut self) -> (Mesh, DVec3) {
        let (mut mesh, origin) = (self.mesh, origin(self.positions.iter().copied()));
        mesh.positions = self.positions.into_iter().map(|position| (position - origin).as_vec3()).collect();
        decode_colors(&mut mesh.colors, self.vertex.full);
        decode_colors(&mut self.face_colors, self.face.full);

        let (mut triangulator, mut start) = (Triangulator::default(), 0);
        let (mut uvs, mut colors) = (Vec::new(), Vec::new());
        let (with_uvs, with_colors) = (!self.corner_uvs.is_empty(), self.face.color && !self.vertex.color);
        for (face, end) in self.ends.into_iter().enumerate() {
            for corner in triangulator.cut(&mesh.positions, &self.corners[start..end]).iter().map(|n| start + n) {
                mesh.indices.push(self.corners[corner]);
                uvs.extend(with_uvs.then(|| self.corner_uvs.get(corner).copied().unwrap_or_default()));
                colors.extend(with_colors.then(|| self.face_colors.get(face).copied().unwrap_or([1.0; 4])));
            }
            start = end;
        }
        if !uvs.is_empty() {
            mesh.uvs[0] = per_vertex(&mut mesh, &uvs);
        }
        if !colors.is_empty() {
            // A vertex that no face uses must not make the mesh translucent.
            let colors = per_vertex(&mut mesh, &colors).into_iter();
            mesh.colors = colors.map(|color| if color == [0.0; 4] { [1.0; 4] } else { color }).collect();
        }
        if mesh.indices.is_empty() {
            (mesh.topology, mesh.indices) = match self.edges.is_empty() {
                true => (Topology::Points, (0..mesh.positions.len() as u32).collect()),
                false => (Topology::Lines, self.edges),
            };
            if mesh.normals.iter().all(|normal| normal.try_normalize().is_none()) {
                mesh.normals.clear();
            }
        }
        (mesh, origin)
    }
}
