//! A texture, wherever a key takes one.

use std::collections::{BTreeMap, BTreeSet};

use scumble_scene::{Sampler, TextureId, TextureRef, Wrap};
use serde::Deserialize;

use super::Reader;
use super::values::{Numbers, TextOr, spellings};
use crate::error::Result;
use crate::images;

pub(super) type TextureValue = TextOr<String, TextureKeys>;

#[derive(Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, expecting = "a texture")]
pub(super) struct TextureKeys {
    file: String,
    filter: Option<FilterValue>,
    wrap: Option<WrapValue>,
    offset: Option<Numbers<f32, 2>>,
    rotation: Option<f32>,
    scale: Option<Numbers<f32, 2>>,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
enum FilterValue {
    Linear,
    Nearest,
}

spellings! {
    WrapValue for Wrap { Repeat, Mirror, Clamp }
}

impl Reader<'_, '_> {
    /// `None` if the key is absent, or its image cannot be read.
    pub(super) fn texture_reference(&mut self, value: Option<TextureValue>) -> Result<Option<TextureRef>> {
        let keys = match value {
            Some(TextOr::Text(file)) => TextureKeys { file, ..TextureKeys::default() },
            Some(TextOr::Long(keys)) => keys,
            None => return Ok(None),
        };
        Ok(self.importer.texture(self.path, &keys.file)?.map(|texture| keys.reference(texture)))
    }
}

/// The files that the materials in a scene file's text name, found without parsing its nodes. It is only a hint.
pub(super) fn names_in(text: &str) -> BTreeSet<String> {
    let starts = text
        .match_indices("\"textures\"")
        .filter_map(|(at, key)| text[at + key.len()..].trim_start().strip_prefix(':'));
    let objects = starts.filter_map(|rest| serde_json::Deserializer::from_str(rest).into_iter().next()?.ok());
    let values = objects.flat_map(|slots: BTreeMap<String, TextureValue>| slots.into_values());
    values.map(|(TextOr::Text(file) | TextOr::Long(TextureKeys { file, .. }))| file).collect()
}

impl TextureKeys {
    fn reference(self, texture: TextureId) -> TextureRef {
        let sampler = match self.filter {
            None | Some(FilterValue::Linear) => Sampler::LINEAR,
            Some(FilterValue::Nearest) => Sampler::NEAREST,
        };
        let mut reference =
            TextureRef::new(texture).with_sampler(sampler.with_wrap(self.wrap.map_or(Wrap::Repeat, Into::into)));
        let (offset, rotation) = (self.offset.map_or([0.0; 2], |offset| offset.0), self.rotation.unwrap_or(0.0));
        reference.uv_transform = images::uv_transform(offset, rotation.to_radians(), self.scale.map(|scale| scale.0));
        reference
    }
}
