//! Long lists of numbers, which are written out or lie in the binary file beside the scene file.

use std::fmt;
use std::marker::PhantomData;

use bytemuck::Pod;
use scumble_scene::{Color, ScalarValues, Scalars};
use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::Reader;
use super::values::{ColorValue, Numbers};
use crate::error::{ErrorKind, Fault, Result};

pub(super) enum Array<T> {
    Written(Vec<T>),
    Stored(SpanKeys),
}

/// So many entries from a byte on, packed and little-endian.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, expecting = r#"an object with "offset" and "count""#)]
pub(super) struct SpanKeys {
    offset: usize,
    count: usize,
}

pub(super) type Vectors<const N: usize> = Array<Numbers<f32, N>>;

impl<T> Default for Array<T> {
    fn default() -> Self {
        Self::Written(Vec::new())
    }
}

impl<T> Array<T> {
    pub fn len(&self) -> usize {
        match self {
            Self::Written(values) => values.len(),
            Self::Stored(span) => span.count,
        }
    }

    /// Where it lies, unless it has entries that are written out.
    pub fn span(&self) -> Option<SpanKeys> {
        match self {
            Self::Written(values) => values.is_empty().then_some(SpanKeys { offset: 0, count: 0 }),
            Self::Stored(span) => Some(*span),
        }
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Array<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(EitherForm(PhantomData))
    }
}

struct EitherForm<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> Visitor<'de> for EitherForm<T> {
    type Value = Array<T>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an array")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, array: A) -> Result<Self::Value, A::Error> {
        Vec::deserialize(SeqAccessDeserializer::new(array)).map(Array::Written)
    }

    fn visit_map<A: MapAccess<'de>>(self, object: A) -> Result<Self::Value, A::Error> {
        SpanKeys::deserialize(MapAccessDeserializer::new(object)).map(Array::Stored)
    }
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, expecting = r#"an object with "name" and "values""#)]
pub(super) struct ScalarsKeys {
    name: String,
    #[serde(default, rename = "type")]
    kind: ScalarTypeValue,
    values: Array<f64>,
}

/// All that decides some stored vertices: their positions, colours and sizes, and their scalars.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct StoredVertices([SpanKeys; 3], Vec<(String, ScalarTypeValue, SpanKeys)>);

impl StoredVertices {
    pub fn new([positions, colors, sizes]: [Option<SpanKeys>; 3], scalars: &[ScalarsKeys]) -> Option<Self> {
        let scalars = scalars.iter().map(|keys| Some((keys.name.clone(), keys.kind, keys.values.span()?)));
        Some(Self([positions?, colors?, sizes?], scalars.collect::<Option<_>>()?))
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub(super) enum ScalarTypeValue {
    U8,
    U16,
    #[default]
    F32,
    F64,
}

impl Reader<'_, '_> {
    /// The entries of an array. `convert` is for those that are written out.
    pub(super) fn array<T, S: Pod>(&self, array: Array<T>, convert: impl Fn(T) -> S) -> Result<Vec<S>> {
        match array {
            Array::Written(values) => Ok(values.into_iter().map(convert).collect()),
            Array::Stored(span) => Ok(bytemuck::pod_collect_to_vec(self.stored::<S>(span)?)),
        }
    }

    pub(super) fn vectors<const N: usize, S: Pod + From<[f32; N]>>(&self, array: Vectors<N>) -> Result<Vec<S>> {
        self.array(array, |numbers| numbers.0.into())
    }

    pub(super) fn colors(&self, array: Array<ColorValue>) -> Result<Vec<Color>> {
        self.array(array, Color::from)
    }

    /// The bytes of some values of `S` in the binary file.
    pub(super) fn stored<S>(&self, SpanKeys { offset, count }: SpanKeys) -> Result<&[u8]> {
        let binary = self.binary.as_ref().ok_or_else(|| Fault::invalid(r#"an "offset" needs the file's "binary""#))?;
        let Some(bytes) = binary.get(offset..).and_then(|rest| rest.get(..count.checked_mul(size_of::<S>())?)) else {
            let cause = format!("an array reaches past the {} bytes of the binary file", binary.len());
            return Err(Fault::new(ErrorKind::Truncated, cause));
        };
        // Many arrays may name the same bytes.
        self.importer.budget.spend(bytes.len() as u64)?;
        Ok(bytes)
    }

    pub(super) fn scalar_values(&self, kind: ScalarTypeValue, values: Array<f64>) -> Result<ScalarValues> {
        Ok(match kind {
            ScalarTypeValue::U8 => self.array(values, |it| it as u8)?.into(),
            ScalarTypeValue::U16 => self.array(values, |it| it as u16)?.into(),
            ScalarTypeValue::F32 => self.array(values, |it| it as f32)?.into(),
            ScalarTypeValue::F64 => self.array(values, |it| it)?.into(),
        })
    }

    pub(super) fn scalars(&self, all: Vec<ScalarsKeys>) -> Result<Vec<Scalars>> {
        all.into_iter().map(|keys| Ok(Scalars::new(keys.name, self.scalar_values(keys.kind, keys.values)?))).collect()
    }
}
