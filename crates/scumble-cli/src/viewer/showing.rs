//! Hiding, isolating and ghosting. They change the view, so a saved view keeps them. The tree's eyes, and the hiding of single
//! instances, change the scene instead.

use std::collections::{BTreeSet, HashSet};

use scumble::{Edit, Ghost, NodeId, NodeSet, Scene, Visibility};
use scumble_egui::Editor;

use crate::Result;

/// The nodes and instances that the user has hidden in the scene. What a file hides is not among them.
#[derive(Default)]
pub struct Hidden(BTreeSet<(NodeId, Option<u32>)>);

fn edit(scene: &Scene, (node, index): (NodeId, Option<u32>), visible: bool) -> Option<Edit> {
    let Some(index) = index else {
        return (scene.properties(node).ok()?.visible != visible).then_some(Edit::Visible(node, visible));
    };
    let mut instance = scene.instance(node, index).ok()?;
    (std::mem::replace(&mut instance.visible, visible) != visible).then_some(Edit::Instance(
        node,
        index,
        Some(instance),
    ))
}

impl Hidden {
    fn set(
        &mut self,
        scene: &mut Scene,
        editor: &mut Editor,
        objects: Vec<(NodeId, Option<u32>)>,
        visible: bool,
    ) -> Result {
        let edits = Vec::from_iter(objects.iter().filter_map(|&object| edit(scene, object, visible)));
        self.0.extend(objects.into_iter().filter(|_| !visible));
        Ok(if edits.is_empty() { Ok(()) } else { editor.history.apply(scene, edits) }?)
    }

    pub fn set_by_eye(
        &mut self,
        scene: &mut Scene,
        editor: &mut Editor,
        view: &mut Visibility,
        node: NodeId,
        visible: bool,
    ) -> Result {
        if view.hidden.contains(&node) {
            view.hidden = view.hidden.iter().copied().filter(|&other| other != node).collect();
        }
        self.set(scene, editor, vec![(node, None)], visible)
    }

    /// Hides the selection or, if it is all hidden, shows it.
    pub fn toggle_selection(&mut self, scene: &mut Scene, editor: &mut Editor, view: &mut Visibility) -> Result {
        let instances =
            editor.selection().iter().flat_map(|&node| editor.selected_instances(node).map(move |it| (node, Some(it))));
        let nodes = editor.selection().iter().copied().filter(|&node| editor.selected_instances(node).next().is_none());
        let (mut objects, nodes, hidden) =
            (Vec::from_iter(instances), Vec::from_iter(nodes), HashSet::<&NodeId>::from_iter(&*view.hidden));
        let is_visible = |object| edit(scene, object, false).is_some();
        let shows = !nodes.iter().any(|node| !hidden.contains(node) && is_visible((*node, None)))
            && !objects.iter().any(|&it| is_visible(it));
        let others = view.hidden.iter().copied().filter(|&node| !editor.is_selected(node));
        view.hidden = others.chain(nodes.iter().copied().filter(|_| !shows)).collect();
        objects.extend(nodes.into_iter().filter(|_| shows).map(|node| (node, None)));
        self.set(scene, editor, objects, shows)
    }

    pub fn show_all(&mut self, scene: &mut Scene, editor: &mut Editor, view: &mut Visibility) -> Result {
        *view = Visibility::default();
        self.set(scene, editor, self.0.iter().copied().collect(), true)
    }
}

/// A second time, it shows the others again.
pub fn isolate(selection: &[NodeId], grid: NodeId, view: &mut Visibility) {
    let nodes = (!selection.is_empty()).then(|| selection.iter().copied().chain([grid]).collect::<NodeSet>());
    view.isolated = nodes.filter(|nodes| view.isolated.as_ref() != Some(nodes));
}

pub fn ghost_others(selection: &[NodeId], grid: NodeId, view: &mut Visibility) {
    let ghost = (!selection.is_empty()).then(|| Ghost::all_but(selection.iter().copied().chain([grid])));
    view.ghost = ghost.filter(|ghost| view.ghost.as_ref() != Some(ghost));
}

/// The same for other nodes. Those that have no heir drop out.
pub fn inherit(view: &mut Visibility, heir: impl Fn(&NodeId) -> Option<NodeId>) {
    let Visibility { hidden, isolated, ghost, .. } = view;
    for nodes in [Some(hidden), isolated.as_mut(), ghost.as_mut().map(|it| &mut it.nodes)].into_iter().flatten() {
        *nodes = nodes.iter().filter_map(&heir).collect();
    }
}

/// What a view leaves out, for asking about many nodes.
#[derive(Default)]
pub struct Lookup {
    of: Visibility,
    hidden: HashSet<NodeId>,
    isolated: HashSet<NodeId>,
    /// The ancestors of those.
    above_isolated: HashSet<NodeId>,
}

impl Lookup {
    pub fn follow(&mut self, scene: &Scene, view: &Visibility) {
        if self.of != *view {
            let (isolated, mut above_isolated) =
                (view.isolated.iter().flat_map(|nodes| nodes.iter().copied()), HashSet::new());
            for node in isolated.clone() {
                _ = super::outline::ancestors(scene, node).all(|above| above_isolated.insert(above));
            }
            *self = Self {
                of: view.clone(),
                hidden: view.hidden.iter().copied().collect(),
                isolated: isolated.collect(),
                above_isolated,
            };
        }
    }

    pub fn hides(&self, node: NodeId) -> bool {
        self.hidden.contains(&node)
    }

    /// Whether isolation leaves something of the first of a node and its ancestors.
    pub fn spares(&self, lineage: &[NodeId]) -> bool {
        self.of.isolated.is_none()
            || self.above_isolated.contains(&lineage[0])
            || lineage.iter().any(|it| self.isolated.contains(it))
    }
}
