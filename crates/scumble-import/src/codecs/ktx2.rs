//! KTX2 images in Basis Universal, ETC1S or UASTC. The full-size level is decoded to plain pixels.

use basisu::{DecodeFlags, TargetFormat, Transcoder};
use scumble_scene::Texture;

use super::guarded;
use crate::error::{Fault, Result, ensure};
use crate::limits::Budget;

pub(crate) const MAGIC: &[u8] = b"\xabKTX 20\xbb";

/// The most pixels that Basis Universal's encoder allows along a side.
const MAX_SIDE: u64 = 16_384;

pub(crate) fn decode(file: &[u8], budget: &Budget) -> Result<Texture> {
    let [width, height] = check_header(file)?;
    budget.spend_on_image([width as u32, height as u32], 4)?;
    let fault = |error| Fault::invalid(format_args!("cannot be decoded as Basis Universal ({error:?})"));
    let pixels = guarded(|| {
        Transcoder::new(file)
            .and_then(|image| image.transcode(0, TargetFormat::Rgba32, DecodeFlags::NONE))
            .map_err(fault)
    })?;
    ensure!(pixels.len() as u64 == width * height * 4, "its pixels do not match its size");
    Ok(Texture::rgba8([width as u32, height as u32], pixels))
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
