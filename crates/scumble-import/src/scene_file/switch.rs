//! A key that is `false`, `true` for the defaults, or an object of settings.

use std::fmt;
use std::marker::PhantomData;

use serde::de::value::MapAccessDeserializer;
use serde::de::{Error, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};

#[derive(Clone, Copy)]
pub(super) struct Switch<K>(Option<K>);

/// The settings, if the key is there and not `false`.
pub(super) fn switched<K: Into<T>, T>(key: Option<Switch<K>>) -> Option<T> {
    key?.0.map(Into::into)
}

impl<'de, K: Default + Deserialize<'de>> Deserialize<'de> for Switch<K> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(EitherForm(PhantomData))
    }
}

struct EitherForm<K>(PhantomData<K>);

impl<'de, K: Default + Deserialize<'de>> Visitor<'de> for EitherForm<K> {
    type Value = Switch<K>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("true, false or an object of settings")
    }

    fn visit_bool<E: Error>(self, on: bool) -> Result<Self::Value, E> {
        Ok(Switch(on.then(K::default)))
    }

    fn visit_map<A: MapAccess<'de>>(self, object: A) -> Result<Self::Value, A::Error> {
        K::deserialize(MapAccessDeserializer::new(object)).map(|keys| Switch(Some(keys)))
    }
}
