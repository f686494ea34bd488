//! Metallic-roughness materials, as glTF defines them.

mod lobes;
mod shader;

use std::collections::BTreeMap;

pub use lobes::Lobes;
pub use shader::MaterialShader;

use crate::color::Color;
use crate::color_map::ColorMap;
use crate::error::{Error, Result};
use crate::style::Size;
use crate::style::is_length;
use crate::texture::TextureRef;

/// What a material's alpha does.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[non_exhaustive]
pub enum AlphaMode {
    /// [`Blend`](Self::Blend) if the material's colour or the node's tint has an alpha below 1, and otherwise opaque.
    #[default]
    Auto,
    /// Nothing.
    Opaque,
    /// Pixels with an alpha below this cut-off are holes, and the rest opaque.
    Mask(f32),
    /// The surface is blended over what lies behind it, and writes no depth.
    Blend,
    /// The surface's colour times its alpha is added to what lies behind it, and it writes no depth.
    Add,
}

/// Moves a surface towards the camera for the depth test alone. Negative values move it away. Of coplanar faces, the later
/// wins without one.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[non_exhaustive]
pub struct DepthBias {
    /// In steps that rounding cannot undo. The first eight are each a few hundred-thousandths of the distance, and any more
    /// each about one ten-millionth.
    pub constant: i32,
    /// In multiples of the surface's change in depth over one pixel.
    pub slope: f32,
}

/// The inputs of a material that a texture can drive. The texture multiplies the material's own value.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum TextureSlot {
    /// Colour and alpha.
    Color,
    /// Roughness in green, metalness in blue.
    MetallicRoughness,
    /// A tangent-space normal, with green towards the top of the image.
    Normal,
    /// How much ambient light arrives, in red.
    Occlusion,
    /// Emitted colour.
    Emissive,
    /// Transmission, in red.
    Transmission,
    /// Thickness, in green.
    Thickness,
    /// The strength of a dielectric's reflection, in alpha.
    Specular,
    /// The tint of a dielectric's reflection.
    SpecularColor,
    /// The strength of the clear coat, in red.
    Clearcoat,
    /// The roughness of the clear coat, in green.
    ClearcoatRoughness,
    /// The clear coat's own normal, as in [`Normal`](Self::Normal).
    ClearcoatNormal,
    /// The colour of the sheen.
    SheenColor,
    /// The roughness of the sheen, in alpha.
    SheenRoughness,
    /// The strength of the thin film, in red.
    Iridescence,
    /// Where the film's thickness lies between its least and its greatest, in green.
    IridescenceThickness,
    /// The direction of anisotropy in red and green, as in a normal map, and its strength in blue.
    Anisotropy,
}

impl TextureSlot {
    /// Whether 8-bit texels in this slot are sRGB-encoded.
    pub fn is_srgb(self) -> bool {
        matches!(self, Self::Color | Self::Emissive | Self::SpecularColor | Self::SheenColor)
    }
}

/// How a surface looks. The default is white, not metallic, half rough and one-sided.
///
/// Materials that differ only in their numbers share a draw. Textures, alpha mode, sidedness, depth bias, the shader,
/// and which of specular, clear coat, sheen, iridescence and anisotropy are in use are draw state.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Material {
    /// Shown in errors and by `scumble inspect`.
    pub name: Option<String>,
    /// The base colour and alpha.
    pub color: Color,
    /// Colours a mesh by its [scalars](crate::Mesh::scalars), in place of the colour, its texture and the vertices' colours, whose
    /// alphas stay. Light then only darkens it, and it is not tone-mapped, so it stays true to its legend.
    pub color_map: Option<ColorMap>,
    /// From 0, a dielectric, to 1, a metal.
    pub metallic: f32,
    /// From 0, a mirror, to 1.
    pub roughness: f32,
    /// Light that the surface gives off. Its alpha is ignored.
    pub emissive: Color,
    /// Scales the tilt of the normal map.
    pub normal_scale: f32,
    /// How much of the occlusion texture applies, from 0 to 1.
    pub occlusion_strength: f32,
    /// How much of the light that is not reflected passes through, tinted by the base colour. Above 0, this is glass.
    pub transmission: f32,
    /// The index of refraction, which also sets how much a dielectric reflects. 1.5 by default.
    pub ior: f32,
    /// How thick a glass mesh is, in its own units. 0, the default, is a thin wall that does not refract. An SDF shape
    /// has its true thickness.
    pub thickness: f32,
    /// The colour that white light has after `attenuation_distance` inside glass. Its alpha is ignored.
    pub attenuation_color: Color,
    /// In world units; infinite by default.
    pub attenuation_distance: f32,
    /// How much glass parts colours, as 20 over its Abbe number.
    pub dispersion: f32,
    /// The strength of a dielectric's reflection, from 0 to 1, the default.
    pub specular: f32,
    /// Tints a dielectric's reflection face on. Its alpha is ignored.
    pub specular_color: Color,
    /// The strength of a clear layer over all the rest, from 0, the default, to 1.
    pub clearcoat: f32,
    /// That layer's roughness.
    pub clearcoat_roughness: f32,
    /// Scales the tilt of that layer's normal map.
    pub clearcoat_normal_scale: f32,
    /// The colour of the light that fibres catch at grazing angles. Black, the default, is none. Its alpha is ignored.
    pub sheen_color: Color,
    /// From 0, a thin rim, to 1.
    pub sheen_roughness: f32,
    /// The strength of a thin film's colours, from 0, the default, to 1.
    pub iridescence: f32,
    /// The film's index of refraction, 1.3 by default.
    pub iridescence_ior: f32,
    /// The film's least and greatest thickness in nanometres, 100 and 400 by default. Without a texture it has the
    /// greatest.
    pub iridescence_thickness: [f32; 2],
    /// How far highlights are stretched, as on brushed metal, from 0, the default, to 1.
    pub anisotropy: f32,
    /// The angle that they are stretched along, in radians from the tangent towards the bitangent.
    pub anisotropy_rotation: f32,
    /// WGSL that changes the surface at each point.
    pub shader: Option<MaterialShader>,
    /// Numbers for the shader to read: at most [`MaterialShader::MAX_PARAMETERS`]. Those left out are zero.
    pub parameters: Vec<[f32; 4]>,
    /// Shows the base colour as it is, with no light.
    pub unlit: bool,
    /// Shows back faces too, lit as if they were front faces.
    pub double_sided: bool,
    /// What alpha does.
    pub alpha_mode: AlphaMode,
    /// Applies to triangles.
    pub depth_bias: DepthBias,
    /// Of a mesh of lines. One pixel by default.
    pub line_width: Size,
    /// Of a mesh of points. One pixel by default.
    pub point_size: Size,
    /// The textures in use.
    pub textures: BTreeMap<TextureSlot, TextureRef>,
}

