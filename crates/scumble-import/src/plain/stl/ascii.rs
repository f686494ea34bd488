//! Text STL, read as a stream of keywords, so that neither the layout of lines nor a missing closing word matters.
//!
//! Each `vertex` adds a corner, and each word that opens or closes something ends the polygon so far. A file is cut short
//! if it ends within a facet or a word. One that only lacks its last `endsolid` may be whole, and gets a warning.

use glam::DVec3;

use super::solid::{Solid, UNPAINTED};
use crate::error::{ErrorKind, Fault, Result};
use crate::geometry::polygons::Triangulator;
use crate::limits::Budget;
use crate::plain::colors::{self, NO_ALPHA};
use crate::plain::numbered::Numbered;
use crate::plain::numbers::Numbers;
use crate::plain::text::{self, Words, keyword, lines, listed, quoted};

#[derive(Clone, Copy, PartialEq)]
enum Keyword {
    Solid,
    Facet,
    Normal,
    Loop,
    Vertex,
    Color,
    EndLoop,
    EndFacet,
    EndSolid,
}

impl Keyword {
    fn of(word: &str) -> Option<Self> {
        const KEYWORDS: [(&str, Keyword); 9] = [
            ("vertex", Keyword::Vertex),
            ("facet", Keyword::Facet),
            ("normal", Keyword::Normal),
            ("outer", Keyword::Loop),
            ("loop", Keyword::Loop),
            ("outerloop", Keyword::Loop),
            ("endloop", Keyword::EndLoop),
            ("endfacet", Keyword::EndFacet),
            ("color", Keyword::Color),
        ];
        // A name may follow these with no space.
        let named = || [("solid", Self::Solid), ("endsolid", Self::EndSolid)].into_iter();
        let found = KEYWORDS.into_iter().find(|(known, _)| word.eq_ignore_ascii_case(known));
        found.or_else(|| named().find(|(known, _)| after(word, known).is_some())).map(|(_, keyword)| keyword)
    }
}

/// What follows a prefix, which may be in any case.
fn after<'a>(text: &'a str, prefix: &str) -> Option<&'a str> {
    text.split_at_checked(prefix.len()).filter(|(start, _)| start.eq_ignore_ascii_case(prefix)).map(|(_, rest)| rest)
}

fn begins_geometry(text: &str) -> bool {
    let (first, rest) = keyword(text);
    let is_facet = first.eq_ignore_ascii_case("facet") && keyword(rest).0.eq_ignore_ascii_case("normal");
    is_facet || first.eq_ignore_ascii_case("endsolid")
}

/// A solid as it is written.
#[derive(Default)]
struct Facets {
    name: String,
    corners: Vec<DVec3>,
    polygons: Vec<Polygon>,
}

struct Polygon {
    /// Where it ends among the corners.
    end: usize,
    /// Among the file's colours.
    color: Option<usize>,
}

struct Reader<'a> {
    words: Words<'a>,
    numbers: Numbers,
    solids: Vec<Facets>,
    colors: Vec<[f32; 4]>,
    color: Option<usize>,
    in_solid: bool,
    in_facet: bool,
    /// How many more words may be a normal's, which may be missing or hold anything.
    normal_words: usize,
    unknown: Numbered<&'a str>,
}

/// No solids means that this is no text STL.
pub(super) fn read(text: &str, budget: &Budget, warn: &mut impl FnMut(String)) -> Result<Vec<Solid>> {
    let mut reader = Reader {
        words: Words::new(lines(text).take_while(|_| !budget.is_cancelled())),
        numbers: Numbers::default(),
        solids: Vec::new(),
        colors: Vec::new(),
        color: None,
        in_solid: false,
        in_facet: false,
        normal_words: 0,
        unknown: Numbered::default(),
    };
    while let Some(word) = reader.words.next() {
        if let Err(fault) = reader.add(word) {
            // A wrong word at the very end is the start of a right one.
            return Err(if reader.words.next().is_none() { cut_short(reader.words.line.number) } else { fault });
        }
    }
    if reader.in_facet || (reader.in_solid && reader.solids.iter().all(|solid| solid.corners.is_empty())) {
        return Err(cut_short(reader.words.line.number));
    }
    reader.numbers.finish()?;
    if reader.in_solid {
        warn("it has no \"endsolid\" after its last facet, so it may be cut short".to_owned());
    }
    if !reader.unknown.values.is_empty() {
        warn(format!("lines that begin with these words are ignored: {}", listed(&reader.unknown.values)));
    }
    colors::decode(&mut reader.colors, false);
    reader.solids.into_iter().map(|facets| facets.into_solid(&reader.colors)).collect()
}

fn cut_short(line: usize) -> Fault {
    Fault::new(ErrorKind::Truncated, format_args!("the file is cut short: it ends at line {line}, within a solid"))
}

