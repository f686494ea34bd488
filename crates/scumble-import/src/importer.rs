//! One import from start to end: read each file once into a [`Model`], place the top one, and undo it all on failure.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};
use std::fmt::Display;
use std::hash::BuildHasher;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use bytemuck::cast_slice;
use rustc_hash::FxBuildHasher;
use scumble_scene::internal::FileStamp;
use scumble_scene::internal::methods::*;
use scumble_scene::{
    Edges, Font, Material, MaterialId, Mesh, MeshId, Node, NodeId, Scene, Texture, TextureId, TextureRef, UpAxis,
};

use crate::confinement::Input;
use crate::error::{Error, ErrorKind, Fault, Result, Warning};
use crate::files::{self, Disk, Trail};
use crate::imported::Imported;
use crate::limits::Budget;
use crate::model::{Model, Placing};
use crate::options::Options;
use crate::origins::{Source, Stance};
use crate::reading::Reading;

/// How deep files may include one another. Reading and placing recurse once for each.
const MAX_INCLUDE_DEPTH: usize = 64;
/// In how many ways one file may be read.
const MAX_READINGS: usize = 256;
/// In bytes.
const MAX_MESH_NAME: usize = 1024;

/// Reads the bytes of one format.
pub(crate) type Reader = fn(&mut Importer<'_>, &Path, &[u8]) -> Result<Model>;

/// Chooses the reader for a file. The importer is given one, as readers call back into it for the files that they include.
type ChooseReader = fn(&Path, &[u8]) -> Result<Reader>;

/// What readers share while one file, and those that it includes, are read.
pub(crate) struct Importer<'a> {
    options: &'a Options,
    /// How the file at hand is to be read.
    pub reading: Reading,
    pub disk: &'a Disk,
    pub budget: &'a Budget,
    pub images: ImageFiles,
    /// By canonical path.
    pub fonts: HashMap<PathBuf, Font>,
    /// Those that the scene gets once all has been read.
    pub fallback_fonts: Vec<Font>,
    scene: &'a mut Scene,
    choose_reader: ChooseReader,
    /// The meshes that have been added, by a hash of their contents.
    meshes: HashMap<u64, MeshId>,
    /// The materials that something may have taken the place of wherever they were used.
    pub replaced_materials: Vec<MaterialId>,
    added: Added,
    /// The placed nodes that are to show their edges.
    edges: Vec<(NodeId, Edges)>,
    /// By canonical path, each way that a file has been read.
    models: HashMap<PathBuf, Vec<(Reading, Rc<Model>)>>,
    /// The canonical paths of the files that are being read.
    unfinished: HashSet<PathBuf>,
    depth: usize,
    /// Whether the file being read has had a vertex colour replaced.
    has_bad_colors: bool,
    warnings: Vec<Warning>,
    warned: HashSet<Warning>,
}

/// Image files, by canonical path.
#[derive(Default)]
pub(crate) struct ImageFiles {
    /// Those that have been added to the scene, or have had their warning.
    pub added: HashMap<PathBuf, Option<TextureId>>,
    /// Those that were decoded ahead of their use.
    pub decoded: HashMap<PathBuf, Result<Texture>>,
    /// The textures that were read for the sake of others, and may not be needed themselves.
    pub ingredients: Vec<TextureId>,
}

/// What to take out of the scene again if the import fails.
#[derive(Default)]
struct Added {
    roots: Vec<NodeId>,
    meshes: Vec<MeshId>,
    materials: Vec<MaterialId>,
    textures: Vec<TextureId>,
}

