//! Adding, removing, moving and walking nodes.

use super::{Look, ROOT, Scene};
use crate::error::{Error, Result};
use crate::handle::NodeId;
use crate::node::Node;
use crate::vector::Grouping;

impl Scene {
    /// Adds a top-level node, after the existing ones.
    pub fn add(&mut self, node: Node) -> Result<NodeId> {
        self.insert(ROOT, node)
    }

    /// Adds a node as the last child of `parent`.
    pub fn add_child(&mut self, parent: NodeId, node: Node) -> Result<NodeId> {
        self.insert(self.slots.resolve(parent)?, node)
    }

    fn insert(&mut self, parent: u32, node: Node) -> Result<NodeId> {
        let name = node.name.as_deref();
        self.check_content(&node.content, name)?;
        node.effects.iter().try_for_each(|effects| crate::node::check_effects(effects, &node.content, name))?;
        crate::node::check_tint(node.tint, name)?;
        super::world::deform::check_weights(&node.morph_weights, name)?;
        self.check_skin(node.skin.as_ref())?;
        node.instances.iter().flatten().try_for_each(|instance| crate::node::check_tint(instance.tint, name))?;
        let grouping =
            Grouping::checked(node.painter, node.clip).map_err(|cause| Error::invalid("node", name, cause))?;

        let stamp = self.relink();
        let slot = self.slots.allocate(node.transform, stamp);
        self.slots.attach(slot, parent);
        self.slots.node_count += 1;
        self.count_users(&node.content, 1);
        self.slots.contents[slot as usize] = node.content;
        self.slots.effects.set(slot, node.effects);
        self.note_reshaped(slot, stamp);
        self.slots.names.set(slot, node.name.map(Into::into));
        self.slots.properties.set(slot, node.properties);
        self.slots.groupings.set(slot, grouping);
        self.slots.set_look(slot, Look { tint: node.tint, payload: node.payload }, stamp);
        self.slots.deformers.set(slot, super::slots::Deformer::new(node.skin, node.morph_weights, stamp));
        if let Some(instances) = node.instances {
            self.replace_instances(slot, &instances, stamp);
        }
        Ok(self.slots.id(slot))
    }

    /// Removes a node and its subtree. Their meshes and materials stay; see [`remove_unused`](Self::remove_unused).
    pub fn remove(&mut self, node: NodeId) -> Result<()> {
        let top = self.slots.resolve(node)?;
        self.relink();
        self.slots.detach(top);
        let subtree: Vec<u32> = self.slots.subtree(top).collect();
        self.slots.node_count -= subtree.len();
        // In reverse, so that the slots are handed out again in the order that they had.
        for slot in subtree.into_iter().rev() {
            let content = self.slots.release(slot);
            self.count_users(&content, -1);
        }
        Ok(())
    }

    /// Makes a node the last child of `parent`, or the last top-level node. It keeps its local transform.
    pub fn set_parent(&mut self, node: NodeId, parent: Option<NodeId>) -> Result<()> {
        let slot = self.slots.resolve(node)?;
        let parent = parent.map_or(Ok(ROOT), |parent| self.slots.resolve(parent))?;
        // Only a node with children can be an ancestor, which spares leaves the walk up a deep hierarchy.
        let has_children = self.slots.children(slot).next().is_some();
        if slot == parent || (has_children && self.slots.lineage(parent).any(|ancestor| ancestor == slot)) {
            return Err(Error::Cycle { node: self.slots.describe(slot) });
        }
        let stamp = self.relink();
        self.slots.detach(slot);
        self.slots.attach(slot, parent);
        self.slots.place(slot, self.slots.transforms[slot as usize], stamp);
        Ok(())
    }

    /// The number of nodes. Instances are not counted.
    pub fn len(&self) -> usize {
        self.slots.node_count
    }

    /// Whether there are no nodes.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Whether the handle refers to a node of this scene that has not been removed.
    pub fn contains(&self, node: NodeId) -> bool {
        self.slots.resolve(node).is_ok()
    }

    /// A node's parent; `None` for a top-level node.
    pub fn parent(&self, node: NodeId) -> Result<Option<NodeId>> {
        Ok(self.slots.lineage(self.slots.resolve(node)?).nth(1).map(|slot| self.slots.id(slot)))
    }

    /// The top-level nodes, in the order that they were added.
    pub fn roots(&self) -> impl Iterator<Item = NodeId> {
        self.slots.children(ROOT).map(|slot| self.slots.id(slot))
    }

    /// A node's children, in the order that they were added.
    pub fn children(&self, node: NodeId) -> Result<impl Iterator<Item = NodeId>> {
        Ok(self.slots.children(self.slots.resolve(node)?).map(|slot| self.slots.id(slot)))
    }

    /// Every node, hidden or not, depth first.
    pub fn nodes(&self) -> impl Iterator<Item = NodeId> {
        self.slots.subtree(ROOT).skip(1).map(|slot| self.slots.id(slot))
    }

    /// A node and its descendants, hidden or not, depth first.
    pub fn subtree(&self, node: NodeId) -> Result<impl Iterator<Item = NodeId>> {
        Ok(self.slots.subtree(self.slots.resolve(node)?).map(|slot| self.slots.id(slot)))
    }

    /// The first node with this name, depth first.
    pub fn find(&self, name: &str) -> Option<NodeId> {
        self.nodes().find(|node| self.slots.names.get(node.index()).as_deref() == Some(name))
    }
}
