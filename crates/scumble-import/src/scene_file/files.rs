//! The `file` key, and the meshes, materials and textures that are taken from a file.

use std::collections::BTreeMap;
use std::fmt;
use std::rc::Rc;

use serde::de::{Error, Visitor};
use serde::{Deserialize, Deserializer};

use super::Reader;
use super::font::FontValue;
use super::values::{Degrees, TextOr, set};
use crate::choice::Choice;
use crate::error::{Fault, Result};
use crate::model::Model;
use crate::origins::Assets;
use crate::paths;

/// A path, or a path and how to read it.
pub(super) type FileValue = TextOr<String, IncludedKeys>;

#[derive(Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, expecting = r#"an object with "path""#)]
pub(super) struct IncludedKeys {
    path: String,
    scene: Option<ChoiceValue>,
    variant: Option<ChoiceValue>,
    crease_angle: Option<Degrees>,
    collision: Option<bool>,
    #[serde(default)]
    packages: BTreeMap<String, String>,
    #[serde(default)]
    links: BTreeMap<String, String>,
    #[serde(default)]
    fonts: Vec<FontValue>,
}

/// A name or a number.
pub(super) struct ChoiceValue(pub Choice);

impl<'de> Deserialize<'de> for ChoiceValue {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(EitherForm).map(Self)
    }
}

struct EitherForm;

impl Visitor<'_> for EitherForm {
    type Value = Choice;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a name, or a whole number from 0 up")
    }

    fn visit_str<E: Error>(self, name: &str) -> Result<Choice, E> {
        Ok(Choice::Text(name.into()))
    }

    fn visit_i64<E: Error>(self, number: i64) -> Result<Choice, E> {
        let negative = |_| E::invalid_value(serde::de::Unexpected::Signed(number), &self);
        number.try_into().map(Choice::Index).map_err(negative)
    }
}

/// One of the meshes, materials or textures that a file's nodes use.
#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, expecting = r#"an object with "file" and "index""#)]
pub(super) struct FromKeys {
    pub file: FileValue,
    pub index: usize,
}

/// One of a list of a file's assets.
pub(super) fn nth<T: Copy>(list: &[T], noun: &str, index: usize) -> Result<T> {
    list.get(index).copied().ok_or_else(|| Fault::missing(noun, index, list.len()))
}

impl Reader<'_, '_> {
    pub(super) fn included(&mut self, value: FileValue) -> Result<Rc<Model>> {
        let keys = match value {
            TextOr::Text(path) => IncludedKeys { path, ..IncludedKeys::default() },
            TextOr::Long(keys) => keys,
        };
        let (path, mut reading) = (self.find("file", &keys.path)?, self.importer.reading.for_other_files());
        (reading.scene, reading.variant) = (keys.scene.map(|it| it.0), keys.variant.map(|it| it.0));
        set(&mut reading.crease_angle, keys.crease_angle.map(|angle| angle.radians().max(0.0)));
        set(&mut reading.collision, keys.collision);
        let folder = self.importer.disk.confinement.real_folder(paths::parent(self.path));
        for (name, package) in keys.packages {
            reading.packages.entry(name).or_insert_with(|| folder.join(package.replace('\\', "/")));
        }
        for (reference, file) in keys.links {
            // If that is gone, the reference is looked for as any other.
            if let Ok(found) = self.find("link", &file) {
                std::sync::Arc::make_mut(&mut reading.links).entry(reference).or_insert(found);
            }
        }
        for font in keys.fonts {
            reading.fonts.push(self.font(font)?);
        }
        self.importer.model(&path, reading)
    }

    pub(super) fn asset<T: Copy>(&mut self, keys: FromKeys, noun: &str, list: fn(&Assets) -> &[T]) -> Result<T> {
        let model = self.included(keys.file)?;
        nth(list(model.assets(self.importer.scene())), noun, keys.index)
    }
}
