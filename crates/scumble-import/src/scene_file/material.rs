//! The `material` key.

use scumble_scene::{AlphaMode, Material, MaterialId, MaterialShader, TextureSlot};
use serde::Deserialize;

use super::Reader;
use super::color_map::{ColorMapValue, color_map};
use super::files::FromKeys;
use super::style::SizeValue;
use super::texture::TextureValue;
use super::values::{ColorValue, Degrees, Listed, Numbers, Part, TextOr, set};
use crate::error::{Result, Within, ensure};
use crate::files;

#[derive(Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields, expecting = "a material")]
pub(super) struct MaterialKeys {
    name: Option<String>,
    color: Option<ColorValue>,
    color_map: Option<ColorMapValue>,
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
    anisotropy_rotation: Option<Degrees>,
    iridescence_thickness: Option<Numbers<f32, 2>>,
    shader: Option<TextOr<String, ShaderKeys>>,
    parameters: Option<Vec<Numbers<f32, 4>>>,
    unlit: Option<bool>,
    double_sided: Option<bool>,
    alpha_mode: Option<AlphaModeValue>,
    alpha_cutoff: Option<f32>,
    depth_bias: Option<DepthBiasKeys>,
    line_width: Option<SizeValue>,
    point_size: Option<SizeValue>,
    normal_scale: Option<f32>,
    occlusion_strength: Option<f32>,
    textures: TexturesKeys,
    from: Option<FromKeys>,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, expecting = r#"an object with "source""#)]
struct ShaderKeys {
    name: Option<String>,
    source: String,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub(super) enum AlphaModeValue {
    Opaque,
    Mask,
    Blend,
    Add,
}

#[derive(Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields, expecting = r#"an object with "constant" and "slope""#)]
struct DepthBiasKeys {
    constant: i32,
    slope: f32,
}

#[derive(Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, expecting = "an object that names each texture's use")]
struct TexturesKeys {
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

impl<'a> Reader<'a, '_> {
    /// The material that a node's key describes, or the default one.
    pub(super) fn material(&mut self, part: Option<&Part<'a, Listed<MaterialKeys>>>) -> Result<MaterialId> {
        let part = match part.map(|part| part.among(&self.listed.materials, "material", self.source)).transpose()? {
            Some(Ok(id)) => return Ok(id),
            own => own.and_then(Result::err),
        };
        let text = part.as_ref().map_or("{}", Part::text);
        if let Some(&id) = self.materials.get(text) {
            return Ok(id);
        }
        let id = match part {
            Some(part) => self.with(&part, Self::add_material)?,
            None => self.add_material(MaterialKeys::default())?,
        };
        self.materials.insert(text, id);
        Ok(id)
    }

    pub(super) fn add_material(&mut self, keys: MaterialKeys) -> Result<MaterialId> {
        if let Some(from) = keys.from {
            return self.asset(from, "material", |assets| &assets.materials);
        }
        let material = self.changed_material(Material::default(), keys)?;
        self.importer.add_material(material)
    }

    pub(super) fn changed_material(&mut self, mut material: Material, keys: MaterialKeys) -> Result<Material> {
        if keys.alpha_mode.is_some() || keys.alpha_cutoff.is_some() {
            material.alpha_mode = alpha_mode(keys.alpha_mode, keys.alpha_cutoff)?;
        }
        if let Some(DepthBiasKeys { constant, slope }) = keys.depth_bias {
            material = material.depth_bias(constant, slope);
        }
        set(&mut material.name, keys.name);
        set(&mut material.unlit, keys.unlit);
        set(&mut material.double_sided, keys.double_sided);
        set(&mut material.color, keys.color);
        set(&mut material.color_map, color_map(keys.color_map)?);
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
        set(&mut material.anisotropy_rotation, keys.anisotropy_rotation.map(Degrees::radians));
        set(&mut material.iridescence_thickness, keys.iridescence_thickness.map(|range| range.0));
        set(&mut material.shader, keys.shader.map(|name| self.shader(name)).transpose()?);
        set(&mut material.parameters, keys.parameters.map(|all| Vec::from_iter(all.iter().map(|numbers| numbers.0))));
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
        Ok(material)
    }

    fn shader(&mut self, value: TextOr<String, ShaderKeys>) -> Result<MaterialShader> {
        let name = match value {
            TextOr::Text(name) => name,
            TextOr::Long(keys) => {
                return Ok(keys.name.into_iter().fold(MaterialShader::new(keys.source), MaterialShader::named));
            }
        };
        if let Some(shader) = self.shaders.get(&name) {
            return Ok(shader.clone());
        }
        let path = self.find("shader", &name)?;
        let (stamp, file) =
            (self.importer.disk.stamp(&path), self.importer.disk.read(&path).within(|| format!("shader {name:?}"))?);
        let shader = MaterialShader::new(files::text(&file)).named(&*name);
        self.borrowed.shaders.extend(stamp.map(|stamp| (shader.clone(), stamp)));
        Ok(self.shaders.entry(name).or_insert(shader).clone())
    }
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
