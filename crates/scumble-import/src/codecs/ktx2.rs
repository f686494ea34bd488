//! KTX2 images in Basis Universal, ETC1S or UASTC. The full-size level is decoded to plain pixels and, on request, every
//! level to the blocks that GPUs read.

use basisu::{DecodeFlags, TargetFormat, Transcoder};
use scumble_scene::{BlockFormat, Compressed, Texture};

use super::guarded;
use crate::error::{Fault, Result, ensure};
use crate::limits::Budget;

pub(crate) const MAGIC: &[u8] = b"\xabKTX 20\xbb";

/// The most pixels that Basis Universal's encoder allows along a side.
const MAX_SIDE: u64 = 16_384;

/// Every device that reads any blocks reads one of these. UASTC becomes the first without loss.
const BLOCK_FORMATS: [(BlockFormat, TargetFormat); 2] =
    [(BlockFormat::Astc4x4, TargetFormat::Astc4x4Rgba), (BlockFormat::Bc7, TargetFormat::Bc7Rgba)];

pub(crate) fn decode(file: &[u8], budget: &Budget) -> Result<Texture> {
    let [width, height] = check_header(file)?;
    budget.spend_on_image([width as u32, height as u32], 4)?;
    let fault = |error| Fault::invalid(format_args!("cannot be decoded as Basis Universal ({error:?})"));
    guarded(|| {
        let image = Transcoder::new(file).map_err(fault)?;
        let transcode = |level, format| image.transcode(level, format, DecodeFlags::NONE).map_err(fault);
        let pixels = transcode(0, TargetFormat::Rgba32)?;
        ensure!(pixels.len() as u64 == width * height * 4, "its pixels do not match its size");
        let mut texture = Texture::rgba8([width as u32, height as u32], pixels);
        let is_wanted = budget.limits.compressed_textures && width % 4 == 0 && height % 4 == 0;
        for (format, target) in BLOCK_FORMATS.into_iter().filter(|&(_, target)| is_wanted && image.supports(target)) {
            budget.spend(2 * width * height)?;
            let levels =
                (0..image.level_count().min(width.max(height).ilog2() + 1)).map(|level| transcode(level, target));
            texture.compressed.push(Compressed::new(format, levels.collect::<Result<_>>()?));
        }
        Ok(texture)
    })
}

/// Checks the numbers by which the transcoder allocates, and returns the width and height.
fn check_header(file: &[u8]) -> Result<[u64; 2]> {
    ensure!(file.len() >= 104, "it is cut short");
    let word = |offset: usize| u64::from(u32::from_le(bytemuck::pod_read_unaligned(&file[offset..][..4])));
    let [width, height, depth, layers, faces, levels] = [20, 24, 28, 32, 36, 40].map(word);
    ensure!([width, height].iter().all(|side| (1..=MAX_SIDE).contains(side)), "it claims {width} × {height} pixels");
    ensure!(depth.max(layers).max(faces) <= 1, "it is a volume, an array or a cube map, not one image");
    // No block of 4 × 4 pixels takes more than 16 bytes.
    let inflated = word(96) | word(100) << 32;
    ensure!(levels <= 16 && inflated <= width.div_ceil(4) * height.div_ceil(4) * 16, "its list of levels is damaged");
    Ok([width, height])
}
