//! Finds an OBJ file's material libraries, and in them the material that each name means.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use scumble_scene::{AlphaMode, MaterialId, Mesh, Topology};

use super::material::Converter;
use super::mtl::{self, Source};
use super::outline::Outline;
use crate::error::{ErrorKind, Result, Within};
use crate::importer::Importer;
use crate::paths::stem;
use crate::plain::parts::{default_material, is_translucent};
use crate::plain::text::{self, listed, quoted, readings};
use crate::references::Folder;

const ROLE: &str = "material library";

/// The materials that an OBJ file uses.
pub(super) struct Materials {
    /// For each name in the outline, if a library defines it.
    named: Vec<Option<MaterialId>>,
    /// For the faces of a file that has no `usemtl`.
    implied: Option<MaterialId>,
    variants: HashMap<Variant, MaterialId>,
}

/// A material, or the default one, as it suits the vertex colours of a mesh.
#[derive(PartialEq, Eq, Hash)]
struct Variant {
    material: Option<MaterialId>,
    has_colors: bool,
    is_translucent: bool,
}

impl Materials {
    pub fn read(importer: &mut Importer<'_>, path: &Path, outline: &Outline) -> Result<Self> {
        let libraries = Libraries::read(importer, path, outline)?;
        let names = &outline.materials.values;
        let index = Index::of(&libraries.sources);
        let named: Vec<_> = names.iter().map(|name| index.find(name)).collect();
        for (name, _) in names.iter().zip(&named).filter(|(_, found)| found.is_none() && libraries.are_complete) {
            let name = text::name(name);
            // Programs write these for faces that have no material.
            if !["(null)", "none", "default"].iter().any(|known| known.eq_ignore_ascii_case(name)) {
                importer.warn(path, format_args!("material {} is in none of its material libraries", quoted(name)));
            }
        }
        let mut elements = outline.groups.iter().flat_map(|group| &group.elements);
        let has_bare_faces = names.is_empty() && elements.any(|element| element.topology == Topology::Triangles);
        let implied = if has_bare_faces { libraries.only_material(importer, path) } else { None };

        let mut used: Vec<_> = named.iter().flatten().copied().chain(implied).collect();
        let mut seen = HashSet::new();
        used.retain(|&source| seen.insert(source));
        importer.decode_ahead(used.iter().flat_map(|&source| {
            let Source { library, definition } = &libraries.sources[source];
            definition.maps.values().map(|map| (&**library, map.file.as_str()))
        }));
        let mut converter = Converter::default();
        let mut added = HashMap::new();
        for source in used {
            let material = converter.convert(importer, &libraries.sources[source])?;
            added.insert(source, importer.add_material(material)?);
        }
        let id = |source: Option<usize>| source.map(|source| added[&source]);
        Ok(Self { named: named.into_iter().map(id).collect(), implied: id(implied), variants: HashMap::new() })
    }

    /// The material of this number in the outline, or else the default for the mesh.
    pub fn get(&mut self, importer: &mut Importer<'_>, number: Option<u32>, mesh: &Mesh) -> Result<MaterialId> {
        let material = number.map_or(self.implied, |number| self.named[number as usize]);
        let variant = Variant { material, has_colors: !mesh.colors.is_empty(), is_translucent: is_translucent(mesh) };
        if let Some(&known) = self.variants.get(&variant) {
            return Ok(known);
        }
        let id = match material {
            Some(id) if !variant.is_translucent => id,
            Some(id) => importer.add_material(importer.scene().material(id)?.clone().alpha_mode(AlphaMode::Blend))?,
            None => importer.add_material(default_material(mesh))?,
        };
        self.variants.insert(variant, id);
        Ok(id)
    }
}

struct Libraries {
    sources: Vec<Source>,
    /// Whether all could be read. If not, a warning has said why materials are missing.
    are_complete: bool,
}

