//! Draw state: what two items must have in common to share a draw. Everything else about them is data.

use crate::handle::TextureId;
use crate::material::{AlphaMode, Lobes, Material, MaterialShader, TextureSlot};
use crate::sdf::{ShapeDraw, ShapePart};
use crate::texture::Sampler;

/// The kind of thing that is drawn, as far as it decides the shader.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Geometry {
    /// Indexed triangles.
    Mesh {
        /// Whether a skin or morph weights move the vertices.
        deformed: bool,
    },
    /// Lines, points, sprites or particles, and meshes of lines or points.
    Marks(crate::marks::Marks),
    /// The ground grid.
    Grid,
    /// A signed-distance shape.
    Sdf(ShapeDraw),
    /// A painter group, or a path or text outside any.
    Flat,
}

impl Geometry {
    /// Whether an item's `mesh` is a mesh. If not, it is a number of the kind's own, which breaks no batch.
    #[inline]
    pub fn is_mesh(self) -> bool {
        matches!(self, Self::Mesh { .. })
    }

    /// Whether it is drawn on the scene and is no part of it, and so has no labels and casts no shadows.
    #[inline]
    pub fn is_annotation(self) -> bool {
        matches!(self, Self::Marks(marks) if marks.role == crate::marks::MarkRole::Edge)
    }

    /// How it is blended over the rest, if it ignores depth or shows where it is hidden.
    #[inline]
    pub fn overlay(self) -> Option<crate::sdf::Overlay> {
        if let Self::Sdf(draw) = self { draw.overlay } else { None }
    }

    /// Whether it has a size in pixels, and so may show outside its bounds. The assembler then never culls it.
    #[inline]
    pub(crate) fn exceeds_bounds(self) -> bool {
        match self {
            Self::Marks(_) | Self::Grid => true,
            Self::Mesh { .. } => false,
            Self::Sdf(draw) => draw.part == ShapePart::Effects { in_pixels: true },
            Self::Flat => true,
        }
    }
}

/// How a surface meets what is already drawn.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Blend {
    /// It replaces it.
    Opaque,
    /// It replaces it, but for holes.
    Masked,
    /// It covers it in proportion to alpha.
    Over,
    /// It adds to it.
    Add,
    /// It replaces it with a refracted copy. It is drawn among the blended items, but writes depth.
    Glass,
}

impl Blend {
    /// What an alpha mode comes to under an opaque tint, and under a translucent one.
    pub(crate) fn under_tints(alpha_mode: AlphaMode, translucent: bool) -> [Self; 2] {
        match alpha_mode {
            AlphaMode::Auto if !translucent => [Self::Opaque, Self::Over],
            AlphaMode::Auto | AlphaMode::Blend => [Self::Over; 2],
            AlphaMode::Opaque => [Self::Opaque; 2],
            AlphaMode::Mask(_) => [Self::Masked; 2],
            AlphaMode::Add => [Self::Add; 2],
        }
    }

    /// Whether the surface belongs to the opaque phase.
    pub fn is_opaque(self) -> bool {
        matches!(self, Self::Opaque | Self::Masked)
    }
}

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

/// A material's textures, with all else that decides the code of its surface function.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct TextureSet {
    /// In the order of their slots.
    pub bindings: Vec<TextureBinding>,
    /// The optional layers in use.
    pub lobes: Lobes,
    /// The material's own code.
    pub shader: Option<MaterialShader>,
}

impl From<TextureBinding> for TextureSet {
    fn from(binding: TextureBinding) -> Self {
        Self { bindings: vec![binding], ..Self::default() }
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
}

impl DrawState {
    /// The state of something that has no material.
    pub fn plain(geometry: Geometry, blend: Blend) -> Self {
        Self { geometry, blend, double_sided: true, mirrored: false, depth_bias: (0, 0), textures: 0, clipped: false }
    }

    /// Whether neighbouring items in this state share a draw even when their meshes differ.
    pub fn merges_meshes(&self) -> bool {
        !self.blend.is_opaque() && self.geometry == Geometry::Mesh { deformed: false }
    }
}

/// A material's share of the draw state.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct MaterialState {
    /// Under an opaque tint, and under a translucent one.
    pub(crate) blend: [Blend; 2],
    pub(crate) double_sided: bool,
    pub(super) depth_bias: (i32, u32),
    pub(crate) textures: TextureSet,
}

impl MaterialState {
    pub(crate) fn of(material: &Material) -> Self {
        let blend = match material.is_glass() {
            true => [Blend::Glass; 2],
            false => Blend::under_tints(material.alpha_mode, material.color.a < 1.0),
        };
        let (lobes, shader) = (material.lobes(), material.shader.clone());
        let read = material.textures.iter().filter(|(slot, _)| shader.is_some() || lobes.contains(slot.lobe()));
        let textures = read.map(|(&slot, used)| TextureBinding { slot, texture: used.texture, sampler: used.sampler });
        Self {
            blend,
            // As in glTF, a volume has no inner face to show.
            double_sided: material.double_sided && !(material.is_glass() && material.thickness > 0.0),
            // Adding zero turns -0 into 0.
            depth_bias: (material.depth_bias.constant, (material.depth_bias.slope + 0.0).to_bits()),
            textures: TextureSet { bindings: textures.collect(), lobes, shader },
        }
    }
}
