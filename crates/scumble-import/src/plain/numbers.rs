//! Reads numbers as programs print them: in any locale, and with any C library's names for what is not finite.

use super::text::{Line, quoted};
use crate::error::{Fault, Result};

/// A comma is a decimal point, as programs write it in much of the world.
pub(crate) fn number(word: &str) -> Option<f64> {
    word.parse().ok().or_else(|| respell(word).parse().ok())
}

fn respell(word: &str) -> String {
    // .NET prints a true minus sign and "∞", and Fortran a D before the exponent.
    let word = word.trim_end_matches(',').to_ascii_lowercase().replace(',', ".").replace('−', "-");
    // Microsoft's C library prints "1.#INF", "1.#QNAN", "-1.#IND" or "-nan(ind)", rounded as if they were digits.
    match word.split_once("1.#").or_else(|| word.split_once("nan(")) {
        Some((sign, kind)) if kind.starts_with("inf") => format!("{sign}inf"),
        Some((sign, _)) => format!("{sign}nan"),
        None => word.replace('∞', "inf").replace('d', "e"),
    }
}

/// A whole number, which may be written as "3.0" or "3e0".
pub(crate) fn whole(word: &str) -> Option<i64> {
    word.parse().ok().or_else(|| number(word).filter(|value| value.fract() == 0.0).map(|value| value as i64))
}

/// Reads the numbers of one file, and notes what its commas can mean.
#[derive(Default)]
pub(crate) struct Numbers {
    has_point: bool,
    /// Whether some comma cannot be one that groups thousands.
    has_decimal_comma: bool,
    /// About the first that can.
    doubt: Option<Fault>,
}

impl Numbers {
    pub fn read(&mut self, word: &str, line: Line<'_>) -> Result<f64> {
        if let Ok(value) = word.parse() {
            self.has_point = self.has_point || word.contains('.');
            return Ok(value);
        }
        let Some(value) = number(word) else {
            let hint = if word.contains(',') { "; a comma can only be a decimal point" } else { "" };
            return Err(line.fault(format_args!("{} is not a number{hint}", quoted(word))));
        };
        if !may_be_thousands(word) {
            self.has_decimal_comma |= word.trim_end_matches(',').contains(',');
        } else if self.doubt.is_none() {
            let cause = "may group thousands, as other numbers have a decimal point; remove it or make it a point";
            self.doubt = Some(line.fault(format_args!("the comma in {word:?} {cause}")));
        }
        Ok(value)
    }

    /// Fails if the file leaves open whether "1,234" is about one or about a thousand.
    pub fn finish(self) -> Result<()> {
        match self.doubt {
            Some(doubt) if self.has_point && !self.has_decimal_comma => Err(doubt),
            _ => Ok(()),
        }
    }
}

fn may_be_thousands(word: &str) -> bool {
    let Some((before, after)) = word.trim_start_matches(['-', '+', '−']).split_once(',') else { return false };
    let are_digits = before.bytes().chain(after.bytes()).all(|byte| byte.is_ascii_digit());
    are_digits && (1..=3).contains(&before.len()) && !before.starts_with('0') && after.len() == 3
}