setters! {
    Material: color: impl Into<Color>, color_map: ColorMap, dispersion: f32, normal_scale: f32, occlusion_strength: f32,
}

impl Default for Material {
    fn default() -> Self {
        Self::new(Color::WHITE)
    }
}

impl Material {
    /// A lit material of this colour.
    pub fn new(color: impl Into<Color>) -> Self {
        Self {
            name: None,
            color: color.into(),
            color_map: None,
            metallic: 0.0,
            roughness: 0.5,
            emissive: Color::BLACK,
            normal_scale: 1.0,
            occlusion_strength: 1.0,
            transmission: 0.0,
            ior: 1.5,
            thickness: 0.0,
            attenuation_color: Color::WHITE,
            attenuation_distance: f32::INFINITY,
            dispersion: 0.0,
            specular: 1.0,
            specular_color: Color::WHITE,
            clearcoat: 0.0,
            clearcoat_roughness: 0.0,
            clearcoat_normal_scale: 1.0,
            sheen_color: Color::BLACK,
            sheen_roughness: 0.0,
            iridescence: 0.0,
            iridescence_ior: 1.3,
            iridescence_thickness: [100.0, 400.0],
            anisotropy: 0.0,
            anisotropy_rotation: 0.0,
            shader: None,
            parameters: Vec::new(),
            unlit: false,
            double_sided: false,
            alpha_mode: AlphaMode::Auto,
            depth_bias: DepthBias::default(),
            line_width: Size::Pixels(1.0),
            point_size: Size::Pixels(1.0),
            textures: BTreeMap::new(),
        }
    }

    /// A material that shows this colour with no light.
    pub fn unlit(color: impl Into<Color>) -> Self {
        Self { unlit: true, ..Self::new(color) }
    }

    /// Smooth glass of this tint.
    pub fn glass(tint: impl Into<Color>) -> Self {
        Self { transmission: 1.0, roughness: 0.0, ..Self::new(tint) }
    }

    /// Sets how much light passes through.
    #[must_use]
    pub fn transmission(self, transmission: f32) -> Self {
        Self { transmission, ..self }
    }

    /// Sets the index of refraction.
    #[must_use]
    pub fn ior(self, ior: f32) -> Self {
        Self { ior, ..self }
    }

    /// Sets how thick a glass mesh is.
    #[must_use]
    pub fn thickness(self, thickness: f32) -> Self {
        Self { thickness, ..self }
    }

    /// Sets the colour that white light has after a distance inside glass.
    #[must_use]
    pub fn attenuation(self, color: impl Into<Color>, distance: f32) -> Self {
        Self { attenuation_color: color.into(), attenuation_distance: distance, ..self }
    }

    /// Whether light passes through it.
    pub fn is_glass(&self) -> bool {
        self.transmission > 0.0 && !self.unlit && self.alpha_mode != AlphaMode::Add
    }

    /// Sets the name.
    #[must_use]
    pub fn named(self, name: impl Into<String>) -> Self {
        Self { name: Some(name.into()), ..self }
    }

