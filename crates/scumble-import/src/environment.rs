//! Panoramas, read as environments.

use std::path::Path;

use scumble_scene::Environment;

use crate::error::{Error, Result};
use crate::options::{Budget, Options};
use crate::{files, images};

/// Reads an equirectangular image as an environment, with the default [`Options`].
pub fn load_environment(path: impl AsRef<Path>) -> Result<Environment, Error> {
    Options::new().load_environment(path)
}

impl Options {
    /// Reads an equirectangular image as an environment: Radiance `.hdr`, OpenEXR, or any other format of texture.
    pub fn load_environment(&self, path: impl AsRef<Path>) -> Result<Environment, Error> {
        let path = path.as_ref();
        read(path, &Budget::new(self.max_bytes, "bytes")).map_err(|fault| fault.into_error(path))
    }
}

pub(crate) fn read(path: &Path, bytes: &Budget) -> Result<Environment> {
    let image = images::decode(&files::read(path, bytes)?, path.to_str(), bytes)?;
    bytes.spend_on::<[f32; 4]>(image.size[0] as usize * image.size[1] as usize)?;
    Ok(Environment::panorama(image)?)
}
