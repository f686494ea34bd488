//! A texture, wherever a key takes one.

use std::collections::{BTreeMap, BTreeSet};

use glam::Affine2;
use scumble_scene::{BlockFormat, Compressed, Filter, Sampler, Texture, TextureId, TextureRef, Wrap};
use serde::Deserialize;

use super::Reader;
use super::arrays::{Array, SpanKeys};
use super::files::{FromKeys, nth};
use super::values::{Degrees, Numbers, TextOr, set, spellings};
use crate::error::{Fault, Result};
use crate::{files, images, origins};

pub(super) type TextureValue = TextOr<String, TextureKeys>;

#[derive(Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, expecting = "a texture")]
pub(super) struct TextureKeys {
    file: Option<String>,
    index: Option<usize>,
    filter: Option<FilterValue>,
    magnify: Option<FilterValue>,
    mipmaps: Option<MipmapsValue>,
    wrap: Option<WrapValue>,
    wrap_v: Option<WrapValue>,
    uv_set: Option<u8>,
    offset: Option<Numbers<f32, 2>>,
    rotation: Option<Degrees>,
    scale: Option<Numbers<f32, 2>>,
    matrix: Option<Numbers<f32, 6>>,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
enum MipmapsValue {
    None,
    Linear,
    Nearest,
}

/// Pixels that the scene file holds, or that a model has.
#[derive(Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields, expecting = "an image")]
pub(super) struct ImageKeys {
    name: Option<String>,
    encoded: Option<SpanKeys>,
    size: Option<Numbers<u32, 2>>,
    floats: Array<f32>,
    compressed: Vec<CompressedKeys>,
    external: bool,
    from: Option<FromKeys>,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, expecting = r#"an object with "format" and "levels""#)]
struct CompressedKeys {
    format: BlockFormatValue,
    levels: Vec<Array<u8>>,
}

spellings! {
    FilterValue for Filter { Linear, Nearest }
    WrapValue for Wrap { Repeat, Mirror, Clamp }
    BlockFormatValue for BlockFormat { Bc7, Astc4x4 }
}

impl Reader<'_, '_> {
    /// `None` if the key is absent, or its image cannot be read.
    pub(super) fn texture_reference(&mut self, value: Option<TextureValue>) -> Result<Option<TextureRef>> {
        let keys = match value {
            Some(TextOr::Text(file)) => TextureKeys { file: Some(file), ..TextureKeys::default() },
            Some(TextOr::Long(keys)) => keys,
            None => return Ok(None),
        };
        let texture = match (&keys.file, keys.index) {
            (Some(name), None) => self.image_file(name)?,
            (None, Some(index)) => nth(&self.listed.textures, "texture", index)?,
            _ => return Err(Fault::invalid(r#"a texture has either "file" or "index""#)),
        };
        Ok(texture.map(|texture| keys.reference(texture)))
    }

    fn image_file(&mut self, name: &str) -> Result<Option<TextureId>> {
        let Some(id) = self.importer.texture(self.path, name)? else { return Ok(None) };
        if !self.borrowed.images.contains_key(&id) {
            let found = self.importer.disk.folder_of(self.path).find_or_beside("texture", name)?;
            let stamps = files::stamp(&found).zip(origins::texture_stamp(self.importer.scene(), id));
            self.borrowed.images.extend(stamps.map(|stamps| (id, stamps)));
        }
        Ok(Some(id))
    }

    /// One that a model has lost is a warning, as a missing image is.
    pub(super) fn listed_texture(&mut self, mut keys: ImageKeys) -> Result<Option<TextureId>> {
        let Some(FromKeys { file, index }) = keys.from.take() else {
            return self.image(keys).and_then(|image| self.importer.add_texture(self.path, Ok(image)));
        };
        let model = self.included(file)?;
        let texture = nth(&model.assets(self.importer.scene()).textures, "texture", index);
        Ok(texture.map_err(|fault| self.importer.warn_of(self.path, fault, "it is left out")).ok())
    }

    pub(super) fn image(&self, keys: ImageKeys) -> Result<Texture> {
        let mut image = match (keys.encoded, keys.size, keys.external) {
            (Some(span), None, false) => images::decode(self.stored::<u8>(span)?, None, self.importer.budget)?,
            (None, Some(size), false) => Texture::rgba32_float(size.0, self.array(keys.floats, |it| it)?),
            (None, None, true) => Texture::external(),
            _ => return Err(Fault::invalid(r#"an image has one of "encoded", "size", "external" and "from""#)),
        };
        for CompressedKeys { format, levels } in keys.compressed {
            let levels = levels.into_iter().map(|level| self.array(level, |it| it)).collect::<Result<_>>()?;
            image.compressed.push(Compressed::new(format.into(), levels));
        }
        image.name = keys.name;
        Ok(image)
    }
}

/// The files that the materials in a scene file's text name, found without parsing its nodes. It is only a hint.
pub(super) fn names_in(text: &str) -> BTreeSet<String> {
    let starts = text
        .match_indices("\"textures\"")
        .filter_map(|(at, key)| text[at + key.len()..].trim_start().strip_prefix(':'));
    let objects = starts.filter_map(|rest| serde_json::Deserializer::from_str(rest).into_iter().next()?.ok());
    let values = objects.flat_map(|slots: BTreeMap<String, TextureValue>| slots.into_values());
    let names = values.filter_map(|value| match value {
        TextOr::Text(file) => Some(file),
        TextOr::Long(keys) => keys.file,
    });
    names.collect()
}

impl TextureKeys {
    fn reference(self, texture: TextureId) -> TextureRef {
        let sampler = if self.filter == Some(FilterValue::Nearest) { Sampler::NEAREST } else { Sampler::LINEAR };
        let mut sampler = sampler.with_wrap(self.wrap.map_or(Wrap::Repeat, Into::into));
        set(&mut sampler.magnify, self.magnify);
        set(&mut sampler.wrap[1], self.wrap_v);
        sampler.mipmaps = self.mipmaps.map_or(sampler.mipmaps, |mipmaps| match mipmaps {
            MipmapsValue::None => None,
            MipmapsValue::Linear => Some(Filter::Linear),
            MipmapsValue::Nearest => Some(Filter::Nearest),
        });
        let (offset, rotation) = (self.offset.map_or([0.0; 2], |offset| offset.0), self.rotation.unwrap_or_default());
        let mapping = images::uv_transform(offset, rotation.radians(), self.scale.map(|scale| scale.0));
        let mapping = self.matrix.map_or(mapping, |matrix| mapping * Affine2::from_cols_array(&matrix.0));
        TextureRef::new(texture).with_sampler(sampler).uv_set(self.uv_set.unwrap_or(0)).uv_transform(mapping)
    }
}
