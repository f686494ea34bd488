//! Encodes textures.

use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{ExtendedColorType, ImageEncoder};

use super::subject::unwritable;
use crate::error::Result;

pub(super) fn encode([width, height]: [u32; 2], rgba: &[u8]) -> Result<Vec<u8>> {
    let (mut file, texels) = (Vec::new(), rgba.as_chunks::<4>().0);
    let encoder = PngEncoder::new_with_quality(&mut file, CompressionType::Fast, FilterType::Adaptive);
    let written = if texels.iter().all(|texel| texel[3] == u8::MAX) {
        let rgb = Vec::from_iter(texels.iter().map(|&[r, g, b, _]| [r, g, b]));
        encoder.write_image(rgb.as_flattened(), width, height, ExtendedColorType::Rgb8)
    } else {
        encoder.write_image(rgba, width, height, ExtendedColorType::Rgba8)
    };
    written.map(|()| file).map_err(unwritable)
}