impl Libraries {
    fn read(importer: &mut Importer<'_>, path: &Path, outline: &Outline) -> Result<Self> {
        let folder = importer.disk.folder_of(path);
        let mut names: Vec<_> = outline.libraries.values.iter().flat_map(|line| library_names(folder, line)).collect();
        // A model and its library are often renamed together, and some programs write no `mtllib`.
        let namesake = format!("{}.mtl", stem(path));
        let is_absent = |name: &&str| folder.find(ROLE, name).is_err_and(|fault| fault.kind == ErrorKind::NotFound);
        let needs_library = !names.is_empty() || !outline.materials.values.is_empty();
        if needs_library && names.iter().all(is_absent) && folder.find(ROLE, &namesake).is_ok() {
            if let Some(name) = names.first() {
                importer.warn(path, format_args!("{ROLE} {} not found; {namesake:?} is read instead", quoted(name)));
            }
            names = vec![&namesake];
        }

        let mut libraries = Self { sources: Vec::new(), are_complete: true };
        let mut opened = HashSet::new();
        for name in names {
            match libraries.add(importer, folder, name, &mut opened) {
                Ok(()) => {}
                Err(fault) if fault.kind.ends_import() => return Err(fault),
                Err(fault) => {
                    importer.warn_of(path, fault, "its materials are left out");
                    libraries.are_complete = false;
                }
            }
        }
        Ok(libraries)
    }

    fn add(
        &mut self,
        importer: &mut Importer<'_>,
        folder: Folder<'_>,
        name: &str,
        opened: &mut HashSet<PathBuf>,
    ) -> Result<()> {
        let library = folder.find(ROLE, name)?;
        if opened.insert(importer.disk.identity(&library)) {
            let file = importer.disk.read(&library).within(|| format!("{ROLE} {name:?}"))?;
            self.sources.extend(mtl::read(importer, &library, &file));
        }
        Ok(())
    }

    /// The material for a file that names none. Scanners write one, and no `usemtl`.
    fn only_material(&self, importer: &mut Importer<'_>, path: &Path) -> Option<usize> {
        if self.sources.len() > 1 {
            let names: Vec<_> = self.sources.iter().map(|source| text::name(&source.definition.name)).collect();
            importer
                .warn(path, format_args!("it has no \"usemtl\" to choose among {}, so none is used", listed(&names)));
        }
        (self.sources.len() == 1).then_some(0)
    }
}

/// The files that an `mtllib` names. Spaces should separate them, but more often they are part of one name.
fn library_names<'a>(folder: Folder<'_>, line: &'a str) -> Vec<&'a str> {
    if let Some(whole) = readings(line).into_iter().find(|name| folder.find(ROLE, name).is_ok()) {
        return vec![whole];
    }
    let [.., mut rest] = readings(line);
    let mut names = Vec::new();
    let mut after = rest;
    while !after.is_empty() {
        let word;
        (word, after) = text::keyword(after);
        if after.is_empty() || word.trim_end_matches(['"', '\'']).to_ascii_lowercase().ends_with(".mtl") {
            names.push(rest[..rest.len() - after.len()].trim_end());
            rest = after;
        }
    }
    names
}

/// Finds a material by its name as it is written, or else by ever looser readings of it.
struct Index([HashMap<String, usize>; 3]);

impl Index {
    fn of(sources: &[Source]) -> Self {
        let mut index = Self(Default::default());
        for (n, source) in sources.iter().enumerate() {
            for (map, key) in index.0.iter_mut().zip(Self::keys(&source.definition.name)) {
                map.insert(key, n);
            }
        }
        index
    }

    fn find(&self, name: &str) -> Option<usize> {
        self.0.iter().zip(Self::keys(name)).find_map(|(map, key)| map.get(&key).copied())
    }

    fn keys(name: &str) -> [String; 3] {
        let [whole, uncommented, shortest] = readings(name);
        // Programs turn spaces into underscores in one file and not the other.
        let words: Vec<_> = shortest.trim_matches(['"', '\'']).split_whitespace().collect();
        [whole.to_owned(), uncommented.to_owned(), words.join("_").to_lowercase()]
    }
}
