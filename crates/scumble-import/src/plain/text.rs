//! Cuts text into lines, words, names and comments, and quotes it in messages.

use std::fmt::Display;

use crate::error::{Fault, Position};

/// A line that is not blank, trimmed.
#[derive(Clone, Copy, Default)]
pub(crate) struct Line<'a> {
    /// Counted from 1.
    pub number: usize,
    pub text: &'a str,
}

impl Line<'_> {
    /// A fault in this line, which it quotes.
    pub fn fault(self, cause: impl Display) -> Fault {
        Fault::invalid(format_args!("{cause}: {}", quoted(self.text))).at(Position { line: self.number, column: 1 })
    }
}

/// A line may end in LF, CRLF or CR.
pub(crate) fn lines(text: &str) -> impl Iterator<Item = Line<'_>> {
    let lines = text.lines().flat_map(|line| line.trim_end_matches('\r').split('\r'));
    // DOS ended its files with control-Z, some programs pad them with zeros, and joined files keep their byte-order marks.
    let is_padding = |c: char| c.is_whitespace() || matches!(c, '\0' | '\x1a' | '\u{feff}');
    let lines = (1..).zip(lines).map(move |(number, line)| Line { number, text: line.trim_matches(is_padding) });
    lines.filter(|line| !line.text.is_empty())
}

/// A line's first word, and the rest.
pub(crate) fn keyword(line: &str) -> (&str, &str) {
    line.split_once(char::is_whitespace).map_or((line, ""), |(word, rest)| (word, rest.trim_start()))
}

/// Whether a word in the place of a keyword or a number begins a comment.
pub(crate) fn is_comment(word: &str) -> bool {
    matches!(word.as_bytes(), [b'#' | b';', ..] | [b'/', b'/', ..])
}

/// The words of a list of numbers, up to any comment.
pub(crate) fn values(text: &str) -> impl Iterator<Item = &str> {
    // A number such as "1.#INF" has a `#` of its own.
    let comment = text.match_indices('#').find(|&(at, _)| !text[..at].ends_with(['.', ',']));
    text[..comment.map_or(text.len(), |(at, _)| at)].split_whitespace().take_while(|word| !is_comment(word))
}

/// A name without what is surely a comment: a `#` with space on both sides, and all after it. Names such as
/// "Material #25" and "#ff0000" are common.
pub(crate) fn name(text: &str) -> &str {
    before_hash(text, |after| after.is_none_or(|c| c.is_whitespace() || c == '#'))
}

/// The ways to read a name that refers to something, longest first: whole, and without what may be a comment.
pub(crate) fn readings(text: &str) -> [&str; 3] {
    let shortest = before_hash(text, |after| !after.is_some_and(|c| c.is_ascii_digit()));
    [text, name(text), if shortest.is_empty() { name(text) } else { shortest }]
}

/// The text before the first word that begins with `#` and a character that `is_comment` accepts.
fn before_hash(text: &str, is_comment: impl Fn(Option<char>) -> bool) -> &str {
    let starts_word = |at: usize| text[..at].chars().next_back().is_none_or(char::is_whitespace);
    let comment = text.match_indices('#').find(|&(at, _)| starts_word(at) && is_comment(text[at + 1..].chars().next()));
    comment.map_or(text, |(at, _)| text[..at].trim_end())
}

/// The start of a text, in quotes.
pub(crate) fn quoted(text: &str) -> String {
    format!("{:?}", text.chars().take(80).collect::<String>())
}

/// The first few names, in quotes, and how many more there are.
pub(crate) fn listed(names: &[impl AsRef<str>]) -> String {
    const SHOWN: usize = 12;
    let shown: Vec<_> = names.iter().take(SHOWN).map(|name| quoted(name.as_ref())).collect();
    match names.len() - shown.len() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}

/// The words of a text, without its comments.
pub(crate) struct Words<'a> {
    lines: Box<dyn Iterator<Item = Line<'a>> + 'a>,
    /// The line of the latest word, and what is left of it.
    pub line: Line<'a>,
    pub rest: &'a str,
}

impl<'a> Words<'a> {
    pub fn new(lines: impl Iterator<Item = Line<'a>> + 'a) -> Self {
        Self { lines: Box::new(lines), line: Line::default(), rest: "" }
    }

    pub fn next_in_line(&mut self) -> Option<&'a str> {
        if self.rest.is_empty() || is_comment(self.rest) {
            return None;
        }
        let word;
        (word, self.rest) = keyword(self.rest);
        Some(word)
    }
}

impl<'a> Iterator for Words<'a> {
    type Item = &'a str;

    fn next(&mut self) -> Option<&'a str> {
        loop {
            if let Some(word) = self.next_in_line() {
                return Some(word);
            }
            self.line = self.lines.next()?;
            self.rest = self.line.text;
        }
    }
}
