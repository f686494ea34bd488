//! The textures of one import. An image file is decoded once, however many materials and files name it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use scumble_scene::TextureId;

use crate::error::{Result, Within};
use crate::images;
use crate::importer::Importer;

impl Importer<'_> {
    /// Decodes in parallel the images that [`texture`](Self::texture) is about to be asked for.
    pub fn decode_ahead<'a>(&mut self, names: impl IntoIterator<Item = (&'a Path, &'a str)>) {
        let disk = self.disk;
        let found = names.into_iter().filter_map(|(file, name)| self.find_texture(file, name).ok());
        let is_new = |path: &PathBuf| !self.images.added.contains_key(path) && !self.images.decoded.contains_key(path);
        let paths: BTreeSet<_> = found.filter(is_new).collect();
        self.images.decoded.par_extend(paths.into_par_iter().map(|path| (path.clone(), images::read(disk, &path))));
    }

    /// The texture in the image file that `file` calls `name`. One that cannot be read is a warning, and `None`.
    pub fn texture(&mut self, file: &Path, name: &str) -> Result<Option<TextureId>> {
        self.found_texture(file, name, self.find_texture(file, name))
    }

    /// The same for one that has been looked for already. The path is canonical.
    pub fn found_texture(&mut self, file: &Path, name: &str, found: Result<PathBuf>) -> Result<Option<TextureId>> {
        let path = match found {
            Ok(path) => path,
            Err(fault) => return self.add_texture(file, Err(fault)),
        };
        if let Some(&id) = self.images.added.get(&path) {
            return Ok(id);
        }
        let image = self.images.decoded.remove(&path).unwrap_or_else(|| images::read(self.disk, &path));
        let id =
            self.add_texture(file, image.map(|texture| texture.named(name)).within(|| format!("texture {name:?}")))?;
        self.images.added.insert(path, id);
        Ok(id)
    }

    pub fn find_texture(&self, file: &Path, name: &str) -> Result<PathBuf> {
        self.disk.folder_of(file).find_or_beside("texture", name).map(|path| self.disk.identity(&path))
    }
}
