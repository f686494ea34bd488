//! Image files, read as textures.

use std::path::Path;

use scumble_scene::Texture;

use crate::confinement::Input;
use crate::error::{Error, Result};
use crate::files::Disk;
use crate::images;
use crate::options::Options;

/// Reads an image as a texture, with the default [`Options`].
///
/// # Errors
///
/// If the file cannot be read, is no image, or is past a limit.
pub fn load_texture(path: impl AsRef<Path>) -> Result<Texture, Error> {
    Options::new().load_texture(path)
}

impl Options {
    /// Reads an image in any format that a model's textures can have. The texture gets the file's name.
    ///
    /// # Errors
    ///
    /// If the file cannot be read, is no image, or is past a limit.
    pub fn load_texture(&self, path: impl AsRef<Path>) -> Result<Texture, Error> {
        let path = path.as_ref();
        let disk = Disk::new(self, &[Input { path, bytes: None }]);
        let texture = disk.and_then(|disk| images::read(&disk, path)).map_err(|fault| fault.into_error(path))?;
        Ok(texture.named(path.file_name().unwrap_or_default().to_string_lossy()))
    }
}
