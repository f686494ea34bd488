//! Images, and how a material reads them.

use std::ops::Range;

use glam::Affine2;

use crate::error::{Error, Result};
use crate::handle::{Region, TextureId};

/// A texture's pixels, row by row from the top, with straight alpha.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Texels {
    /// Four bytes to a pixel. They are read as sRGB where a material wants a colour, and as linear elsewhere.
    Rgba8(Vec<u8>),
    /// Four linear numbers to a pixel, kept at half precision on the GPU.
    Rgba32Float(Vec<f32>),
    /// None: the host gives each renderer a GPU texture of its own to use. Until it does, the texture is white.
    External,
}

/// How 16 bytes stand for 4 × 4 texels.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum BlockFormat {
    /// What desktop GPUs read.
    Bc7,
    /// What mobile GPUs read.
    Astc4x4,
}

/// An image in blocks that a GPU reads as they are.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Compressed {
    /// Of every level.
    pub format: BlockFormat,
    /// The blocks of the full size and of any number of its mipmaps, each row by row from the top.
    pub levels: Vec<Vec<u8>>,
}

impl Compressed {
    /// From the blocks of each level.
    pub fn new(format: BlockFormat, levels: Vec<Vec<u8>>) -> Self {
        Self { format, levels }
    }

    fn fits(&self, size: [u32; 2]) -> bool {
        let bytes =
            |level: usize| size.map(|side| (side >> level).max(1).div_ceil(4) as usize).iter().product::<usize>() * 16;
        size.iter().all(|side| side % 4 == 0)
            && (1..=size[0].max(size[1]).ilog2() as usize + 1).contains(&self.levels.len())
            && self.levels.iter().enumerate().all(|(level, blocks)| blocks.len() == bytes(level))
    }
}

/// An image. Renderers make its mipmaps.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Texture {
    /// Shown in errors and by `scumble inspect`.
    pub name: Option<String>,
    /// Width and height in pixels.
    pub size: [u32; 2],
    /// The pixels.
    pub texels: Texels,
    /// The same pixels in a quarter of the memory, if they are [`Texels::Rgba8`] and its sides are multiples of four. A mesh's
    /// material reads the first of these that the device can, and else the pixels. Clear it if you change those;
    /// [`Scene::write_texture`](crate::Scene::write_texture) does.
    pub compressed: Vec<Compressed>,
}

impl Texture {
    fn new(size: [u32; 2], texels: Texels) -> Self {
        Self { name: None, size, texels, compressed: Vec::new() }
    }

    /// A texture of four bytes to a pixel. See [`Texels::Rgba8`].
    pub fn rgba8(size: [u32; 2], bytes: impl Into<Vec<u8>>) -> Self {
        Self::new(size, Texels::Rgba8(bytes.into()))
    }

    /// A texture of four linear numbers to a pixel.
    pub fn rgba32_float(size: [u32; 2], values: impl Into<Vec<f32>>) -> Self {
        Self::new(size, Texels::Rgba32Float(values.into()))
    }

    /// A stand-in for a GPU texture of the host's. See [`Texels::External`].
    pub fn external() -> Self {
        Self::new([1, 1], Texels::External)
    }

    /// Sets the name.
    #[must_use]
    pub fn named(self, name: impl Into<String>) -> Self {
        Self { name: Some(name.into()), ..self }
    }

    /// A copy of a rectangle, whose top left texel is `corner`.
    #[doc(hidden)]
    pub fn crop(&self, corner: [u32; 2], size: [u32; 2]) -> Result<Self> {
        self.validate()?;
        self.region(corner, size)?;
        let rows = self.rows(corner, size);
        let texels = match &self.texels {
            Texels::Rgba8(bytes) => Texels::Rgba8(rows.flat_map(|row| &bytes[row]).copied().collect()),
            Texels::Rgba32Float(values) => Texels::Rgba32Float(rows.flat_map(|row| &values[row]).copied().collect()),
            Texels::External => Texels::External,
        };
        Ok(Self::new(size, texels))
    }

    /// The columns and rows of a rectangle, if it lies within the texels.
    pub(crate) fn region(&self, corner: [u32; 2], size: [u32; 2]) -> Result<Region> {
        let fits = |axis: usize| u64::from(corner[axis]) + u64::from(size[axis]) <= self.size[axis].into();
        let cause = match self.texels {
            Texels::External => "its texels are the host's".into(),
            _ if fits(0) && fits(1) => return Ok([0, 1].map(|axis| corner[axis]..corner[axis] + size[axis])),
            _ => format!("a rectangle of {size:?} texels at {corner:?} does not fit its {:?}", self.size),
        };
        Err(Error::invalid("texture", self.name.as_deref(), cause))
    }

