//! XML, as a stream of tags or as a tree.
//!
//! Namespaces are not resolved: names are compared without their prefixes, and a prefix need not be declared, as in many
//! robots' files it is not. Entities of a document's own are never expanded.

use std::borrow::Cow;
use std::fmt::Display;
use std::path::Path;

use quick_xml::events::Event as Token;
use quick_xml::events::attributes::Attributes;
use quick_xml::{Reader, escape};

use crate::error::{Brief, ErrorKind, Fault, Result};
use crate::files;
use crate::importer::Importer;
use crate::json::position;
use crate::limits::Budget;
use crate::plain::numbers::{number, whole};

/// A file's text, in the encoding that its byte-order mark or its declaration names.
pub(crate) fn text<'f>(importer: &mut Importer<'_>, path: &Path, file: &'f [u8]) -> Cow<'f, str> {
    let declared = match Reader::from_reader(file.trim_ascii_start()).read_event() {
        Ok(Token::Decl(declaration)) => declaration.encoder(),
        _ => None,
    };
    // A file that says UTF-16 in single bytes is not.
    let text = declared.map_or(encoding_rs::UTF_8, encoding_rs::Encoding::output_encoding).decode(file).0;
    files::encoding_warning(&text).into_iter().for_each(|warning| importer.warn(path, warning));
    text
}

/// The start of an element.
#[derive(Clone, Copy)]
pub(crate) struct Tag<'a> {
    /// With any prefix.
    pub full_name: &'a str,
    /// From the name to the last attribute.
    content: &'a str,
    document: &'a str,
}

pub(crate) enum Event<'a> {
    Open(Tag<'a>),
    Text(Cow<'a, str>),
    Close,
}

fn without_prefix(name: &str) -> &str {
    name.rsplit_once(':').map_or(name, |(_, local)| local)
}

fn unescaped(text: Cow<'_, str>) -> Cow<'_, str> {
    match escape::unescape(&text) {
        Ok(Cow::Owned(plain)) => plain.into(),
        _ => text,
    }
}

impl<'a> Tag<'a> {
    pub fn name(self) -> &'a str {
        without_prefix(self.full_name)
    }

    fn raw_attributes(self) -> Attributes<'a> {
        let mut attributes = Attributes::new(self.content, self.full_name.len());
        attributes.with_checks(false);
        attributes
    }

    /// Their names are without prefixes.
    pub fn attributes(self) -> impl Iterator<Item = Result<(&'a str, Cow<'a, str>)>> {
        self.raw_attributes().map(move |attribute| {
            let attribute =
                attribute.map_err(|_| Fault::new(ErrorKind::Syntax, "not valid XML: an attribute is malformed"));
            attribute.map(|it| (without_prefix(it.key.0), unescaped(it.value))).map_err(|fault| self.locate(fault))
        })
    }

    pub fn attribute(self, name: &str) -> Option<Cow<'a, str>> {
        self.attributes().map_while(Result::ok).find(|(own, _)| *own == name).map(|(_, value)| value)
    }

    pub fn require(self, name: &str) -> Result<Cow<'a, str>> {
        self.attribute(name).ok_or_else(|| self.fault(format_args!("it has no {name:?}")))
    }

    /// The numbers in some text of this element's. A comma may be a decimal point.
    pub fn numbers_in(self, text: &str) -> Result<Vec<f64>> {
        text.split_whitespace().map(|word| self.number_in(word)).collect()
    }

    pub fn number_in(self, word: &str) -> Result<f64> {
        number(word.trim()).ok_or_else(|| self.fault(format_args!("{} is not a number", Brief(word))))
    }

    pub fn index_in(self, word: &str) -> Result<u32> {
        let index = whole(word.trim()).and_then(|index| index.try_into().ok());
        index.ok_or_else(|| self.fault(format_args!("{} is not a whole number from 0 up", Brief(word))))
    }

    /// Exactly `N` finite numbers.
    pub fn array_in<const N: usize>(self, text: &str) -> Result<[f64; N]> {
        let array = <[f64; N]>::try_from(self.numbers_in(text)?).ok().filter(|all| all.iter().all(|it| it.is_finite()));
        array.ok_or_else(|| {
            self.fault(format_args!("expected {N} finite numbers with spaces between them, not {}", Brief(text)))
        })
    }

    /// The numbers of an attribute, if it is there and not blank.
    pub fn array<const N: usize>(self, name: &str) -> Result<Option<[f64; N]>> {
        self.attribute(name).filter(|text| !text.trim().is_empty()).map(|text| self.array_in(&text)).transpose()
    }

    pub fn index(self, name: &str) -> Result<Option<u32>> {
        self.attribute(name).map(|text| self.index_in(&text)).transpose()
    }

    pub fn fault(self, cause: impl Display) -> Fault {
        self.locate(Fault::invalid(format_args!("<{}>: {cause}", self.full_name.get(..64).unwrap_or(self.full_name))))
    }

    pub fn locate(self, fault: Fault) -> Fault {
        fault.at(position(self.document, self.content))
    }
}

