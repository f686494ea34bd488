//! Reads a PLY file's elements one row at a time, whatever their encoding and types.

use std::borrow::Cow;

use ply_rs_bw::parser::Parser;
use ply_rs_bw::ply::{
    ElementDef, Encoding, Header, Property, PropertyAccess, PropertyAccessResult, PropertyType, ScalarType,
};

use super::header;
use crate::error::{ErrorKind, Fault, Result};
use crate::files;
use crate::plain::{bad_line, lines};

/// Where each group of properties starts in [`Row::values`].
pub(super) const POSITION: usize = 0;
pub(super) const NORMAL: usize = 3;
pub(super) const COLOR: usize = 6;
pub(super) const ALPHA: usize = 9;
pub(super) const UV: usize = 10;
pub(super) const ENDS: usize = 12;

/// The names of a face's list of corners.
pub(super) const INDICES: [&str; 2] = ["vertex_indices", "vertex_index"];

/// The place in [`Row::values`] of a property, under any of the names that programs give it.
pub(super) fn place(property: &str) -> Option<usize> {
    Some(match property {
        "x" | "X" => POSITION,
        "y" | "Y" => POSITION + 1,
        "z" | "Z" => POSITION + 2,
        "nx" | "normal_x" => NORMAL,
        "ny" | "normal_y" => NORMAL + 1,
        "nz" | "normal_z" => NORMAL + 2,
        "red" | "r" | "diffuse_red" => COLOR,
        "green" | "g" | "diffuse_green" => COLOR + 1,
        "blue" | "b" | "diffuse_blue" => COLOR + 2,
        "alpha" | "a" | "diffuse_alpha" => ALPHA,
        "s" | "u" | "texture_s" | "texture_u" => UV,
        "t" | "v" | "texture_t" | "texture_v" => UV + 1,
        "vertex1" => ENDS,
        "vertex2" => ENDS + 1,
        _ => return None,
    })
}

/// The properties of one vertex, face or edge that mean something here.
#[derive(Default)]
pub(super) struct Row {
    pub values: [f64; 14],
    pub indices: Vec<f64>,
    /// Two for each index.
    pub uvs: Vec<f64>,
}

impl PropertyAccess for Row {
    fn new() -> Self {
        Self::default()
    }

    fn set_property(&mut self, name: &str, property: Property) -> PropertyAccessResult {
        match property {
            Property::Char(value) => self.set(name, value),
            Property::UChar(value) => self.set(name, value),
            Property::Short(value) => self.set(name, value),
            Property::UShort(value) => self.set(name, value),
            Property::Int(value) => self.set(name, value),
            Property::UInt(value) => self.set(name, value),
            Property::Float(value) => self.set(name, value),
            Property::Double(value) => self.set(name, value),
            Property::ListChar(list) => self.set_list(name, list),
            Property::ListUChar(list) => self.set_list(name, list),
            Property::ListShort(list) => self.set_list(name, list),
            Property::ListUShort(list) => self.set_list(name, list),
            Property::ListInt(list) => self.set_list(name, list),
            Property::ListUInt(list) => self.set_list(name, list),
            Property::ListFloat(list) => self.set_list(name, list),
            Property::ListDouble(list) => self.set_list(name, list),
        }
        PropertyAccessResult::Set
    }
}

impl Row {
    fn set(&mut self, name: &str, value: impl Into<f64>) {
        if let Some(place) = place(name) {
            self.values[place] = value.into();
        }
    }

    fn set_list(&mut self, name: &str, list: Vec<impl Into<f64>>) {
        let list = list.into_iter().map(Into::into);
        match name {
            _ if INDICES.contains(&name) => self.indices.extend(list),
            "texcoord" => self.uvs.extend(list),
            _ => {}
        }
    }

    pub fn get<const N: usize>(&self, start: usize) -> [f64; N] {
        std::array::from_fn(|n| self.values[start + n])
    }
}

pub(super) struct File<'a> {
    pub header: Header,
    /// The whole file if it is text, and otherwise its header.
    text: Cow<'a, str>,
    binary: &'a [u8],
}

impl<'a> File<'a> {
    pub fn open(file: &'a [u8]) -> Result<Self> {
        let (head, rest) = file.split_at(header::length(file));
        let header = header::parse(&files::text(head))?;
        if header.encoding == Encoding::Ascii {
            return Ok(Self { header, text: files::text(file), binary: &[] });
        }
        let binary = match &rest[rest.iter().take_while(|&&byte| byte == b' ').count()..] {
            [b'\r', b'\n', binary @ ..] if head.contains(&b'\n') => binary,
            [_, binary @ ..] | binary => binary,
        };
        Ok(Self { header, text: files::text(head), binary })
    }

    /// Calls `visit` with each row in the file, and the name of its element.
    pub fn for_each(&self, mut visit: impl FnMut(&str, Row) -> Result<()>) -> Result<()> {
        let (parser, mut binary) = (Parser::<Row>::new(), self.binary);
        let mut lines = lines(&self.text).skip_while(|(_, line)| *line != header::END).skip(1);
        for element in self.header.elements.values().filter(|element| !element.properties.is_empty()) {
            let (name, count, in_doubles) = (&element.name, element.count, in_doubles(element));
            for n in 0..count {
                let cut_short = || {
                    let cause = format!("the file is cut short: it ends at {name} {n} of {count}");
                    Fault::new(ErrorKind::Truncated, cause)
                };
                let row = match self.header.encoding {
                    Encoding::Ascii => {
                        let (number, line) = lines.next().ok_or_else(cut_short)?;
                        let parse = |line: &str| parser.read_ascii_element(line, &in_doubles).ok();
                        let row = parse(line).or_else(|| parse(&respell(line)?));
                        row.ok_or_else(|| bad_line(number, line, format_args!("{name} {n} does not match the header")))?
                    }
                    Encoding::BinaryBigEndian => {
                        parser.read_big_endian_element(&mut binary, element).map_err(|_| cut_short())?
                    }
                    Encoding::BinaryLittleEndian => {
                        parser.read_little_endian_element(&mut binary, element).map_err(|_| cut_short())?
                    }
                };
                visit(name, row).map_err(|fault| fault.within(format_args!("{name} {n}")))?;
            }
        }
        Ok(())
    }
}

/// Text often has more digits than its declared type holds, or a decimal point in a whole number.
fn in_doubles(element: &ElementDef) -> ElementDef {
    let mut element = element.clone();
    for property in element.properties.values_mut() {
        let (PropertyType::Scalar(scalar) | PropertyType::List(_, scalar)) = &mut property.data_type;
        *scalar = ScalarType::Double;
    }
    element
}

/// Rewrites numbers such as `.5`, `3.` and `nan`, which the library refuses. What is not finite stays so.
fn respell(line: &str) -> Option<String> {
    let spell = |value: f64| if value.is_finite() { format!("{value} ") } else { "1e999 ".to_owned() };
    line.split_whitespace().map(|word| word.parse().ok().map(spell)).collect()
}
