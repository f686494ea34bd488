//! Calls that edit many nodes at once. If any of their arguments is refused, nothing changes.

use rustc_hash::FxHashMap;

use super::{Look, Scene};
use crate::color::Color;
use crate::error::{Error, Result};
use crate::handle::NodeId;
use crate::node::{Node, check_tint};
use crate::skin::Skin;

impl Scene {
    /// Adds nodes as the last children of `parent`, or as the last top-level nodes, and returns their handles.
    pub fn add_nodes(&mut self, parent: Option<NodeId>, nodes: &[Node]) -> Result<Vec<NodeId>> {
        let parent = self.resolve_parent(parent)?;
        nodes.iter().try_for_each(|node| self.check_node(node))?;
        Ok(nodes.iter().map(|node| self.insert_checked(parent, node.clone())).collect())
    }

    /// Sets the [tint](Self::set_tint) of each node. There must be one for each, or one for all.
    pub fn set_tints(&mut self, nodes: &[NodeId], tints: &[Color]) -> Result<()> {
        let pairs = self.pair(nodes, tints, "tints")?;
        pairs.clone().try_for_each(|(node, tint)| check_tint(tint, self.name(node)?))?;
        for (node, tint) in pairs {
            self.edit_look(node.index(), Look { tint, ..*self.slots.looks.get(node.index()) });
        }
        Ok(())
    }

    /// [Shows or hides](Self::set_visible) each node. There must be one value for each, or one for all.
    pub fn set_visibilities(&mut self, nodes: &[NodeId], visible: &[bool]) -> Result<()> {
        self.pair(nodes, visible, "visibilities")?.try_for_each(|(node, visible)| self.set_visible(node, visible))
    }

    /// Adds a copy of a node and its subtree as the last child of `parent`, or as the last top-level node, and returns it.
    ///
    /// The copy shares meshes, materials, textures, vertices and paths with the original. Its skins follow its own joints,
    /// where those were copied too.
    pub fn clone_subtree(&mut self, node: NodeId, parent: Option<NodeId>) -> Result<NodeId> {
        let parent = self.resolve_parent(parent)?;
        let originals: Vec<NodeId> = self.subtree(node)?.collect();
        let mut copies: FxHashMap<NodeId, NodeId> = FxHashMap::default();
        for &original in &originals {
            let parent = self.parent(original)?.and_then(|own| copies.get(&own)).map_or(parent, |copy| copy.index());
            let copy = self.insert_checked(parent, Node { instances: None, skin: None, ..self.node(original)? });
            if let Some(instances) = self.saved_instances(original)? {
                self.restore_instances(copy, Some(instances))?;
            }
            copies.insert(original, copy);
        }
        for original in &originals {
            let Some(skin) = self.skin(*original)? else { continue };
            let joints = skin.joints().iter().map(|(joint, matrix)| (*copies.get(joint).unwrap_or(joint), *matrix));
            self.reskin(copies[original], Some(Skin::new(joints)))?;
        }
        Ok(copies[&node])
    }

    fn pair<'a, T: Copy>(
        &self,
        nodes: &'a [NodeId],
        values: &'a [T],
        what: &str,
    ) -> Result<impl Iterator<Item = (NodeId, T)> + Clone + use<'a, T>> {
        if values.len() != nodes.len() && values.len() != 1 {
            let cause = format!("it was given {} {what} for {} nodes", values.len(), nodes.len());
            return Err(Error::invalid("scene", None, cause));
        }
        nodes.iter().try_for_each(|&node| self.slots.resolve(node).map(drop))?;
        Ok(nodes.iter().copied().zip(values.iter().copied().cycle()))
    }
}
