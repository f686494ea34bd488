//! Panoramas, read as environments.

use std::path::Path;

use scumble_scene::Environment;
use scumble_scene::internal::methods::*;

use crate::confinement::Input;
use crate::error::{Error, Result};
use crate::files::Disk;
use crate::images;
use crate::options::Options;

/// Reads an equirectangular image as an environment, with the default [`Options`].
///
/// # Errors
///
/// If the file cannot be read, is no image, or is past a limit.
pub fn load_environment(path: impl AsRef<Path>) -> Result<Environment, Error> {
    Options::new().load_environment(path)
}

impl Options {
    /// Reads an equirectangular image as an environment: Radiance `.hdr`, OpenEXR, or any other format of texture.
    ///
    /// # Errors
    ///
    /// If the file cannot be read, is no image, or is past a limit.
    pub fn load_environment(&self, path: impl AsRef<Path>) -> Result<Environment, Error> {
        let path = path.as_ref();
        let disk = Disk::new(self, &[Input { path, bytes: None }]);
        disk.and_then(|disk| read(&disk, path)).map_err(|fault| fault.into_error(path))
    }
}

pub(crate) fn read(disk: &Disk, path: &Path) -> Result<Environment> {
    let (stamp, image) = (disk.stamp(path), images::read(disk, path)?);
    disk.budget.spend_on_image(image.size, 16)?;
    let environment = Environment::panorama(image)?;
    _ = stamp.map(|stamp| environment.image().0.file.set(stamp));
    Ok(environment)
}
