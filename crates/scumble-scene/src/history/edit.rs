//! The edits that a history records, and what takes each back.

use std::collections::BTreeSet;
use std::mem::{Discriminant, discriminant};

use crate::color::Color;
use crate::color_map::ColorMap;
use crate::error::Result;
use crate::handle::{MaterialId, MeshId, NodeId, TextureId};
use crate::marks::Vertices;
use crate::material::Material;
use crate::mesh::{Mesh, MeshVertices};
use crate::metadata::Metadata;
use crate::node::{Content, Instance, Overrides, Payload, Properties};
use crate::scene::{SavedInstances, Scene, Shelved};
use crate::sdf::Effects;
use crate::skin::Skin;
use crate::texture::Texture;
use crate::transform::Transform;
use crate::vector::{Clip, Painter};

/// A change to one thing in a scene. To add a node or an instance, see [`History::add`](super::History::add).
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Edit {
    /// Sets a node's transform.
    Transform(NodeId, Transform),
    /// Shows or hides a node.
    Visible(NodeId, bool),
    /// Enables or disables a node.
    Enabled(NodeId, bool),
    /// Sets all of a node's properties.
    Properties(NodeId, Properties),
    /// Changes what a node is.
    Content(NodeId, Content),
    /// [`Scene::set_color_map`].
    ColorMap(NodeId, Option<Box<ColorMap>>),
    /// Sets a node's morph weights.
    MorphWeights(NodeId, Vec<f32>),
    /// Replaces a material.
    Material(MaterialId, Box<Material>),
    /// Names a node, or takes its name away.
    Name(NodeId, Option<String>),
    /// [`Scene::set_metadata`].
    Metadata(NodeId, Metadata),
    /// Sets a node's tint.
    Tint(NodeId, Color),
    /// Sets a node's payload.
    Payload(NodeId, Payload),
    /// Sets what a node overrides in its subtree.
    Overrides(NodeId, Overrides),
    /// Sets a node's effects.
    Effects(NodeId, Box<Effects>),
    /// Gives a node a skin, or takes it away.
    Skin(NodeId, Option<Skin>),
    /// Makes a node a painter group, or undoes that.
    Painter(NodeId, Option<Painter>),
    /// Clips a node, or undoes that.
    Clip(NodeId, Option<Clip>),
    /// Makes a node the last child of another, or the last top-level node. An undo puts it back among its old siblings.
    Parent(NodeId, Option<NodeId>),
    /// Removes a node and its subtree. An undo brings them back in their place and under their handles, so their meshes
    /// and materials are in use for as long as the history has the step.
    Remove(NodeId),
    /// Replaces all of a node's instances. With `None` it shows its content once.
    Instances(NodeId, Option<Vec<Instance>>),
    /// Changes the instance with an index or, with `None`, removes it.
    Instance(NodeId, u32, Option<Instance>),
    /// Adds points to a node's cloud.
    AppendPoints(NodeId, Box<Vertices>),
    /// Replaces a mesh.
    Mesh(MeshId, Box<Mesh>),
    /// Overwrites a mesh's vertices, from the one with this index on.
    Vertices(MeshId, usize, Box<MeshVertices>),
    /// Replaces a texture.
    Texture(TextureId, Box<Texture>),
    /// Overwrites the rectangle of a texture whose top left texel is this.
    Texels(TextureId, [u32; 2], Box<Texture>),
    /// Sets the scene's time.
    Time(f64),
}

/// An edit, or what takes one back and cannot be asked for from outside.
#[derive(Debug, Clone)]
pub(super) enum Action {
    Edit(Edit),
    /// With its parent, and the sibling after it.
    Place(NodeId, Option<NodeId>, Option<NodeId>),
    Restore(Shelved),
    /// The contents and materials of a subtree, as they were before it got a colour map.
    Coloring(NodeId, Vec<Action>),
    Instances(NodeId, Option<SavedInstances>),
    /// Its joints may have been removed.
    Skin(NodeId, Option<Skin>),
}

/// What an edit sets.
pub(super) type Subject = (Discriminant<Edit>, u32, u32);

