//! Undo and redo. Applying an edit gives the one that takes it back, so a step is only a list of those.

mod edit;

use std::collections::VecDeque;

pub use edit::Edit;
use edit::{Action, Subject};
use rustc_hash::FxHashSet;

use crate::error::Result;
use crate::handle::NodeId;
use crate::node::{Instance, Node};
use crate::scene::Scene;

/// The steps that can be undone and redone in one scene. It keeps the last 1,000.
///
/// ```
/// # use scumble_scene::*;
/// let (mut scene, mut history) = (Scene::new(), History::new());
/// let node = scene.add(Node::empty())?;
///
/// // A drag is one step, however many frames it lasts.
/// for x in [1.0, 2.0, 3.0] {
///     history.preview(&mut scene, [Edit::Transform(node, Transform::from_translation([x, 0.0, 0.0]))])?;
/// }
/// history.commit(&scene);
///
/// history.undo(&mut scene);
/// assert_eq!(scene.transform(node)?, Transform::IDENTITY);
/// # Ok::<(), Error>(())
/// ```
#[derive(Debug, Clone, Default)]
pub struct History {
    done: VecDeque<Step>,
    undone: Vec<Step>,
    /// The state that the scene is in, and the latest that has been numbered.
    state: u64,
    states: u64,
    /// What takes back the step in progress, and the things that it has touched.
    open: (Vec<Action>, FxHashSet<Subject>),
}

/// What leads to another state.
#[derive(Debug, Clone)]
struct Step {
    actions: Vec<Action>,
    state: u64,
}

impl Step {
    /// Applies it, and returns the step that leads back.
    fn take(self, scene: &mut Scene, state: &mut u64) -> Self {
        Self { actions: take_back(scene, self.actions), state: std::mem::replace(state, self.state) }
    }
}

impl History {
    const MAX_STEPS: usize = 1000;

    /// A history with no steps.
    pub fn new() -> Self {
        Self::default()
    }

    /// Makes these edits as one step: all of them or, if the scene refuses one, none.
    pub fn apply(&mut self, scene: &mut Scene, edits: impl IntoIterator<Item = Edit>) -> Result<()> {
        self.commit(scene);
        self.preview(scene, edits)?;
        self.commit(scene);
        Ok(())
    }

    /// Makes these edits, all or none, as part of a step that goes on until [`commit`](Self::commit) or
    /// [`cancel`](Self::cancel).
    pub fn preview(&mut self, scene: &mut Scene, edits: impl IntoIterator<Item = Edit>) -> Result<()> {
        let mut olds = Vec::new();
        for edit in edits {
            match Action::Edit(edit).apply(scene) {
                Ok(old) => olds.push(old),
                Err(error) => {
                    take_back(scene, olds);
                    return Err(error);
                }
            }
        }
        let (step, subjects) = &mut self.open;
        for old in olds {
            // The first value of a thing is all that a drag needs, unless something of another sort came between.
            match old.subject() {
                Some(subject) if !subjects.insert(subject) => continue,
                Some(_) => {}
                None => subjects.clear(),
            }
            step.push(old);
        }
        Ok(())
    }

    /// Adds a node as the last child of `parent`, or as the last top-level node, as one step. A redo brings it back under the
    /// same handle.
    pub fn add(&mut self, scene: &mut Scene, parent: Option<NodeId>, node: Node) -> Result<NodeId> {
        self.commit(scene);
        let node = match parent {
            Some(parent) => scene.add_child(parent, node)?,
            None => scene.add(node)?,
        };
        self.note_added([node]);
        self.commit(scene);
        Ok(node)
    }

    /// Adds an instance as one step, and returns its index.
    pub fn add_instance(&mut self, scene: &mut Scene, node: NodeId, instance: Instance) -> Result<u32> {
        let index = scene.next_instance_index(node)?;
        self.apply(scene, [Edit::Instance(node, index, Some(instance))]).map(|()| index)
    }

    /// Makes the adding of these subtrees, by an import, a [clone](Scene::clone_subtree) or any other call, a part of the step
    /// in progress.
    pub fn note_added(&mut self, nodes: impl IntoIterator<Item = NodeId>) {
        let (step, subjects) = &mut self.open;
        step.extend(nodes.into_iter().map(|node| Action::Edit(Edit::Remove(node))));
        subjects.clear();
    }

    /// Ends the step in progress. One that leaves everything as it was is forgotten.
    pub fn commit(&mut self, scene: &Scene) {
        let (step, _) = std::mem::take(&mut self.open);
        if step.iter().any(|old| old.has_effect(scene)) {
            self.undone.clear();
            self.states += 1;
            self.done.push_back(Step { actions: step, state: std::mem::replace(&mut self.state, self.states) });
            self.done.drain(..self.done.len().saturating_sub(Self::MAX_STEPS));
        }
    }

    /// Takes back the step in progress.
    pub fn cancel(&mut self, scene: &mut Scene) {
        take_back(scene, std::mem::take(&mut self.open).0);
    }

    /// Takes back the last step, and returns whether there was one. What was removed behind its back is passed over.
    pub fn undo(&mut self, scene: &mut Scene) -> bool {
        self.commit(scene);
        self.done.pop_back().map(|step| self.undone.push(step.take(scene, &mut self.state))).is_some()
    }

    /// Makes the last undone step again, and returns whether there was one.
    pub fn redo(&mut self, scene: &mut Scene) -> bool {
        self.commit(scene);
        self.undone.pop().map(|step| self.done.push_back(step.take(scene, &mut self.state))).is_some()
    }

    /// Whether there is a finished step to undo.
    pub fn can_undo(&self) -> bool {
        !self.done.is_empty()
    }

    /// Whether there is a step to redo.
    pub fn can_redo(&self) -> bool {
        !self.undone.is_empty()
    }

    /// A number that each new step changes, and that an undo or a redo brings back. It starts at 0. Keep it when you save: edits
    /// are unsaved while it is another.
    pub fn state(&self) -> u64 {
        self.state
    }
}

/// Applies a step from its end, and returns the step that does the reverse.
fn take_back(scene: &mut Scene, step: Vec<Action>) -> Vec<Action> {
    step.into_iter().rev().filter_map(|edit| edit.apply(scene).ok()).collect()
}
