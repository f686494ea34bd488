//! Finds what a PLY file's elements and properties mean, under any of the names that programs give them.
//!
//! Each use claims its properties. The numbers that nothing claims become named scalars, and the lists are left out.

use super::header::{Element, Header, Property, Scalar};
use super::rows::Row;
use crate::error::{Fault, Result};
use crate::plain::colors::NO_ALPHA;

/// What the rows of an element are, with the places of their properties.
pub(super) enum Table {
    Vertices { position: [usize; 3], normal: Option<[usize; 3]>, uv: Option<[usize; 2]>, color: Option<Paint> },
    Faces { corners: usize, uvs: Option<usize>, texture: Option<usize>, color: Option<Paint> },
    Strips { corners: usize },
    Edges { ends: [usize; 2], color: Option<Paint> },
    Unused,
}

/// The properties of a colour.
#[derive(Clone, Copy)]
pub(super) struct Paint {
    rgb: [usize; 3],
    alpha: Option<usize>,
    scalar: Scalar,
}

impl Paint {
    pub fn are_integers(self) -> bool {
        !matches!(self.scalar, Scalar::Float(_))
    }

    pub fn get(self, row: &Row) -> [f32; 4] {
        // Programs in languages with no unsigned types store bright colours as negative numbers.
        let value = |property| match (row.get(property) as f32, self.scalar) {
            (value @ ..0.0, Scalar::Signed(1)) => value + 256.0,
            (value @ ..0.0, Scalar::Signed(2)) => value + 65536.0,
            (value, _) => value,
        };
        [value(self.rgb[0]), value(self.rgb[1]), value(self.rgb[2]), self.alpha.map_or(NO_ALPHA, value)]
    }
}

/// The meaning of a header.
pub(super) struct Columns {
    /// For each element.
    pub tables: Vec<Table>,
    pub vertex_count: usize,
    /// For each element, the places and names of its scalars.
    pub scalars: Vec<Vec<(usize, String)>>,
    pub unused_elements: Vec<String>,
    /// Of the other elements.
    pub unused_properties: Vec<String>,
}

const VERTEX: &[&str] = &["vertex", "vertices", "point", "points"];
const FACE: &[&str] = &["face", "faces", "polygon", "triangle"];
const STRIP: &[&str] = &["tristrips"];
const EDGE: &[&str] = &["edge", "edges"];
const CORNERS: &[&str] = &["vertex_indices", "vertex_index", "vertex_indexes"];
const NORMAL: [&[&str]; 3] = [&["nx", "normal_x"], &["ny", "normal_y"], &["nz", "normal_z"]];

fn is_among(name: &str, names: &[&str]) -> bool {
    names.iter().any(|known| known.eq_ignore_ascii_case(name))
}

impl Columns {
    pub fn of(header: &Header) -> Result<Self> {
        let elements = &header.elements;
        let no_vertices = || Fault::invalid("its header has no element \"vertex\" with x, y and z");
        let vertex = elements.iter().position(|element| is_among(&element.name, VERTEX)).ok_or_else(no_vertices)?;
        let mut vertex_claims = Claims::new(&elements[vertex]);
        let vertices = vertex_claims.vertices().ok_or_else(no_vertices)?;
        let wants_colors = matches!(vertices, Table::Vertices { color: None, .. });
        let is_surface = |element: &Element| is_among(&element.name, FACE) || is_among(&element.name, STRIP);
        let has_surface = elements.iter().any(|element| element.count > 0 && is_surface(element));

        let mut columns = Self {
            tables: elements.iter().map(|_| Table::Unused).collect(),
            vertex_count: elements[vertex].count,
            unused_elements: Vec::new(),
            scalars: vec![Vec::new(); elements.len()],
            unused_properties: Vec::new(),
        };
        columns.scalars[vertex] = vertex_claims.others();
        columns.unused_properties = vertex_claims.unclaimed();
        columns.tables[vertex] = vertices;
        for (n, element) in elements.iter().enumerate().filter(|&(n, element)| n != vertex && element.count > 0) {
            let mut claims = Claims::new(element);
            let table = match &element.name {
                name if is_among(name, FACE) => Some(claims.faces(wants_colors)?),
                name if is_among(name, STRIP) => claims.list(CORNERS).map(|corners| Table::Strips { corners }),
                name if is_among(name, EDGE) && !has_surface => claims.edges(wants_colors),
                _ => None,
            };
            match table {
                Some(table) => {
                    if !matches!(table, Table::Strips { .. }) {
                        columns.scalars[n] = claims.others();
                    }
                    columns.tables[n] = table;
                    columns.unused_properties.extend(claims.unclaimed());
                }
                None => columns.unused_elements.push(element.name.clone()),
            }
        }
        Ok(columns)
    }
}

