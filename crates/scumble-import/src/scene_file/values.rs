//! Kinds of value that many keys share.

use std::fmt;
use std::marker::PhantomData;

use scumble_scene::Color;
use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer, StrDeserializer};
use serde::de::{Error, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::source::{Source, UNREAD};
use crate::error::{Fault, Result};

/// A value that is parsed as a `K` later, from its own slice of the text.
pub(super) struct Part<'a, K> {
    text: &'a str,
    keys: PhantomData<K>,
}

impl<'de: 'a, 'a, K> Deserialize<'de> for Part<'a, K> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_newtype_struct(UNREAD, Unread).map(|text| Self { text, keys: PhantomData })
    }
}

struct Unread;

impl<'de> Visitor<'de> for Unread {
    type Value = &'de str;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a part of a scene file")
    }

    fn visit_borrowed_str<E: Error>(self, text: &'de str) -> Result<Self::Value, E> {
        Ok(text)
    }
}

impl<K> Clone for Part<'_, K> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<K> Copy for Part<'_, K> {}

impl<'a, K> Part<'a, K> {
    pub fn text(&self) -> &'a str {
        self.text
    }

    pub fn parse(&self, source: &Source<'a>) -> Result<K>
    where
        K: Deserialize<'a>,
    {
        source.read(self.text)
    }
}

/// A string, or the longer form that it stands for. Unlike an untagged enum, it passes on the errors of both forms.
pub(super) enum TextOr<S, L> {
    Text(S),
    Long(L),
}

impl<'de, S: Deserialize<'de>, L: Deserialize<'de>> Deserialize<'de> for TextOr<S, L> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(EitherForm(PhantomData))
    }
}

struct EitherForm<S, L>(PhantomData<(S, L)>);

impl<'de, S: Deserialize<'de>, L: Deserialize<'de>> Visitor<'de> for EitherForm<S, L> {
    type Value = TextOr<S, L>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a string, or the array or object that this key takes")
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<Self::Value, E> {
        S::deserialize(StrDeserializer::new(text)).map(TextOr::Text)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, array: A) -> Result<Self::Value, A::Error> {
        L::deserialize(SeqAccessDeserializer::new(array)).map(TextOr::Long)
    }

    fn visit_map<A: MapAccess<'de>>(self, object: A) -> Result<Self::Value, A::Error> {
        L::deserialize(MapAccessDeserializer::new(object)).map(TextOr::Long)
    }
}

/// Three or four linear numbers, or an sRGB hex string.
#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "TextOr<String, Vec<f32>>")]
pub(super) struct ColorValue(Color);

impl TryFrom<TextOr<String, Vec<f32>>> for ColorValue {
    type Error = String;

    fn try_from(value: TextOr<String, Vec<f32>>) -> Result<Self, String> {
        let color = match value {
            TextOr::Text(hex) => hex.parse().map_err(|error: scumble_scene::Error| error.to_string())?,
            TextOr::Long(numbers) => match numbers[..] {
                [r, g, b] => Color::rgb(r, g, b),
                [r, g, b, a] => Color::rgba(r, g, b, a),
                _ => return Err(format!("a colour has 3 or 4 numbers, not {}", numbers.len())),
            },
        };
        if color.is_finite() { Ok(Self(color)) } else { Err("a colour's numbers are too large".into()) }
    }
}

impl From<ColorValue> for Color {
    fn from(value: ColorValue) -> Self {
        value.0
    }
}

/// Exactly `N` numbers. A plain array would call one too many "trailing characters".
#[derive(Clone, Copy)]
pub(super) struct Numbers<T, const N: usize>(pub [T; N]);

impl<'de, T: Deserialize<'de>, const N: usize> Deserialize<'de> for Numbers<T, N> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(Counted(PhantomData))
    }
}

struct Counted<T, const N: usize>(PhantomData<T>);

impl<'de, T: Deserialize<'de>, const N: usize> Visitor<'de> for Counted<T, N> {
    type Value = Numbers<T, N>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "an array of {N} numbers")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, array: A) -> Result<Self::Value, A::Error> {
        let numbers = Vec::deserialize(SeqAccessDeserializer::new(array))?;
        let miscounted = |numbers: Vec<T>| Error::custom(format_args!("expected {N} numbers, not {}", numbers.len()));
        numbers.try_into().map(Numbers).map_err(miscounted)
    }
}

impl<T, const N: usize> From<Numbers<T, N>> for [T; N] {
    fn from(numbers: Numbers<T, N>) -> Self {
        numbers.0
    }
}

/// An angle as the file has it.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(transparent)]
pub(crate) struct Degrees(pub f64);

impl Degrees {
    /// Not every `f32` of radians is the conversion of an `f32` of degrees. So a number with more digits than one of those is
    /// converted in double precision, and a saved angle comes back exactly.
    pub fn radians(self) -> f32 {
        let short = self.0 as f32;
        if short.to_string().parse() == Ok(self.0) { short.to_radians() } else { self.0.to_radians() as f32 }
    }

    /// The angle with the fewest digits that is read as so many radians.
    pub fn of(radians: f32) -> Self {
        let exact = f64::from(radians).to_degrees();
        let rounded = (0..17).filter_map(|digits| format!("{exact:.digits$e}").parse().ok()).map(Self);
        rounded.into_iter().find(|it| it.radians() == radians).unwrap_or(Self(exact))
    }
}

/// A `K`, or the number of one in a list at the top of the file.
pub(super) struct Listed<K>(PhantomData<K>);

impl<'a, K> Part<'a, Listed<K>> {
    /// The entry of `list`, or else the part itself.
    pub fn among<T: Clone>(&self, list: &[T], noun: &str, source: &Source<'a>) -> Result<Result<T, Part<'a, K>>> {
        if !self.text.starts_with(|first: char| first.is_ascii_digit()) {
            return Ok(Err(Part { text: self.text, keys: PhantomData }));
        }
        let index: usize = source.read(self.text)?;
        let entry = list.get(index).ok_or_else(|| source.locate(Fault::missing(noun, index, list.len()), self.text))?;
        Ok(Ok(entry.clone()))
    }
}

/// Replaces a default with a key's value, if the key is there.
pub(super) fn set<T>(target: &mut T, value: Option<impl Into<T>>) {
    if let Some(value) = value {
        *target = value.into();
    }
}

/// The one value that is there, among those of some keys.
pub(super) fn only<T, const N: usize>(what: &str, values: [(&str, Option<T>); N]) -> Result<T> {
    let keys = values.each_ref().map(|(key, _)| *key);
    let mut present = values.into_iter().filter_map(|(key, value)| Some((key, value?)));
    let cause = match (present.next(), present.next()) {
        (Some((_, value)), None) => return Ok(value),
        (Some((one, _)), Some((other, _))) => format!("{what} cannot have both {one:?} and {other:?}"),
        (None, _) => format!("{what} needs one of the keys {keys:?}"),
    };
    Err(Fault::invalid(cause))
}

/// Declares an enum whose variants are read as kebab-case strings, and are those of another.
macro_rules! spellings {
    ($($name:ident for $target:ident { $($variant:ident),* })*) => {$(
        #[derive(Clone, Copy, PartialEq, serde::Deserialize)]
        #[cfg_attr(test, derive(schemars::JsonSchema))]
        #[serde(rename_all = "kebab-case")]
        pub(super) enum $name { $($variant),* }

        impl From<$name> for $target {
            fn from(value: $name) -> Self {
                match value { $($name::$variant => Self::$variant),* }
            }
        }
    )*};
}
pub(super) use spellings;
