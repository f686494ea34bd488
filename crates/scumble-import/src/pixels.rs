//! Reads the pixels of textures, and bakes new ones from them, for materials that must be converted.

use glam::{Vec2, Vec4};
use rayon::prelude::*;
use scumble_scene::{Color, Scene, Texels, Texture, TextureId};

use crate::error::Result;
use crate::limits::Budget;

/// A texture as linear numbers.
pub(crate) struct Pixels<'a> {
    texture: &'a Texture,
    /// What each byte of red, green or blue stands for.
    levels: [f32; 256],
}

impl<'a> Pixels<'a> {
    pub fn of(scene: &'a Scene, texture: TextureId, srgb: bool) -> Result<Self> {
        let level = |byte: usize| if srgb { Color::from_srgba8([byte as u8; 4]).r } else { byte as f32 / 255.0 };
        Ok(Self { texture: scene.texture(texture)?, levels: std::array::from_fn(level) })
    }

    fn texel(&self, index: usize) -> Vec4 {
        match &self.texture.texels {
            Texels::Rgba8(bytes) => {
                let [r, g, b, a] = bytes.as_chunks().0[index].map(usize::from);
                Vec4::new(self.levels[r], self.levels[g], self.levels[b], a as f32 / 255.0)
            }
            Texels::Rgba32Float(values) => Vec4::from_array(values.as_chunks().0[index]),
            _ => Vec4::ONE,
        }
    }

    /// The texel at coordinates from 0 to 1.
    pub fn at(&self, uv: Vec2) -> Vec4 {
        let [width, height] = self.texture.size.map(|side| side as usize);
        let cell = |fraction: f32, side: usize| ((fraction * side as f32) as usize).min(side - 1);
        self.texel(cell(uv.y, height) * width + cell(uv.x, width))
    }

    pub fn mean(&self) -> Vec4 {
        self.mean_of(|texel| texel)
    }

    /// A large texture is sampled, as thousands of materials may ask about one.
    pub fn mean_of(&self, value: impl Fn(Vec4) -> Vec4) -> Vec4 {
        const SAMPLES: usize = 1 << 14;
        // An odd stride visits every column of the usual sizes.
        let texels = (0..self.count()).step_by((self.count() / SAMPLES) | 1);
        let count = texels.len() as f64;
        (texels.map(|index| value(self.texel(index)).as_dvec4()).sum::<glam::DVec4>() / count).as_vec4()
    }

    pub fn has_alpha(&self) -> bool {
        (0..self.count()).any(|index| self.texel(index).w < 1.0)
    }

    fn count(&self) -> usize {
        self.texture.size.iter().map(|&side| side as usize).product()
    }
}

/// An 8-bit texture as fine as the finest of `sources`, with the linear value that `texel` gives for each coordinate.
pub(crate) fn bake<'a>(
    sources: impl IntoIterator<Item = &'a Pixels<'a>>,
    srgb: bool,
    budget: &Budget,
    texel: impl Fn(Vec2) -> Vec4 + Sync,
) -> Result<Texture> {
    let size = sources.into_iter().fold([1; 2], |size, source| [0, 1].map(|n| source.texture.size[n].max(size[n])));
    let [width, height] = size.map(|side| side as usize);
    budget.spend_on_image(size, 4)?;
    // A value is encoded by finding it among the boundaries between the levels.
    let decode = |level: f32| if srgb { Color::srgb(level, level, level).r } else { level };
    let boundaries: [f32; 255] = std::array::from_fn(|byte| decode((byte as f32 + 0.5) / 255.0));
    let encode = |value: f32| boundaries.partition_point(|&boundary| boundary < value) as u8;

    let mut texels = vec![[0; 4]; width * height];
    texels.par_chunks_mut(width).enumerate().for_each(|(y, row)| {
        for (x, out) in row.iter_mut().enumerate() {
            let value = texel(Vec2::new((x as f32 + 0.5) / width as f32, (y as f32 + 0.5) / height as f32));
            *out = [encode(value.x), encode(value.y), encode(value.z), (value.w * 255.0).round() as u8];
        }
    });
    Ok(Texture::rgba8(size, texels.into_flattened()))
}
