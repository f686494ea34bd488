//! The nested nodes, with the files that they hold and the changes to those.

use std::collections::HashMap;

use rustc_hash::FxHashMap;
use scumble_scene::internal::methods::*;
use scumble_scene::{Edges, Node, NodeId, Scene, Skin};

use super::edges;
use super::json::{Json, Keys, Spell};
use super::node::Difference;
use super::plan::Plan;
use super::writer::Writer;
use crate::error::Result;
use crate::origins::Use;

pub(super) struct Tree<'p, 'a> {
    pub plan: &'p Plan<'a>,
    pub edges: FxHashMap<NodeId, Option<Edges>>,
    /// For each use.
    pub keeps_clips: &'p [bool],
}

/// A node's skin, if it is not the one that its file gives it. `Some(None)` if it has lost that.
pub(super) fn own_skin<'s>(scene: &'s Scene, plan: &Plan<'_>, node: NodeId) -> Option<Option<&'s Skin>> {
    let skin = scene.skin(node).ok()?;
    let Some(&(place, index)) = plan.members.get(&node) else { return skin.map(Some) };
    let used = plan.uses[place];
    let is_same = match (skin, &used.original.nodes[index].skin) {
        (Some(skin), Some(old)) if skin.joints().len() == old.len() => {
            skin.joints().iter().zip(old).all(|(&(joint, matrix), &(old_joint, old_matrix))| {
                matrix == old_matrix && old_joint.map_or(!scene.contains(joint), |index| used.nodes[index] == joint)
            })
        }
        (skin, old) => skin.is_none() && old.is_none(),
    };
    (!is_same).then_some(skin)
}

impl<'a> Writer<'a> {
    /// The keys `nodes` and `adopts`.
    pub fn tree(&mut self, tree: &Tree<'_, 'a>) -> Result<Keys> {
        let Plan { top, floating, .. } = tree.plan;
        let mut keys = Keys::default();
        keys.put_list("nodes", self.nodes(tree, top.nested.iter().chain(floating))?);
        keys.put_list("adopts", tree.plan.ids_of(top.adopted.iter().copied()));
        Ok(keys)
    }

    fn nodes<'n>(&mut self, tree: &Tree<'_, 'a>, nodes: impl IntoIterator<Item = &'n NodeId>) -> Result<Vec<Json>> {
        nodes.into_iter().map(|&node| self.own_node(tree, node)).collect()
    }

    fn own_node(&mut self, tree: &Tree<'_, 'a>, id: NodeId) -> Result<Json> {
        let (held, mut empty) = (tree.plan.holders.get(&id), Node::empty());
        empty.metadata = held.map(|&place| tree.plan.uses[place].original.metadata.clone()).unwrap_or_default();
        let mut keys = self.keys_of(tree, id, &empty)?.keys;
        if let Some(&place) = held {
            keys.append(self.holder(tree, place)?);
        }
        let nested = tree.plan.children.get(&id).map_or(&[][..], |children| &children.nested);
        keys.put_list("children", self.nodes(tree, nested)?);
        Ok(keys.spell())
    }

    fn keys_of(&mut self, tree: &Tree<'_, 'a>, id: NodeId, old: &Node) -> Result<Difference> {
        let (plan, mut node) = (tree.plan, self.scene.node(id)?);
        node.content = self.scene.edges_apart(id)?.1;
        let mut all = self.difference(id, &node, old)?;
        all.keys.put("edges", tree.edges.get(&id).copied().map(edges::spell));
        match own_skin(self.scene, plan, id) {
            Some(Some(skin)) => all.keys.put("skin", self.skin(skin, plan)),
            Some(None) => all.reset.push("skin"),
            None => {}
        }
        all.keys.put("id", plan.ids.get(&id));
        let adopted = plan.children.get(&id).into_iter().flat_map(|children| children.adopted.iter().copied());
        all.keys.put_list("adopts", plan.ids_of(adopted));
        Ok(all)
    }

    fn holder(&mut self, tree: &Tree<'_, 'a>, place: usize) -> Result<Keys> {
        let used = tree.plan.uses[place];
        let mut keys = Keys::default().with("file", self.file(&used.original.source)?);
        keys.put("up", used.original.stance.told);
        keys.put_unless("along", used.original.stance.world, self.scene.up());
        keys.put_unless("animations", tree.keeps_clips[place], true);
        keys.put("swaps", self.swaps(used)?.any());
        keys.put_list("changes", self.changes(tree, used)?);
        Ok(keys)
    }

    /// An asset of the file that has been edited is swapped for a copy of itself.
    fn swaps(&mut self, used: &Use) -> Result<Keys> {
        let (mut meshes, mut materials) = (Vec::new(), Vec::new());
        for (index, &(id, _)) in used.original.meshes.iter().enumerate() {
            let now = used.swaps.mesh(id);
            if self.scene.mesh(now).is_ok()
                && (used.swaps.meshes.contains_key(&id) || !self.pristine.meshes.contains_key(&id))
            {
                meshes.push([index, self.listed_mesh(now)?]);
            }
        }
        for (index, &(id, _)) in used.original.materials.iter().enumerate() {
            let now = used.swaps.material(id);
            if self.scene.material(now).is_ok()
                && (used.swaps.materials.contains_key(&id) || !self.pristine.materials.contains_key(&id))
            {
                materials.push([index, self.material(now)?]);
            }
        }
        let mut keys = Keys::default();
        keys.put_list("meshes", meshes);
        keys.put_list("materials", materials);
        Ok(keys)
    }

    fn changes(&mut self, tree: &Tree<'_, 'a>, used: &Use) -> Result<Vec<Keys>> {
        let (mut changes, mut namesakes) = (Vec::new(), HashMap::<&str, usize>::new());
        for name in used.original.nodes.iter().filter_map(|old| old.node.name.as_deref()) {
            *namesakes.entry(name).or_default() += 1;
        }
        for (index, (old, &id)) in used.original.nodes.iter().zip(&used.nodes).enumerate() {
            let change = if self.scene.contains(id) {
                let mut expected = old.node.clone();
                used.swaps.apply(&mut expected);
                let Difference { mut keys, reset } = self.keys_of(tree, id, &expected)?;
                keys.put_list("reset", reset);
                keys
            } else {
                let goes_with_parent = old.parent.is_some_and(|parent| !self.scene.contains(used.nodes[parent]));
                Keys::default().with("removed", (!goes_with_parent).then_some(true))
            };
            if !change.is_empty() {
                // A name still finds its node when the file has been made anew.
                let name = old.node.name.as_deref().filter(|name| namesakes[name] == 1);
                let target = name.map_or_else(|| index.spell(), Spell::spell);
                changes.push_mut(Keys::default().with("node", target)).append(change);
            }
        }
        Ok(changes)
    }
}
