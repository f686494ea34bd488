//! The text of a scene file, from which any part can be read without skimming the parts inside it.
//!
//! serde_json has to read a value to find its end, so it would read a node once for each of its ancestors. Here it
//! checks the whole text once, and reads single strings and numbers. One more pass pairs the brackets, and a
//! [`Cursor`] leads serde through the arrays and objects, stepping over each nested part at once.

use serde::de::value::{MapAccessDeserializer, StrDeserializer};
use serde::de::{DeserializeSeed, Error as _, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, forward_to_deserialize_any};
use serde_json::Error;

use crate::error::{Fault, Result};
use crate::json;

/// A newtype of this name is given its value's text, unread.
pub(super) const UNREAD: &str = "unread text";
/// How deep the values within one part may nest. Reading them recurses.
const MAX_RECURSION: usize = 128;

/// A text that is valid JSON.
pub(super) struct Source<'a> {
    text: &'a str,
    /// Every array and object, in the order of their starts.
    spans: Vec<Span>,
    /// How deep they nest.
    pub depth: usize,
}

struct Span {
    start: usize,
    end: usize,
}

impl<'a> Source<'a> {
    pub fn new(text: &'a str) -> Result<Self> {
        json::parse_object::<IgnoredAny>(text, text)?;
        let (mut spans, mut open, mut depth, mut at) = (Vec::new(), Vec::new(), 0, 0);
        while let Some(&byte) = text.as_bytes().get(at) {
            match byte {
                b'[' | b'{' => {
                    open.push(spans.len());
                    spans.push(Span { start: at, end: text.len() });
                    depth = depth.max(open.len());
                }
                b']' | b'}' => {
                    if let Some(span) = open.pop() {
                        spans[span].end = at + 1;
                    }
                }
                _ => {}
            }
            at = if byte == b'"' { string_end(text, at) } else { at + 1 };
        }
        Ok(Self { text, spans, depth })
    }

    /// Reads a value that is not an array. `part` is the whole text or a slice of it.
    pub fn read<T: Deserialize<'a>>(&self, part: &'a str) -> Result<T> {
        json::refuse_array(self.text, part)?;
        let mut cursor = Cursor { source: self, at: part.as_ptr().addr() - self.text.as_ptr().addr(), depth: 0 };
        T::deserialize(&mut cursor).map_err(|error| {
            let last_read = self.text.floor_char_boundary(cursor.at.saturating_sub(1));
            self.locate(json::explain(&error), &self.text[last_read..])
        })
    }

    /// Gives a fault the position of a slice of the text, unless it has one.
    pub fn locate(&self, fault: Fault, part: &str) -> Fault {
        fault.at(json::position(self.text, part))
    }

    /// Where the value that starts here ends.
    fn value_end(&self, start: usize) -> usize {
        let rest = &self.text.as_bytes()[start..];
        match rest.first() {
            Some(b'"') => string_end(self.text, start),
            Some(b'[' | b'{') => self.spans[self.spans.partition_point(|span| span.start < start)].end,
            _ => start + rest.iter().take_while(|&byte| !b",]} \t\r\n".contains(byte)).count(),
        }
    }
}

/// Just past the quote that closes the one at `start`.
fn string_end(text: &str, start: usize) -> usize {
    let mut at = start + 1;
    while let Some(&byte) = text.as_bytes().get(at) {
        match byte {
            b'"' => return at + 1,
            b'\\' => at += 2,
            _ => at += 1,
        }
    }
    text.len()
}

struct Cursor<'s, 'a> {
    source: &'s Source<'a>,
    /// The first byte that has not been read.
    at: usize,
    depth: usize,
}

