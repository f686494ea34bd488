//! Reads an OBJ file's statements: its vertices, and its faces, lines and points sorted into groups.

use std::collections::HashMap;

use glam::{DVec3, Vec2, Vec3};
use scumble_scene::Topology;
use scumble_scene::internal::methods::*;

use super::statements::{lowercase, statements};
use crate::error::Result;
use crate::geometry::normals::Smoothing;
use crate::limits::Budget;
use crate::plain::colors::{self, NO_ALPHA};
use crate::plain::numbered::Numbered;
use crate::plain::numbers::{Numbers, whole};
use crate::plain::text::{self, Line, keyword, quoted, values};

/// What the corners of all groups refer to.
#[derive(Default)]
pub(super) struct Vertices {
    pub positions: Vec<DVec3>,
    pub uvs: Vec<Vec2>,
    pub normals: Vec<Vec3>,
    /// Linear, for the positions up to the last that has one.
    pub colors: Vec<Option<[f32; 4]>>,
}

/// An object (`o`) or a group (`g`). The one with no name holds what comes before any.
#[derive(Default)]
pub(super) struct Group {
    pub parent: Option<usize>,
    pub name: Option<String>,
    pub elements: Vec<Element>,
    /// Those of all its elements.
    pub corners: Vec<Corner>,
    /// Whether it or a group in it has an element.
    pub is_used: bool,
}

/// A polygon, a polyline or a list of points.
pub(super) struct Element {
    pub topology: Topology,
    pub corners: std::ops::Range<usize>,
    pub material: Option<u32>,
    pub smoothing: Smoothing,
}

/// Places in [`Vertices`].
#[derive(Clone, Copy)]
pub(super) struct Corner {
    pub position: u32,
    pub uv: Option<u32>,
    pub normal: Option<u32>,
}

#[derive(Default)]
pub(super) struct Outline {
    pub vertices: Vertices,
    /// Parents come first.
    pub groups: Vec<Group>,
    /// What follows each `usemtl` and `mtllib`, with any comment.
    pub materials: Numbered<String>,
    pub libraries: Numbered<String>,
    pub has_curves: bool,
    /// Whether positions are followed by numbers that are no colours, such as normals.
    pub has_other_numbers: bool,
    /// The keywords of the statements that have no effect.
    pub ignored: Numbered<String>,
    /// How many faces and lines had too few corners.
    pub incomplete: usize,
}

/// The statements that only serve free-form curves and surfaces.
const FREE_FORM: [&str; 16] = [
    "vp", "cstype", "deg", "bmat", "step", "curv2", "parm", "trim", "hole", "scrv", "sp", "end", "con", "mg", "ctech",
    "stech",
];

impl Outline {
    pub fn of(text: &str, budget: &Budget) -> Result<Self> {
        let mut reader = Reader::default();
        // A face may come before its vertices.
        for statement in statements(text).take_while(|_| !budget.is_cancelled()) {
            match &*lowercase(keyword(statement.line().text).0) {
                "v" => reader.totals.positions += 1,
                "vt" => reader.totals.uvs += 1,
                "vn" => reader.totals.normals += 1,
                _ => {}
            }
        }
        for statement in statements(text).take_while(|_| !budget.is_cancelled()) {
            reader.add(statement.line())?;
        }
        budget.spend(0)?;
        reader.finish()
    }
}

#[derive(Default)]
struct Totals {
    positions: usize,
    uvs: usize,
    normals: usize,
}

#[derive(Default)]
struct Reader {
    outline: Outline,
    numbers: Numbers,
    totals: Totals,
    /// The colours as they are written, and the vertex of each.
    colors: Vec<[f32; 4]>,
    colored: Vec<usize>,
    /// The groups that can be resumed, by their object and name.
    named_groups: HashMap<(Option<usize>, Option<String>), usize>,
    smoothing_groups: Numbered<String>,

    object: Option<usize>,
    group: Option<usize>,
    material: Option<u32>,
    smoothing: Smoothing,
}

