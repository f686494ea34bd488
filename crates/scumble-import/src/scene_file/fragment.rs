//! Single objects of the scene file, read into a scene that exists. Bindings pass their keyword arguments this way, and so
//! have every key of the format, with its defaults and its checks.

use std::path::Path;

use scumble_scene::{
    Content, Edges, Edit, History, Material, MaterialId, MeshId, Node, NodeId, Projection, Scene, TextureId, View,
};
use serde::de::DeserializeOwned;

use super::camera::CameraKeys;
use super::files::ChoiceValue;
use super::media::VolumeKeys;
use super::node::NodeKeys;
use super::source::Source;
use super::switch::switched;
use super::values::{Part, TextOr};
use super::view::ViewKeys;
use super::{Lists, Reader, color_map, tree};
use crate::choice::Choice;
use crate::error::{Error, Fault, Result, Warning, ensure};
use crate::imported::Imported;
use crate::importer;

/// An object's text, with what it names by offset or by number.
#[derive(Debug, Default)]
pub struct Fragment {
    /// The JSON.
    pub text: String,
    /// What stands for the binary file.
    pub binary: Vec<u8>,
    /// What stands for the list of textures.
    pub textures: Vec<TextureId>,
    /// And of materials.
    pub materials: Vec<MaterialId>,
    /// And of meshes.
    pub meshes: Vec<MeshId>,
}

type Outcome<T> = Result<(T, Vec<Warning>), Error>;

fn nameless(fault: Fault) -> Error {
    fault.into_error(Path::new(""))
}

impl Fragment {
    /// Adds a node, which has neither children nor a file.
    pub fn add_node(self, scene: &mut Scene, parent: Option<NodeId>) -> Outcome<NodeId> {
        self.read(scene, |reader, text| {
            let keys = lone_node(reader, text)?;
            let (node, edges) = (reader.node(&keys)?, switched::<_, Edges>(keys.edges));
            let scene = reader.importer.scene_mut();
            let id = match parent {
                Some(parent) => scene.add_child(parent, node)?,
                None => scene.add(node)?,
            };
            edges.map_or(Ok(()), |edges| scene.add_edges(id, edges)).inspect_err(|_| drop(scene.remove(id)))?;
            Ok(id)
        })
    }

    /// Replaces the values of a node that the keys name, as one of a file's `changes` does.
    pub fn change_node(self, scene: &mut Scene, id: NodeId) -> Outcome<()> {
        self.read(scene, |reader, text| {
            let mut keys = lone_node(reader, text)?;
            keys.node = Some(ChoiceValue(Choice::Index(0)));
            let given = reader.node(&keys)?;
            let part: Part<'_, NodeKeys<'_>> = reader.source.read(text)?;
            let change = reader.change(0, part, &keys)?;
            let scene = reader.importer.scene_mut();
            let old = scene.node(id)?;
            let new = change.apply(&given, old.clone());
            History::new().apply(scene, edits(id, old, new))?;
            Ok(switched::<_, Edges>(keys.edges).map_or(Ok(()), |edges| scene.add_edges(id, edges))?)
        })
    }

    /// Replaces the values of a subtree's colour map that the keys name, or gives it one.
    pub fn change_color_map(self, scene: &mut Scene, id: NodeId) -> Outcome<()> {
        self.read(scene, |reader, text| {
            let (keys, scene) = (reader.source.read(text)?, reader.importer.scene_mut());
            let map = color_map::changed(scene.color_map(id)?, TextOr::Long(keys))?;
            Ok(scene.set_color_map(id, map)?)
        })
    }

    /// Replaces those settings of each volume in a subtree that the keys name.
    pub fn change_volumes(self, scene: &mut Scene, id: NodeId) -> Outcome<()> {
        self.read(scene, |reader, text| {
            let (scene, mut edits) = (reader.importer.scene_mut(), Vec::new());
            for node in scene.subtree(id)? {
                if let Content::Volume(volume) = scene.content(node)? {
                    let keys: VolumeKeys = reader.source.read(text)?;
                    edits.push(Edit::Content(node, keys.changed((**volume).clone())?.into()));
                }
            }
            ensure!(!edits.is_empty(), "the node has no volume");
            Ok(History::new().apply(scene, edits)?)
        })
    }