struct Claims<'a> {
    element: &'a Element,
    claimed: Vec<bool>,
}

impl<'a> Claims<'a> {
    fn new(element: &'a Element) -> Self {
        // MeshLab's "flags" say what was selected in it.
        Self { element, claimed: element.properties.iter().map(|property| property.name == "flags").collect() }
    }

    fn vertices(&mut self) -> Option<Table> {
        Some(Table::Vertices {
            position: self.scalars([&["x"], &["y"], &["z"]])?,
            normal: self.scalars(NORMAL),
            uv: self.scalars([&["texture_u", "texture_s", "s", "u"], &["texture_v", "texture_t", "t", "v"]]),
            color: self.color(),
        })
    }

    fn faces(&mut self, wants_colors: bool) -> Result<Table> {
        let name = &self.element.name;
        let fault = || Fault::invalid(format_args!("its element {name:?} has no list \"vertex_indices\""));
        // A face's normal says nothing that its corners do not.
        self.scalars(NORMAL);
        Ok(Table::Faces {
            corners: self.list(CORNERS).ok_or_else(fault)?,
            uvs: self.list(&["texcoord", "texcoords"]),
            texture: self.scalars([&["texnumber", "texture_index"]]).map(|[texture]| texture),
            color: if wants_colors { self.color() } else { None },
        })
    }

    fn edges(&mut self, wants_colors: bool) -> Option<Table> {
        let ends = self.scalars([&["vertex1"], &["vertex2"]])?;
        Some(Table::Edges { ends, color: if wants_colors { self.color() } else { None } })
    }

    fn color(&mut self) -> Option<Paint> {
        let rgb = self.scalars([
            &["red", "diffuse_red", "r", "color_r"],
            &["green", "diffuse_green", "g", "color_g"],
            &["blue", "diffuse_blue", "b", "color_b"],
        ])?;
        let alpha = self.scalars([&["alpha", "diffuse_alpha", "a", "color_a"]]).map(|[alpha]| alpha);
        Some(Paint { rgb, alpha, scalar: self.element.properties[rgb[0]].scalar })
    }

    /// Claims a property for each list of names, or none if one is missing.
    fn scalars<const N: usize>(&mut self, names: [&[&str]; N]) -> Option<[usize; N]> {
        let mut places = [0; N];
        for (place, names) in places.iter_mut().zip(names) {
            *place = self.find(names, false)?;
        }
        for place in places {
            self.claimed[place] = true;
        }
        Some(places)
    }

    fn list(&mut self, names: &[&str]) -> Option<usize> {
        let place = self.find(names, true)?;
        self.claimed[place] = true;
        Some(place)
    }

    /// The property with the earliest of these names.
    fn find(&self, names: &[&str], is_list: bool) -> Option<usize> {
        names.iter().find_map(|name| {
            let fits = |property: &Property| property.length.is_some() == is_list && is_among(&property.name, &[name]);
            self.element.properties.iter().position(fits)
        })
    }

    /// Claims all that is left and no list.
    fn others(&mut self) -> Vec<(usize, String)> {
        let left = self.element.properties.iter().zip(&mut self.claimed).enumerate();
        let left = left.filter(|(_, (property, _))| property.length.is_none());
        left.filter_map(|(place, (property, claimed))| {
            (!std::mem::replace(claimed, true)).then(|| (place, property.name.clone()))
        })
        .collect()
    }

    fn unclaimed(&self) -> Vec<String> {
        let properties = self.element.properties.iter().zip(&self.claimed);
        properties.filter(|(_, claimed)| !**claimed).map(|(property, _)| property.name.clone()).collect()
    }
}
