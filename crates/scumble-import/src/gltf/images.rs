//! The images that a glTF file's materials use.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet, HashSet};

use rayon::prelude::*;
use scumble_scene::TextureId;

use super::document::Document;
use super::schema::{Int, label};
use crate::error::{Fault, Result, Within};
use crate::images;
use crate::importer::Importer;

/// Decodes the images in parallel. One that is missing or damaged gives `None`.
pub(super) fn read(
    importer: &mut Importer<'_>,
    document: &Document<'_>,
    used: BTreeSet<Int>,
) -> Result<BTreeMap<Int, Option<TextureId>>> {
    let decode = |index: Int| -> Result<_> {
        let image = &document.json.images[index.0];
        let name = image.uri.clone().filter(|uri| !uri.starts_with("data:")).or_else(|| image.name.clone());
        let label = || label("image", index.0, &name);
        let file = match (image.buffer_view, &image.uri) {
            // A broken buffer is the whole file's fault, so only this error is fatal.
            (Some(view), _) => Ok(Cow::Borrowed(document.view(view).within(label)?.0)),
            (None, Some(uri)) => document.folder.read_uri("image", uri).map(Cow::Owned),
            (None, None) => Err(Fault::invalid(format_args!("{} has no URI and no buffer view", label()))),
        };
        let mut texture = file.and_then(|file| images::decode(&file, name.as_deref(), document.budget).within(label));
        texture.iter_mut().for_each(|texture| texture.name.clone_from(&name));
        Ok(texture)
    };
    // An image in a file that has been read before, for this file or another, is not read again.
    let path = |index: Int| {
        let image = &document.json.images[index.0];
        let uri = image.uri.as_ref().filter(|uri| image.buffer_view.is_none() && !uri.starts_with("data:"))?;
        Some(document.folder.disk.identity(&document.folder.find_uri("image", uri).ok()?))
    };
    let (used, mut seen): (Vec<_>, _) = (used.into_iter().map(|index| (index, path(index))).collect(), HashSet::new());
    let mut is_new = |path| !importer.images.added.contains_key(path) && seen.insert(path);
    let new: Vec<_> = used.iter().filter(|(_, path)| path.as_ref().is_none_or(&mut is_new)).collect();
    let decoded: Vec<_> = new.par_iter().map(|(index, _)| decode(*index)).collect();

    let mut textures = BTreeMap::new();
    for ((index, path), image) in new.into_iter().zip(decoded) {
        let id = importer.add_texture(document.path, image?)?;
        textures.insert(*index, id);
        importer.images.added.extend(path.clone().map(|path| (path, id)));
    }
    textures.extend(used.iter().filter_map(|(index, path)| Some((*index, importer.images.added[path.as_ref()?]))));
    Ok(textures)
}
