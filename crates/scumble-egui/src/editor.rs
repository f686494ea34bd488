//! What the viewports that edit one scene share.

use std::collections::{BTreeSet, HashMap, HashSet};

use scumble::internal::methods::*;
use scumble::{Color, Edit, Highlight, History, NodeId, Scene, SceneError, SelectedPoints, SelectionOutline};

use crate::gizmo::{Axes, Gizmo, Object, Pivot, Placement};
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
    /// Whether the selection also shows where others cover it. False by default.
    pub show_covered: bool,
    /// The line around the node under the pointer. With `None`, hovering never draws the scene again.
    pub hover_outline: Option<SelectionOutline>,
    nodes: Vec<NodeId>,
    members: HashSet<NodeId>,
    /// Of the selected nodes that stand for only some of theirs.
    instances: HashMap<NodeId, BTreeSet<u32>>,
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
            instances: HashMap::new(),
            show_covered: false,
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
        self.instances.clear();
        self.select(nodes);
    }

    /// Adds nodes to the selection.
    pub fn select(&mut self, nodes: impl IntoIterator<Item = NodeId>) {
        self.select_objects(nodes.into_iter().map(|node| (node, None)));
    }

    /// The instances that a selected node stands for, as a click or a box has chosen them. With none, it stands for its whole subtree.
    pub fn selected_instances(&self, node: NodeId) -> impl Iterator<Item = u32> {
        self.instances.get(&node).into_iter().flatten().copied()
    }

    /// Adds some of a node's instances to the selection, unless the whole node is in it.
    pub fn select_instances(&mut self, node: NodeId, instances: impl IntoIterator<Item = u32>) {
        self.select_objects(instances.into_iter().map(|index| (node, Some(index))));
    }

    pub(crate) fn objects(&self) -> Vec<Object> {
        let whole = |node: NodeId| (!self.instances.contains_key(&node)).then_some(None);
        let of =
            |node: NodeId| self.selected_instances(node).map(Some).chain(whole(node)).map(move |index| (node, index));
        self.nodes.iter().copied().flat_map(of).collect()
    }

    pub(crate) fn holds(&self, (node, index): Object) -> bool {
        self.is_selected(node) && self.instances.get(&node).zip(index).is_none_or(|(own, index)| own.contains(&index))
    }

    pub(crate) fn select_objects(&mut self, objects: impl IntoIterator<Item = Object>) {
        for (node, index) in objects {
            let is_new = self.members.insert(node);
            self.nodes.extend(is_new.then_some(node));
            match index {
                Some(index) if is_new || self.instances.contains_key(&node) => {
                    _ = self.instances.entry(node).or_default().insert(index)
                }
                Some(_) => {}
                None => _ = self.instances.remove(&node),
            }
        }
        (self.checked, self.highlight, self.placement) = (None, None, None);
    }

    /// Takes nodes out of the selection.
    pub fn deselect(&mut self, nodes: impl IntoIterator<Item = NodeId>) {
        self.deselect_objects(nodes.into_iter().map(|node| (node, None)));
    }

    /// A node that is selected whole goes whole.
    pub(crate) fn deselect_objects(&mut self, objects: impl IntoIterator<Item = Object>) {
        for (node, index) in objects {
            let has_others = self.instances.get_mut(&node).zip(index).is_some_and(|(own, index)| {
                own.remove(&index);
                !own.is_empty()
            });
            if !has_others {
                self.members.remove(&node);
                self.instances.remove(&node);
            }
        }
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
        self.history.apply(
            scene,
            nodes
                .into_iter()
                .map(|(node, index)| index.map_or(Edit::Remove(node), |index| Edit::Instance(node, index, None))),
        )?;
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
        let mut copies = Vec::new();
        for (node, index) in self.outermost(scene) {
            copies.push(match index {
                Some(index) => {
                    let (copy, index) = (scene.instance(node, index)?, scene.next_instance_index(node)?);
                    self.history.preview(scene, [Edit::Instance(node, index, Some(copy))])?;
                    (node, Some(index))
                }
                None => {
                    let copy = scene.clone_subtree(node, scene.parent(node)?)?;
                    self.history.note_added([copy]);
                    (copy, None)
                }
            });
        }
        self.history.commit(scene);
        self.set_selection([]);
        self.select_objects(copies);
        Ok(())
    }

    /// What is selected, in the scene, and below no other node that is selected whole.
    fn outermost(&self, scene: &Scene) -> Vec<Object> {
        let is_outermost = |&(node, _): &Object| {
            let mut lineage = std::iter::successors(Some(node), |&node| scene.parent(node).ok().flatten()).skip(1);
            scene.contains(node)
                && !lineage.any(|above| self.is_selected(above) && !self.instances.contains_key(&above))
        };
        self.objects().into_iter().filter(is_outermost).collect()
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
        let instances = self.instances.iter().flat_map(|(&node, own)| own.iter().map(move |&index| (node, index)));
        let removed = Vec::from_iter(instances.filter(|&(node, index)| scene.instance(node, index).is_err()));
        if !removed.is_empty() {
            self.deselect_objects(removed.into_iter().map(|(node, index)| (node, Some(index))));
        }
    }

    pub(crate) fn highlight(&mut self) -> Option<Highlight> {
        let line = self.selection_outline.filter(|_| !self.nodes.is_empty())?;
        if self.highlight.as_ref().is_none_or(|it| (it.line(), it.get_show_covered()) != (line, self.show_covered)) {
            self.highlight = Some(outline(&self.objects(), line).show_covered(self.show_covered));
        }
        self.highlight.clone()
    }

    /// Where the gizmo is, if it is shown.
    pub(crate) fn placement(&mut self, scene: &Scene) -> Option<Placement> {
        self.gizmo.tool?;
        let key = (stamp_of(scene), self.gizmo.axes, self.gizmo.pivot);
        self.placement.take_if(|(old, _)| *old != key);
        if self.placement.is_none() {
            self.placement = Some((key, Placement::of(scene, &self.objects(), &self.gizmo)));
        }
        self.placement?.1
    }
}

impl Default for Editor {
    fn default() -> Self {
        Self::new()
    }
}

pub(crate) fn outline(objects: &[Object], line: SelectionOutline) -> Highlight {
    let whole = objects.iter().filter(|(_, instance)| instance.is_none()).map(|(node, _)| *node);
    Highlight::new(whole, line).with_instances(objects.iter().filter_map(|&(node, instance)| Some((node, instance?))))
}
