//! JSON parsing, with errors that give the line and, for a misspelt key, the nearest known one.

use serde::Deserialize;
use serde_json::error::Category;

use crate::error::{ErrorKind, Fault, Position, Result};

/// Parses `part`, which is `text` or a slice of it. Positions in errors are those in `text`.
pub(crate) fn parse_object<'a, T: Deserialize<'a>>(text: &str, part: &'a str) -> Result<T> {
    // serde would take an array's items as the object's values, in order.
    if part.trim_start().starts_with('[') {
        return Err(Fault::new(ErrorKind::Syntax, "expected an object, not an array").at(position(text, part)));
    }
    parse(text, part)
}

/// The same as [`parse_object`], for a value that may be an array.
pub(crate) fn parse<'a, T: Deserialize<'a>>(text: &str, part: &'a str) -> Result<T> {
    serde_json::from_str(part).map_err(|error| {
        let start = position(text, part);
        let (line, column) = (error.line().max(1), error.column().max(1));
        let column = if line == 1 { start.column + column - 1 } else { column };
        explain(&error, part).at(Position { line: start.line + line - 1, column })
    })
}

/// Where `part`, a slice of `text`, begins.
pub(crate) fn position(text: &str, part: &str) -> Position {
    let before = &text[..part.as_ptr().addr() - text.as_ptr().addr()];
    let line_start = before.rfind('\n').map_or(0, |newline| newline + 1);
    Position { line: before.matches('\n').count() + 1, column: before.len() - line_start + 1 }
}

/// Rewords serde's message. Only its text holds the list of keys that were expected.
fn explain(error: &serde_json::Error, part: &str) -> Fault {
    let message = error.to_string();
    let message = message.rsplit_once(" at line ").map_or(&*message, |(message, _)| message);
    let unknown = |prefix| message.strip_prefix(prefix)?.rsplit_once("`, expected ");
    if let Some((key, known)) = unknown("unknown field `") {
        let nearest = nearest(key, known.split('`').skip(1).step_by(2)).unwrap_or_default();
        Fault::new(ErrorKind::UnknownKey, format_args!("unknown key {key:?}; the nearest known key is {nearest:?}"))
    } else if let Some((value, known)) = unknown("unknown variant `") {
        Fault::new(ErrorKind::Syntax, format_args!("unknown value {value:?}; expected {}", known.replace('`', "\"")))
    } else {
        let ends_in_number = message == "invalid number" && part.ends_with(['-', '+', '.', 'e', 'E']);
        match if ends_in_number { Category::Eof } else { error.classify() } {
            Category::Eof => Fault::new(ErrorKind::Truncated, "the file is cut short: its JSON does not end"),
            Category::Data => Fault::new(ErrorKind::Syntax, in_json_terms(message)),
            Category::Syntax | Category::Io => {
                let vague = matches!(message, "expected value" | "key must be a string");
                let hint = if vague { " (JSON has no comments, single quotes, NaN or Infinity)" } else { "" };
                Fault::new(ErrorKind::Syntax, format_args!("not valid JSON: {message}{hint}"))
            }
        }
    }
}

/// Replaces the names that Rust has for things.
fn in_json_terms(message: &str) -> String {
    let message = message.replace(" field `", " key `").replace('`', "\"");
    let Some((found, expected)) = message.rsplit_once(", expected ") else { return message };
    let expected = match expected {
        "f32" | "f64" => "a number",
        "u32" => "a whole number from 0 to 4294967295",
        "i16" => "a whole number from -32768 to 32767",
        "i32" => "a whole number of 32 bits",
        "a sequence" => "an array",
        "a map" => "an object",
        other => other,
    };
    format!("{found}, expected {expected}")
}

/// How deep the arrays and objects in a text nest.
pub(crate) fn depth(text: &str) -> usize {
    let (mut depth, mut deepest, mut in_string) = (0usize, 0, false);
    let mut bytes = text.bytes();
    while let Some(byte) = bytes.next() {
        match byte {
            b'"' => in_string = !in_string,
            b'\\' => _ = bytes.next(),
            b'[' | b'{' if !in_string => depth += 1,
            b']' | b'}' if !in_string => depth = depth.saturating_sub(1),
            _ => {}
        }
        deepest = deepest.max(depth);
    }
    deepest
}

fn nearest<'a>(word: &str, known: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let word: String = word.chars().flat_map(char::to_lowercase).take(64).collect();
    // Edit distance finds slips of the finger, and Jaro-Winkler finds shortened or lengthened words.
    let likeness = |key: &str| strsim::normalized_damerau_levenshtein(&word, key) + strsim::jaro_winkler(&word, key);
    known.min_by(|a, b| likeness(b).total_cmp(&likeness(a)))
}
