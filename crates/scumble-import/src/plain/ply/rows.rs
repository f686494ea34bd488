//! Reads the rows of a PLY file's elements one at a time, as numbers of one type, whatever their encoding.

use super::header::{Element, Encoding, Header, Scalar};
use crate::error::{ErrorKind, Fault, Result};
use crate::plain::numbers::Numbers;
use crate::plain::text::{Line, Words, keyword, lines};

/// The numbers of one vertex, face or edge.
#[derive(Default)]
pub(super) struct Row {
    numbers: Vec<f64>,
    /// Where each property's numbers start, and where the last one's end.
    starts: Vec<usize>,
}

impl Row {
    /// The value of a property that is no list.
    pub fn get(&self, property: usize) -> f64 {
        self.numbers[self.starts[property]]
    }

    pub fn list(&self, property: usize) -> &[f64] {
        &self.numbers[self.starts[property]..self.starts[property + 1]]
    }
}

/// Where a row's numbers come from.
pub(super) trait Body {
    /// `None` if the row or the file has no more. `is_first` says that it begins a row.
    fn next(&mut self, scalar: Scalar, is_first: bool) -> Result<Option<f64>>;

    fn end_row(&mut self) {}

    /// The line that is at fault for a row that could not be read, unless the file simply ends.
    fn faulty_line(&mut self) -> Option<Line<'_>> {
        None
    }

    /// Whether there was more data than the header describes.
    fn finish(self) -> Result<bool>;
}

/// Calls `visit` with each row, and the number of its element. Returns whether data was left over.
pub(super) fn read(
    header: &Header,
    mut body: impl Body,
    mut visit: impl FnMut(usize, &Row) -> Result<()>,
) -> Result<bool> {
    let mut row = Row::default();
    for (index, element) in header.elements.iter().enumerate().filter(|(_, element)| !element.properties.is_empty()) {
        let Element { name, count, .. } = element;
        for n in 0..*count {
            if !fill(&mut row, element, &mut body)? {
                return Err(match body.faulty_line() {
                    Some(line) => line.fault(format_args!("{name} {n} does not match the header")),
                    None => {
                        let cause = format!("the file is cut short: it ends at {name} {n} of {count}");
                        Fault::new(ErrorKind::Truncated, cause)
                    }
                });
            }
            body.end_row();
            visit(index, &row).map_err(|fault| fault.within(format_args!("{name} {n}")))?;
        }
    }
    body.finish()
}

/// Returns whether the row was all there.
fn fill(row: &mut Row, element: &Element, body: &mut impl Body) -> Result<bool> {
    row.numbers.clear();
    row.starts.clear();
    for (n, property) in element.properties.iter().enumerate() {
        row.starts.push(row.numbers.len());
        let length = match property.length {
            Some(scalar) => body.next(scalar, n == 0)?,
            None => Some(1.0),
        };
        let Some(length) = length.filter(|&length| length == length as usize as f64) else { return Ok(false) };
        for _ in 0..length as usize {
            let Some(value) = body.next(property.scalar, n == 0 && property.length.is_none())? else {
                return Ok(false);
            };
            row.numbers.push(value);
        }
    }
    row.starts.push(row.numbers.len());
    Ok(true)
}

pub(super) struct Binary<'a> {
    rest: &'a [u8],
    is_big_endian: bool,
}

impl<'a> Binary<'a> {
    /// `head` ends with the header's last word, and `rest` follows it.
    pub fn new(header: &Header, head: &[u8], rest: &'a [u8]) -> Self {
        let rest = match &rest[rest.iter().take_while(|&&byte| byte == b' ').count()..] {
            [b'\r', b'\n', rest @ ..] if head.contains(&b'\n') => rest,
            [_, rest @ ..] | rest => rest,
        };
        Self { rest, is_big_endian: header.encoding == Encoding::BigEndian }
    }

    /// The next bytes, if there are so many.
    pub fn take(&mut self, count: usize) -> Option<&'a [u8]> {
        self.rest.split_off(..count)
    }
}

impl Body for Binary<'_> {
    #[inline]
    fn next(&mut self, scalar: Scalar, _: bool) -> Result<Option<f64>> {
        Ok(self.take(scalar.size()).map(|bytes| scalar.decode(bytes, self.is_big_endian)))
    }

    fn finish(self) -> Result<bool> {
        Ok(self.rest.iter().any(|&byte| byte != 0 && !byte.is_ascii_whitespace()))
    }
}

/// How the rows of a text lie on its lines.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Layout {
    RowToALine,
    Free,
}

/// Text often has more digits than its declared type holds, or a decimal point in a whole number, so types are ignored.
pub(super) struct Text<'a> {
    words: Words<'a>,
    numbers: Numbers,
    layout: Layout,
    has_extra: bool,
}

impl<'a> Text<'a> {
    /// `file` is all of the file.
    pub fn new(header: &Header, file: &'a str, layout: Layout) -> Self {
        let end = header.end;
        let is_remark = |line: &Line<'_>| line.text.starts_with('c') && keyword(line.text).0 == "comment";
        let lines = lines(file).filter(move |line| line.number > end && !is_remark(line));
        Self { words: Words::new(lines), numbers: Numbers::default(), layout, has_extra: false }
    }
}

impl Body for Text<'_> {
    fn next(&mut self, _: Scalar, is_first: bool) -> Result<Option<f64>> {
        let word = if is_first || self.layout == Layout::Free { self.words.next() } else { self.words.next_in_line() };
        word.map(|word| self.numbers.read(word, self.words.line)).transpose()
    }

    fn end_row(&mut self) {
        if self.layout == Layout::RowToALine {
            self.has_extra |= self.words.next_in_line().is_some();
            self.words.rest = "";
        }
    }

    fn faulty_line(&mut self) -> Option<Line<'_>> {
        let line = self.words.line;
        self.words.next().map(|_| line)
    }

    fn finish(mut self) -> Result<bool> {
        self.numbers.finish()?;
        Ok(self.has_extra || self.words.next().is_some())
    }
}
