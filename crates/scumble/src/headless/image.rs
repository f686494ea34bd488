//! Pictures on the CPU.

use std::path::Path;

use ::image::codecs::jpeg::JpegEncoder;
use ::image::codecs::openexr::OpenExrEncoder;
use ::image::codecs::png::PngEncoder;
use ::image::{ExtendedColorType, ImageEncoder};

use super::file::{self, Format, Staged};
use crate::error::Result;

const JPEG_QUALITY: u8 = 92;

macro_rules! picture {
    ($(#[$doc:meta])* $name:ident, $channel:ty) => {
        $(#[$doc])*
        #[derive(Clone, PartialEq)]
        pub struct $name {
            size: [u32; 2],
            pixels: Vec<[$channel; 4]>,
        }

        impl $name {
            pub(crate) fn new(size: [u32; 2], pixels: Vec<[$channel; 4]>) -> Self {
                Self { size, pixels }
            }

            /// Width and height.
            pub fn size(&self) -> [u32; 2] {
                self.size
            }

            /// Red, green, blue and alpha of every pixel, row by row from the top.
            pub fn pixels(&self) -> &[[$channel; 4]] {
                &self.pixels
            }

            /// The same as [`pixels`](Self::pixels), by value.
            pub fn into_pixels(self) -> Vec<[$channel; 4]> {
                self.pixels
            }

            /// The pixel in a column and row; `None` outside the picture.
            pub fn pixel(&self, [x, y]: [u32; 2]) -> Option<[$channel; 4]> {
                let inside = x < self.size[0] && y < self.size[1];
                inside.then(|| self.pixels[y as usize * self.size[0] as usize + x as usize])
            }
        }

        impl std::fmt::Debug for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.debug_struct(stringify!($name)).field("size", &self.size).finish_non_exhaustive()
            }
        }
    };
}

picture!(
    /// A picture for display: 8-bit sRGB with straight alpha.
    Image,
    u8
);
picture!(
    /// A picture as light: linear and premultiplied.
    LinearImage,
    f32
);

impl Image {
    /// Writes a PNG or a JPEG, by the file's extension, whole or not at all. A JPEG is black where this is transparent.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        self.stage(path.as_ref())?.commit()
    }

    pub(super) fn stage(&self, path: &Path) -> Result<Staged> {
        let [width, height] = self.size;
        let format = Format::of(path)?;
        file::stage(path, |writer| match format {
            Format::Png => {
                let bytes = self.pixels.as_flattened();
                Ok(PngEncoder::new(writer).write_image(bytes, width, height, ExtendedColorType::Rgba8)?)
            }
            Format::Jpeg => {
                let on_black =
                    |&[r, g, b, a]: &[u8; 4]| [r, g, b].map(|c| ((u16::from(c) * u16::from(a) + 127) / 255) as u8);
                let bytes: Vec<u8> = self.pixels.iter().flat_map(on_black).collect();
                let encoder = JpegEncoder::new_with_quality(writer, JPEG_QUALITY);
                Ok(encoder.write_image(&bytes, width, height, ExtendedColorType::Rgb8)?)
            }
            Format::Exr | Format::Npy => Err("an 8-bit picture is saved as .png or .jpg".into()),
        })
    }
}

impl LinearImage {
    /// Writes an OpenEXR file or a NumPy array of height × width × 4, by the file's extension, whole or not at all.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        self.stage(path.as_ref())?.commit()
    }

    pub(super) fn stage(&self, path: &Path) -> Result<Staged> {
        let [width, height] = self.size;
        let (format, values) = (Format::of(path)?, self.pixels.as_flattened());
        file::stage(path, |writer| match format {
            Format::Exr => {
                let bytes = bytemuck::cast_slice(values);
                Ok(OpenExrEncoder::new(writer).write_image(bytes, width, height, ExtendedColorType::Rgba32F)?)
            }
            Format::Npy => file::write_npy(writer, &[height, width, 4], values),
            Format::Png | Format::Jpeg => Err("a linear picture is saved as .exr or .npy".into()),
        })
    }
}
