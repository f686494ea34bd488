//! The binary file beside a scene file, which holds its long arrays.
//!
//! It is named for its contents. So a save never changes the one that the old scene file needs, and the pair is whole at every
//! moment.

use std::borrow::Cow;
use std::collections::HashMap;
use std::io::{self, Write};

use bytemuck::Pod;
use xxhash_rust::xxh3::{Xxh3Default, xxh3_128};

use super::json::{Json, Keys, Spell};

/// The most bytes of an array that is written out.
const LONGEST_WRITTEN: usize = 512;
const PREFIX: &str = "arrays-";
const SUFFIX: &str = ".bin";

#[derive(Default)]
pub(super) struct Binary<'a> {
    pieces: Vec<Cow<'a, [u8]>>,
    len: usize,
    /// The offsets of the pieces, by a hash of their bytes, and by the address and length of those that are borrowed.
    by_hash: HashMap<u128, usize>,
    by_address: HashMap<(usize, usize), usize>,
    hasher: Xxh3Default,
}

impl<'a> Binary<'a> {
    /// An array in the form that suits it. `None` if it is empty.
    pub fn array<T: Pod + Spell>(&mut self, values: &'a [T]) -> Option<Json> {
        let bytes = bytemuck::cast_slice(values);
        (!values.is_empty()).then(|| written(values).unwrap_or_else(|| self.span(bytes.into(), values.len())))
    }

    /// The same for one that the scene does not hold.
    pub fn made_array<T: Pod + Spell>(&mut self, values: &[T]) -> Option<Json> {
        let bytes = || bytemuck::cast_slice(values).to_vec();
        (!values.is_empty()).then(|| written(values).unwrap_or_else(|| self.span(bytes().into(), values.len())))
    }

    pub fn bytes(&mut self, bytes: impl Into<Cow<'a, [u8]>>) -> Json {
        let bytes = bytes.into();
        let count = bytes.len();
        self.span(bytes, count)
    }

    fn span(&mut self, bytes: Cow<'a, [u8]>, count: usize) -> Json {
        let address = matches!(bytes, Cow::Borrowed(_)).then(|| (bytes.as_ptr().addr(), bytes.len()));
        let known = address.and_then(|address| self.by_address.get(&address).copied());
        let offset = known.unwrap_or_else(|| self.add(bytes));
        self.by_address.extend(address.map(|address| (address, offset)));
        Keys::default().with("offset", offset).with("count", count).spell()
    }

    fn add(&mut self, bytes: Cow<'a, [u8]>) -> usize {
        let hash = xxh3_128(&bytes);
        *self.by_hash.entry(hash).or_insert_with(|| {
            let offset = self.len;
            self.len += self.pieces.push_mut(bytes).len();
            self.hasher.update(&hash.to_le_bytes());
            offset
        })
    }

    /// `None` if no file is needed.
    pub fn name(&self) -> Option<String> {
        (!self.pieces.is_empty()).then(|| format!("{PREFIX}{:016x}{SUFFIX}", self.hasher.digest()))
    }

    pub fn write(&self, writer: &mut impl Write) -> io::Result<()> {
        self.pieces.iter().try_for_each(|piece| writer.write_all(piece))
    }
}

/// Whether a save has given a file this name.
pub(super) fn is_name(name: &str) -> bool {
    let digits = name.strip_prefix(PREFIX).and_then(|rest| rest.strip_suffix(SUFFIX));
    digits.is_some_and(|digits| digits.len() == 16 && digits.bytes().all(|digit| digit.is_ascii_hexdigit()))
}

fn written<T: Spell>(values: &[T]) -> Option<Json> {
    (size_of_val(values) <= LONGEST_WRITTEN).then(|| values.spell()).filter(Json::is_finite)
}
