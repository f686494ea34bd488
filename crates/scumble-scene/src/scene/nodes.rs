//! Reading and changing what a node is and how it is drawn.

use super::{Change, Look, Scene};
use crate::color::Color;
use crate::error::{Error, Result};
use crate::handle::{MaterialId, NodeId};
use crate::marks::Vertices;
use crate::node::check_tint;
use crate::node::{Content, Node, Payload, Properties};
use crate::stamps::Stamps;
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
    /// A description of a node as it is now, without its children. Its instances are in the order of their indices.
    pub fn node(&self, node: NodeId) -> Result<Node> {
        let slot = self.slots.resolve(node)?;
        let instances = || self.instances(node).map(|all| all.map(|(_, instance)| instance).collect());
        Ok(Node {
            name: self.name(node)?.map(String::from),
            transform: self.transform(node)?,
            content: self.content(node)?.clone(),
            properties: *self.properties(node)?,
            tint: self.tint(node)?,
            overrides: self.overrides(node)?,
            payload: self.payload(node)?,
            skin: self.skin(node)?.cloned(),
            morph_weights: self.morph_weights(node)?.to_vec(),
            instances: self.instance_count(node)?.map(|_| instances()).transpose()?,
            painter: self.painter(node)?,
            clip: self.clip(node)?.cloned(),
            effects: self.slots.effects.get(slot).clone(),
            metadata: self.metadata(node)?.clone(),
        })
    }

    /// Makes a node what a description says, but for its skin. It keeps its handle and its children.
    pub(crate) fn set_node(&mut self, id: NodeId, node: Node) -> Result<()> {
        self.check_node(&node)?;
        // Effects and content are checked against each other.
        self.update_effects(id, |effects| *effects = Default::default())?;
        self.set_content(id, node.content)?;
        self.update_effects(id, |effects| *effects = node.effects.map(|own| *own).unwrap_or_default())?;
        self.rename(id, node.name)?;
        self.teleport(id, node.transform)?;
        self.update_properties(id, |properties| *properties = node.properties)?;
        self.set_tint(id, node.tint)?;
        self.set_overrides(id, node.overrides)?;
        self.set_payload(id, node.payload)?;
        self.set_morph_weights(id, &node.morph_weights)?;
        self.set_painter(id, node.painter)?;
        self.set_clip(id, node.clip)?;
        self.set_metadata(id, node.metadata)?;
        match node.instances {
            Some(instances) => self.set_instances(id, &instances),
            None => self.clear_instances(id),
        }
    }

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
        self.rename(node, Some(name.into()))
    }

    pub(crate) fn rename(&mut self, node: NodeId, name: Option<String>) -> Result<()> {
        self.slots.names.set(self.slots.resolve(node)?, name.map(Into::into));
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
        let (slot, content) = (self.slots.resolve(node)?, self.with_fallback_fonts(content.into()));
        self.check_content(&content, self.name(node)?)?;
        crate::node::check_effects(self.effects_at(slot), &content, self.name(node)?)?;
        let keeps_items = match (&self.slots.contents[slot as usize], &content) {
            (Content::Light(_), Content::Light(_)) | (Content::Camera(_), Content::Camera(_)) => true,
            (old, new) if new.mark_layers().is_some_and(|layers| old.mark_layers() == Some(layers)) => true,
            (old, new) if new.medium_state().is_some_and(|state| old.medium_state() == Some(state)) => true,
            (old, new) if old == new => return Ok(()),
            (Content::Sdf(old), Content::Sdf(new)) => old.has_items_of(new),
            (old, new) => sheet_stance(new).is_some_and(|stance| sheet_stance(old) == Some(stance)),
        };
        if keeps_items {
            let stamp = self.tick();
            self.slots.note_edit(slot, stamp);
        } else {
            self.restructure(Change::Own(slot));
        }
        let old = std::mem::replace(&mut self.slots.contents[slot as usize], content.clone());
        self.count_users(&content, slot, 1);
        self.count_users(&old, slot, -1);
        if matches!(old, Content::Empty) || matches!(content, Content::Empty) {
            self.hand_down(slot);
        }
        Ok(())
    }

    /// Adds points to the end of a node's cloud, at the cost of those alone. They must have colours and sizes if the cloud
    /// has, and only then, unless it is empty.
    pub fn append_points(&mut self, node: NodeId, vertices: impl Into<Vertices>) -> Result<()> {
        let (slot, more) = (self.slots.resolve(node)?, vertices.into());
        let Content::Points(points) = self.content(node)? else {
            return Err(Error::invalid("node", self.name(node)?, "it is not a cloud of points"));
        };
        let name = self.name(node)?;
        points.vertices.check_appended(&more).map_err(|cause| Error::invalid("node", name, cause))?;
        let content = &mut self.slots.contents[slot as usize];
        let layers = content.mark_layers();
        if let Content::Points(points) = content {
            points.vertices.append(&more);
        }
        let stamp = if layers == content.mark_layers() { self.tick() } else { self.restructure(Change::Own(slot)) };
        self.slots.note_edit(slot, stamp);
        Ok(())
    }

    /// Draws all of a node's own meshes in this material. Its [edges](Self::add_edges) keep theirs.
    ///
    /// On an [empty](Content::Empty) node, such as the root of an import, it sets the material of its
    /// [overrides](Self::set_overrides).
    pub fn set_material(&mut self, node: NodeId, material: MaterialId) -> Result<()> {
        self.material(material)?;
        let mut content = self.content(node)?.clone();
        match &mut content {
            Content::Empty => return self.set_overrides(node, self.overrides(node)?.material(material)),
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
    ///
    /// An [empty](Content::Empty) node, such as the root of an import, has none. Its tint goes to its whole subtree, as that
    /// of [overrides](Self::set_overrides) does.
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

    /// A slot's own look: an instance's tint includes its owner's. Overrides come on top.
    pub(crate) fn look(&self, slot: u32) -> Look {
        let look = *self.slots.looks.get(slot);
        match self.slots.owner(slot) {
            Some(owner) => Look { tint: look.tint * self.slots.looks.get(owner).tint, ..look },
            None => look,
        }
    }

    /// By chunk, the clock at the last change to a look or to the overrides above it. It is 0 where all are plain.
    pub(crate) fn look_stamps(&self) -> &Stamps {
        &self.slots.restyled
    }

    fn edit_properties(&mut self, slot: u32, update: impl FnOnce(&mut Properties)) {
        let old = *self.slots.properties.get(slot);
        let mut new = old;
        update(&mut new);
        if new != old {
            self.slots.properties.set(slot, new);
            let is_toggled = Properties { visible: old.visible, enabled: old.enabled, ..new } == old;
            self.restructure(if is_toggled { Change::Visibility(slot) } else { Change::Subtree(slot) });
        }
    }

    pub(super) fn edit_look(&mut self, slot: u32, look: Look) {
        let old = *self.slots.looks.get(slot);
        if old == look {
            return;
        }
        // A tint can move an item between the opaque and the blended phase.
        let keeps_phase = (old.tint.a < 1.0) == (look.tint.a < 1.0);
        let stamp = if keeps_phase { self.tick() } else { self.restructure(self.change_of(slot)) };
        self.slots.set_look(slot, look, stamp);
        if matches!(self.slots.contents[slot as usize], Content::Empty) && self.slots.is_node(slot) {
            self.hand_down(slot);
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
            Content::Splats(splats) => splats.validate(),
            Content::Volume(volume) => volume.validate().map_err(String::from),
            Content::Empty | Content::Mesh(_) | Content::Parts(_) => Ok(()),
        };
        checked.map_err(|cause| Error::invalid("node", name, cause))
    }

    /// Counts the node in a slot as it begins (1) or ceases (-1) to have some content.
    pub(super) fn count_users(&mut self, content: &Content, slot: u32, change: i32) {
        if let Some(used) = content.mark_texture() {
            self.textures.count_users(used.texture.0, change);
        }
        if let Content::Sdf(shape) = content {
            self.count_material_user(shape.material, slot, change);
        }
        for part in content.parts() {
            let shows = |slot: u32| self.slots.contents[slot as usize].parts().iter().any(|it| it.mesh == part.mesh);
            self.meshes.count_node(part.mesh.0, slot, change, shows);
            self.count_material_user(part.material, slot, change);
        }
    }

    pub(super) fn count_material_user(&mut self, material: MaterialId, slot: u32, change: i32) {
        let uses = |slot: u32| {
            let content = &self.slots.contents[slot as usize];
            content.parts().iter().any(|part| part.material == material)
                || matches!(content, Content::Sdf(shape) if shape.material == material)
                || self.overrides.own.get(&slot).is_some_and(|own| own.material == Some(material))
        };
        self.materials.count_node(material.0, slot, change, uses);
    }
}
