//! The state of writing one scene file: its lists of assets, and the files that it names.

use std::collections::HashMap;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use scumble_scene::internal::FileStamp;
use scumble_scene::internal::methods::*;
use scumble_scene::{Font, MaterialId, MeshId, Scene, TextureId};

use super::binary::Binary;
use super::folder::Folder;
use super::json::{Json, Keys, Spell};
use super::plan::{self, Plan};
use crate::choice::Choice;
use crate::error::Result;
use crate::export::subject::Subject;
use crate::origins::{self, Borrowed, Source};
use crate::reading::Reading;
use crate::scene_file::Degrees;

pub(super) struct Writer<'a> {
    pub scene: &'a Scene,
    pub folder: Folder,
    pub binary: Binary<'a>,
    pub pristine: Pristine<'a>,
    pub borrowed: Vec<&'a Borrowed>,
    /// The text of the shapes that were read, by the address of their programs.
    pub shape_texts: HashMap<usize, &'a str>,
    pub textures: List<TextureId>,
    pub materials: List<MaterialId>,
    pub meshes: List<MeshId>,
    /// By the address of their programs.
    pub shapes: List<usize>,
    /// The name of each mesh that is built in.
    pub built_in: FxHashMap<MeshId, Option<&'static str>>,
    /// The value of `file` for each source, by its address.
    files: HashMap<usize, Json>,
}

/// The assets that are as a file has them, with that file and their places in it.
#[derive(Default)]
pub(super) struct Pristine<'a> {
    pub textures: FxHashMap<TextureId, Origin<'a>>,
    pub materials: FxHashMap<MaterialId, Origin<'a>>,
    pub meshes: FxHashMap<MeshId, Origin<'a>>,
}

pub(super) type Origin<'a> = (&'a Source, usize);

/// One of the lists at the top of the file.
pub(super) struct List<K> {
    pub entries: Vec<Json>,
    places: FxHashMap<K, usize>,
    shared: HashMap<Json, usize>,
}

impl<K: Eq + std::hash::Hash> List<K> {
    fn new() -> Self {
        Self { entries: Vec::new(), places: FxHashMap::default(), shared: HashMap::new() }
    }

    pub fn place(&self, key: &K) -> Option<usize> {
        self.places.get(key).copied()
    }

    pub fn add(&mut self, key: K, entry: Json) -> usize {
        self.places.insert(key, self.entries.len());
        self.entries.push(entry);
        self.entries.len() - 1
    }

    /// For an entry that is read as the same thing wherever it stands.
    pub fn share(&mut self, key: K, entry: Json) -> usize {
        if let Some(&place) = self.shared.get(&entry) {
            self.places.insert(key, place);
            return place;
        }
        self.shared.insert(entry.clone(), self.entries.len());
        self.add(key, entry)
    }
}

impl<'a> Pristine<'a> {
    fn new(scene: &Scene, plan: &Plan<'a>) -> Self {
        let (mut all, mut seen) = (Self::default(), std::collections::HashSet::new());
        for original in plan.uses.iter().map(|used| &used.original).filter(|it| seen.insert(Arc::as_ptr(it))) {
            let source = &*original.source;
            for (index, &(id, stamp)) in original.textures.iter().enumerate() {
                if origins::texture_stamp(scene, id) == Some(stamp) {
                    all.textures.entry(id).or_insert((source, index));
                }
            }
            for (index, (id, material)) in original.materials.iter().enumerate() {
                let has_its_textures = material.textures.values().all(|used| all.textures.contains_key(&used.texture));
                if has_its_textures && scene.material(*id).is_ok_and(|now| now == material) {
                    all.materials.entry(*id).or_insert((source, index));
                }
            }
            for (index, &(id, stamp)) in original.meshes.iter().enumerate() {
                if origins::mesh_stamp(scene, id) == Some(stamp) {
                    all.meshes.entry(id).or_insert((source, index));
                }
            }
        }
        all
    }
}

impl<'a> Writer<'a> {
    pub fn new(subject: &Subject<'a>, plan: &Plan<'a>, folder: Folder) -> Self {
        let borrowed = Vec::from_iter(subject.imports.iter().flat_map(|file| &file.origins.borrowed));
        let shapes = borrowed.iter().flat_map(|borrowed| &borrowed.shapes);
        Self {
            scene: subject.scene,
            folder,
            binary: Binary::default(),
            pristine: Pristine::new(subject.scene, plan),
            shape_texts: shapes.map(|(sdf, text)| (sdf.ops().as_ptr().addr(), text.as_str())).collect(),
            borrowed,
            textures: List::new(),
            materials: List::new(),
            meshes: List::new(),
            shapes: List::new(),
            built_in: FxHashMap::default(),
            files: HashMap::new(),
        }
    }

    /// The name of a file that something was read from, if it can still be read from there.
    pub fn name_of(&mut self, file: Option<&FileStamp>) -> Result<Option<String>> {
        let file = file.filter(|file| self.folder.can_name(file));
        file.map(|file| self.folder.name(&file.path)).transpose()
    }

    pub fn file(&mut self, source: &'a Source) -> Result<Json> {
        let address = std::ptr::from_ref(source).addr();
        if let Some(value) = self.files.get(&address) {
            return Ok(value.clone());
        }
        let names = self.folder.names(plan::files_of(source))?;
        let (reading, mut keys) = (&source.reading, Keys::default());
        for (key, choice) in [("scene", &reading.scene), ("variant", &reading.variant)] {
            keys.put(key, choice.as_ref().map(spell_choice));
        }
        let default = Reading::default();
        keys.put(
            "crease_angle",
            (reading.crease_angle != default.crease_angle).then(|| Degrees::of(reading.crease_angle)),
        );
        keys.put_unless("collision", reading.collision, false);
        let links = plan::links_of(source, names.are_together).into_iter().flatten();
        keys.put("links", links.fold(Keys::default(), |keys, (from, to)| keys.with(from, &names.of[to])).any());
        keys.put_list("fonts", self.fonts(&reading.fonts)?);
        let path = &names.of[&source.file.path];
        let value = if keys.is_empty() {
            path.spell()
        } else {
            let mut all = Keys::default().with("path", path);
            all.append(keys);
            all.spell()
        };
        Ok(self.files.entry(address).or_insert(value).clone())
    }

    /// An entry of a list that stands for an asset of a file.
    pub fn taken_from(&mut self, (source, index): Origin<'a>) -> Result<Json> {
        let from = Keys::default().with("file", self.file(source)?).with("index", index);
        Ok(Keys::default().with("from", from).spell())
    }

    pub fn fonts(&mut self, fonts: &'a [Font]) -> Result<Vec<Json>> {
        let mut spell = |font: &'a Font| {
            let read = self.borrowed.iter().flat_map(|borrowed| &borrowed.fonts).find(|(known, _)| known == font);
            let name = self.name_of(read.map(|(_, file)| file))?;
            Ok(name.map_or_else(|| self.binary.bytes(font.as_ref()), |name| name.spell()))
        };
        fonts.iter().map(&mut spell).collect()
    }
}

pub(super) fn spell_choice(choice: &Choice) -> Json {
    match choice {
        Choice::Index(index) => index.spell(),
        Choice::Text(name) => name.spell(),
    }
}
