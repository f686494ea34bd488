//! Reading and changing what a node is and how it is drawn.

use super::{CHUNK, Look, Scene};
use crate::color::Color;
use crate::error::{Error, Result};
use crate::handle::{MaterialId, NodeId};
use crate::node::check_tint;
use crate::node::{Content, Payload, Properties};
use crate::vector::Stance;

/// All that the render list depends on of a path or text.
fn sheet_stance(content: &Content) -> Option<Stance> {
    match content {
        Content::Path(_) => Some(Stance::default()),
        Content::Text(text) => Some(text.stance()),
        _ => None,
    }
}

impl Scene {
    /// A node's name.
    pub fn name(&self, node: NodeId) -> Result<Option<&str>> {
        Ok(self.slots.names.get(self.slots.resolve(node)?).as_deref())
    }

    /// The names of a node's ancestors and then its own, for those that have one. It looks at most 64 levels up.
    pub fn name_path(&self, node: NodeId) -> Result<Vec<&str>> {
        let lineage = self.slots.lineage(self.slots.resolve(node)?).take(65);
        let mut names: Vec<&str> = lineage.filter_map(|slot| self.slots.names.get(slot).as_deref()).collect();
        names.reverse();
        Ok(names)
    }

    /// Names a node.
    pub fn set_name(&mut self, node: NodeId, name: impl Into<String>) -> Result<()> {
        self.slots.names.set(self.slots.resolve(node)?, Some(name.into().into()));
        self.clock += 1;
        Ok(())
    }

    /// What a node is.
    pub fn content(&self, node: NodeId) -> Result<&Content> {
        Ok(&self.slots.contents[self.slots.resolve(node)? as usize])
    }

    /// Changes what a node is. Replacing one light or camera with another leaves the scene's structure as it is, and so
    /// does replacing lines, points, a sprite or particles with others that are drawn in the same state, or a path or
    /// text with one that faces and is sized the same way.
    pub fn set_content(&mut self, node: NodeId, content: impl Into<Content>) -> Result<()> {
        let (slot, content) = (self.slots.resolve(node)?, content.into());
        self.check_content(&content, self.name(node)?)?;
        crate::node::check_effects(self.effects_at(slot), &content, self.name(node)?)?;
        let stamp = match (&self.slots.contents[slot as usize], &content) {
            (Content::Light(_), Content::Light(_)) | (Content::Camera(_), Content::Camera(_)) => self.tick(),
            (old, new) if new.mark_layers().is_some_and(|layers| old.mark_layers() == Some(layers)) => {
                self.marks_stamp = self.tick();
                self.marks_stamp
            }
            (old, new) if old == new => return Ok(()),
            (old, new) if sheet_stance(new).is_some_and(|stance| sheet_stance(old) == Some(stance)) => {
                self.art_stamp = self.tick();
                self.art_stamp
            }
            (Content::Sdf(old), Content::Sdf(new)) if old.has_items_of(new) => self.tick(),
            _ => self.restructure(),
        };
        self.count_users(&content, 1);
        let old = std::mem::replace(&mut self.slots.contents[slot as usize], content);
        self.count_users(&old, -1);
        self.note_reshaped(slot, stamp);
        Ok(())
    }

    /// Draws all of a node's own meshes in this material. Its [edges](Self::add_edges) keep theirs.
    pub fn set_material(&mut self, node: NodeId, material: MaterialId) -> Result<()> {
        self.material(material)?;
        let mut content = self.content(node)?.clone();
        match &mut content {
            Content::Mesh(part) => part.material = material,
            Content::Parts(parts) => {
                for part in parts.iter_mut().filter(|part| !self.is_edges(part)) {
                    part.material = material;
                }
            }
            Content::Sdf(shape) => shape.material = material,
            _ => return Err(Error::invalid("node", self.name(node)?, "it shows nothing that has a material")),
        }
        self.set_content(node, content)
    }

    /// Whether, where and in what order a node is drawn, as set on the node itself.
    pub fn properties(&self, node: NodeId) -> Result<&Properties> {
        Ok(self.slots.properties.get(self.slots.resolve(node)?))
    }

    /// Changes a node's properties.
    ///
    /// ```
    /// # let mut scene = scumble_scene::Scene::new();
    /// # let node = scene.add(scumble_scene::Node::empty())?;
    /// scene.update_properties(node, |properties| properties.render_layer = Some(1))?;
    /// # Ok::<(), scumble_scene::Error>(())
    /// ```
    pub fn update_properties(&mut self, node: NodeId, update: impl FnOnce(&mut Properties)) -> Result<()> {
        self.edit_properties(self.slots.resolve(node)?, update);
        Ok(())
    }

    /// Shows or hides a node and its subtree.
    pub fn set_visible(&mut self, node: NodeId, visible: bool) -> Result<()> {
        self.update_properties(node, |properties| properties.visible = visible)
    }

