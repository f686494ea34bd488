//! A PLY file's elements as tables in which any number can be read at any time, so that all cores can share the work.

use std::borrow::Cow;

use super::header::{Element, Encoding, Header, Scalar};
use super::rows::{self, Binary, Body};
use crate::error::{Fault, Result};
use crate::limits::Budget;

/// Without its lists.
pub(super) struct Table<'a> {
    pub element: &'a Element,
    bytes: Cow<'a, [u8]>,
    /// Whether the bytes are the file's. Otherwise they are little-endian doubles.
    encoding: Option<Encoding>,
}

#[derive(Clone, Copy)]
pub(super) struct Column<'a> {
    bytes: &'a [u8],
    stride: usize,
    scalar: Scalar,
    declared: Scalar,
    is_big_endian: bool,
}

impl Column<'_> {
    #[inline]
    pub fn get(self, row: usize) -> f64 {
        self.scalar.decode(&self.bytes[row * self.stride..][..self.scalar.size()], self.is_big_endian)
    }

    /// The number that stands for full intensity.
    pub fn full_scale(self) -> f32 {
        if let Scalar::Float(_) = self.declared { 1.0 } else { 256f32.powi(self.declared.size().min(2) as i32) - 1.0 }
    }
}

impl<'a> Table<'a> {
    /// The tables of a binary file as they lie in it, if they have no lists and are all there.
    pub fn in_place(header: &'a Header, mut body: Binary<'a>) -> Option<Vec<Self>> {
        let table = |element: &'a Element| {
            let sizes = element
                .properties
                .iter()
                .map(|it| (it.length.is_none() || element.count == 0).then(|| it.scalar.size()));
            let bytes = body.take(sizes.sum::<Option<usize>>()?.checked_mul(element.count)?)?;
            Some(Self { element, bytes: bytes.into(), encoding: Some(header.encoding) })
        };
        header.elements.iter().map(table).collect()
    }

    pub fn gathered(header: &'a Header, body: impl Body, budget: &Budget) -> Result<Vec<Self>> {
        let mut all = Vec::from_iter(header.elements.iter().map(|element| Self {
            element,
            bytes: Cow::default(),
            encoding: None,
        }));
        rows::read(header, body, |element, row| {
            let Self { element, bytes, .. } = &mut all[element];
            let plain = element.properties.iter().enumerate().filter(|(_, property)| property.length.is_none());
            bytes.to_mut().extend(plain.flat_map(|(place, _)| row.get(place).to_le_bytes()));
            budget.spend_on::<f64>(element.properties.len())
        })?;
        Ok(all)
    }

    pub fn column(&self, name: &str) -> Option<Column<'_>> {
        let plain = || self.element.properties.iter().filter(|property| property.length.is_none());
        let stored = |scalar: Scalar| if self.encoding.is_some() { scalar } else { Scalar::Float(8) };
        let (place, property) = plain().enumerate().find(|(_, property)| property.name.eq_ignore_ascii_case(name))?;
        let [offset, stride] =
            [place, usize::MAX].map(|end| plain().take(end).map(|it| stored(it.scalar).size()).sum());
        Some(Column {
            bytes: self.bytes.get(offset..).unwrap_or_default(),
            stride,
            scalar: stored(property.scalar),
            declared: property.scalar,
            is_big_endian: self.encoding == Some(Encoding::BigEndian),
        })
    }

    pub fn columns<const N: usize>(&self, names: [impl AsRef<str>; N]) -> Result<[Column<'_>; N]> {
        let missing = |name: &str| Fault::invalid(format_args!("its element {:?} has no {name:?}", self.element.name));
        let found = names.iter().map(|name| self.column(name.as_ref()).ok_or_else(|| missing(name.as_ref())));
        let found = found.collect::<Result<Vec<_>>>()?;
        Ok(std::array::from_fn(|place| found[place]))
    }
}
