//! Short forms for reading a value with `cssparser`.

use cssparser::{ParseError, Parser};

/// What is wrong with a value does not matter, as CSS drops it whatever the cause.
pub(super) type Parsed<T> = Result<T, ParseError<()>>;

pub(super) fn invalid<T>() -> Parsed<T> {
    Err(ParseError::custom(()))
}

/// What `read` makes of a text, if it reads all of it.
pub(super) fn parse_all<'i, T>(text: &'i str, read: impl FnOnce(&mut Parser<'i>) -> Parsed<T>) -> Option<T> {
    Parser::new(text).parse_entirely(read).ok()
}

/// The next identifier, in lower case.
pub(super) fn keyword(input: &mut Parser<'_>) -> Parsed<String> {
    Ok(input.expect_ident()?.to_ascii_lowercase())
}

/// Reads this keyword if it comes next.
pub(super) fn accept(input: &mut Parser<'_>, keyword: &str) -> bool {
    input.try_parse(|input| input.expect_ident_matching(keyword)).is_ok()
}

pub(super) fn accept_delimiter(input: &mut Parser<'_>, delimiter: char) -> bool {
    input.try_parse(|input| input.expect_delim(delimiter)).is_ok()
}

pub(super) fn accept_comma(input: &mut Parser<'_>) -> bool {
    input.try_parse(Parser::expect_comma).is_ok()
}

/// The text that is left.
pub(super) fn rest<'i>(input: &mut Parser<'i>) -> &'i str {
    let start = input.position();
    while input.next().is_ok() {}
    input.slice_from(start).trim()
}

/// As much of a text as a warning quotes.
pub(super) fn excerpt(text: &str) -> String {
    const LONGEST: usize = 80;
    let text = text.trim();
    match text.char_indices().nth(LONGEST) {
        Some((end, _)) => format!("{:?}", format!("{}…", &text[..end])),
        None => format!("{text:?}"),
    }
}
