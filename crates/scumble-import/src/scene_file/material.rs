//! The `material` key, with its textures.

use std::collections::{BTreeMap, BTreeSet};

use scumble_scene::{AlphaMode, Material, MaterialId, Sampler, TextureId, TextureRef, TextureSlot, Wrap};
use serde::Deserialize;

use super::Reader;
use super::style::SizeValue;
use super::values::{ColorValue, Numbers, Part, TextOr, set};
use crate::error::{Result, ensure};
use crate::images;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a material")]
pub(super) struct MaterialKeys {
    name: Option<String>,
    color: Option<ColorValue>,
    metallic: Option<f32>,
    roughness: Option<f32>,
    emissive: Option<ColorValue>,
    emissive_strength: Option<f32>,
    transmission: Option<f32>,
    ior: Option<f32>,
    thickness: Option<f32>,
    attenuation_color: Option<ColorValue>,
    attenuation_distance: Option<f32>,
    dispersion: Option<f32>,
    unlit: bool,
    double_sided: bool,
    alpha_mode: Option<AlphaModeValue>,
    alpha_cutoff: Option<f32>,
    depth_bias: DepthBiasKeys,
    line_width: Option<SizeValue>,
    point_size: Option<SizeValue>,
    normal_scale: Option<f32>,
    occlusion_strength: Option<f32>,
    textures: SlotKeys,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum AlphaModeValue {
    Opaque,
    Mask,
    Blend,
    Add,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = r#"an object with "constant" and "slope""#)]
struct DepthBiasKeys {
    constant: i32,
    slope: f32,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object that names each texture's use")]
struct SlotKeys {
    color: Option<TextureValue>,
    metallic_roughness: Option<TextureValue>,
    normal: Option<TextureValue>,
    occlusion: Option<TextureValue>,
    emissive: Option<TextureValue>,
    transmission: Option<TextureValue>,
    thickness: Option<TextureValue>,
}

pub(super) type TextureValue = TextOr<String, TextureKeys>;

#[derive(Default, Deserialize)]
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
#[serde(rename_all = "kebab-case")]
enum FilterValue {
    Linear,
    Nearest,
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
enum WrapValue {
    Repeat,
    Mirror,
    Clamp,
}

impl<'a> Reader<'a, '_> {
    /// The material that a node's key describes, or the default one.
    pub(super) fn material(&mut self, part: Option<&Part<'a, MaterialKeys>>) -> Result<MaterialId> {
        let text = part.map_or("{}", Part::text);
        if let Some(&id) = self.materials.get(text) {
            return Ok(id);
        }
        let id = match part {
            Some(part) => self.with(part, Self::add_material)?,
            None => self.add_material(MaterialKeys::default())?,
        };
        self.materials.insert(text, id);
        Ok(id)
    }

    fn add_material(&mut self, keys: MaterialKeys) -> Result<MaterialId> {
        let mut material = Material::default()
            .double_sided(keys.double_sided)
            .alpha_mode(alpha_mode(keys.alpha_mode, keys.alpha_cutoff)?)
            .depth_bias(keys.depth_bias.constant, keys.depth_bias.slope);
        (material.name, material.unlit) = (keys.name, keys.unlit);
        set(&mut material.color, keys.color);
        set(&mut material.metallic, keys.metallic);
        set(&mut material.roughness, keys.roughness);
        set(&mut material.emissive, keys.emissive);
        material.emissive = material.emissive * [keys.emissive_strength.unwrap_or(1.0); 3].into();
        set(&mut material.transmission, keys.transmission);
        set(&mut material.ior, keys.ior);
        set(&mut material.thickness, keys.thickness);
        set(&mut material.attenuation_color, keys.attenuation_color);
        set(&mut material.attenuation_distance, keys.attenuation_distance);
        set(&mut material.dispersion, keys.dispersion);
        set(&mut material.line_width, keys.line_width);
        set(&mut material.point_size, keys.point_size);
        set(&mut material.normal_scale, keys.normal_scale);
        set(&mut material.occlusion_strength, keys.occlusion_strength);

        let slots = [
            (TextureSlot::Color, keys.textures.color),
            (TextureSlot::MetallicRoughness, keys.textures.metallic_roughness),
            (TextureSlot::Normal, keys.textures.normal),
            (TextureSlot::Occlusion, keys.textures.occlusion),
            (TextureSlot::Emissive, keys.textures.emissive),
            (TextureSlot::Transmission, keys.textures.transmission),
            (TextureSlot::Thickness, keys.textures.thickness),
        ];
        for (slot, value) in slots {
            material.textures.extend(self.texture_reference(value)?.map(|used| (slot, used)));
        }
        self.importer.add_material(material)
    }

    /// `None` if the key is absent, or its image cannot be read.
    pub(super) fn texture_reference(&mut self, value: Option<TextureValue>) -> Result<Option<TextureRef>> {
        let keys = match value {
            Some(TextOr::Text(file)) => TextureKeys { file, ..TextureKeys::default() },
            Some(TextOr::Long(keys)) => keys,
            None => return Ok(None),
        };
        Ok(self.texture(&keys.file)?.map(|texture| keys.reference(texture)))
    }

    fn texture(&mut self, name: &str) -> Result<Option<TextureId>> {
        self.importer.texture(self.path, name)
    }
}

/// The files that the materials in a scene file's text name, found without parsing its nodes. It is only a hint.
pub(super) fn texture_names(text: &str) -> BTreeSet<String> {
    let starts = text
        .match_indices("\"textures\"")
        .filter_map(|(at, key)| text[at + key.len()..].trim_start().strip_prefix(':'));
    let objects = starts.filter_map(|rest| serde_json::Deserializer::from_str(rest).into_iter().next()?.ok());
    let values = objects.flat_map(|slots: BTreeMap<String, TextureValue>| slots.into_values());
    values.map(|(TextOr::Text(file) | TextOr::Long(TextureKeys { file, .. }))| file).collect()
}

/// The mode that the keys `alpha_mode` and `alpha_cutoff` ask for.
pub(super) fn alpha_mode(mode: Option<AlphaModeValue>, cutoff: Option<f32>) -> Result<AlphaMode> {
    let masked = mode.map_or(cutoff.is_some(), |mode| mode == AlphaModeValue::Mask);
    ensure!(masked || cutoff.is_none(), r#""alpha_cutoff" needs the "alpha_mode" "mask""#);
    Ok(match mode {
        _ if masked => AlphaMode::Mask(cutoff.unwrap_or(0.5)),
        Some(AlphaModeValue::Opaque) => AlphaMode::Opaque,
        Some(AlphaModeValue::Blend) => AlphaMode::Blend,
        Some(AlphaModeValue::Add) => AlphaMode::Add,
        _ => AlphaMode::Auto,
    })
}

impl TextureKeys {
    fn reference(self, texture: TextureId) -> TextureRef {
        let sampler = match self.filter {
            None | Some(FilterValue::Linear) => Sampler::LINEAR,
            Some(FilterValue::Nearest) => Sampler::NEAREST,
        };
        let mut reference = TextureRef::new(texture).with_sampler(sampler.with_wrap(match self.wrap {
            None | Some(WrapValue::Repeat) => Wrap::Repeat,
            Some(WrapValue::Mirror) => Wrap::Mirror,
            Some(WrapValue::Clamp) => Wrap::Clamp,
        }));
        let (offset, rotation) = (self.offset.map_or([0.0; 2], |offset| offset.0), self.rotation.unwrap_or(0.0));
        reference.uv_transform = images::uv_transform(offset, rotation.to_radians(), self.scale.map(|scale| scale.0));
        reference
    }
}