impl Action {
    /// `None` if it does not set one thing whole, so that a later one of its kind could not be left out of a step.
    pub(super) fn subject(&self) -> Option<Subject> {
        let edit = match self {
            Self::Edit(edit) => edit,
            Self::Coloring(node, _) => &Edit::ColorMap(*node, None),
            _ => return None,
        };
        let (index, instance) = match *edit {
            Edit::Transform(node, _) | Edit::Visible(node, _) | Edit::Enabled(node, _) => (node.index(), 0),
            Edit::Properties(node, _) | Edit::Content(node, _) | Edit::MorphWeights(node, _) => (node.index(), 0),
            Edit::Name(node, _) | Edit::Tint(node, _) | Edit::Payload(node, _) => (node.index(), 0),
            Edit::Overrides(node, _) | Edit::Effects(node, _) => (node.index(), 0),
            Edit::Painter(node, _) | Edit::Clip(node, _) | Edit::Metadata(node, _) => (node.index(), 0),
            Edit::ColorMap(node, _) => (node.index(), 0),
            Edit::Instance(node, index, Some(_)) => (node.index(), index),
            Edit::Material(id, _) => (id.index(), 0),
            Edit::Mesh(id, _) => (id.index(), 0),
            Edit::Texture(id, _) => (id.index(), 0),
            Edit::Time(_) => (0, 0),
            _ => return None,
        };
        Some((discriminant(edit), index, instance))
    }

    /// The action that sets the same thing to what it is now. A removal has none.
    fn current(&self, scene: &Scene) -> Result<Option<Self>> {
        let place = |node| Ok(Some(Self::Place(node, scene.parent(node)?, scene.next_sibling(node)?)));
        let instances = |node| Ok(Some(Self::Instances(node, scene.saved_instances(node)?)));
        let edit = match *self {
            Self::Restore(_) | Self::Edit(Edit::Remove(_)) => return Ok(None),
            Self::Place(node, ..) | Self::Edit(Edit::Parent(node, _)) => return place(node),
            Self::Instances(node, _) | Self::Edit(Edit::Instances(node, _)) => return instances(node),
            Self::Skin(node, _) | Self::Edit(Edit::Skin(node, _)) => {
                return Ok(Some(Self::Skin(node, scene.skin(node)?.cloned())));
            }
            Self::Coloring(top, _) | Self::Edit(Edit::ColorMap(top, _)) => {
                let (mut all, mut materials) = (Vec::new(), BTreeSet::new());
                for node in scene.subtree(top)? {
                    let content = scene.content(node)?;
                    materials.extend(content.parts().iter().map(|part| part.material));
                    all.extend(content.is_drawable().then(|| Self::Edit(Edit::Content(node, content.clone()))));
                }
                if let Self::Coloring(_, own) = self {
                    materials
                        .extend(own.iter().filter_map(|it| {
                            if let Self::Edit(Edit::Material(id, _)) = it { Some(*id) } else { None }
                        }));
                }
                for id in materials {
                    all.push(Self::Edit(Edit::Material(id, scene.material(id)?.clone().into())));
                }
                return Ok(Some(Self::Coloring(top, all)));
            }
            Self::Edit(Edit::Instance(node, ..)) if scene.instance_count(node)?.is_none() => return instances(node),
            Self::Edit(Edit::Instance(node, index, _)) => Edit::Instance(node, index, scene.instance(node, index).ok()),
            Self::Edit(Edit::Transform(node, _)) => Edit::Transform(node, scene.transform(node)?),
            Self::Edit(Edit::Visible(node, _)) => Edit::Visible(node, scene.properties(node)?.visible),
            Self::Edit(Edit::Enabled(node, _)) => Edit::Enabled(node, scene.properties(node)?.enabled),
            Self::Edit(Edit::Properties(node, _)) => Edit::Properties(node, *scene.properties(node)?),
            Self::Edit(Edit::Content(node, _) | Edit::AppendPoints(node, _)) => {
                Edit::Content(node, scene.content(node)?.clone())
            }
            Self::Edit(Edit::MorphWeights(node, _)) => Edit::MorphWeights(node, scene.morph_weights(node)?.to_vec()),
            Self::Edit(Edit::Name(node, _)) => Edit::Name(node, scene.name(node)?.map(String::from)),
            Self::Edit(Edit::Metadata(node, _)) => Edit::Metadata(node, scene.metadata(node)?.clone()),
            Self::Edit(Edit::Tint(node, _)) => Edit::Tint(node, scene.tint(node)?),
            Self::Edit(Edit::Payload(node, _)) => Edit::Payload(node, scene.payload(node)?),
            Self::Edit(Edit::Overrides(node, _)) => Edit::Overrides(node, scene.overrides(node)?),
            Self::Edit(Edit::Effects(node, _)) => Edit::Effects(node, Box::new(*scene.effects(node)?)),
            Self::Edit(Edit::Painter(node, _)) => Edit::Painter(node, scene.painter(node)?),
            Self::Edit(Edit::Clip(node, _)) => Edit::Clip(node, scene.clip(node)?.cloned()),
            Self::Edit(Edit::Material(id, _)) => Edit::Material(id, Box::new(scene.material(id)?.clone())),
            Self::Edit(Edit::Mesh(id, _)) => Edit::Mesh(id, Box::new(scene.mesh(id)?.clone())),
            Self::Edit(Edit::Texture(id, _)) => Edit::Texture(id, Box::new(scene.texture(id)?.clone())),
            Self::Edit(Edit::Vertices(id, first, ref new)) => {
                Edit::Vertices(id, first, Box::new(scene.vertices(id, first..first.saturating_add(new.count()))?))
            }
            Self::Edit(Edit::Texels(id, corner, ref new)) => {
                Edit::Texels(id, corner, Box::new(scene.texture(id)?.crop(corner, new.size)?))
            }
            Self::Edit(Edit::Time(_)) => Edit::Time(scene.time()),
        };
        Ok(Some(Self::Edit(edit)))
    }

