//! Gathers a PLY file's rows, and makes a mesh of them. Faces may come before the vertices that they name.

use glam::{DVec3, Vec2};
use scumble_scene::internal::methods::*;
use scumble_scene::{Mesh, ScalarValues, Scalars, Topology};

use super::columns::{Columns, Paint, Table};
use super::rows::Row;
use crate::error::{Result, ensure};
use crate::geometry::per_vertex;
use crate::geometry::polygons::Triangulator;
use crate::plain::colors;
use crate::plain::parts::origin;

/// A polygon, a triangle of a strip, or an edge.
struct Primitive {
    /// Where it ends among the corners.
    end: usize,
    /// The number of its texture, if it has coordinates in one.
    texture: Option<u32>,
}

#[derive(Default)]
pub(super) struct Contents {
    vertex_count: usize,
    vertices_have_uvs: bool,
    positions: Vec<DVec3>,
    /// Holds the vertices' other attributes.
    mesh: Mesh,
    primitives: Vec<Primitive>,
    corners: Vec<u32>,
    /// For each corner and each primitive, up to the last that has them.
    corner_uvs: Vec<Option<Vec2>>,
    primitive_colors: Vec<[f32; 4]>,
    /// A file's colours are those of its vertices or those of its primitives, and never both.
    colors_are_integers: bool,
    /// How many faces had a list of texture coordinates that does not fit their corners.
    pub unfit_uvs: usize,
    /// For each element.
    scalars: Vec<ElementScalars>,
}

/// The values of an element's other properties.
struct ElementScalars {
    of_vertices: bool,
    /// The number of its first primitive.
    first: Option<usize>,
    /// Each with its place in a row.
    all: Vec<(usize, String, ScalarValues)>,
}

pub(super) struct Shape {
    pub mesh: Mesh,
    /// The point that its positions are measured from.
    pub origin: DVec3,
    /// The number of the texture of each of its primitives.
    pub textures: Vec<Option<u32>>,
    /// How many faces had too few corners.
    pub incomplete: usize,
}

fn uv([u, v]: [f64; 2]) -> Vec2 {
    Vec2::new(u as f32, (1.0 - v) as f32)
}

impl Contents {
    pub fn new(Columns { tables, vertex_count, scalars, .. }: &Columns) -> Self {
        let vertices_have_uvs = tables.iter().any(|table| matches!(table, Table::Vertices { uv: Some(_), .. }));
        let scalars = tables.iter().zip(scalars).map(|(table, own)| ElementScalars {
            of_vertices: matches!(table, Table::Vertices { .. }),
            first: None,
            all: own.iter().map(|(place, name)| (*place, name.clone(), ScalarValues::default())).collect(),
        });
        let vertex_count = (*vertex_count).min(u32::MAX as usize);
        Self { vertex_count, vertices_have_uvs, scalars: scalars.collect(), ..Self::default() }
    }

    pub fn add(&mut self, element: usize, table: &Table, row: &Row) -> Result<()> {
        let own = &mut self.scalars[element];
        own.first.get_or_insert(self.primitives.len());
        own.all.iter_mut().for_each(|(place, _, values)| values.push(row.get(*place)));
        let vector = |[x, y, z]: [usize; 3]| DVec3::new(row.get(x), row.get(y), row.get(z));
        let first_texture = self.vertices_have_uvs.then_some(0);
        match *table {
            Table::Vertices { position, normal, uv: coordinates, color } => {
                self.positions.push(vector(position));
                if let Some(normal) = normal {
                    self.mesh.normals.push(vector(normal).as_vec3());
                }
                if let Some([u, v]) = coordinates {
                    self.mesh.uvs[0].push(uv([row.get(u), row.get(v)]));
                }
                if let Some(paint) = color {
                    self.colors_are_integers = paint.are_integers();
                    self.mesh.colors.push(paint.get(row));
                }
            }
            Table::Faces { corners, uvs, texture, color } => {
                let corners = row.list(corners);
                let has_uvs = uvs.is_some_and(|uvs| self.add_uvs(row.list(uvs), corners.len()));
                // MeshLab gives a face with no texture the number -1.
                let number = texture.map_or(0.0, |texture| row.get(texture));
                let is_textured = (has_uvs || self.vertices_have_uvs) && number >= 0.0;
                self.add_color(color, row);
                self.add_primitive(corners, is_textured.then_some(number as u32))?;
            }
            Table::Strips { corners } => {
                for strip in row.list(corners).split(|&index| index == -1.0) {
                    for (n, three) in strip.windows(3).enumerate() {
                        self.add_primitive(&[three[n % 2], three[1 - n % 2], three[2]], first_texture)?;
                    }
                }
            }
            Table::Edges { ends, color } => {
                self.mesh.topology = Topology::Lines;
                self.add_color(color, row);
                self.add_primitive(&ends.map(|end| row.get(end)), first_texture)?;
            }
            Table::Unused => {}
        }
        Ok(())
    }

