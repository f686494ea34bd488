//! Makes text from files safe to show on a terminal, whether it is printed or written to a file that may be.

use std::fmt::{self, Display};
use std::io::{self, Write};

use serde::Serialize;
use serde_json::ser::Formatter;

/// Spells out control characters, and those that reorder text. The escapes are JSON's, so JSON stays valid.
#[derive(Debug)]
pub struct Escaped<'a>(pub &'a str);

impl Display for Escaped<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let acts = |c: char| c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        let mut written = 0;
        for (at, character) in self.0.char_indices().filter(|&(_, character)| acts(character)) {
            write!(f, "{}\\u{:04x}", &self.0[written..at], u32::from(character))?;
            written = at + character.len_utf8();
        }
        f.write_str(&self.0[written..])
    }
}

/// Writes a value as one line of JSON, whose strings are [`Escaped`].
pub fn write_json(writer: impl Write, value: &impl Serialize) -> io::Result<()> {
    Ok(value.serialize(&mut serde_json::Serializer::with_formatter(writer, Escaping))?)
}

struct Escaping;

impl Formatter for Escaping {
    fn write_string_fragment<W: ?Sized + Write>(&mut self, writer: &mut W, fragment: &str) -> io::Result<()> {
        write!(writer, "{}", Escaped(fragment))
    }
}
