//! A PLY file's header: its elements, each a table with a count of rows and typed columns. Case means nothing in it.

use crate::error::{ErrorKind, Fault, Result, ensure};
use crate::plain::numbers::whole;
use crate::plain::text::{Line, is_comment, keyword, readings, values};
pub(super) use crate::scalar::Scalar;

const END: &str = "end_header";

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Encoding {
    Text,
    LittleEndian,
    BigEndian,
}

impl Scalar {
    /// Knows the names of PLY, of C and of NumPy.
    fn named(name: &str) -> Option<Self> {
        Some(match name.to_ascii_lowercase().trim_end_matches("_t") {
            "char" | "int8" | "i1" => Self::Signed(1),
            "short" | "int16" | "i2" => Self::Signed(2),
            "int" | "int32" | "i4" => Self::Signed(4),
            "long" | "int64" | "i8" => Self::Signed(8),
            "uchar" | "uint8" | "u1" | "byte" | "ubyte" | "bool" => Self::Unsigned(1),
            "ushort" | "uint16" | "u2" => Self::Unsigned(2),
            "uint" | "uint32" | "u4" => Self::Unsigned(4),
            "ulong" | "uint64" | "u8" => Self::Unsigned(8),
            "half" | "float16" | "f2" => Self::Float(2),
            "float" | "float32" | "f4" => Self::Float(4),
            "double" | "float64" | "f8" => Self::Float(8),
            _ => return None,
        })
    }
}

pub(super) struct Property {
    pub name: String,
    pub scalar: Scalar,
    /// The type of its length, if it is a list.
    pub length: Option<Scalar>,
}

pub(super) struct Element {
    pub name: String,
    pub count: usize,
    pub properties: Vec<Property>,
}

pub(super) struct Header {
    pub encoding: Encoding,
    pub elements: Vec<Element>,
    /// What follows each `comment TextureFile`.
    pub textures: Vec<String>,
    /// The number of its last line.
    pub end: usize,
}

/// Where the header's last word ends. In UTF-16 there is no such run of bytes, and no binary part either.
pub(super) fn length(file: &[u8]) -> usize {
    let before = |start: usize| file[..start].iter().rfind(|&&byte| byte != b' ' && byte != b'\t');
    let mut words = file.windows(END.len()).enumerate().filter(|(_, word)| word.eq_ignore_ascii_case(END.as_bytes()));
    let found = words.find(|&(start, _)| matches!(before(start), Some(b'\n' | b'\r')));
    found.map_or(file.len(), |(start, _)| start + END.len())
}

pub(super) fn parse<'a>(lines: impl Iterator<Item = Line<'a>>) -> Result<Header> {
    let mut lines = lines.filter(|line| !is_comment(line.text));
    let begins_right = lines.next().is_some_and(|line| keyword(line.text).0.eq_ignore_ascii_case("ply"));
    ensure!(begins_right, "it does not begin with \"ply\"");
    let mut encoding = None;
    let mut elements: Vec<Element> = Vec::new();
    let mut textures = Vec::new();
    for line in lines {
        let (word, rest) = keyword(line.text);
        let fault = || line.fault("this is no line of a PLY header");
        match &*word.to_ascii_lowercase() {
            "format" => encoding = Some(parse_encoding(rest).ok_or_else(fault)?),
            "element" => elements.push(parse_element(rest).ok_or_else(fault)?),
            "property" => {
                let property = parse_property(rest).ok_or_else(fault)?;
                elements.last_mut().ok_or_else(fault)?.properties.push(property);
            }
            "comment" | "obj_info" => {
                let (word, name) = keyword(rest);
                if word.trim_end_matches(':').eq_ignore_ascii_case("TextureFile") {
                    textures.push(name.to_owned());
                }
            }
            END => {
                let encoding = encoding.ok_or_else(|| Fault::invalid("its header has no \"format\""))?;
                return Ok(Header { encoding, elements, textures, end: line.number });
            }
            // Programs sign their files in many ways. Among the properties, a line that is lost would shift the columns.
            _ if elements.is_empty() => {}
            _ => return Err(fault()),
        }
    }
    Err(Fault::new(ErrorKind::Truncated, "the file is cut short: it has no \"end_header\""))
}

fn parse_encoding(text: &str) -> Option<Encoding> {
    match &*keyword(text).0.to_ascii_lowercase() {
        "ascii" => Some(Encoding::Text),
        "binary_little_endian" => Some(Encoding::LittleEndian),
        "binary_big_endian" => Some(Encoding::BigEndian),
        _ => None,
    }
}

fn parse_element(text: &str) -> Option<Element> {
    let (name, rest) = keyword(text);
    let count = whole(values(rest).next()?)?.try_into().ok()?;
    Some(Element { name: name.to_owned(), count, properties: Vec::new() })
}

fn parse_property(text: &str) -> Option<Property> {
    let (mut kind, mut name) = keyword(text);
    let mut length = None;
    if kind.eq_ignore_ascii_case("list") {
        let (length_kind, rest) = keyword(name);
        length = Some(Scalar::named(length_kind)?);
        (kind, name) = keyword(rest);
    }
    let [.., name] = readings(name);
    Some(Property { name: name.to_owned(), scalar: Scalar::named(kind)?, length })
}