    /// Takes the texture coordinates of the next primitive, and returns whether it has any.
    fn add_uvs(&mut self, numbers: &[f64], corners: usize) -> bool {
        if numbers.len() != 2 * corners {
            self.unfit_uvs += usize::from(!numbers.is_empty());
            return false;
        }
        self.corner_uvs.resize(self.corners.len(), None);
        self.corner_uvs.extend(numbers.as_chunks().0.iter().map(|&pair| Some(uv(pair))));
        true
    }

    /// Takes the colour of the next primitive.
    fn add_color(&mut self, paint: Option<Paint>, row: &Row) {
        if let Some(paint) = paint {
            self.colors_are_integers = paint.are_integers();
            // Strips have no colours, and take those of the face after them.
            self.primitive_colors.resize(self.primitives.len() + 1, paint.get(row));
        }
    }

    fn add_primitive(&mut self, corners: &[f64], texture: Option<u32>) -> Result<()> {
        let count = self.vertex_count;
        for &index in corners {
            let is_vertex = f64::from(index as u32) == index && (index as usize) < count;
            ensure!(is_vertex, "index {index} is not among the {count} vertices");
            self.corners.push(index as u32);
        }
        self.primitives.push(Primitive { end: self.corners.len(), texture });
        Ok(())
    }

    pub fn into_shape(mut self) -> Result<Shape> {
        let origin = origin(self.positions.iter().copied());
        let mut mesh = self.mesh;
        mesh.positions = self.positions.into_iter().map(|position| (position - origin).as_vec3()).collect();
        colors::decode(&mut mesh.colors, self.colors_are_integers);
        colors::decode(&mut self.primitive_colors, self.colors_are_integers);

        let mut triangulator = Triangulator::default();
        let (mut uvs, mut colors, mut textures) = (Vec::new(), Vec::new(), Vec::new());
        let (mut incomplete, mut sources) = (0, Vec::new());
        let has_face_scalars = self.scalars.iter().any(|own| !own.of_vertices && !own.all.is_empty());
        let mut start = 0;
        for (n, &Primitive { end, texture }) in self.primitives.iter().enumerate() {
            let corners = &self.corners[start..end];
            let places = match mesh.topology {
                Topology::Lines => &[0, 1],
                _ => triangulator.cut(&mesh.positions, corners)?,
            };
            incomplete += usize::from(places.is_empty());
            for &place in places {
                mesh.indices.push(corners[place]);
                if !self.corner_uvs.is_empty() {
                    let own = self.corner_uvs.get(start + place).copied().flatten();
                    uvs.push(own.or(mesh.uvs[0].get(corners[place] as usize).copied()).unwrap_or_default());
                }
            }
            if !self.primitive_colors.is_empty() {
                colors.resize(mesh.indices.len(), self.primitive_colors.get(n).copied().unwrap_or([1.0; 4]));
            }
            textures.resize(mesh.indices.len() / mesh.topology.corners() as usize, texture);
            if has_face_scalars {
                sources.resize(textures.len(), n);
            }
            start = end;
        }
        for ElementScalars { of_vertices, first, all } in self.scalars {
            for scalars in all.into_iter().map(|(_, name, values)| Scalars::new(name, values)) {
                let rows = sources.iter().map(|source| source.wrapping_sub(first.unwrap_or(0)));
                mesh =
                    if of_vertices { mesh.with_scalars(scalars) } else { mesh.with_face_scalars(scalars.select(rows)) };
            }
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
            mesh.topology = Topology::Points;
            mesh.indices = (0..mesh.positions.len() as u32).collect();
            textures = vec![self.vertices_have_uvs.then_some(0); mesh.indices.len()];
        }
        if mesh.normals.iter().all(|normal| normal.try_normalize().is_none()) {
            mesh.normals.clear();
        }
        Ok(Shape { mesh, origin, textures, incomplete })
    }
}