    /// Sets the metalness.
    #[must_use]
    pub fn metallic(self, metallic: f32) -> Self {
        Self { metallic, ..self }
    }

    /// Sets the roughness.
    #[must_use]
    pub fn roughness(self, roughness: f32) -> Self {
        Self { roughness, ..self }
    }

    /// Sets the emitted light.
    #[must_use]
    pub fn emissive(self, emissive: impl Into<Color>) -> Self {
        Self { emissive: emissive.into(), ..self }
    }

    /// Sets whether back faces show.
    #[must_use]
    pub fn double_sided(self, double_sided: bool) -> Self {
        Self { double_sided, ..self }
    }

    /// Sets what alpha does.
    #[must_use]
    pub fn alpha_mode(self, alpha_mode: AlphaMode) -> Self {
        Self { alpha_mode, ..self }
    }

    /// Sets the depth bias. See [`DepthBias`].
    #[must_use]
    pub fn depth_bias(self, constant: i32, slope: f32) -> Self {
        Self { depth_bias: DepthBias { constant, slope }, ..self }
    }

    /// Sets the width of a mesh of lines.
    #[must_use]
    pub fn line_width(self, line_width: impl Into<Size>) -> Self {
        Self { line_width: line_width.into(), ..self }
    }

    /// Sets the diameter of a mesh's points.
    #[must_use]
    pub fn point_size(self, point_size: impl Into<Size>) -> Self {
        Self { point_size: point_size.into(), ..self }
    }

    /// Puts a texture in a slot.
    #[must_use]
    pub fn texture(mut self, slot: TextureSlot, texture: impl Into<TextureRef>) -> Self {
        self.textures.insert(slot, texture.into());
        self
    }

    /// Sets the shader, and the numbers that it reads.
    #[must_use]
    pub fn shader(self, shader: MaterialShader, parameters: impl Into<Vec<[f32; 4]>>) -> Self {
        Self { shader: Some(shader), parameters: parameters.into(), ..self }
    }

    pub(crate) fn validate(&self) -> Result<()> {
        let fail = |cause: String| Err(Error::invalid("material", self.name.as_deref(), cause));
        let all_finite = |values: &[f32]| values.iter().all(|value| value.is_finite());
        let finite = [
            ("color", self.color.is_finite()),
            ("metallic", self.metallic.is_finite()),
            ("roughness", self.roughness.is_finite()),
            ("emissive", self.emissive.is_finite()),
            ("normal_scale", self.normal_scale.is_finite()),
            ("occlusion_strength", self.occlusion_strength.is_finite()),
            ("transmission", self.transmission.is_finite()),
            ("ior", self.ior.is_finite()),
            ("thickness", self.thickness.is_finite()),
            ("attenuation_color", self.attenuation_color.is_finite()),
            ("dispersion", self.dispersion.is_finite()),
            ("specular", self.specular.is_finite() && self.specular_color.is_finite()),
            ("clearcoat", all_finite(&[self.clearcoat, self.clearcoat_roughness, self.clearcoat_normal_scale])),
            ("sheen", self.sheen_color.is_finite() && self.sheen_roughness.is_finite()),
            ("iridescence", all_finite(&[self.iridescence, self.iridescence_ior])),
            ("iridescence_thickness", all_finite(&self.iridescence_thickness)),
            ("anisotropy", all_finite(&[self.anisotropy, self.anisotropy_rotation])),
            ("a parameter", all_finite(self.parameters.as_flattened())),
            ("the alpha cut-off", !matches!(self.alpha_mode, AlphaMode::Mask(cutoff) if !cutoff.is_finite())),
            ("depth_bias", self.depth_bias.slope.is_finite()),
            ("a uv_transform", self.textures.values().all(|texture| texture.uv_transform.is_finite())),
        ];
        if let Some((field, _)) = finite.iter().find(|(_, finite)| !finite) {
            return fail(format!("{field} is not finite"));
        }
        if self.ior < 0.0 || self.thickness < 0.0 || self.dispersion < 0.0 {
            return fail("ior, thickness and dispersion must not be negative".into());
        }
        if self.attenuation_distance.is_nan() || self.attenuation_distance <= 0.0 {
            return fail("attenuation_distance must be positive".into());
        }
        if !(is_length(self.line_width.value()) && is_length(self.point_size.value())) {
            return fail("line_width or point_size is negative or not finite".into());
        }
        self.color_map.iter().try_for_each(ColorMap::validate).or_else(|cause| fail(cause.into()))?;
        let (parameters, most) = (self.parameters.len(), MaterialShader::MAX_PARAMETERS);
        if parameters > most {
            return fail(format!("it has {parameters} parameters, and at most {most} are allowed"));
        }
        match self.textures.values().find(|texture| texture.uv_set > 1) {
            Some(texture) => fail(format!("uv_set is {}, but meshes have sets 0 and 1", texture.uv_set)),
            None => Ok(()),
        }
    }
}
