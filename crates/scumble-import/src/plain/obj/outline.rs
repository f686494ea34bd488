//! The first pass over an OBJ file: it sorts the faces into groups, and respells the geometry for the library.
//!
//! The library knows neither objects that hold groups, nor points and polylines, nor faces with differing attributes.
//! So each run of like elements is handed to it as a group of its own, named by the number of its [`Batch`].

use std::borrow::Cow;
use std::collections::HashMap;
use std::fmt::Write;

use scumble_scene::Topology;

use crate::error::Result;
use crate::plain::{bad_line, keyword, lines};

/// An object (`o`) or a group (`g`). The one with no name holds what comes before any.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Group {
    pub parent: Option<usize>,
    pub name: Option<String>,
}

/// The elements that can share a mesh.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Batch {
    pub group: usize,
    pub material: Option<usize>,
    pub topology: Topology,
    /// Whether corners have texture coordinates, and normals.
    attributes: [bool; 2],
}

/// Distinct values, numbered in the order in which they first appear.
pub(super) struct Numbered<T> {
    pub values: Vec<T>,
    numbers: HashMap<T, usize>,
}

impl<T> Default for Numbered<T> {
    fn default() -> Self {
        Self { values: Vec::new(), numbers: HashMap::new() }
    }
}

impl<T: Clone + Eq + std::hash::Hash> Numbered<T> {
    fn number(&mut self, value: T) -> usize {
        *self.numbers.entry(value).or_insert_with_key(|value| {
            self.values.push(value.clone());
            self.values.len() - 1
        })
    }
}

#[derive(Default)]
pub(super) struct Outline {
    /// Parents come first.
    pub groups: Numbered<Group>,
    pub batches: Numbered<Batch>,
    pub materials: Numbered<String>,
    pub libraries: Numbered<String>,
    pub has_curves: bool,
    /// Vertex data, and then elements, so that no face comes before its vertices.
    pub vertices: String,
    pub elements: String,

    /// How many positions, texture coordinates and normals there are so far, and in all.
    counts: [usize; 3],
    totals: [usize; 3],
    colored: bool,
    object: Option<usize>,
    group: Option<usize>,
    material: Option<usize>,
    batch: Option<Batch>,
}

const VERTEX_DATA: [&str; 3] = ["v", "vt", "vn"];

impl Outline {
    pub fn of(text: &str) -> Result<Self> {
        let mut outline = Self::default();
        for (_, statement) in statements(text) {
            let (word, rest) = keyword(&statement);
            if let Some(kind) = VERTEX_DATA.iter().position(|&known| known == word) {
                outline.totals[kind] += 1;
                outline.colored |= kind == 0 && words(rest).nth(5).is_some();
            }
        }
        for (number, statement) in statements(text) {
            outline.add(&statement).map_err(|cause| bad_line(number, &statement, cause))?;
        }
        // A file that holds anything else and no geometry, such as a web page, is no empty model.
        let is_empty = |statement: &str| ["o", "g", "s", "mtllib", "usemtl"].contains(&keyword(statement).0);
        if outline.totals[0] == 0
            && let Some((number, statement)) = statements(text).find(|(_, statement)| !is_empty(statement))
        {
            return Err(bad_line(number, &statement, "the file has no vertices, and does not look like OBJ"));
        }
        // Vertices alone are a point cloud.
        if outline.batches.values.is_empty() && !outline.has_curves {
            let [positions, _, normals] = outline.totals;
            for n in 1..=positions {
                outline.add_element(Topology::Points, &[[n, 0, if normals == positions { n } else { 0 }]]);
            }
        }
        Ok(outline)
    }

    fn add(&mut self, statement: &str) -> Result<(), String> {
        let (word, rest) = keyword(statement);
        let name = (!rest.is_empty()).then(|| rest.to_owned());
        match word {
            "v" => self.add_vertex_data(0, rest)?,
            "vt" => self.add_vertex_data(1, rest)?,
            "vn" => self.add_vertex_data(2, rest)?,
            "f" | "l" | "p" => {
                let corners: Vec<_> = words(rest).map(|word| self.corner(word)).collect::<Result<_, _>>()?;
                match word {
                    "f" if corners.len() >= 3 => self.add_element(Topology::Triangles, &corners),
                    "p" => corners.chunks(1).for_each(|point| self.add_element(Topology::Points, point)),
                    _ => corners.windows(2).for_each(|ends| self.add_element(Topology::Lines, ends)),
                }
            }
            "o" => {
                self.object = name.map(|name| self.groups.number(Group { parent: None, name: Some(name) }));
                self.group = None;
            }
            "g" => self.group = name.map(|name| self.groups.number(Group { parent: self.object, name: Some(name) })),
            "usemtl" => self.material = name.map(|name| self.materials.number(name)),
            "mtllib" => name.into_iter().for_each(|name| _ = self.libraries.number(name)),
            "curv" | "surf" => self.has_curves = true,
            _ => {}
        }
        Ok(())
    }

