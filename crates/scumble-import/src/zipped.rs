//! A ZIP archive that holds a model with its files.

use std::collections::HashMap;
use std::io::{self, Cursor};
use std::path::{Component, Path};
use std::sync::Arc;

use zip::ZipArchive;

use crate::archive;
use crate::error::{ErrorKind, Fault, Result};
use crate::importer::Importer;
use crate::main_files;
use crate::model::{Included, Model, Role};
use crate::origins::Stance;
use crate::supply::{Files, Supply};

struct Zipped {
    zip: ZipArchive<Cursor<Arc<[u8]>>>,
    entries: HashMap<String, usize>,
}

impl Files for Zipped {
    fn size(&self, name: &str) -> Option<u64> {
        Some(self.zip.clone().by_index_raw(*self.entries.get(name)?).ok()?.size())
    }

    fn read(&self, name: &str) -> io::Result<Vec<u8>> {
        let mut zip = self.zip.clone();
        let entry = zip.by_index(*self.entries.get(name).ok_or(io::ErrorKind::NotFound)?).map_err(io::Error::other)?;
        archive::unpack(entry.size(), entry)
    }

    fn names(&self) -> Vec<String> {
        self.entries.keys().cloned().collect()
    }
}

/// An entry's name as [`Files`] has it, without the `/` or `./` that some programs begin with. `None` for a folder, and for what
/// lies outside.
fn file_name(entry: &str) -> Option<String> {
    let path = entry.replace('\\', "/");
    let parts = Path::new(&path).components().filter_map(|part| match part {
        Component::Normal(name) => Some(name.to_str()),
        Component::ParentDir => Some(None),
        _ => None,
    });
    Some(parts.collect::<Option<Vec<_>>>()?.join("/")).filter(|_| !path.ends_with('/'))
}

/// `extensions` are those of the files that may be its main ones.
pub(crate) fn read(importer: &mut Importer<'_>, path: &Path, file: &[u8], extensions: &[&str]) -> Result<Model> {
    let zip = archive::open_zip(Arc::<[u8]>::from(file), "its name says it")?;
    let entries =
        zip.file_names().enumerate().filter_map(|(index, name)| Some((file_name(&name.ok()?)?, index))).collect();
    let zipped = Zipped { zip, entries };
    // Its JSON is read to find the main file, before any of it is asked for by name.
    let json = zipped.entries.keys().filter(|name| name.to_lowercase().ends_with(".json"));
    importer.budget.spend(json.filter_map(|name| zipped.size(name)).fold(0, u64::saturating_add))?;
    let mains = main_files::among(&zipped, extensions);
    if mains.is_empty() {
        return Err(Fault::new(ErrorKind::UnknownFormat, "the archive holds no file that can be opened"));
    }
    let (disk, reading) = (importer.disk, importer.reading.clone());
    let outer = disk.confinement.mount(Some(Supply::new(path, Arc::new(zipped))));
    let models = mains.iter().map(|name| importer.model(&path.join(name), reading.clone())).collect::<Result<Vec<_>>>();
    disk.confinement.mount(outer);
    let models = models?;
    let mut model = Model::new(path);
    let first = &models[0];
    (model.up, model.upright, model.metres_per_unit) = (first.up, first.upright, first.metres_per_unit);
    (model.scenes, model.variants) = (first.scenes.clone(), first.variants.clone());
    for (name, inner) in mains.iter().zip(models) {
        let stance = Stance { told: None, world: model.up.unwrap_or(importer.told_up()) };
        let (swaps, joints, targets) = Default::default();
        let included = Included { model: inner, stance, swaps, has_clips: true, joints, targets };
        model.add_as(None, scumble_scene::Node::empty().named(name), Role::Holder(included.into()));
    }
    Ok(model)
}
