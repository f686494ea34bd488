//! The `material` key, with its textures.

use std::collections::{BTreeMap, BTreeSet};

use scumble_scene::{
    AlphaMode, Material, MaterialId, MaterialShader, Sampler, TextureId, TextureRef, TextureSlot, Wrap,
};
use serde::Deserialize;

use super::Reader;
use super::style::SizeValue;
use super::values::{ColorValue, Numbers, Part, TextOr, set};
use crate::error::{Result, Within, ensure};
use crate::{files, images};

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
    specular: Option<f32>,
    specular_color: Option<ColorValue>,
    clearcoat: Option<f32>,
    clearcoat_roughness: Option<f32>,
    clearcoat_normal_scale: Option<f32>,
    sheen_color: Option<ColorValue>,
    sheen_roughness: Option<f32>,
    iridescence: Option<f32>,
    iridescence_ior: Option<f32>,
    anisotropy: Option<f32>,
    anisotropy_rotation: f32,
    iridescence_thickness: Option<Numbers<f32, 2>>,
    shader: Option<String>,
    parameters: Vec<Numbers<f32, 4>>,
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
    specular: Option<TextureValue>,
    specular_color: Option<TextureValue>,
    clearcoat: Option<TextureValue>,
    clearcoat_roughness: Option<TextureValue>,
    clearcoat_normal: Option<TextureValue>,
    sheen_color: Option<TextureValue>,
    sheen_roughness: Option<TextureValue>,
    iridescence: Option<TextureValue>,
    iridescence_thickness: Option<TextureValue>,
    anisotropy: Option<TextureValue>,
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
        set(&mut material.specular, keys.specular);
        set(&mut material.specular_color, keys.specular_color);
        set(&mut material.clearcoat, keys.clearcoat);
        set(&mut material.clearcoat_roughness, keys.clearcoat_roughness);
        set(&mut material.clearcoat_normal_scale, keys.clearcoat_normal_scale);
        set(&mut material.sheen_color, keys.sheen_color);
        set(&mut material.sheen_roughness, keys.sheen_roughness);
        set(&mut material.iridescence, keys.iridescence);
        set(&mut material.iridescence_ior, keys.iridescence_ior);
        set(&mut material.anisotropy, keys.anisotropy);
        material.anisotropy_rotation = keys.anisotropy_rotation.to_radians();
        set(&mut material.iridescence_thickness, keys.iridescence_thickness.map(|range| range.0));
        material.shader = keys.shader.map(|name| self.shader(name)).transpose()?;
        material.parameters = keys.parameters.iter().map(|numbers| numbers.0).collect();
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
            (TextureSlot::Specular, keys.textures.specular),
            (TextureSlot::SpecularColor, keys.textures.specular_color),
            (TextureSlot::Clearcoat, keys.textures.clearcoat),
            (TextureSlot::ClearcoatRoughness, keys.textures.clearcoat_roughness),
            (TextureSlot::ClearcoatNormal, keys.textures.clearcoat_normal),
            (TextureSlot::SheenColor, keys.textures.sheen_color),
            (TextureSlot::SheenRoughness, keys.textures.sheen_roughness),
            (TextureSlot::Iridescence, keys.textures.iridescence),
            (TextureSlot::IridescenceThickness, keys.textures.iridescence_thickness),
            (TextureSlot::Anisotropy, keys.textures.anisotropy),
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

    fn shader(&mut self, name: String) -> Result<MaterialShader> {
        if let Some(shader) = self.shaders.get(&name) {
            return Ok(shader.clone());
        }
        let file =
            files::read(&self.find("shader", &name)?, self.importer.bytes).within(|| format!("shader {name:?}"))?;
        let shader = MaterialShader::new(files::text(&file)).named(&*name);
        Ok(self.shaders.entry(name).or_insert(shader).clone())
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