impl<'a> Cursor<'_, 'a> {
    /// Goes to the next value, key or closing bracket, and returns its first byte.
    fn peek(&mut self) -> Option<u8> {
        let bytes = self.source.text.as_bytes();
        self.at += bytes[self.at..].iter().take_while(|&byte| b",: \t\r\n".contains(byte)).count();
        bytes.get(self.at).copied()
    }

    fn is_at_end(&mut self) -> bool {
        matches!(self.peek(), Some(b']' | b'}') | None)
    }

    /// Steps over a value, and returns its text.
    fn take(&mut self) -> &'a str {
        self.peek();
        let start = self.at;
        self.at = self.source.value_end(start);
        &self.source.text[start..self.at]
    }

    /// Has `visit` read the contents of the array or object that starts here.
    fn enter<T>(&mut self, visit: impl FnOnce(&mut Self) -> Result<T, Error>) -> Result<T, Error> {
        self.at += 1;
        self.depth += 1;
        if self.depth > MAX_RECURSION {
            return Err(Error::custom(format_args!("a value nests more than {MAX_RECURSION} deep")));
        }
        let value = visit(self)?;
        if !self.is_at_end() {
            return Err(Error::custom("there are more values here than expected"));
        }
        self.at += 1;
        self.depth -= 1;
        Ok(value)
    }

    /// Reads the next item or key, if there is one.
    fn next<S: DeserializeSeed<'a>>(&mut self, seed: S) -> Result<Option<S::Value>, Error> {
        if self.is_at_end() { Ok(None) } else { seed.deserialize(self).map(Some) }
    }
}

/// JSON has one kind of number, so `3`, `3.0` and `0.3e1` are all whole.
fn visit_number<'a, V: Visitor<'a>>(text: &str, visitor: V) -> Result<V::Value, Error> {
    const EXACT: f64 = (1u64 << f64::MANTISSA_DIGITS) as f64;
    let number: f64 = serde_json::from_str(text)?;
    if number.fract() == 0.0 && number.abs() < EXACT {
        visitor.visit_i64(number as i64)
    } else if let Ok(whole) = text.parse() {
        visitor.visit_i64(whole)
    } else if let Ok(whole) = text.parse() {
        visitor.visit_u64(whole)
    } else {
        visitor.visit_f64(number)
    }
}

impl<'a> Deserializer<'a> for &mut Cursor<'_, 'a> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.peek() {
            Some(b'[') => self.enter(|items| visitor.visit_seq(items)),
            Some(b'{') => self.enter(|members| visitor.visit_map(members)),
            Some(b'-' | b'0'..=b'9') => visit_number(self.take(), visitor),
            _ => serde_json::Deserializer::from_str(self.take()).deserialize_any(visitor),
        }
    }

    fn deserialize_option<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Error> {
        if self.peek() != Some(b'n') {
            return visitor.visit_some(self);
        }
        self.take();
        visitor.visit_none()
    }

    fn deserialize_newtype_struct<V: Visitor<'a>>(self, name: &'static str, visitor: V) -> Result<V::Value, Error> {
        if name == UNREAD { visitor.visit_borrowed_str(self.take()) } else { visitor.visit_newtype_struct(self) }
    }

    fn deserialize_enum<V: Visitor<'a>>(
        self,
        _: &'static str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        match self.peek() {
            Some(b'"') => visitor.visit_enum(StrDeserializer::new(&String::deserialize(self)?)),
            Some(b'{') => self.enter(|members| visitor.visit_enum(MapAccessDeserializer::new(members))),
            _ => {
                self.take();
                Err(Error::custom(format_args!("expected one of {variants:?}")))
            }
        }
    }

    fn deserialize_ignored_any<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Error> {
        self.take();
        visitor.visit_unit()
    }

    forward_to_deserialize_any! {
        <W: Visitor<'a>>
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf unit unit_struct seq tuple
        tuple_struct map struct identifier
    }
}

impl<'a> SeqAccess<'a> for Cursor<'_, 'a> {
    type Error = Error;

    fn next_element_seed<S: DeserializeSeed<'a>>(&mut self, seed: S) -> Result<Option<S::Value>, Error> {
        self.next(seed)
    }
}

impl<'a> MapAccess<'a> for Cursor<'_, 'a> {
    type Error = Error;

    fn next_key_seed<S: DeserializeSeed<'a>>(&mut self, seed: S) -> Result<Option<S::Value>, Error> {
        self.next(seed)
    }

    fn next_value_seed<S: DeserializeSeed<'a>>(&mut self, seed: S) -> Result<S::Value, Error> {
        seed.deserialize(self)
    }
}
