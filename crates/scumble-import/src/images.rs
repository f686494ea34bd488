//! Decodes images into textures. The format is told from the bytes, because names and MIME types are often wrong.

use std::io::Cursor;
use std::path::Path;

use glam::{Affine2, Vec2};
use image::codecs::hdr::HdrDecoder;
use image::{ColorType, DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader};
use scumble_scene::Texture;

use crate::codecs;
use crate::error::{ErrorKind, Fault, Result, ensure};
use crate::files::Disk;
use crate::limits::Budget;

pub(crate) fn read(disk: &Disk, path: &Path) -> Result<Texture> {
    decode(&disk.read(path)?, path.to_str(), &disk.budget)
}

/// `name` matters only for TGA, which has no signature.
pub(crate) fn decode(file: &[u8], name: Option<&str>, budget: &Budget) -> Result<Texture> {
    #[cfg(feature = "ktx2")]
    if file.starts_with(codecs::ktx2::MAGIC) {
        return codecs::ktx2::decode(file, budget);
    }
    let tga = name.and_then(|name| ImageFormat::from_path(name).ok()).filter(|&format| format == ImageFormat::Tga);
    codecs::guarded(|| decode_common(file, tga, budget))
}

fn decode_common(file: &[u8], otherwise: Option<ImageFormat>, budget: &Budget) -> Result<Texture> {
    let fault = |error: ImageError| {
        let kind = if matches!(error, ImageError::Limits(_)) { ErrorKind::Limit } else { ErrorKind::Invalid };
        Fault::new(kind, format_args!("cannot be decoded ({})", error.to_string().trim()))
    };
    // The `image` crate knows only one of the signatures that Radiance files are written with.
    let decoder: Box<dyn ImageDecoder> = if file.starts_with(b"#?") {
        Box::new(HdrDecoder::new_nonstrict(file).map_err(fault)?)
    } else {
        let format = image::guess_format(file).or_else(|error| otherwise.ok_or(error)).map_err(fault)?;
        Box::new(ImageReader::with_format(Cursor::new(file), format).into_decoder().map_err(fault)?)
    };
    let (width, height) = decoder.dimensions();
    ensure!(width > 0 && height > 0, "it has no pixels");
    let float = matches!(decoder.color_type(), ColorType::Rgb32F | ColorType::Rgba32F);
    let pixel_bytes = decoder.color_type().bytes_per_pixel().max(if float { 16 } else { 4 });
    budget.spend_on_image([width, height], pixel_bytes.into())?;

    let image = DynamicImage::from_decoder(decoder).map_err(fault)?;
    Ok(match float {
        true => Texture::rgba32_float([width, height], image.into_rgba32f().into_raw()),
        false => Texture::rgba8([width, height], image.into_rgba8().into_raw()),
    })
}

/// The transform of `KHR_texture_transform`: scale, turn by `rotation` radians, then offset.
pub(crate) fn uv_transform(offset: [f32; 2], rotation: f32, scale: Option<[f32; 2]>) -> Affine2 {
    // The angle is counter-clockwise as the image is seen, where V points down.
    Affine2::from_scale_angle_translation(scale.map_or(Vec2::ONE, Vec2::from), -rotation, offset.into())
}
