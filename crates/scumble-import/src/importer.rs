//! One import from start to end: read each file once into a [`Model`], place the top one, and undo it all on failure.

use std::collections::{HashMap, HashSet};
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use scumble_scene::{Material, MaterialId, Mesh, MeshId, Node, NodeId, Scene, Texture, TextureId};

use crate::error::{Error, ErrorKind, Fault, Result, Warning};
use crate::imported::Imported;
use crate::model::Model;
use crate::options::{Budget, Options};
use crate::{files, formats};

/// How deep files may include one another. Reading and placing recurse once for each.
const MAX_INCLUDE_DEPTH: usize = 64;

/// What readers share while one file, and those that it includes, are read.
pub(crate) struct Importer<'a> {
    pub options: &'a Options,
    pub bytes: &'a Budget,
    /// The built-in meshes in use, by name, so that every file shares them and they batch.
    pub shapes: HashMap<&'static str, MeshId>,
    scene: &'a mut Scene,
    added: Added,
    /// By canonical path; `None` while the file is being read.
    models: HashMap<PathBuf, Option<Rc<Model>>>,
    depth: usize,
    warnings: Vec<Warning>,
    warned: HashSet<Warning>,
}

/// What to take out of the scene again if the import fails.
#[derive(Default)]
struct Added {
    root: Option<NodeId>,
    meshes: Vec<MeshId>,
    materials: Vec<MaterialId>,
    textures: Vec<TextureId>,
}

pub(crate) fn import(
    scene: &mut Scene,
    options: &Options,
    path: &Path,
    file: Option<&[u8]>,
) -> Result<Imported, Error> {
    let mut importer = Importer {
        options,
        bytes: &Budget::new(options.max_bytes, "bytes"),
        shapes: HashMap::new(),
        scene,
        added: Added::default(),
        models: HashMap::new(),
        depth: 0,
        warnings: Vec::new(),
        warned: HashSet::new(),
    };
    importer.run(path, file).map_err(|fault| {
        importer.undo();
        fault.into_error(path)
    })
}

impl Importer<'_> {
    fn run(&mut self, path: &Path, file: Option<&[u8]>) -> Result<Imported> {
        let model = match file {
            Some(file) => Rc::new(self.parse(path, file)?),
            None => self.model(path)?,
        };
        Budget::new(self.options.max_nodes, "nodes").spend(model.node_count())?;
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let root = *self.added.root.insert(self.scene.add(Node::empty().named(name))?);
        let mut imported = model.import(self.scene, root)?;
        imported.warnings = std::mem::take(&mut self.warnings);
        Ok(imported)
    }

    fn undo(&mut self) {
        // In this order nothing is still in use when its turn comes, so no removal can fail.
        let Added { root, meshes, materials, textures } = std::mem::take(&mut self.added);
        root.into_iter().for_each(|root| drop(self.scene.remove(root)));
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
        let model = files::read(path, self.bytes).and_then(|file| self.parse(path, &file));
        let model = Rc::new(model.map_err(|fault| fault.in_file(path))?);
        self.models.insert(key, Some(model.clone()));
        Ok(model)
    }

    fn parse(&mut self, path: &Path, file: &[u8]) -> Result<Model> {
        self.depth += 1;
        let model = formats::reader(path, file)?(self, path, file)?;
        self.depth -= 1;
        Ok(model)
    }

    /// Whether the file being read is the one that the caller named.
    pub fn is_top(&self) -> bool {
        self.depth == 1
    }

    /// Notes a warning, unless it has been given already.
    pub fn warn(&mut self, file: &Path, message: impl Display) {
        let warning = Warning::new(file, message);
        if self.warned.insert(warning.clone()) {
            self.warnings.push(warning);
        }
    }

    pub fn add_mesh(&mut self, mesh: Mesh) -> Result<MeshId> {
        Ok(*self.added.meshes.push_mut(self.scene.add_mesh(mesh)?))
    }

    pub fn add_material(&mut self, material: Material) -> Result<MaterialId> {
        Ok(*self.added.materials.push_mut(self.scene.add_material(material)?))
    }

    /// Adds an image that was read. One that could not be is a warning: a model is more use bare than not at all.
    pub fn add_texture(&mut self, file: &Path, image: Result<Texture>) -> Result<Option<TextureId>> {
        match image {
            Ok(texture) => Ok(Some(*self.added.textures.push_mut(self.scene.add_texture(texture)?))),
            Err(fault) if fault.kind == ErrorKind::Limit => Err(fault),
            Err(fault) => {
                self.warn(file, format_args!("{fault}; it is left out"));
                Ok(None)
            }
        }
    }
}