impl Reader {
    fn add(&mut self, line: Line<'_>) -> Result<()> {
        let (word, rest) = keyword(line.text);
        let name = || Some(text::name(rest).to_owned()).filter(|name| !name.is_empty());
        match &*lowercase(word) {
            "v" => self.add_position(line, rest)?,
            "vt" => {
                let ([u, v], _) = self.read_numbers(line, rest, 1)?;
                self.outline.vertices.uvs.push(Vec2::new(u as f32, (1.0 - v) as f32));
            }
            "vn" => {
                let (normal, _) = self.read_numbers(line, rest, 3)?;
                self.outline.vertices.normals.push(DVec3::from_array(normal).as_vec3());
            }
            "f" | "fo" => self.read_element(Topology::Triangles, line, rest)?,
            "l" => self.read_element(Topology::Lines, line, rest)?,
            "p" => self.read_element(Topology::Points, line, rest)?,
            // Objects may share a name, as the bolts of a machine do. A group's name resumes it.
            "o" => {
                self.object = name().map(|name| self.add_group(None, Some(name)));
                self.group = self.object;
            }
            "g" => self.group = name().map(|name| self.named_group(Some(name))).or(self.object),
            "s" => self.smoothing = self.smoothing_of(values(rest).next().unwrap_or("off")),
            "usemtl" => self.material = name().map(|_| self.outline.materials.number(rest.to_owned())),
            "mtllib" if name().is_none() => {}
            "mtllib" => _ = self.outline.libraries.number(rest.to_owned()),
            // A file that holds anything else and no geometry, such as a web page, is no empty model.
            _ if self.totals.positions == 0 => {
                return Err(line.fault("the file has no vertices, and does not look like OBJ"));
            }
            "curv" | "surf" => self.outline.has_curves = true,
            other if FREE_FORM.contains(&other) => self.outline.has_curves |= other == "curv2",
            _ => _ = self.outline.ignored.number(word.to_owned()),
        }
        Ok(())
    }

    /// Up to `N` numbers, and how many there were.
    fn read_numbers<const N: usize>(&mut self, line: Line<'_>, rest: &str, least: usize) -> Result<([f64; N], usize)> {
        let mut numbers = [0.0; N];
        let mut count = 0;
        for word in values(rest).take(N) {
            numbers[count] = self.numbers.read(word, line)?;
            count += 1;
        }
        if count < least { Err(line.fault("it has too few numbers")) } else { Ok((numbers, count)) }
    }

    fn add_position(&mut self, line: Line<'_>, rest: &str) -> Result<()> {
        let ([x, y, z, r, g, b, a, ..], count) = self.read_numbers::<8>(line, rest, 3)?;
        match count {
            // A fourth number is a weight for curves.
            3 | 4 => {}
            6 | 7 => {
                self.colors.push([r as f32, g as f32, b as f32, if count == 7 { a as f32 } else { NO_ALPHA }]);
                self.colored.push(self.outline.vertices.positions.len());
            }
            _ => self.outline.has_other_numbers = true,
        }
        self.outline.vertices.positions.push(DVec3::new(x, y, z));
        Ok(())
    }

    fn smoothing_of(&mut self, word: &str) -> Smoothing {
        if whole(word) == Some(0) || ["off", "null"].contains(&&*lowercase(word)) {
            return Smoothing::Polygon(0);
        }
        Smoothing::Group(self.smoothing_groups.number(word.to_owned()))
    }

    fn add_group(&mut self, parent: Option<usize>, name: Option<String>) -> usize {
        self.outline.groups.push(Group { parent, name, ..Group::default() });
        self.outline.groups.len() - 1
    }

    /// The group of this name in the current object.
    fn named_group(&mut self, name: Option<String>) -> usize {
        let key = (self.object, name);
        if let Some(&group) = self.named_groups.get(&key) {
            return group;
        }
        let group = self.add_group(self.object, key.1.clone());
        self.named_groups.insert(key, group);
        group
    }

    fn current_group(&mut self) -> usize {
        let group = self.group.unwrap_or_else(|| self.named_group(None));
        *self.group.insert(group)
    }