    /// Whether two set one thing to one value.
    fn repeats(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Edit(a), Self::Edit(b)) => a == b,
            (Self::Place(_, parent, next), Self::Place(_, other, other_next)) => (parent, next) == (other, other_next),
            (Self::Instances(_, a), Self::Instances(_, b)) => a == b,
            (Self::Skin(_, a), Self::Skin(_, b)) => a == b,
            (Self::Coloring(_, a), Self::Coloring(_, b)) => {
                a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a.repeats(b))
            }
            _ => false,
        }
    }

    /// Whether it would change anything.
    pub(super) fn has_effect(&self, scene: &Scene) -> bool {
        self.current(scene).is_ok_and(|now| now.is_none_or(|now| !now.repeats(self)))
    }

    /// Returns the action that takes this one back.
    pub(super) fn apply(self, scene: &mut Scene) -> Result<Self> {
        let old = match (self.current(scene)?, &self) {
            (Some(old), _) if old.repeats(&self) => return Ok(old),
            (Some(old), _) => old,
            (None, Self::Restore(shelved)) => {
                return scene.unshelve(shelved).map(|()| Self::Edit(Edit::Remove(shelved.node)));
            }
            (None, &Self::Edit(Edit::Remove(node))) => return scene.shelve(node).map(Self::Restore),
            (None, _) => unreachable!("only a removal and its reverse have no current value"),
        };
        match self {
            Self::Edit(edit) => edit.apply(scene),
            Self::Place(node, parent, next) => scene.move_before(node, parent, next),
            Self::Instances(node, saved) => scene.restore_instances(node, saved),
            Self::Skin(node, skin) => scene.reskin(node, skin),
            Self::Restore(shelved) => scene.unshelve(&shelved),
            Self::Coloring(_, all) => all.into_iter().try_for_each(|action| action.apply(scene).map(drop)),
        }
        .map(|()| old)
    }
}

impl Edit {
    fn apply(self, scene: &mut Scene) -> Result<()> {
        match self {
            Self::Transform(node, transform) => scene.set_transform(node, transform),
            Self::Visible(node, visible) => scene.set_visible(node, visible),
            Self::Enabled(node, enabled) => scene.set_enabled(node, enabled),
            Self::Properties(node, new) => scene.update_properties(node, |properties| *properties = new),
            Self::Content(node, content) => scene.set_content(node, content),
            Self::ColorMap(node, map) => scene.set_color_map(node, map.map(|map| *map)),
            Self::MorphWeights(node, weights) => scene.set_morph_weights(node, &weights),
            Self::Material(id, material) => scene.replace_material(id, *material).map(drop),
            Self::Name(node, name) => scene.rename(node, name),
            Self::Metadata(node, metadata) => scene.set_metadata(node, metadata),
            Self::Tint(node, tint) => scene.set_tint(node, tint),
            Self::Payload(node, payload) => scene.set_payload(node, payload),
            Self::Overrides(node, overrides) => scene.set_overrides(node, overrides),
            Self::Effects(node, new) => scene.update_effects(node, |effects| *effects = *new),
            Self::Skin(node, skin) => scene.set_skin(node, skin),
            Self::Painter(node, painter) => scene.set_painter(node, painter),
            Self::Clip(node, clip) => scene.set_clip(node, clip),
            Self::Parent(node, parent) => scene.set_parent(node, parent),
            Self::Remove(node) => scene.remove(node),
            Self::Instances(node, Some(instances)) => scene.set_instances(node, &instances),
            Self::Instances(node, None) => scene.clear_instances(node),
            Self::Instance(node, index, instance) => scene.put_instance(node, index, instance),
            Self::AppendPoints(node, vertices) => scene.append_points(node, *vertices),
            Self::Mesh(id, mesh) => scene.replace_mesh(id, *mesh).map(drop),
            Self::Vertices(id, first, vertices) => scene.write_vertices(id, first, &vertices),
            Self::Texture(id, texture) => scene.replace_texture(id, *texture).map(drop),
            Self::Texels(id, corner, texels) => scene.write_texture(id, corner, &texels),
            Self::Time(seconds) => scene.set_time(seconds),
        }
    }
}