impl<'a> Reader<'a> {
    fn add(&mut self, word: &'a str) -> Result<()> {
        let Some(keyword) = self.keyword(word) else { return self.pass_over(word) };
        self.normal_words = if matches!(keyword, Keyword::Facet | Keyword::Normal) { 3 } else { 0 };
        match keyword {
            Keyword::Solid => {
                self.end_facet();
                let name = format!("{} {}", after(word, "solid").unwrap_or_default(), self.take_name());
                self.begin_solid(text::name(name.trim()).to_owned());
            }
            Keyword::EndSolid => {
                self.end_facet();
                self.take_name();
                self.in_solid = false;
            }
            Keyword::Facet => {
                self.end_facet();
                self.begin_facet();
            }
            Keyword::EndFacet => self.end_facet(),
            Keyword::Loop | Keyword::EndLoop => self.end_polygon(),
            Keyword::Normal => {}
            Keyword::Vertex => {
                self.begin_facet();
                let corner = DVec3::new(self.number()?, self.number()?, self.number()?);
                self.solids.last_mut().expect("a facet has begun").corners.push(corner);
            }
            Keyword::Color => {
                let color = [self.number()? as f32, self.number()? as f32, self.number()? as f32, NO_ALPHA];
                self.color = Some(self.colors.len());
                self.colors.push(color);
            }
        }
        Ok(())
    }

    fn keyword(&mut self, word: &str) -> Option<Keyword> {
        // "end loop" is "endloop".
        if word.eq_ignore_ascii_case("end") {
            let (next, rest) = keyword(self.words.rest);
            if let Some(joined) = Keyword::of(&format!("end{next}")) {
                self.words.rest = rest;
                return Some(joined);
            }
            // On its own it ends a solid, but within a facet it is half of another word.
            return (self.in_solid && !self.in_facet).then_some(Keyword::EndSolid);
        }
        // What stands around the solids is a remark, unless it begins like one or like a facet.
        let is_start = |keyword| matches!(keyword, Keyword::Solid | Keyword::Facet);
        Keyword::of(word).filter(|&keyword| self.in_solid || is_start(keyword))
    }

    /// Skips a word that is no keyword, with its line. Within a facet that could lose a corner, so there it is an error.
    fn pass_over(&mut self, word: &'a str) -> Result<()> {
        if self.normal_words > 0 {
            self.normal_words -= 1;
            return Ok(());
        }
        let is_cut = self.in_solid && after("facet", word).is_some();
        if self.in_facet || is_cut {
            return Err(self.words.line.fault(format_args!("{} has no place in a facet", quoted(word))));
        }
        if self.in_solid {
            self.unknown.number(word);
        }
        self.words.rest = "";
        Ok(())
    }

    fn number(&mut self) -> Result<f64> {
        let line = self.words.line;
        match self.words.next() {
            Some(word) if word.starts_with(char::is_alphabetic) && Keyword::of(word).is_some() => {
                Err(line.fault("it needs three numbers"))
            }
            Some(word) => self.numbers.read(word, self.words.line),
            None => Err(cut_short(line.number)),
        }
    }

    /// Takes the rest of the line, or as much as comes before a facet or the end of a solid.
    fn take_name(&mut self) -> &'a str {
        let whole = self.words.rest;
        while !self.words.rest.is_empty() && !begins_geometry(self.words.rest) {
            self.words.rest = keyword(self.words.rest).1;
        }
        &whole[..whole.len() - self.words.rest.len()]
    }

    fn begin_solid(&mut self, name: String) {
        self.solids.push(Facets { name, ..Facets::default() });
        self.in_solid = true;
        self.color = None;
    }

    fn begin_facet(&mut self) {
        if !self.in_solid {
            self.begin_solid(String::new());
        }
        self.in_facet = true;
    }

    fn end_facet(&mut self) {
        self.end_polygon();
        self.in_facet = false;
    }

    fn end_polygon(&mut self) {
        if let Some(solid) = self.solids.last_mut()
            && solid.corners.len() > solid.polygons.last().map_or(0, |polygon| polygon.end)
        {
            solid.polygons.push(Polygon { end: solid.corners.len(), color: self.color });
        }
    }
}

impl Facets {
    fn into_solid(self, colors: &[[f32; 4]]) -> Result<Solid> {
        let mut solid = Solid { name: self.name, ..Solid::of(self.corners.iter().copied()) };
        let corners = std::mem::take(&mut solid.mesh.indices);
        let is_painted = self.polygons.iter().any(|polygon| polygon.color.is_some());
        let mut triangulator = Triangulator::default();
        let mut start = 0;
        for Polygon { end, color } in self.polygons {
            let polygon = &corners[start..end];
            let cut = triangulator.cut(&solid.mesh.positions, polygon)?;
            solid.mesh.indices.extend(cut.iter().map(|&corner| polygon[corner]));
            solid.incomplete += usize::from(cut.is_empty());
            if is_painted {
                solid.colors.resize(solid.mesh.triangle_count(), color.map_or(UNPAINTED, |color| colors[color]));
            }
            start = end;
        }
        Ok(solid)
    }
}