    fn read_element(&mut self, topology: Topology, line: Line<'_>, rest: &str) -> Result<()> {
        let group = self.current_group();
        let start = self.outline.groups[group].corners.len();
        for word in values(rest) {
            let corner = self.corner(word).map_err(|cause| line.fault(cause))?;
            self.outline.groups[group].corners.push(corner);
        }
        self.end_element(topology, group, start);
        Ok(())
    }

    /// Makes an element of a group's corners from `start` on.
    fn end_element(&mut self, topology: Topology, group: usize, start: usize) {
        let groups = &mut self.outline.groups;
        let corners = start..groups[group].corners.len();
        // Some programs write a loose edge as a face.
        let topology = if topology == Topology::Triangles && corners.len() == 2 { Topology::Lines } else { topology };
        if corners.len() < topology.corners() as usize {
            groups[group].corners.truncate(start);
            self.outline.incomplete += 1;
            return;
        }
        let smoothing = match self.smoothing {
            Smoothing::Polygon(_) => Smoothing::Polygon(groups[group].elements.len() as u32),
            other => other,
        };
        groups[group].elements.push(Element { topology, corners, material: self.material, smoothing });
        groups[group].is_used = true;
        if let Some(parent) = groups[group].parent {
            groups[parent].is_used = true;
        }
    }

    fn corner(&self, word: &str) -> Result<Corner, String> {
        let (vertices, totals) = (&self.outline.vertices, &self.totals);
        let index = |text: &str| whole(text).ok_or_else(|| format!("{} is not an index", quoted(word)));
        let attribute = |text: Option<&str>, noun, so_far, total| match text.filter(|text| !text.is_empty()).map(index)
        {
            // Exporters write indices for attributes that they leave out.
            None | Some(Ok(0)) => Ok(None),
            Some(Ok(_)) if total == 0 => Ok(None),
            Some(index) => place(index?, noun, so_far, total).map(Some),
        };
        let mut texts = word.split('/');
        let position = index(texts.next().unwrap_or_default())?;
        Ok(Corner {
            position: place(position, "vertex", vertices.positions.len(), totals.positions)?,
            uv: attribute(texts.next(), "texture coordinate", vertices.uvs.len(), totals.uvs)?,
            normal: attribute(texts.next(), "normal", vertices.normals.len(), totals.normals)?,
        })
    }

    fn finish(mut self) -> Result<Outline> {
        let has_elements = self.outline.groups.iter().any(|group| group.is_used);
        if !has_elements && !self.outline.has_curves && self.totals.positions > 0 {
            self.add_point_cloud();
        }
        self.add_colors();
        self.numbers.finish()?;
        Ok(self.outline)
    }

    fn add_point_cloud(&mut self) {
        let group = self.current_group();
        let has_normals = self.totals.normals == self.totals.positions;
        let corner = |position| Corner { position, uv: None, normal: has_normals.then_some(position) };
        self.outline.groups[group].corners = (0..self.totals.positions as u32).map(corner).collect();
        self.end_element(Topology::Points, group, 0);
    }

    fn add_colors(&mut self) {
        // Point clouds may have their normals in this place.
        if self.colors.iter().any(|color| color[..3].iter().any(|&value| value < -0.25)) {
            self.outline.has_other_numbers = true;
            return;
        }
        colors::decode(&mut self.colors, false);
        let colors = &mut self.outline.vertices.colors;
        for (&vertex, &color) in self.colored.iter().zip(&self.colors) {
            colors.resize(vertex, None);
            colors.push(Some(color));
        }
    }
}

/// Where an index leads: it counts from 1, or back from the latest of those that have been read `so_far`.
fn place(index: i64, noun: &str, so_far: usize, total: usize) -> Result<u32, String> {
    let place = if index < 0 { so_far as i64 + index } else { index - 1 };
    let found = u32::try_from(place).ok().filter(|&place| (place as usize) < total);
    found.ok_or_else(|| format!("{noun} {index} does not exist (the file has {total}, counted from 1)"))
}
