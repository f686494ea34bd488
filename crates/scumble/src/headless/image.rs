//! Pictures on the CPU.

use std::io::Write;
use std::path::Path;

use ::image::codecs::jpeg::JpegEncoder;
use ::image::codecs::openexr::OpenExrEncoder;
use ::image::{ExtendedColorType, ImageEncoder};

use super::file::{self, Failure, Format, Staged};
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

            /// A picture of these pixels, row by row from the top; `None` if they do not fill the size.
            pub fn from_pixels(size: [u32; 2], pixels: Vec<[$channel; 4]>) -> Option<Self> {
                (pixels.len() as u64 == u64::from(size[0]) * u64::from(size[1])).then_some(Self { size, pixels })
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
    /// Writes a PNG or a JPEG, by the file's extension, whole or not at all. A JPEG shows the picture on white.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        self.stage(path.as_ref())?.commit()
    }

    pub(super) fn stage(&self, path: &Path) -> Result<Staged> {
        let [width, height] = self.size;
        let format = Format::of(path)?;
        file::stage(path, |writer| match format {
            Format::Png => self.write_png(writer),
            Format::Jpeg => {
                let bytes: Vec<u8> = self.pixels.iter().copied().flat_map(on_white).collect();
                let encoder = JpegEncoder::new_with_quality(writer, JPEG_QUALITY);
                Ok(encoder.write_image(&bytes, width, height, ExtendedColorType::Rgb8)?)
            }
            Format::Exr | Format::Npy => Err("an 8-bit picture is saved as .png or .jpg".into()),
        })
    }

    fn write_png(&self, writer: impl Write) -> Result<(), Failure> {
        let mut encoder = png::Encoder::new(writer, self.size[0], self.size[1]);
        encoder.set_color(png::ColorType::Rgba);
        encoder.set_compression(png::Compression::Fast);
        encoder.set_filter(png::Filter::Adaptive);
        encoder.set_source_srgb(png::SrgbRenderingIntent::Perceptual);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(self.pixels.as_flattened())?;
        Ok(writer.finish()?)
    }
}

/// Blends the encoded values, as a browser does when it shows a PNG on a white page.
fn on_white([red, green, blue, alpha]: [u8; 4]) -> [u8; 3] {
    let ink = |channel: u8| ((u16::from(255 - channel) * u16::from(alpha) + 127) / 255) as u8;
    [red, green, blue].map(|channel| 255 - ink(channel))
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