    /// Enables or disables a node and its subtree.
    pub fn set_enabled(&mut self, node: NodeId, enabled: bool) -> Result<()> {
        self.update_properties(node, |properties| properties.enabled = enabled)
    }

    /// The colour that multiplies a node's own materials.
    pub fn tint(&self, node: NodeId) -> Result<Color> {
        Ok(self.slots.looks.get(self.slots.resolve(node)?).tint)
    }

    /// Multiplies the colour of a node's own materials, without breaking a batch.
    pub fn set_tint(&mut self, node: NodeId, tint: impl Into<Color>) -> Result<()> {
        let (slot, tint) = (self.slots.resolve(node)?, tint.into());
        check_tint(tint, self.name(node)?)?;
        self.edit_look(slot, Look { tint, ..*self.slots.looks.get(slot) });
        Ok(())
    }

    /// The bytes that go to the GPU with a node.
    pub fn payload(&self, node: NodeId) -> Result<Payload> {
        Ok(self.slots.looks.get(self.slots.resolve(node)?).payload)
    }

    /// Sets the bytes that go to the GPU with a node.
    pub fn set_payload(&mut self, node: NodeId, payload: Payload) -> Result<()> {
        let slot = self.slots.resolve(node)?;
        self.edit_look(slot, Look { payload, ..*self.slots.looks.get(slot) });
        Ok(())
    }

    /// What a slot shows: an instance has its owner's content.
    #[inline]
    pub(crate) fn content_at(&self, slot: u32) -> &Content {
        &self.slots.contents[self.slots.owner(slot).unwrap_or(slot) as usize]
    }

    /// A slot's look as it is drawn: an instance's tint includes its owner's.
    pub(crate) fn look(&self, slot: u32) -> Look {
        let look = *self.slots.looks.get(slot);
        match self.slots.owner(slot) {
            Some(owner) => Look { tint: look.tint * self.slots.looks.get(owner).tint, ..look },
            None => look,
        }
    }

    /// The clock at the last change to a look in each chunk of slots, up to the last chunk that has had one.
    pub(crate) fn look_stamps(&self) -> &[u64] {
        let stamps = &self.slots.chunk_restyled;
        &stamps[..stamps.iter().rposition(|&stamp| stamp != 0).map_or(0, |last| last + 1)]
    }

    pub(super) fn edit_properties(&mut self, slot: u32, update: impl FnOnce(&mut Properties)) {
        let mut properties = *self.slots.properties.get(slot);
        update(&mut properties);
        if properties != *self.slots.properties.get(slot) {
            self.slots.properties.set(slot, properties);
            self.restructure();
        }
    }

    pub(super) fn edit_look(&mut self, slot: u32, look: Look) {
        let old = *self.slots.looks.get(slot);
        if old == look {
            return;
        }
        // A tint can move an item between the opaque and the blended phase.
        let stamp = if (old.tint.a < 1.0) == (look.tint.a < 1.0) { self.tick() } else { self.restructure() };
        self.slots.set_look(slot, look, stamp);
        for (_, instance) in self.slots.instances.get(slot).iter().flat_map(|instances| instances.iter()) {
            self.slots.chunk_restyled[instance as usize / CHUNK] = stamp;
        }
    }

    pub(super) fn check_content(&self, content: &Content, name: Option<&str>) -> Result<()> {
        for part in content.parts() {
            self.meshes.get(part.mesh.0)?;
            self.materials.get(part.material.0)?;
        }
        content.mark_texture().iter().try_for_each(|used| self.texture(used.texture).map(drop))?;
        let checked = match content {
            Content::Sdf(shape) => self.materials.get(shape.material.0).map(|_| shape.sdf.validate())?,
            Content::Path(shape) => shape.validate(),
            Content::Text(text) => text.validate(),
            Content::Light(light) => light.validate().map_err(String::from),
            Content::Camera(projection) => projection.validate().map_err(String::from),
            Content::Lines(_) | Content::Points(_) | Content::Sprite(_) | Content::Particles(_) | Content::Grid(_) => {
                content.validate_marks().map_err(String::from)
            }
            Content::Empty | Content::Mesh(_) | Content::Parts(_) => Ok(()),
        };
        checked.map_err(|cause| Error::invalid("node", name, cause))
    }

    pub(super) fn count_users(&mut self, content: &Content, change: i32) {
        content.mark_texture().iter().for_each(|used| self.textures.count_users(used.texture.0, change));
        if let Content::Sdf(shape) = content {
            self.materials.count_users(shape.material.0, change);
        }
        for part in content.parts() {
            self.meshes.count_users(part.mesh.0, change);
            self.materials.count_users(part.material.0, change);
        }
    }
}
