//! Shapes and effects in a scene. Edits that leave a node's items as they are leave the scene's structure alone too.

use super::{Effects, Sdf};
use crate::error::{Error, Result};
use crate::handle::{MaterialId, NodeId};
use crate::node::{Content, Node};
use crate::scene::Scene;

/// A signed-distance shape with the material that it is drawn in.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct SdfShape {
    /// The solid.
    pub sdf: Sdf,
    /// How it looks.
    pub material: MaterialId,
}

impl Node {
    /// A node that shows a signed-distance shape.
    ///
    /// ```
    /// # use scumble_scene::*;
    /// let mut scene = Scene::new();
    /// let blue = scene.add_material(Material::new(Color::BLUE))?;
    /// let ball = scene.add(Node::sdf(Sdf::sphere(1.0), blue).glow(Color::CYAN, 0.3))?;
    /// scene.set_sdf(ball, Sdf::sphere(1.0).smooth_subtract(Sdf::cylinder(0.4, 3.0), 0.1))?;
    /// # Ok::<(), Error>(())
    /// ```
    pub fn sdf(sdf: Sdf, material: MaterialId) -> Self {
        Self::new(Content::Sdf(Box::new(SdfShape { sdf, material })))
    }

    /// Fails if a scene would refuse the node's shape or its effects.
    #[doc(hidden)]
    pub fn check_shape(&self) -> Result<()> {
        let name = self.name.as_deref();
        if let Content::Sdf(shape) = &self.content {
            shape.sdf.validate().map_err(|cause| Error::invalid("node", name, cause))?;
        }
        self.effects.iter().try_for_each(|effects| check_effects(effects, &self.content, name))
    }
}

impl Scene {
    /// Replaces the solid of a node that shows a shape. It compiles no shader, and suits editing in every frame.
    pub fn set_sdf(&mut self, node: NodeId, sdf: Sdf) -> Result<()> {
        let Content::Sdf(shape) = self.content(node)? else {
            return Err(Error::invalid("node", self.name(node)?, "it is not a signed-distance shape"));
        };
        self.set_content(node, Node::sdf(sdf, shape.material).content)
    }

    /// A node's glow, halo, outline and selection.
    pub fn effects(&self, node: NodeId) -> Result<&Effects> {
        Ok(self.effects_at(self.slots.resolve(node)?))
    }

    /// Changes a node's effects.
    ///
    /// ```
    /// # use scumble_scene::*;
    /// # let mut scene = Scene::new();
    /// # let node = scene.add(Node::empty())?;
    /// scene.update_effects(node, |effects| effects.selection = Some(SelectionOutline::new(Color::YELLOW, 2.0)))?;
    /// # Ok::<(), Error>(())
    /// ```
    pub fn update_effects(&mut self, node: NodeId, update: impl FnOnce(&mut Effects)) -> Result<()> {
        let (slot, old) = (self.slots.resolve(node)?, *self.effects(node)?);
        let mut effects = old;
        update(&mut effects);
        check_effects(&effects, self.content(node)?, self.name(node)?)?;
        if effects != old {
            let stamp = if effects.has_items_of(&old) { self.tick() } else { self.restructure() };
            self.slots.effects.set(slot, (effects != Effects::NONE).then(|| Box::new(effects)));
            self.note_reshaped(slot, stamp);
        }
        Ok(())
    }

    /// The effects of a slot's node.
    #[doc(hidden)]
    pub fn effects_at(&self, slot: u32) -> &Effects {
        self.slots.effects.get(self.slots.owner(slot).unwrap_or(slot)).as_deref().unwrap_or(&Effects::NONE)
    }

    /// The clock at the last change to the shape or the effects of the node in a slot, or of any node for `None`.
    #[doc(hidden)]
    pub fn reshaped(&self, slot: Option<u32>) -> u64 {
        *self.slots.reshaped.get(slot.unwrap_or(crate::scene::ROOT))
    }

    /// The nodes that have a selection of their own.
    #[doc(hidden)]
    pub fn selections(&self) -> impl Iterator<Item = (NodeId, super::SelectionOutline)> {
        let selection = |slot| Some((self.slots.id(slot), self.slots.effects.get(slot).as_ref()?.selection?));
        (0..self.slots.effects.len() as u32).filter_map(selection)
    }

    /// Stamps a slot if it has a shape or effects, or had at some time.
    #[inline]
    pub(crate) fn note_reshaped(&mut self, slot: u32, stamp: u64) {
        let slots = &mut self.slots;
        let is_shape = matches!(slots.contents[slot as usize], Content::Sdf(_));
        if is_shape || slots.effects.get(slot).is_some() || *slots.reshaped.get(slot) != 0 {
            [crate::scene::ROOT, slot].into_iter().for_each(|slot| slots.reshaped.set(slot, stamp));
        }
    }
}

pub(crate) fn check_effects(effects: &Effects, content: &Content, name: Option<&str>) -> Result<()> {
    effects.validate(matches!(content, Content::Sdf(_))).map_err(|cause| Error::invalid("node", name, cause))
}