pub(crate) fn import(
    scene: &mut Scene,
    options: &Options,
    inputs: &[Input<'_>],
    choose_reader: ChooseReader,
) -> Result<Vec<Imported>, Error> {
    let Some(&Input { path: first, .. }) = inputs.first() else { return Ok(Vec::new()) };
    let disk = &Disk::new(options, inputs).map_err(|fault| fault.into_error(first))?;
    let (up, time) = (scene.up(), scene.time());
    let mut importer = Importer::new(scene, options, disk, choose_reader);
    let run = |(index, &input)| importer.run(index, input).map_err(|fault| fault.into_error(input.path));
    let imported: Result<Vec<_>, _> = inputs.iter().enumerate().map(run).collect();
    // Last of all, because what it adds to the scene is not undone.
    let imported = imported.and_then(|all| importer.add_edges().map(|()| all).map_err(|fault| fault.into_error(first)));
    match imported {
        Ok(_) => {
            importer.remove_ingredients();
            importer.fallback_fonts.into_iter().for_each(|font| importer.scene.add_fallback_font(font));
        }
        Err(_) => {
            importer.undo();
            importer.scene.set_up(up);
            _ = importer.scene.set_time(time);
        }
    }
    imported
}

/// Runs a reader that has no file, and may open none. What it adds to the scene is taken out again if it fails.
pub(crate) fn without_files<T>(
    scene: &mut Scene,
    read: impl FnOnce(&mut Importer<'_>) -> Result<T>,
) -> Result<(T, Vec<Warning>)> {
    // The limits guard against files, and this is the host's own data.
    let options = Options::new().max_bytes(u64::MAX).max_nodes(u64::MAX).max_sdf_nodes(usize::MAX);
    let disk = Disk::new(&options, &[])?;
    let mut importer = Importer::new(scene, &options, &disk, |_, _| Err(Fault::invalid("no file can be read here")));
    let outcome = read(&mut importer).inspect_err(|_| importer.undo())?;
    Ok((outcome, importer.warnings))
}

impl<'a> Importer<'a> {
    fn new(scene: &'a mut Scene, options: &'a Options, disk: &'a Disk, choose_reader: ChooseReader) -> Self {
        Self {
            options,
            disk,
            budget: &disk.budget,
            edges: Vec::new(),
            images: ImageFiles::default(),
            fonts: HashMap::new(),
            fallback_fonts: options.reading.fonts.clone(),
            scene,
            choose_reader,
            meshes: HashMap::new(),
            reading: Reading::default(),
            replaced_materials: Vec::new(),
            unfinished: HashSet::new(),
            added: Added::default(),
            models: HashMap::new(),
            depth: 0,
            has_bad_colors: false,
            warnings: Vec::new(),
            warned: HashSet::new(),
        }
    }

    fn run(&mut self, index: usize, Input { path, bytes }: Input<'_>) -> Result<Imported> {
        // What a file holds depends on which of its references may be read.
        if self.disk.confinement.enter(index) {
            self.models.clear();
        }
        let reading = if index == 0 { self.options.reading.clone() } else { self.options.reading.for_other_files() };
        let model = match bytes {
            Some(file) => {
                self.budget.note_file(file.len() as u64);
                Rc::new(self.parse(path, file, reading, None)?)
            }
            None => self.model(path, reading)?,
        };
        if index == 0 {
            if let Some(up) = model.up.filter(|_| self.options.adopt_up) {
                self.scene.set_up(up);
            }
            model.time.map_or(Ok(()), |time| self.scene.set_time(time))?;
        }
        self.budget.spend_nodes(model.node_count())?;
        self.budget.spend(model.copied_bytes())?;
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let root = *self.added.roots.push_mut(self.scene.add(Node::empty().named(name))?);
        let stance = Stance { told: self.options.up, world: self.scene.up() };
        let mut imported = Placing::import((self.scene, self.budget), &model, root, stance, &mut self.edges)?;
        imported.files = self.disk.take_opened();
        imported.warnings.splice(..0, std::mem::take(&mut self.warnings));
        Ok(imported)
    }

    /// A choice that the file's reader did not heed is an error too.
    fn check_choices(&self, model: &Model) -> Result<()> {
        let Reading { scene, variant, .. } = &self.reading;
        scene.iter().try_for_each(|scene| scene.among("scene", model.scenes.iter().map(Option::as_deref)).map(drop))?;
        let variants = || model.variants.iter().map(|name| Some(name.as_str()));
        variant.iter().try_for_each(|variant| variant.among("variant", variants()).map(drop))
    }

    fn add_edges(&mut self) -> Result<()> {
        let mut distinct = HashSet::new();
        for &(node, edges) in &self.edges {
            for part in self.scene.content(node)?.parts() {
                if distinct.insert((part.mesh, edges.angle.to_bits())) {
                    self.budget.spend_on::<[u32; 2]>(self.scene.mesh(part.mesh)?.indices.len())?;
                }
            }
        }
        Ok(self.scene.add_edges_to(&self.edges)?)
    }

    fn remove_ingredients(&mut self) {
        // The scene keeps one that something else shows as it is.
        self.replaced_materials.drain(..).for_each(|material| drop(self.scene.remove_material(material)));
        self.images.ingredients.drain(..).for_each(|texture| drop(self.scene.remove_texture(texture)));
    }

    fn undo(&mut self) {
        // In this order nothing is still in use when its turn comes, so no removal can fail.
        let Added { roots, meshes, materials, textures } = std::mem::take(&mut self.added);
        roots.into_iter().for_each(|root| drop(self.scene.remove(root)));
        meshes.into_iter().for_each(|mesh| drop(self.scene.remove_mesh(mesh)));
        materials.into_iter().for_each(|material| drop(self.scene.remove_material(material)));
        textures.into_iter().for_each(|texture| drop(self.scene.remove_texture(texture)));
    }

    /// The model in a file, which is read only the first time that it is asked for in one way.
    pub fn model(&mut self, path: &Path, reading: Reading) -> Result<Rc<Model>> {
        let key = self.disk.identity(path);
        let ways = self.models.get(&key).map_or(&[][..], Vec::as_slice);
        let known = ways.iter().find(|(way, _)| *way == reading).map(|(_, model)| model.clone());
        if self.depth + known.as_ref().map_or(0, |model| model.include_depth()) > MAX_INCLUDE_DEPTH {
            let cause = format!("files include one another more than {MAX_INCLUDE_DEPTH} deep");
            return Err(Fault::new(ErrorKind::Limit, cause));
        }
        if known.is_none() && ways.len() == MAX_READINGS {
            let cause = format!("{} is read with more than {MAX_READINGS} different settings", path.display());
            return Err(Fault::new(ErrorKind::Limit, cause));
        }
        let model = match known {
            Some(model) => model,
            None if !self.unfinished.insert(key.clone()) => {
                let cause = format!("{} includes itself, which makes a cycle", path.display());
                return Err(Fault::new(ErrorKind::Cycle, cause));
            }
            None => {
                let stamp = self.disk.stamp(path);
                let model = self.disk.read(path).and_then(|file| self.parse(path, &file, reading.clone(), stamp));
                let model = Rc::new(model.map_err(|fault| fault.in_file(path))?);
                self.unfinished.remove(&key);
                self.models.entry(key).or_default().push((reading, model.clone()));
                model
            }
        };
        if self.depth > 0 {
            self.disk.trail().followed.extend(model.source.iter().flat_map(|source| &source.references).cloned());
        }
        Ok(model)
    }

    fn parse(&mut self, path: &Path, file: &[u8], reading: Reading, stamp: Option<FileStamp>) -> Result<Model> {
        let trail = Trail { links: reading.links.clone(), ..Trail::default() };
        let outer_trail = std::mem::replace(&mut *self.disk.trail(), trail);
        let outer_reading = std::mem::replace(&mut self.reading, reading);
        let outer_colors = std::mem::take(&mut self.has_bad_colors);
        self.depth += 1;
        let read = (self.choose_reader)(path, file)?;
        let model = read(self, path, file);
        // A reader that was cancelled may have stopped short, with any result.
        let mut model = self.budget.spend(0).and(model)?;
        self.check_choices(&model)?;
        self.depth -= 1;
        if std::mem::replace(&mut self.has_bad_colors, outer_colors) {
            self.warn(path, "some vertex colours are not finite; those numbers count as 1");
        }
        let reading = std::mem::replace(&mut self.reading, outer_reading);
        let references = std::mem::replace(&mut *self.disk.trail(), outer_trail).followed;
        model.source = stamp.map(|file| Arc::new(Source { file, reading, references }));
        Ok(model)
    }

    /// Whether the file being read is one that a scene file names.
    pub fn is_included(&self) -> bool {
        self.depth > 1
    }

    /// The axis of a file that has none of its own.
    pub fn told_up(&self) -> UpAxis {
        self.options.up.unwrap_or(self.scene.up())
    }

    pub fn scene(&self) -> &Scene {
        self.scene
    }

    /// For a reader that has no model to place.
    pub fn scene_mut(&mut self) -> &mut Scene {
        self.scene
    }

    /// A file's text, with a warning if some of it is lost.
    pub fn text<'f>(&mut self, path: &Path, file: &'f [u8]) -> Cow<'f, str> {
        let text = files::text(file);
        files::encoding_warning(&text).into_iter().for_each(|warning| self.warn(path, warning));
        text
    }

    /// Notes a warning, unless it has been given already.
    pub fn warn(&mut self, file: &Path, message: impl Display) {
        self.note(Warning::new(file, message));
    }

    /// Warns of a fault that the import goes on after. `outcome` says what comes of it, such as "it is left out".
    pub fn warn_of(&mut self, file: &Path, fault: Fault, outcome: &str) {
        self.note(fault.into_warning(file, outcome));
    }

    fn note(&mut self, warning: Warning) {
        if self.warned.insert(warning.clone()) {
            self.warnings.push(warning);
        }
    }

    /// Adds a mesh, unless an earlier one differs from it in name alone. Nodes that share a mesh share a draw.
    pub fn add_mesh(&mut self, mut mesh: Mesh) -> Result<MeshId> {
        // Each part of an object repeats the object's name.
        if let Some(name) = &mut mesh.name {
            name.truncate(name.floor_char_boundary(MAX_MESH_NAME));
            name.shrink_to_fit();
        }
        for channel in mesh.colors.as_flattened_mut().iter_mut().filter(|channel| !channel.is_finite()) {
            (*channel, self.has_bad_colors) = (1.0, true);
        }
        let [vectors, uvs]: [[&[u8]; 2]; 2] =
            [[&mesh.positions, &mesh.normals].map(|v| cast_slice(v)), mesh.uvs.each_ref().map(|v| cast_slice(v))];
        let hash = FxBuildHasher.hash_one((vectors, uvs, &mesh.indices, cast_slice::<_, u8>(&mesh.colors)));
        if let Some(&id) = self.meshes.get(&hash) {
            let known = self.scene.mesh(id)?;
            let name = std::mem::replace(&mut mesh.name, known.name.clone());
            if mesh == *known {
                return Ok(id);
            }
            mesh.name = name;
        }
        let id = self.add_distinct_mesh(mesh)?;
        self.meshes.insert(hash, id);
        Ok(id)
    }

    /// Adds a mesh that is to stay apart from any like it.
    pub fn add_distinct_mesh(&mut self, mesh: Mesh) -> Result<MeshId> {
        Ok(*self.added.meshes.push_mut(self.scene.add_mesh(mesh)?))
    }

    pub fn add_material(&mut self, material: Material) -> Result<MaterialId> {
        Ok(*self.added.materials.push_mut(self.scene.add_material(material)?))
    }

    /// Adds a texture that was made from others.
    pub fn add_baked(&mut self, texture: Texture, ingredients: &[Option<TextureRef>]) -> Result<TextureId> {
        self.images.ingredients.extend(ingredients.iter().flatten().map(|used| used.texture));
        Ok(*self.added.textures.push_mut(self.scene.add_texture(texture)?))
    }

    /// Adds an image that was read. One that could not be is a warning: a model is more use bare than not at all.
    pub fn add_texture(&mut self, file: &Path, image: Result<Texture>) -> Result<Option<TextureId>> {
        match image {
            Ok(texture) => Ok(Some(*self.added.textures.push_mut(self.scene.add_texture(texture)?))),
            Err(fault) if fault.kind.ends_import() => Err(fault),
            Err(fault) => {
                self.warn_of(file, fault, "it is left out");
                Ok(None)
            }
        }
    }
}
