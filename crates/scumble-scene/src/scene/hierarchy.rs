//! Adding, removing, moving and walking nodes.

use super::slots::Deformer;
use super::{Change, Look, NONE, ROOT, Scene};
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
        self.check_node(&node)?;
        Ok(self.insert_checked(parent, node))
    }

    pub(super) fn check_node(&self, node: &Node) -> Result<()> {
        let name = node.name.as_deref();
        self.check_content(&node.content, name)?;
        node.effects.iter().try_for_each(|effects| crate::node::check_effects(effects, &node.content, name))?;
        crate::node::check_tint(node.tint, name)?;
        self.check_overrides(&node.overrides, name)?;
        super::world::deform::check_weights(&node.morph_weights, name)?;
        self.check_skin(node.skin.as_ref())?;
        node.instances.iter().flatten().try_for_each(|instance| crate::node::check_tint(instance.tint, name))?;
        let grouping = Grouping::checked(node.painter, node.clip.clone());
        grouping.map(drop).map_err(|cause| Error::invalid("node", name, cause))
    }

    pub(super) fn insert_checked(&mut self, parent: u32, node: Node) -> NodeId {
        let stamp = self.tick();
        let slot = self.slots.allocate(node.transform, stamp);
        self.slots.attach(slot, parent, NONE, stamp);
        self.slots.node_count += 1;
        self.count_users(&node.content, slot, 1);
        self.slots.contents[slot as usize] = self.with_fallback_fonts(node.content);
        self.slots.set_effects(slot, node.effects);
        self.slots.names.set(slot, node.name.map(Into::into));
        self.slots.metadata.set(slot, node.metadata);
        self.slots.properties.set(slot, node.properties);
        self.slots.groupings.set(slot, Grouping::checked(node.painter, node.clip).unwrap_or_default());
        self.slots.set_look(slot, Look { tint: node.tint, payload: node.payload }, stamp);
        self.slots.set_deformer(slot, Deformer::new(node.skin, node.morph_weights, stamp));
        self.relink(Change::Attached(slot));
        self.store_overrides(slot, node.overrides);
        self.hand_down(slot);
        if let Some(instances) = node.instances {
            self.replace_instances(slot, Some(instances.into_iter().map(Some)), stamp);
        }
        self.slots.id(slot)
    }

    /// Removes a node and its subtree. Their meshes and materials stay; see [`remove_unused`](Self::remove_unused).
    pub fn remove(&mut self, node: NodeId) -> Result<()> {
        let top = self.slots.resolve(node)?;
        self.detach(top);
        self.slots.node_count -= self.release(top);
        Ok(())
    }

    /// Takes a subtree out of the hierarchy.
    pub(super) fn detach(&mut self, top: u32) {
        self.relink(Change::Detached(top));
        self.rerig(top);
        self.slots.detach(top);
    }

    /// Frees the slots of a subtree that is detached, and returns the number of its nodes.
    pub(super) fn release(&mut self, top: u32) -> usize {
        let subtree: Vec<u32> = self.slots.subtree(top).collect();
        // In reverse, so that the slots are handed out again in the order that they had.
        for &slot in subtree.iter().rev() {
            self.forget_overrides(slot);
            let content = self.slots.release(slot, self.clock);
            self.count_users(&content, slot, -1);
        }
        subtree.len()
    }

    /// Makes a node the last child of `parent`, or the last top-level node. It keeps its local transform.
    pub fn set_parent(&mut self, node: NodeId, parent: Option<NodeId>) -> Result<()> {
        self.move_before(node, parent, None)
    }

    /// The same, but before one of the parent's children, if `next` is that.
    pub(crate) fn move_before(&mut self, node: NodeId, parent: Option<NodeId>, next: Option<NodeId>) -> Result<()> {
        let (slot, parent) = (self.slots.resolve(node)?, self.resolve_parent(parent)?);
        // Only a node with children can be an ancestor, which spares leaves the walk up a deep hierarchy.
        let has_children = self.slots.children(slot).next().is_some();
        if slot == parent || (has_children && self.slots.lineage(parent).any(|ancestor| ancestor == slot)) {
            return Err(Error::Cycle { node: self.slots.describe(slot) });
        }
        self.detach(slot);
        self.attach(slot, parent, next);
        Ok(())
    }

    /// Puts a subtree that is detached into the hierarchy.
    pub(super) fn attach(&mut self, top: u32, parent: u32, next: Option<NodeId>) {
        let next = next.and_then(|next| self.slots.resolve(next).ok());
        let next = next.filter(|&next| next != top && self.slots.links[next as usize].parent == parent);
        let stamp = self.tick();
        self.slots.attach(top, parent, next.unwrap_or(NONE), stamp);
        self.slots.place(top, self.slots.transforms[top as usize], stamp);
        self.relink(Change::Attached(top));
        self.hand_down(top);
    }

    pub(super) fn resolve_parent(&self, parent: Option<NodeId>) -> Result<u32> {
        parent.map_or(Ok(ROOT), |parent| self.slots.resolve(parent))
    }

    /// The sibling after a node.
    pub(crate) fn next_sibling(&self, node: NodeId) -> Result<Option<NodeId>> {
        let next = self.slots.links[self.slots.resolve(node)? as usize].next;
        Ok((next != NONE).then(|| self.slots.id(next)))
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
