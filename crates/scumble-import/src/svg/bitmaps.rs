//! A document's raster images, each decoded once.
//!
//! usvg lays an image out by the size in its header, which for a photograph is the size before its EXIF orientation. So
//! it is given a stand-in: a PNG header with the upright size, followed by the image's number here.

use std::io::Cursor;
use std::sync::Arc;

use glam::{DAffine2, DVec2};
use image::metadata::Orientation;
use image::{ImageDecoder, ImageReader};
use rustc_hash::FxHashMap;
use scumble_scene::Texture;

use crate::error::Result;
use crate::images;
use crate::limits::Budget;

const PNG_START: &[u8] = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR";

pub(super) struct Bitmap {
    pub texture: Texture,
    /// Turns the square around the origin upright, with Y down.
    pub orientation: DAffine2,
}

#[derive(Default)]
pub(super) struct Bitmaps {
    pub decoded: Vec<Bitmap>,
    /// By the file's contents.
    stand_ins: FxHashMap<Arc<Vec<u8>>, Arc<Vec<u8>>>,
}

impl Bitmaps {
    /// Decodes a file if it is new, and returns its stand-in.
    pub fn add(&mut self, file: Arc<Vec<u8>>, budget: &Budget) -> Result<Arc<Vec<u8>>> {
        if let Some(known) = self.stand_ins.get(&file) {
            return Ok(known.clone());
        }
        let bitmap = Bitmap { texture: images::decode(&file, None, budget)?, orientation: orientation(&file) };
        let size = bitmap.orientation.transform_vector2(bitmap.texture.size.map(f64::from).into()).abs().as_uvec2();
        let words = [size.x, size.y, self.decoded.len() as u32].map(u32::to_be_bytes);
        self.decoded.push(bitmap);
        Ok(self.stand_ins.entry(file).or_insert(Arc::new([PNG_START, words.as_flattened()].concat())).clone())
    }
}

/// The number of the image that a stand-in is for.
pub(super) fn number(stand_in: &[u8]) -> Option<usize> {
    Some(u32::from_be_bytes(*stand_in.last_chunk()?) as usize)
}

fn orientation(file: &[u8]) -> DAffine2 {
    let stated =
        || ImageReader::new(Cursor::new(file)).with_guessed_format().ok()?.into_decoder().ok()?.orientation().ok();
    let [right, down] = [DVec2::X, DVec2::Y];
    let [x_axis, y_axis] = match stated().unwrap_or(Orientation::NoTransforms) {
        Orientation::NoTransforms => [right, down],
        Orientation::FlipHorizontal => [-right, down],
        Orientation::Rotate180 => [-right, -down],
        Orientation::FlipVertical => [right, -down],
        Orientation::Rotate90FlipH => [down, right],
        Orientation::Rotate90 => [down, -right],
        Orientation::Rotate270FlipH => [-down, -right],
        Orientation::Rotate270 => [-down, right],
    };
    DAffine2::from_cols(x_axis, y_axis, DVec2::ZERO)
}
