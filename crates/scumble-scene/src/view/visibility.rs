//! What one view hides, isolates or ghosts. It leaves the scene as it is, so that two viewports can differ.

use std::ops::Deref;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::bounds::Aabb;
use crate::color::Color;
use crate::handle::NodeId;
use crate::list::Item;
use crate::scene::Scene;

/// Some nodes, which stand for their subtrees. Clones share the list. Nodes that are not in the scene are passed over.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct NodeSet(Arc<Vec<NodeId>>);

impl FromIterator<NodeId> for NodeSet {
    fn from_iter<I: IntoIterator<Item = NodeId>>(nodes: I) -> Self {
        Self(Arc::new(nodes.into_iter().collect()))
    }
}

impl Deref for NodeSet {
    type Target = [NodeId];

    fn deref(&self) -> &[NodeId] {
        &self.0
    }
}

/// Nodes that a view draws translucent, whatever their materials. They cast no shadows, and their caps are translucent too.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Ghost {
    /// The nodes.
    pub nodes: NodeSet,
    /// Whether it is all others that are ghosted, and not these.
    pub inverted: bool,
    /// Multiplies their colours. By default it is white, with an alpha of 0.2.
    pub tint: Color,
    /// Whether picks and labels stop at them. By default they pass through.
    pub pickable: bool,
}

setters!(Ghost: tint: impl Into<Color>, pickable: bool);

impl Ghost {
    /// Ghosts these nodes and their subtrees.
    pub fn new(nodes: impl IntoIterator<Item = NodeId>) -> Self {
        Self {
            nodes: nodes.into_iter().collect(),
            inverted: false,
            tint: Color::WHITE.with_alpha(0.2),
            pickable: false,
        }
    }

    /// Ghosts everything but these nodes and their subtrees.
    pub fn all_but(nodes: impl IntoIterator<Item = NodeId>) -> Self {
        Self { inverted: true, ..Self::new(nodes) }
    }
}

/// What a view leaves out or ghosts, of what the scene shows. Lights shine all the same.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Visibility {
    /// Left out of the picture, its shadows, and picks.
    pub hidden: NodeSet,
    /// If set, all others are left out too.
    pub isolated: Option<NodeSet>,
    /// Of those that remain.
    pub ghost: Option<Ghost>,
}

impl Visibility {
    /// Whether picks stop at one node. To ask about many, use a `Shown`.
    pub(crate) fn lets_pick(&self, scene: &Scene, node: NodeId) -> bool {
        let lineage = || std::iter::successors(Some(node), |&own| scene.parent(own).ok().flatten());
        let is_in = |set: &NodeSet| lineage().any(|own| set.contains(&own));
        let is_solid = self.ghost.as_ref().is_none_or(|ghost| ghost.pickable || is_in(&ghost.nodes) == ghost.inverted);
        !is_in(&self.hidden) && self.isolated.as_ref().is_none_or(is_in) && is_solid
    }

    /// The box around what it leaves of a scene, ghosts included.
    pub fn bounds(&self, scene: &Scene) -> Aabb {
        self.remaining(scene).map_or_else(|| scene.bounds(), |items| scene.bounds_of_items(&[&items]))
    }

    /// The items that it leaves, unless that is all of them.
    pub(crate) fn remaining(&self, scene: &Scene) -> Option<Vec<Item>> {
        if self.hidden.is_empty() && self.isolated.is_none() {
            return None;
        }
        let below = |nodes: &[NodeId]| scene.items_below(nodes.iter().copied().filter(|&node| scene.contains(node)));
        let hidden: FxHashSet<u32> = below(&self.hidden).ok()?.iter().map(|item| item.slot).collect();
        let mut items = self.isolated.as_deref().map_or_else(|| scene.items_below(scene.roots()), below).ok()?;
        items.retain(|item| !hidden.contains(&item.slot));
        Some(items)
    }

    /// Whether it changes nothing.
    #[doc(hidden)]
    pub fn shows_all(&self) -> bool {
        self.hidden.is_empty() && self.isolated.is_none() && self.ghost.is_none()
    }
}
