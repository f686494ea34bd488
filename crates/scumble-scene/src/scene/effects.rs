//! Shapes and effects in a scene. Edits that leave a node's items as they are leave the scene's structure alone too.

use super::{Change, Scene};
use crate::error::{Error, Result};
use crate::handle::NodeId;
use crate::node::{Content, Node, check_effects};
use crate::sdf::{Effects, Sdf, SelectionOutline};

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
            let stamp = if effects.has_items_of(&old) { self.tick() } else { self.restructure(Change::Own(slot)) };
            self.slots.set_effects(slot, (effects != Effects::NONE).then(|| Box::new(effects)));
            if (Effects { selection: old.selection, ..effects }) != old {
                self.slots.note_edit(slot, stamp);
            }
        }
        Ok(())
    }

    /// The effects of a slot's node.
    pub(crate) fn effects_at(&self, slot: u32) -> &Effects {
        self.slots.effects.get(self.slots.owner(slot).unwrap_or(slot)).as_deref().unwrap_or(&Effects::NONE)
    }

    /// The nodes that have a selection of their own.
    pub(crate) fn selections(&self) -> impl Iterator<Item = (NodeId, SelectionOutline)> {
        let selection = |&slot| Some((self.slots.id(slot), self.slots.effects.get(slot).as_ref()?.selection?));
        self.slots.selected.iter().filter(|&&slot| self.slots.is_node(slot)).filter_map(selection)
    }
}
