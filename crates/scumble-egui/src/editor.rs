//! What the viewports that edit one scene share.

use std::collections::HashSet;

use scumble::internal::methods::*;
use scumble::{Color, Edit, Highlight, History, NodeId, Scene, SceneError, SelectedPoints, SelectionOutline};

use crate::gizmo::{Axes, Gizmo, Pivot, Placement};
use crate::picture::stamp_of;
use crate::skeleton::Skeletons;

/// The selection, the gizmo and the undo history of one scene. Give the same one to each
/// [`Viewport::edit`](crate::Viewport::edit) of that scene, and they stay in step.
#[derive(Debug, Clone)]
pub struct Editor {
    /// The handles on the selection.
    pub gizmo: Gizmo,
    /// Each drag of the gizmo is a step in it. Make your own edits through it, and they can be undone too.
    pub history: History,
    /// Whether the joints of skins are drawn over the scene, where they can be clicked and dragged. False by default.
    pub show_joints: bool,
    /// Whether a box also selects the nodes that others cover. False by default.
    pub select_covered: bool,
    /// Whether a box selects the single points of clouds, and not nodes. False by default.
    pub select_points: bool,
    /// The points that boxes have selected. Clear them when you renumber a cloud's points.
    pub points: Vec<SelectedPoints>,
    /// The line around selected nodes.
    pub selection_outline: Option<SelectionOutline>,
    /// The line around the node under the pointer. With `None`, hovering never draws the scene again.
    pub hover_outline: Option<SelectionOutline>,
    nodes: Vec<NodeId>,
    members: HashSet<NodeId>,
    /// The scene and its hierarchy when the nodes were last checked against it.
    checked: Option<[u64; 2]>,
    highlight: Option<Highlight>,
    placement: Option<(PlacementKey, Option<Placement>)>,
    pub(crate) skeletons: Skeletons,
}

type PlacementKey = ([u64; 2], Axes, Pivot);

impl Editor {
    /// Nothing is selected, and the gizmo moves.
    pub fn new() -> Self {
        Self {
            gizmo: Gizmo::default(),
            history: History::new(),
            show_joints: false,
            select_covered: false,
            select_points: false,
            points: Vec::new(),
            selection_outline: Some(SelectionOutline::new(Color::rgb(1.0, 0.35, 0.02), 2.0)),
            hover_outline: Some(SelectionOutline::new(Color::rgba(0.9, 0.9, 0.9, 0.6), 1.0)),
            nodes: Vec::new(),
            members: HashSet::new(),
            checked: None,
            highlight: None,
            placement: None,
            skeletons: Skeletons::default(),
        }
    }

    /// The selected nodes, in the order that they were selected in. The gizmo takes its place and axes from the last.
    ///
    /// Nodes that have been removed drop out when a viewport is next shown.
    pub fn selection(&self) -> &[NodeId] {
        &self.nodes
    }

    /// Whether the node itself is selected.
    pub fn is_selected(&self, node: NodeId) -> bool {
        self.members.contains(&node)
    }

    /// Selects these nodes and no others.
    pub fn set_selection(&mut self, nodes: impl IntoIterator<Item = NodeId>) {
        self.nodes.clear();
        self.members.clear();
        self.select(nodes);
    }

    /// Adds nodes to the selection.
    pub fn select(&mut self, nodes: impl IntoIterator<Item = NodeId>) {
        self.nodes.extend(nodes.into_iter().filter(|&node| self.members.insert(node)));
        (self.checked, self.highlight, self.placement) = (None, None, None);
    }

    /// Takes nodes out of the selection.
    pub fn deselect(&mut self, nodes: impl IntoIterator<Item = NodeId>) {
        nodes.into_iter().for_each(|node| _ = self.members.remove(&node));
        self.nodes.retain(|node| self.members.contains(node));
        (self.highlight, self.placement) = (None, None);
    }

    /// Selects a node if it is not selected, and deselects it if it is.
    pub fn toggle(&mut self, node: NodeId) {
        if self.is_selected(node) { self.deselect([node]) } else { self.select([node]) }
    }

    /// Removes the selected nodes and their subtrees, as one step of the history.
    ///
    /// # Errors
    ///
    /// As [`History::apply`].
    pub fn remove_selection(&mut self, scene: &mut Scene) -> Result<(), SceneError> {
        let nodes = self.outermost(scene);
        self.history.apply(scene, nodes.into_iter().map(Edit::Remove))?;
        self.set_selection([]);
        Ok(())
    }

    /// Adds a copy of each selected subtree to its parent, as one step of the history, and selects the copies.
    ///
    /// # Errors
    ///
    /// As [`Scene::clone_subtree`].
    pub fn duplicate_selection(&mut self, scene: &mut Scene) -> Result<(), SceneError> {
        self.history.commit(scene);
        let originals = self.outermost(scene).into_iter();
        let copies: Vec<NodeId> =
            originals.map(|node| scene.clone_subtree(node, scene.parent(node)?)).collect::<Result<_, _>>()?;
        self.history.note_added(copies.iter().copied());
        self.history.commit(scene);
        self.set_selection(copies);
        Ok(())
    }

    /// The selected nodes that are in the scene, and below no other selected one.
    fn outermost(&self, scene: &Scene) -> Vec<NodeId> {
        let is_outermost = |&node: &NodeId| {
            let mut lineage = std::iter::successors(Some(node), |&node| scene.parent(node).ok().flatten());
            scene.contains(node) && !lineage.any(|above| above != node && self.is_selected(above))
        };
        self.nodes.iter().copied().filter(is_outermost).collect()
    }

    pub(crate) fn forget_removed(&mut self, scene: &Scene) {
        let now = Some([scene.identity(), scene.hierarchy_version()]);
        if std::mem::replace(&mut self.checked, now) != now {
            self.points.retain(|own| scene.contains(own.node));
            let removed: Vec<NodeId> = self.nodes.iter().copied().filter(|&node| !scene.contains(node)).collect();
            if !removed.is_empty() {
                self.deselect(removed);
            }
        }
    }

    pub(crate) fn highlight(&mut self) -> Option<Highlight> {
        let line = self.selection_outline.filter(|_| !self.nodes.is_empty())?;
        self.highlight.take_if(|highlight| highlight.line() != line);
        Some(self.highlight.get_or_insert_with(|| Highlight::new(self.nodes.iter().copied(), line)).clone())
    }

    /// Where the gizmo is, if it is shown.
    pub(crate) fn placement(&mut self, scene: &Scene) -> Option<Placement> {
        self.gizmo.tool?;
        let key = (stamp_of(scene), self.gizmo.axes, self.gizmo.pivot);
        self.placement.take_if(|(old, _)| *old != key);
        self.placement.get_or_insert_with(|| (key, Placement::of(scene, &self.nodes, &self.gizmo))).1
    }
}

impl Default for Editor {
    fn default() -> Self {
        Self::new()
    }
}
