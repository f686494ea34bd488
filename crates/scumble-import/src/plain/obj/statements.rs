//! The syntax that OBJ and MTL share: a statement is a keyword and its arguments, on one line or several joined ones.

use std::borrow::Cow;

use crate::plain::text::{Line, is_comment, lines};

pub(super) struct Statement<'a> {
    /// That of its first line.
    number: usize,
    text: Cow<'a, str>,
}

impl Statement<'_> {
    pub fn line(&self) -> Line<'_> {
        Line { number: self.number, text: &self.text }
    }
}

/// The lines that are no comments, each joined to the next if it ends in a backslash.
pub(super) fn statements(text: &str) -> impl Iterator<Item = Statement<'_>> {
    let mut lines = lines(text).filter(|line| !is_comment(line.text));
    std::iter::from_fn(move || {
        let first = lines.next()?;
        let mut text = Cow::Borrowed(first.text);
        while text.ends_with('\\') {
            let joined = text.to_mut();
            joined.pop();
            joined.push(' ');
            joined.push_str(lines.next().unwrap_or_default().text);
        }
        Some(Statement { number: first.number, text })
    })
}

/// A keyword in lower case.
pub(super) fn lowercase(word: &str) -> Cow<'_, str> {
    if word.bytes().any(|byte| byte.is_ascii_uppercase()) { word.to_ascii_lowercase().into() } else { word.into() }
}
