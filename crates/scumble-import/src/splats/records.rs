//! `.splat` files: 32 bytes for each splat, and no header.

use std::path::Path;

use glam::{DVec3, Vec3};
use scumble_scene::Splat;

use super::{Decoded, w_last};
use crate::error::{ErrorKind, Fault, Result, ensure};
use crate::importer::Importer;
use crate::model::Model;

pub(crate) fn read(importer: &mut Importer<'_>, path: &Path, file: &[u8]) -> Result<Model> {
    ensure!(!file.starts_with(b"ply\n") && !file.starts_with(b"ply\r"), "it is a PLY file; its name must end in .ply");
    let (records, []) = file.as_chunks::<32>() else {
        let cause = format!("the file is cut short: its {} bytes are no whole number of 32-byte splats", file.len());
        return Err(Fault::new(ErrorKind::Truncated, cause));
    };
    let splat = |index: usize| {
        let words: [[u8; 4]; 8] = bytemuck::cast(records[index]);
        let vector = |first: usize| Vec3::from([0, 1, 2].map(|axis| f32::from_le_bytes(words[first + axis])));
        let [red, green, blue, opacity] = words[6].map(|byte| f32::from(byte) / 255.0);
        let rotation = w_last(words[7].map(|byte| (f32::from(byte) - 128.0) / 128.0));
        Splat { position: vector(0), scale: vector(3), rotation, color: Vec3::new(red, green, blue), opacity }
    };
    let decoded = Decoded::new(importer.budget, (records.len(), splat), (0, |_, _| Vec3::ZERO))?;
    Ok(decoded.into_model(importer, path, DVec3::ZERO))
}
