//! Splits WGSL into words and single signs, as far as it takes to tell which names it declares.

pub(super) struct Word<'a> {
    pub(super) text: &'a str,
    /// In bytes from the start of the source.
    pub(super) offset: usize,
    /// How many braces are open.
    pub(super) depth: usize,
}

/// Leaves out blanks and comments.
pub(super) fn words(source: &str) -> Vec<Word<'_>> {
    let is_blank = |c: char| c.is_whitespace() || matches!(c, '\u{200e}' | '\u{200f}');
    let in_word = |c: char| c == '_' || c.is_ascii_alphanumeric() || !(c.is_ascii() || is_blank(c));
    let ends_line = |c: char| matches!(c, '\n'..='\r' | '\u{85}' | '\u{2028}' | '\u{2029}');
    let (mut words, mut offset, mut depth, mut comments) = (Vec::new(), 0, 0usize, 0);
    while let Some(first) = source[offset..].chars().next() {
        let rest = &source[offset..];
        offset += if rest.starts_with("/*") {
            comments += 1;
            2
        } else if comments > 0 && rest.starts_with("*/") {
            comments -= 1;
            2
        } else if comments > 0 || is_blank(first) {
            first.len_utf8()
        } else if rest.starts_with("//") {
            rest.find(ends_line).unwrap_or(rest.len())
        } else {
            let length = if in_word(first) { rest.find(|c| !in_word(c)).unwrap_or(rest.len()) } else { 1 };
            depth = depth.saturating_sub(usize::from(first == '}'));
            words.push(Word { text: &rest[..length], offset, depth });
            depth += usize::from(first == '{');
            length
        };
    }
    words
}
