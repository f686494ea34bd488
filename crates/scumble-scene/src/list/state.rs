//! Draw state: what two items must have in common to share a draw. Everything else about them is data.

use super::{Blend, Geometry, Overlay, ShapeDraw};
use crate::color_map::ColorMap;
use crate::handle::TextureId;
use crate::material::{Lobes, Material, MaterialShader, TextureSlot};
use crate::texture::Sampler;

/// One texture of a material, as it is bound.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct TextureBinding {
    /// What it drives.
    pub slot: TextureSlot,
    /// The image.
    pub texture: TextureId,
    /// Its filtering and wrapping.
    pub sampler: Sampler,
}

/// What a draw binds for a texture.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum TextureSource {
    /// The page with this number, as an array. The material's data says which layer it reads.
    Page(u32),
    /// The texture alone.
    Own(TextureId),
}

/// A material's textures, with all else that decides the code of its surface function.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct TextureSet {
    /// In the order of their slots.
    pub bindings: Vec<(TextureSlot, TextureSource, Sampler)>,
    /// The optional layers in use.
    pub lobes: Lobes,
    /// The material's own code.
    pub shader: Option<MaterialShader>,
}

impl From<TextureBinding> for TextureSet {
    fn from(TextureBinding { slot, texture, sampler }: TextureBinding) -> Self {
        Self { bindings: vec![(slot, TextureSource::Own(texture), sampler)], ..Self::default() }
    }
}

/// The pipeline and textures that an item is drawn with.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct DrawState {
    /// What is drawn.
    pub geometry: Geometry,
    /// How it meets what is there.
    pub blend: Blend,
    /// Whether back faces show.
    pub double_sided: bool,
    /// Whether front faces wind clockwise.
    pub mirrored: bool,
    /// The constant, and the bits of the slope.
    pub depth_bias: (i32, u32),
    /// An index into the render list's texture sets.
    pub textures: u32,
    /// Whether a clip cuts it. Which one is data.
    pub clipped: bool,
    /// Whether it is a sheet that is drawn over the rest, whatever its depth.
    pub on_top: bool,
}

impl DrawState {
    /// The state of something that has no material.
    pub fn plain(geometry: Geometry, blend: Blend) -> Self {
        Self {
            geometry,
            blend,
            double_sided: true,
            mirrored: false,
            depth_bias: (0, 0),
            textures: 0,
            clipped: false,
            on_top: false,
        }
    }

    /// How it is blended over the rest, if it ignores depth or shows where it is hidden.
    #[inline]
    pub fn overlay(&self) -> Option<Overlay> {
        if let Geometry::Sdf(draw) = self.geometry { draw.overlay } else { self.on_top.then_some(Overlay::OnTop) }
    }

    /// The same for something that a view ghosts, or that an override fades.
    pub(crate) fn faded(self) -> Self {
        let geometry = match self.geometry {
            Geometry::Sdf(draw) => Geometry::Sdf(ShapeDraw { own_blend: draw.own_blend.map(Blend::faded), ..draw }),
            other => other,
        };
        Self { geometry, blend: self.blend.faded(), ..self }
    }
}

/// A material's share of the draw state.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct MaterialState {
    /// Under an opaque tint, and under a translucent one.
    pub(crate) blend: [Blend; 2],
    pub(crate) double_sided: bool,
    pub(crate) depth_bias: (i32, u32),
    pub(crate) bindings: Vec<TextureBinding>,
    pub(crate) lobes: Lobes,
    pub(crate) shader: Option<MaterialShader>,
}

impl Material {
    /// The textures that its surface function reads.
    pub(crate) fn bindings(&self) -> impl Iterator<Item = TextureBinding> {
        let lobes = self.lobes();
        let read = self.textures.iter().filter(move |(slot, _)| self.shader.is_some() || lobes.contains(slot.lobe()));
        read.map(|(&slot, used)| TextureBinding { slot, texture: used.texture, sampler: used.sampler })
    }
}

impl MaterialState {
    pub(crate) fn of(material: &Material) -> Self {
        let is_translucent = material.color_map.as_ref().is_some_and(ColorMap::is_translucent);
        let blend = match material.is_glass() {
            true => [Blend::Glass; 2],
            false => Blend::under_tints(material.alpha_mode, material.color.a < 1.0 || is_translucent),
        };
        Self {
            blend,
            // As in glTF, a volume has no inner face to show.
            double_sided: material.double_sided && !(material.is_glass() && material.thickness > 0.0),
            // Adding zero turns -0 into 0.
            depth_bias: (material.depth_bias.constant, (material.depth_bias.slope + 0.0).to_bits()),
            bindings: material.bindings().collect(),
            lobes: material.lobes(),
            shader: material.shader.clone(),
        }
    }
}
