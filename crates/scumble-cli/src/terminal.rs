//! All that the program prints. Names come from files, so nothing in them may act on the terminal.

use std::fmt::Display;
use std::io::{self, BufWriter, Write};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use scumble::internal::{Escaped, write_json};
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
    _ = io::stderr().write_all(format!("{level}: {}\n", Escaped(&message.to_string())).as_bytes());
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
    if json {
        to_stdout(|out| write_json(&mut *out, result).and_then(|()| writeln!(out)))
    } else {
        print(table(&serde_json::from_str(&serde_json::to_string(result)?)?))
    }
}

pub fn print(lines: impl IntoIterator<Item = impl AsRef<str>>) -> Result {
    to_stdout(|out| lines.into_iter().try_for_each(|line| writeln!(out, "{}", Escaped(line.as_ref()))))
}

/// Prints text as it is, so none of it may come from a file.
pub fn print_own(text: &[u8]) -> Result {
    to_stdout(|out| out.write_all(text))
}

/// A report is written as it is made, because it may be larger than the scene.
fn to_stdout(write: impl FnOnce(&mut BufWriter<io::StdoutLock<'_>>) -> io::Result<()>) -> Result {
    let mut out = BufWriter::new(io::stdout().lock());
    match write(&mut out).and_then(|()| out.flush()) {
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
