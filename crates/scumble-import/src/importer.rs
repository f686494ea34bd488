//! One import from start to end: read each file once into a [`Model`], place the top one, and undo it all on failure.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};
use std::fmt::Display;
use std::hash::BuildHasher;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use bytemuck::cast_slice;
use rustc_hash::FxBuildHasher;
use scumble_scene::internal::methods::*;
use scumble_scene::{
    Edges, Font, Material, MaterialId, Mesh, MeshId, Node, NodeId, Scene, Texture, TextureId, TextureRef,
};

use crate::confinement::Input;
use crate::error::{Error, ErrorKind, Fault, Result, Warning};
use crate::files::{self, Disk};
use crate::imported::Imported;
use crate::limits::Budget;
use crate::model::Model;
use crate::options::Options;

/// How deep files may include one another. Reading and placing recurse once for each.
const MAX_INCLUDE_DEPTH: usize = 64;
/// In bytes.
const MAX_MESH_NAME: usize = 1024;

/// Reads the bytes of one format.
pub(crate) type Reader = fn(&mut Importer<'_>, &Path, &[u8]) -> Result<Model>;

/// Chooses the reader for a file. The importer is given one, as readers call back into it for the files that they include.
type ChooseReader = fn(&Path, &[u8]) -> Result<Reader>;

/// What readers share while one file, and those that it includes, are read.
pub(crate) struct Importer<'a> {
    pub options: &'a Options,
    pub disk: &'a Disk,
    pub budget: &'a Budget,
    pub images: ImageFiles,
    /// By canonical path.
    pub fonts: HashMap<PathBuf, Font>,
    scene: &'a mut Scene,
    choose_reader: ChooseReader,
    /// The meshes that have been added, by a hash of their contents.
    meshes: HashMap<u64, MeshId>,
    /// Whether the file being imported is the first, to which the choice of scene and variant applies.
    first: bool,
    added: Added,
    /// The placed nodes that are to show their edges.
    edges: Vec<(NodeId, Edges)>,
    /// By canonical path; `None` while the file is being read.
    models: HashMap<PathBuf, Option<Rc<Model>>>,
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
    let up = scene.up();
    let mut importer = Importer {
        options,
        disk,
        budget: &disk.budget,
        edges: Vec::new(),
        images: ImageFiles::default(),
        fonts: HashMap::new(),
        scene,
        choose_reader,
        meshes: HashMap::new(),
        first: true,
        added: Added::default(),
        models: HashMap::new(),
        depth: 0,
        has_bad_colors: false,
        warnings: Vec::new(),
        warned: HashSet::new(),
    };
    let run = |(index, &input)| importer.run(index, input).map_err(|fault| fault.into_error(input.path));
    let imported: Result<Vec<_>, _> = inputs.iter().enumerate().map(run).collect();
    // Last of all, because what it adds to the scene is not undone.
    let imported = imported.and_then(|all| importer.add_edges().map(|()| all).map_err(|fault| fault.into_error(first)));
    match imported {
        Ok(_) => importer.remove_ingredients(),
        Err(_) => {
            importer.undo();
            importer.scene.set_up(up);
        }
    }
    imported
}

impl Importer<'_> {
    fn run(&mut self, index: usize, Input { path, bytes }: Input<'_>) -> Result<Imported> {
        // What a file holds depends on which of its references may be read.
        if self.disk.confinement.enter(index) {
            self.models.clear();
        }
        let model = match bytes {
            Some(file) => {
                self.budget.note_file(file.len() as u64);
                Rc::new(self.parse(path, file)?)
            }
            None => self.model(path)?,
        };
        if std::mem::take(&mut self.first) {
            self.check_choices(&model)?;
            if let Some(up) = model.up.filter(|_| self.options.adopt_up) {
                self.scene.set_up(up);
            }
        }
        self.budget.spend_nodes(model.node_count())?;
        self.budget.spend(model.copied_bytes())?;
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let root = *self.added.roots.push_mut(self.scene.add(Node::empty().named(name))?);
        let mut imported = model.import(self.scene, root, self.options.up, &mut self.edges)?;
        imported.files = self.disk.take_opened();
        imported.warnings = std::mem::take(&mut self.warnings);
        Ok(imported)
    }

    /// A choice that the file's reader did not heed is an error too.
    fn check_choices(&mut self, model: &Model) -> Result<()> {
        let Options { scene, variant, .. } = self.options;
        scene.iter().try_for_each(|scene| scene.among("scene", model.scenes.iter().map(Option::as_deref)).map(drop))?;
        let variants = || model.variants.iter().map(|name| Some(name.as_str()));
        variant.iter().try_for_each(|variant| variant.among("variant", variants()).map(drop))?;
        // A later use of the same file gets its defaults.
        if scene.is_some() || variant.is_some() {
            self.models.clear();
        }
        Ok(())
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

    /// The model in a file, which is read only the first time that it is asked for.
    pub fn model(&mut self, path: &Path) -> Result<Rc<Model>> {
        let key = files::identity(path);
        let known = self.models.get(&key).cloned();
        let height = known.iter().flatten().map(|model| model.include_depth()).sum::<usize>();
        if self.depth + height > MAX_INCLUDE_DEPTH {
            let cause = format!("files include one another more than {MAX_INCLUDE_DEPTH} deep");
            return Err(Fault::new(ErrorKind::Limit, cause));
        }
        if let Some(model) = known {
            let cycle = || format!("{} includes itself, which makes a cycle", path.display());
            return model.ok_or_else(|| Fault::new(ErrorKind::Cycle, cycle()));
        }
        self.models.insert(key.clone(), None);
        let model = self.disk.read(path).and_then(|file| self.parse(path, &file));
        let model = Rc::new(model.map_err(|fault| fault.in_file(path))?);
        self.models.insert(key, Some(model.clone()));
        Ok(model)
    }

    fn parse(&mut self, path: &Path, file: &[u8]) -> Result<Model> {
        self.depth += 1;
        let of_includer = std::mem::take(&mut self.has_bad_colors);
        let read = (self.choose_reader)(path, file)?;
        let model = read(self, path, file)?;
        if std::mem::replace(&mut self.has_bad_colors, of_includer) {
            self.warn(path, "some vertex colours are not finite; those numbers count as 1");
        }
        self.depth -= 1;
        Ok(model)
    }

    /// Whether the file being read is the first that the caller named.
    pub fn is_top(&self) -> bool {
        self.first && self.depth == 1
    }

    /// Whether the file being read is one that a scene file names.
    pub fn is_included(&self) -> bool {
        self.depth > 1
    }

    pub fn scene(&self) -> &Scene {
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
        let id = *self.added.meshes.push_mut(self.scene.add_mesh(mesh)?);
        self.meshes.insert(hash, id);
        Ok(id)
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