/// Visits the first top-level element and all that is in it.
pub(crate) fn walk<'a>(text: &'a str, budget: &Budget, mut visit: impl FnMut(Event<'a>) -> Result<()>) -> Result<()> {
    // The reader would skip a second byte-order mark, and count its positions from there.
    let text = text.trim_start_matches('\u{feff}');
    let (mut reader, mut depth) = (Reader::from_str(text), 0);
    reader.config_mut().allow_dangling_amp = true;
    for count in 0u32.. {
        let start = reader.buffer_position() as usize;
        let token = reader.read_event().map_err(|error| {
            let rest = &text[text.floor_char_boundary(reader.error_position() as usize)..];
            let fault = if rest.contains('>') {
                Fault::new(ErrorKind::Syntax, format_args!("not valid XML: {error}"))
            } else {
                cut_short()
            };
            fault.at(position(text, rest))
        })?;
        if count % 65536 == 0 {
            // This notices a cancellation.
            budget.spend(0)?;
        }
        let closes = matches!(token, Token::Empty(_) | Token::End(_));
        match token {
            Token::Start(tag) | Token::Empty(tag) => {
                depth += 1;
                budget.check_nesting("elements", depth)?;
                // The same text as the token's, but for as long as the document lives.
                let content =
                    text.get(start..).and_then(|rest| rest.split_once('<')?.1.get(..tag.len())).unwrap_or(&text[..0]);
                let full_name = content.get(..tag.name().0.len()).unwrap_or_default();
                visit(Event::Open(Tag { full_name, content, document: text }))?;
            }
            Token::Text(own) if depth > 0 => visit(Event::Text(own.into_inner()))?,
            Token::CData(own) if depth > 0 => visit(Event::Text(own.into_inner()))?,
            Token::GeneralRef(name) if depth > 0 => visit(Event::Text(unescaped(format!("&{};", &*name).into())))?,
            Token::Eof if depth > 0 => return Err(cut_short()),
            Token::Eof => break,
            _ => {}
        }
        if closes && depth > 0 {
            depth -= 1;
            visit(Event::Close)?;
            if depth == 0 {
                return Ok(());
            }
        }
    }
    Err(Fault::new(ErrorKind::Syntax, "not valid XML: it has no element"))
}

fn cut_short() -> Fault {
    Fault::new(ErrorKind::Truncated, "the file is cut short: its XML does not end")
}

struct Stored<'a> {
    tag: Tag<'a>,
    text: Cow<'a, str>,
    /// The index after its last descendant.
    end: usize,
}

/// The elements of a document, depth first.
pub(crate) struct Tree<'a>(Vec<Stored<'a>>);

#[derive(Clone, Copy)]
pub(crate) struct Element<'a> {
    tree: &'a Tree<'a>,
    /// No other in its document has the same.
    pub number: usize,
}

impl<'a> Tree<'a> {
    pub fn parse(text: &'a str, budget: &Budget) -> Result<Self> {
        let (mut all, mut open) = (Vec::<Stored<'a>>::new(), Vec::new());
        walk(text, budget, |event| {
            match (event, open.last()) {
                (Event::Open(tag), _) => {
                    tag.attributes().try_for_each(|attribute| attribute.map(drop))?;
                    budget.spend_on::<Stored<'_>>(1)?;
                    open.push(all.len());
                    all.push(Stored { tag, text: "".into(), end: 0 });
                }
                (Event::Text(more), Some(&index)) if all[index].text.is_empty() && more.trim_start().is_empty() => {}
                (Event::Text(more), Some(&index)) => all[index].text += more,
                (_, Some(&index)) => {
                    all[index].end = all.len();
                    open.pop();
                }
                (_, None) => {}
            }
            Ok(())
        })?;
        Ok(Self(all))
    }

    pub fn root(&'a self) -> Element<'a> {
        Element { tree: self, number: 0 }
    }
}

impl<'a> std::ops::Deref for Element<'a> {
    type Target = Tag<'a>;

    fn deref(&self) -> &Tag<'a> {
        &self.tree.0[self.number].tag
    }
}

impl<'a> Element<'a> {
    /// The text directly in it, trimmed.
    pub fn text(self) -> &'a str {
        self.tree.0[self.number].text.trim()
    }

    pub fn children(self) -> impl Iterator<Item = Self> {
        let (tree, end) = (self.tree, self.tree.0[self.number].end);
        let numbers = std::iter::successors(Some(self.number + 1), move |&number| tree.0.get(number).map(|it| it.end));
        numbers.take_while(move |&number| number < end).map(move |number| Self { tree, number })
    }

    pub fn descendants(self) -> impl Iterator<Item = Self> {
        (self.number + 1..self.tree.0[self.number].end).map(move |number| Self { number, ..self })
    }

    pub fn all(self, name: &str) -> impl Iterator<Item = Self> {
        self.children().filter(move |child| child.name() == name)
    }

    pub fn child(self, name: &str) -> Option<Self> {
        self.all(name).next()
    }

    /// The first descendant of this name.
    pub fn find(self, name: &str) -> Option<Self> {
        self.descendants().find(|it| it.name() == name)
    }
}