    /// The other texture must fit, and be of the same kind.
    pub(crate) fn paste(&mut self, corner: [u32; 2], other: &Self) {
        fn paste<T: Copy>(into: &mut [T], rows: impl Iterator<Item = Range<usize>>, mut from: &[T]) {
            for row in rows {
                let length = row.len();
                into[row].copy_from_slice(&from[..length]);
                from = &from[length..];
            }
        }
        let rows = self.rows(corner, other.size);
        match (&mut self.texels, &other.texels) {
            (Texels::Rgba8(into), Texels::Rgba8(from)) => paste(into, rows, from),
            (Texels::Rgba32Float(into), Texels::Rgba32Float(from)) => paste(into, rows, from),
            _ => {}
        }
    }

    /// Where the values of each row of a rectangle are.
    fn rows(&self, corner: [u32; 2], size: [u32; 2]) -> impl Iterator<Item = Range<usize>> + use<> {
        let ([left, top], [width, height]) = (corner.map(|at| at as usize), size.map(|side| side as usize));
        let stride = self.size[0] as usize;
        (top..top + height).map(move |row| 4 * (row * stride + left)..4 * (row * stride + left + width))
    }

    pub(crate) fn validate(&self) -> Result<()> {
        let [width, height] = self.size;
        let needed = u128::from(width) * u128::from(height) * 4;
        let found = match &self.texels {
            Texels::Rgba8(bytes) => bytes.len(),
            Texels::Rgba32Float(values) => values.len(),
            Texels::External => return Ok(()),
        };
        let cause = match needed {
            0 => format!("it is {width} × {height} pixels"),
            _ if needed != found as u128 => format!("{width} × {height} pixels need {needed} values, not {found}"),
            _ if self.compressed.iter().any(|it| !it.fits(self.size) || !matches!(self.texels, Texels::Rgba8(_))) => {
                "its compressed levels do not fit its pixels".into()
            }
            _ => return Ok(()),
        };
        Err(Error::invalid("texture", self.name.as_deref(), cause))
    }
}

/// How texels are mixed.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Filter {
    /// The nearest one alone.
    Nearest,
    /// The nearest ones, weighted by distance.
    #[default]
    Linear,
}

/// What lies outside texture coordinates 0 to 1.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Wrap {
    /// The image again.
    #[default]
    Repeat,
    /// The image again, flipped each time.
    Mirror,
    /// The pixels at its edge.
    Clamp,
}

/// How a texture is filtered and wrapped. The default is trilinear and repeating.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Sampler {
    /// Where a texel covers several pixels.
    pub magnify: Filter,
    /// Where a pixel covers several texels.
    pub minify: Filter,
    /// Between mipmaps; `None` reads the full-size image alone.
    pub mipmaps: Option<Filter>,
    /// Along U and V.
    pub wrap: [Wrap; 2],
}

impl Sampler {
    /// Smooth at every size.
    pub const LINEAR: Self = Self {
        magnify: Filter::Linear,
        minify: Filter::Linear,
        mipmaps: Some(Filter::Linear),
        wrap: [Wrap::Repeat; 2],
    };
    /// Hard-edged texels, without mipmaps.
    pub const NEAREST: Self = Self { magnify: Filter::Nearest, minify: Filter::Nearest, mipmaps: None, ..Self::LINEAR };

    /// The same, with this wrapping on both axes.
    #[must_use]
    pub const fn with_wrap(self, wrap: Wrap) -> Self {
        Self { wrap: [wrap; 2], ..self }
    }
}

impl Default for Sampler {
    fn default() -> Self {
        Self::LINEAR
    }
}

/// A material's use of a texture. A [`TextureId`] converts into one with the defaults.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct TextureRef {
    /// The image.
    pub texture: TextureId,
    /// Its filtering and wrapping.
    pub sampler: Sampler,
    /// Which of the mesh's two sets of texture coordinates is read.
    pub uv_set: u8,
    /// Applied to the texture coordinates.
    pub uv_transform: Affine2,
}

impl TextureRef {
    /// A use of the texture with the default sampler and the first texture coordinates.
    pub fn new(texture: TextureId) -> Self {
        Self { texture, sampler: Sampler::LINEAR, uv_set: 0, uv_transform: Affine2::IDENTITY }
    }

    /// The same with another sampler.
    #[must_use]
    pub fn with_sampler(self, sampler: Sampler) -> Self {
        Self { sampler, ..self }
    }
}

setters! { TextureRef: uv_set: u8, uv_transform: Affine2 }

impl From<TextureId> for TextureRef {
    fn from(texture: TextureId) -> Self {
        Self::new(texture)
    }
}
