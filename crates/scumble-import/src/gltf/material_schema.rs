//! The JSON of glTF's materials, textures and images.

use serde::{Deserialize, Deserializer};

use super::schema::{Int, Others, objects};

/// A colour. Some exporters write an alpha where there is none, or leave it out.
#[derive(Clone, Copy)]
pub(super) struct Channels<const N: usize>(pub [f32; N]);

impl<const N: usize> Channels<N> {
    pub fn or_white(color: Option<Self>) -> [f32; N] {
        color.map_or([1.0; N], |color| color.0)
    }
}

impl<const N: usize> Default for Channels<N> {
    fn default() -> Self {
        Self([0.0; N])
    }
}

impl<'de, const N: usize> Deserialize<'de> for Channels<N> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let numbers = Vec::<f32>::deserialize(deserializer)?;
        if !matches!(numbers.len(), 3 | 4) {
            return Err(serde::de::Error::invalid_length(numbers.len(), &"a colour of 3 or 4 numbers"));
        }
        Ok(Self(std::array::from_fn(|n| numbers.get(n).copied().unwrap_or(1.0))))
    }
}

objects! {
    Material {
        name: Option<String>,
        pbr_metallic_roughness: MetallicRoughness,
        normal_texture: Option<TextureInfo>,
        occlusion_texture: Option<TextureInfo>,
        emissive_texture: Option<TextureInfo>,
        emissive_factor: Channels<3>,
        alpha_mode: Option<String>,
        alpha_cutoff: Option<f32>,
        double_sided: bool,
        extensions: MaterialExtensions,
    }
    MetallicRoughness {
        base_color_factor: Option<Channels<4>>,
        base_color_texture: Option<TextureInfo>,
        metallic_factor: Option<f32>,
        roughness_factor: Option<f32>,
        metallic_roughness_texture: Option<TextureInfo>,
    }
    MaterialExtensions {
        #[serde(rename = "KHR_materials_unlit")]
        unlit: Option<Unlit>,
        #[serde(rename = "KHR_materials_pbrSpecularGlossiness")]
        specular_glossiness: Option<SpecularGlossiness>,
        #[serde(rename = "KHR_materials_emissive_strength")]
        emissive: EmissiveStrength,
        #[serde(rename = "KHR_materials_transmission")]
        transmission: Transmission,
        #[serde(rename = "KHR_materials_ior")]
        ior: Ior,
        #[serde(rename = "KHR_materials_volume")]
        volume: Volume,
        #[serde(rename = "KHR_materials_dispersion")]
        dispersion: Dispersion,
        #[serde(rename = "KHR_materials_specular")]
        specular: Specular,
        #[serde(rename = "KHR_materials_clearcoat")]
        clearcoat: Clearcoat,
        #[serde(rename = "KHR_materials_sheen")]
        sheen: Sheen,
        #[serde(rename = "KHR_materials_iridescence")]
        iridescence: Iridescence,
        #[serde(rename = "KHR_materials_anisotropy")]
        anisotropy: Anisotropy,
        #[serde(flatten)]
        others: Others,
    }
    Transmission {
        transmission_factor: f32,
        transmission_texture: Option<TextureInfo>,
    }
    Ior {
        ior: Option<f32>,
    }
    Volume {
        thickness_factor: f32,
        thickness_texture: Option<TextureInfo>,
        attenuation_color: Option<Channels<3>>,
        attenuation_distance: Option<f32>,
    }
    Dispersion {
        dispersion: f32,
    }
    SpecularGlossiness {
        diffuse_factor: Option<Channels<4>>,
        diffuse_texture: Option<TextureInfo>,
        specular_factor: Option<Channels<3>>,
        glossiness_factor: Option<f32>,
        specular_glossiness_texture: Option<TextureInfo>,
    }
    Specular {
        specular_factor: Option<f32>,
        specular_texture: Option<TextureInfo>,
        specular_color_factor: Option<Channels<3>>,
        specular_color_texture: Option<TextureInfo>,
    }
    Clearcoat {
        clearcoat_factor: f32,
        clearcoat_texture: Option<TextureInfo>,
        clearcoat_roughness_factor: f32,
        clearcoat_roughness_texture: Option<TextureInfo>,
        clearcoat_normal_texture: Option<TextureInfo>,
    }
    Sheen {
        sheen_color_factor: Channels<3>,
        sheen_color_texture: Option<TextureInfo>,
        sheen_roughness_factor: f32,
        sheen_roughness_texture: Option<TextureInfo>,
    }
    Iridescence {
        iridescence_factor: f32,
        iridescence_texture: Option<TextureInfo>,
        iridescence_ior: Option<f32>,
        iridescence_thickness_minimum: Option<f32>,
        iridescence_thickness_maximum: Option<f32>,
        iridescence_thickness_texture: Option<TextureInfo>,
    }
    Anisotropy {
        anisotropy_strength: f32,
        anisotropy_rotation: f32,
        anisotropy_texture: Option<TextureInfo>,
    }
    Unlit {}
    EmissiveStrength {
        emissive_strength: Option<f32>,
    }
    TextureInfo {
        index: Option<Int>,
        tex_coord: Int,
        scale: Option<f32>,
        strength: Option<f32>,
        extensions: TextureInfoExtensions,
    }
    TextureInfoExtensions {
        #[serde(rename = "KHR_texture_transform")]
        transform: Option<TextureTransform>,
    }
    TextureTransform {
        offset: [f32; 2],
        rotation: f32,
        scale: Option<[f32; 2]>,
        tex_coord: Option<Int>,
    }
    Texture {
        source: Option<Int>,
        sampler: Option<Int>,
        extensions: TextureExtensions,
    }
    TextureExtensions {
        #[serde(rename = "EXT_texture_webp")]
        webp: TextureSource,
        #[serde(rename = "KHR_texture_basisu")]
        basisu: TextureSource,
        #[serde(flatten)]
        others: Others,
    }
    TextureSource {
        source: Option<Int>,
    }
    Image {
        name: Option<String>,
        uri: Option<String>,
        buffer_view: Option<Int>,
    }
    Sampler {
        mag_filter: Int,
        min_filter: Int,
        wrap_s: Int,
        wrap_t: Int,
    }
}

impl Texture {
    /// The image to show. The plain one is a fallback for when those of the extensions cannot be decoded.
    pub fn image(&self) -> Option<Int> {
        let webp = self.extensions.webp.source.filter(|_| cfg!(feature = "webp"));
        webp.or(self.extensions.basisu.source.filter(|_| cfg!(feature = "ktx2"))).or(self.source)
    }
}
