//! All that the program prints. Names come from files, so nothing in them may act on the terminal.

use std::fmt::{Display, Write as _};
use std::io::{self, Write as _};

use serde::Serialize;
use serde_json::{Map, Value};

use crate::Result;

pub fn error(message: impl Display) {
    note("error", message);
}

pub fn warn(message: impl Display) {
    note("warning", message);
}

fn note(level: &str, message: impl Display) {
    // If standard error is closed, there is nowhere left to say so.
    _ = writeln!(io::stderr(), "{level}: {}", escape(&message.to_string()));
}

/// Prints a result as one line of JSON, or else as a line for each of its fields.
pub fn report(result: &impl Serialize, json: bool) -> Result {
    let text = serde_json::to_string(result)?;
    let lines = if json { vec![text] } else { table(&serde_json::from_str(&text)?) };
    let mut stdout = io::stdout().lock();
    match lines.iter().try_for_each(|line| writeln!(stdout, "{}", escape(line))) {
        // The reader, such as `head`, has all that it wants.
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        outcome => outcome.map_err(|error| format!("cannot write to standard output: {error}").into()),
    }
}

fn table(fields: &Map<String, Value>) -> Vec<String> {
    let width = fields.keys().map(String::len).max().unwrap_or(0);
    fields.iter().map(|(key, value)| format!("{:width$}  {}", key.replace('_', " "), plain(value))).collect()
}

fn plain(value: &Value) -> String {
    match value {
        Value::Null => "none".to_owned(),
        Value::String(text) => text.clone(),
        Value::Number(number) => match number.as_f64() {
            Some(float) if number.is_f64() => significant(float),
            _ => number.to_string(),
        },
        Value::Array(items) if items.is_empty() => "none".to_owned(),
        Value::Array(items) => {
            let separator = if items[0].is_object() { "; " } else { ", " };
            items.iter().map(plain).collect::<Vec<_>>().join(separator)
        }
        Value::Object(fields) => {
            fields.iter().map(|(key, value)| format!("{key} {}", plain(value))).collect::<Vec<_>>().join(", ")
        }
        Value::Bool(_) => value.to_string(),
    }
}

/// Rounds to four significant digits, but never rounds the whole part.
fn significant(number: f64) -> String {
    let decimals = (3.0 - number.abs().log10().floor()).clamp(0.0, 12.0) as usize;
    let text = format!("{number:.decimals$}");
    if decimals == 0 { text } else { text.trim_end_matches('0').trim_end_matches('.').to_owned() }
}

/// Spells out control characters, and those that reorder text. The escapes are JSON's, so JSON stays valid.
fn escape(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        if character.is_control() || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}') {
            _ = write!(escaped, "\\u{:04x}", u32::from(character));
        } else {
            escaped.push(character);
        }
    }
    escaped
}