    /// Adds a mesh, or puts it in the place of one.
    pub fn put_mesh(self, scene: &mut Scene, replaced: Option<MeshId>) -> Outcome<MeshId> {
        self.read(scene, |reader, text| match (reader.source.read(text)?, replaced) {
            (TextOr::Long(keys), Some(id)) => {
                let mesh = reader.own_mesh(keys)?;
                Ok(reader.importer.scene_mut().replace_mesh(id, mesh).map(|_| id)?)
            }
            (value, _) => reader.listed_mesh(value),
        })
    }

    /// Adds a material, or replaces the values of one that the keys name.
    pub fn put_material(self, scene: &mut Scene, changed: Option<MaterialId>) -> Outcome<MaterialId> {
        self.read(scene, |reader, text| {
            let old = changed.map(|id| reader.importer.scene().material(id).cloned()).transpose()?;
            let material = reader.changed_material(old.unwrap_or_else(Material::default), reader.source.read(text)?)?;
            let scene = reader.importer.scene_mut();
            Ok(match changed {
                Some(id) => scene.replace_material(id, material).map(|_| id)?,
                None => scene.add_material(material)?,
            })
        })
    }

    fn read<T>(
        self,
        scene: &mut Scene,
        action: impl for<'a> FnOnce(&mut Reader<'a, '_>, &'a str) -> Result<T>,
    ) -> Outcome<T> {
        let Self { text, binary, textures, materials, meshes } = self;
        let (source, up) = (Source::new(&text).map_err(nameless)?, scene.up());
        let listed =
            Lists { textures: textures.into_iter().map(Some).collect(), materials, meshes, shapes: Vec::new() };
        let outcome = importer::without_files(scene, |importer| {
            let mut reader = Reader::new(importer, Path::new(""), &source, up);
            (reader.binary, reader.listed) = (Some(binary), listed);
            action(&mut reader, &text)
        });
        outcome.map_err(nameless)
    }
}

fn lone_node<'a>(reader: &Reader<'a, '_>, text: &'a str) -> Result<NodeKeys<'a>> {
    let keys: NodeKeys<'a> = reader.source.read(text)?;
    let is_linked = keys.id.is_some() || keys.skin.is_some() || keys.node.is_some() || keys.removed.is_some();
    let has_subtree = keys.file.is_some() || !keys.children.is_empty() || !keys.adopts.is_empty();
    ensure!(!is_linked && !has_subtree, "keys that name files or other nodes belong in a scene file");
    tree::check_fileless(&keys).map(|()| keys)
}

/// What turns one node into another.
fn edits(id: NodeId, old: Node, new: Node) -> Vec<Edit> {
    let mut edits = Vec::new();
    macro_rules! compare {
        ($($field:ident => $edit:ident),*) => {$(
            edits.extend((old.$field != new.$field).then(|| Edit::$edit(id, new.$field)));
        )*};
    }
    compare!(name => Name, transform => Transform, properties => Properties, tint => Tint, payload => Payload);
    compare!(overrides => Overrides, painter => Painter, clip => Clip, metadata => Metadata, instances => Instances);
    compare!(content => Content, morph_weights => MorphWeights);
    edits.extend((old.effects != new.effects).then(|| Edit::Effects(id, new.effects.unwrap_or_default())));
    edits
}

fn alone<K: DeserializeOwned, T>(text: &str, convert: impl FnOnce(K) -> Result<T>) -> Result<T, Error> {
    Source::new(text).and_then(|source| source.read(text)).and_then(convert).map_err(nameless)
}

/// Reads the lens of a camera.
pub fn lens(text: &str) -> Result<Projection, Error> {
    alone(text, |keys: CameraKeys| keys.lens())
}

/// Replaces the settings of a view that the keys name, but for those that name nodes.
pub fn change_view(view: View, text: &str) -> Result<View, Error> {
    alone(text, |keys: ViewKeys| keys.changed(view))
}

/// The settings that a file has, and whether its view is metered.
pub fn settings_of(file: &Imported) -> (Option<View>, bool) {
    (file.settings.clone(), file.is_metered || file.settings.is_none())
}