    fn add_vertex_data(&mut self, kind: usize, rest: &str) -> Result<(), String> {
        let (mut numbers, mut count) = (["0", "0", "0", "", "", ""], 0);
        for word in words(rest).take(6) {
            numbers[count] = match word.parse::<f64>() {
                Ok(_) => word,
                // How Microsoft's C library prints what is no number: "1.#QNAN", "-1.#IND" or "-nan(ind)".
                Err(_) if word.contains(".#") || word.contains("nan(") => "nan",
                Err(_) => return Err(format!("{word:?} is not a number")),
            };
            count += 1;
        }
        if count < [3, 1, 3][kind] {
            return Err("it has too few numbers".to_owned());
        }
        // A fourth number is a weight for curves. A vertex with no colour among those with one is marked by -1.
        if count < 6 {
            numbers[3..].fill("-1");
        }
        self.vertices.push_str(VERTEX_DATA[kind]);
        let kept = [if self.colored { 6 } else { 3 }, 2, 3][kind];
        self.vertices.extend(numbers[..kept].iter().flat_map(|number| [" ", number]).chain(["\n"]));
        self.counts[kind] += 1;
        Ok(())
    }

    /// The position, texture coordinates and normal that a corner names, counted from 1; 0 for none.
    fn corner(&self, word: &str) -> Result<[usize; 3], String> {
        let mut corner = [0; 3];
        for (kind, text) in word.split('/').take(3).enumerate().filter(|(kind, text)| *kind == 0 || !text.is_empty()) {
            let index: isize = text.parse().map_err(|_| format!("{word:?} is not an index"))?;
            let (total, noun) = (self.totals[kind], ["vertex", "texture coordinate", "normal"][kind]);
            corner[kind] = match if index < 0 {
                (self.counts[kind] + 1).checked_add_signed(index)
            } else {
                Some(index as usize)
            } {
                Some(found) if (1..=total).contains(&found) => found,
                // Exporters write indices for attributes that they leave out.
                _ if kind > 0 && (total == 0 || index == 0) => 0,
                _ => return Err(format!("{noun} {index} does not exist (the file has {total}, counted from 1)")),
            };
        }
        Ok(corner)
    }

    fn add_element(&mut self, topology: Topology, corners: &[[usize; 3]]) {
        let attributes = [1, 2].map(|kind| corners.iter().all(|corner| corner[kind] > 0));
        let group =
            self.group.or(self.object).unwrap_or_else(|| self.groups.number(Group { parent: None, name: None }));
        self.group = Some(group);
        let batch = Batch { group, material: self.material, topology, attributes };
        if self.batch.replace(batch) != Some(batch) {
            _ = writeln!(self.elements, "g {}", self.batches.number(batch));
        }
        self.elements.push('f');
        for [position, uv, normal] in corners {
            _ = match attributes {
                [false, false] => write!(self.elements, " {position}"),
                [true, false] => write!(self.elements, " {position}/{uv}"),
                [false, true] => write!(self.elements, " {position}//{normal}"),
                [true, true] => write!(self.elements, " {position}/{uv}/{normal}"),
            };
        }
        self.elements.push('\n');
    }
}

/// The words before any comment.
pub(super) fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split_whitespace().take_while(|word| !word.starts_with('#'))
}

/// The lines that are no comments, each joined to the next if it ends in a backslash.
pub(super) fn statements(text: &str) -> impl Iterator<Item = (usize, Cow<'_, str>)> {
    let mut lines = lines(text).filter(|(_, line)| !line.starts_with('#'));
    std::iter::from_fn(move || {
        let (number, line) = lines.next()?;
        let mut statement = Cow::Borrowed(line);
        while statement.ends_with('\\') {
            let joined = statement.to_mut();
            joined.pop();
            joined.extend(lines.next().into_iter().flat_map(|(_, line)| [" ", line]));
        }
        Some((number, statement))
    })
}
