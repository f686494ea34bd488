//! All that the program prints. Names come from files, so nothing in them may act on the terminal.

use std::fmt::{Display, Write as _};
use std::io::{self, Write as _};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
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

/// Shows how many frames are done: as a bar on a terminal, and elsewhere as a line now and then.
pub struct Progress {
    bar: ProgressBar,
    last_line: Instant,
}

impl Progress {
    pub fn new(frames: usize) -> Result<Self> {
        let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} frames, {eta} left")?;
        Ok(Self { bar: ProgressBar::new(frames as u64).with_style(style), last_line: Instant::now() })
    }

    pub fn advance(&mut self) {
        self.bar.inc(1);
        if self.bar.is_hidden() && self.last_line.elapsed() >= Duration::from_secs(5) {
            self.last_line = Instant::now();
            self.line("progress");
        }
    }

    /// Prints a warning above the bar.
    pub fn warn(&self, message: impl Display) {
        self.bar.suspend(|| warn(message));
    }

    pub fn finish(self) {
        self.bar.finish_and_clear();
        self.line("done");
    }

    fn line(&self, level: &str) {
        let (done, all) = (self.bar.position(), self.bar.length().unwrap_or(0));
        note(level, format_args!("{done}/{all} frames in {:.1?}", self.bar.elapsed()));
    }
}

/// Prints a result as one line of JSON, or else as a line for each of its fields.
pub fn report(result: &impl Serialize, json: bool) -> Result {
    let text = serde_json::to_string(result)?;
    print(&if json { vec![text] } else { table(&serde_json::from_str(&text)?) })
}

pub fn print(lines: &[String]) -> Result {
    print_own(lines.iter().map(|line| escape(line) + "\n").collect::<String>().as_bytes())
}

/// Prints text as it is, so none of it may come from a file.
pub fn print_own(text: &[u8]) -> Result {
    match io::stdout().write_all(text) {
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
pub fn significant(number: f64) -> String {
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
