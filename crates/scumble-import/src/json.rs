//! JSON parsing, with errors that give the line and, for a misspelt key, the nearest known one.

use serde::Deserialize;

use crate::error::{ErrorKind, Fault, Position, Result};

/// Parses `part`, which is `text` or a slice of it. Positions in errors are those in `text`.
pub(crate) fn parse_object<'a, T: Deserialize<'a>>(text: &str, part: &'a str) -> Result<T> {
    refuse_array(text, part)?;
    serde_json::from_str(part).map_err(|error| {
        let start = position(text, part);
        let (line, column) = (error.line().max(1), error.column().max(1));
        let fault = explain_syntax(&error, part).unwrap_or_else(|| explain(&error));
        let column = if line == 1 { start.column + column - 1 } else { column };
        fault.at(Position { line: start.line + line - 1, column })
    })
}

/// Where an object is wanted, serde would take an array's items as its values, in order.
pub(crate) fn refuse_array(text: &str, part: &str) -> Result<()> {
    if part.trim_start().starts_with('[') {
        return Err(Fault::new(ErrorKind::Syntax, "expected an object, not an array").at(position(text, part)));
    }
    Ok(())
}

/// Where `part`, a slice of `text`, begins.
pub(crate) fn position(text: &str, part: &str) -> Position {
    let before = &text[..part.as_ptr().addr() - text.as_ptr().addr()];
    let line_start = before.rfind('\n').map_or(0, |newline| newline + 1);
    Position { line: before.matches('\n').count() + 1, column: before.len() - line_start + 1 }
}

fn message(error: &serde_json::Error) -> String {
    let mut message = error.to_string();
    if let Some(position) = message.rfind(" at line ").filter(|_| error.line() > 0) {
        message.truncate(position);
    }
    message
}

/// Rewords serde's message. Only its text holds the list of keys that were expected.
pub(crate) fn explain(error: &serde_json::Error) -> Fault {
    let message = message(error);
    let unknown = |prefix| message.strip_prefix(prefix)?.rsplit_once("`, expected ");
    if let Some((key, known)) = unknown("unknown field `") {
        let nearest = nearest(key, known.split('`').skip(1).step_by(2)).unwrap_or_default();
        Fault::new(ErrorKind::UnknownKey, format_args!("unknown key {key:?}; the nearest known key is {nearest:?}"))
    } else if let Some((value, known)) = unknown("unknown variant `") {
        Fault::new(ErrorKind::Syntax, format_args!("unknown value {value:?}; expected {}", known.replace('`', "\"")))
    } else if error.is_data() {
        Fault::new(ErrorKind::Syntax, in_json_terms(&message))
    } else {
        Fault::new(ErrorKind::Syntax, format_args!("not valid JSON: {message}"))
    }
}

/// Names the slips that people make in typing JSON, by the text up to the error.
fn explain_syntax(error: &serde_json::Error, text: &str) -> Option<Fault> {
    if error.is_data() {
        return None;
    }
    let message = message(error);
    let line_start: usize = text.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
    let read = &text[..text.floor_char_boundary(line_start + error.column())];
    let invalid = |cause: &str| Some(Fault::new(ErrorKind::Syntax, format_args!("not valid JSON: {cause}")));

    let last_line = read.trim_end().lines().next_back().unwrap_or_default();
    if message == "invalid escape" || (!error.is_eof() || text.trim_end().ends_with('}')) && escapes_its_end(last_line)
    {
        return invalid(&format!(r"{message} (a single backslash begins an escape; in a path, write \\ or /)"));
    }
    if error.is_eof() || message == "invalid number" && text.ends_with(['-', '+', '.', 'e', 'E']) {
        return Some(Fault::new(ErrorKind::Truncated, "the file is cut short: its JSON does not end"));
    }
    if read.strip_suffix([']', '}']).is_some_and(|before| before.trim_end().ends_with(',')) {
        return invalid("trailing comma");
    }
    if matches!(&*message, "expected value" | "key must be a string") {
        return invalid(&format!("{message} (JSON has no comments, single quotes, NaN or Infinity)"));
    }
    None
}

/// Whether a line has one escaped quote alone, as a path that ends in a backslash leaves. True quotes come in pairs.
fn escapes_its_end(line: &str) -> bool {
    line.replace(r"\\", "").matches("\\\"").count() % 2 == 1
}

/// Replaces the names that Rust has for things.
fn in_json_terms(message: &str) -> String {
    let message = message.replace(" field `", " key `").replace('`', "\"");
    let Some((found, expected)) = message.rsplit_once(", expected ") else { return message };
    let expected = match expected {
        "f32" | "f64" => "a number",
        "u32" => "a whole number from 0 to 4294967295",
        "usize" => "a whole number from 0 up",
        "i16" => "a whole number from -32768 to 32767",
        "i32" => "a whole number of 32 bits",
        "a sequence" => "an array",
        "a map" => "an object",
        other => other,
    };
    format!("{found}, expected {expected}")
}

fn nearest<'a>(word: &str, known: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let word: String = word.chars().flat_map(char::to_lowercase).take(64).collect();
    // Edit distance finds slips of the finger, and Jaro-Winkler finds shortened or lengthened words.
    let likeness = |key: &str| strsim::normalized_damerau_levenshtein(&word, key) + strsim::jaro_winkler(&word, key);
    known.min_by(|a, b| likeness(b).total_cmp(&likeness(a)))
}
