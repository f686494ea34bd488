//! Undo and redo. Applying an edit gives the edit that takes it back, so a step is only a list of those.

use std::collections::VecDeque;
use std::mem::{Discriminant, discriminant};

use rustc_hash::FxHashSet;

use crate::error::Result;
use crate::handle::{MaterialId, NodeId};
use crate::material::Material;
use crate::node::{Content, Properties};
use crate::scene::Scene;
use crate::transform::Transform;

/// A new value for one thing in a scene.
///
/// A removed node cannot come back under its handle. To remove one in a way that can be undone, disable it; and to add
/// one so, add it disabled and then enable it.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Edit {
    /// Sets a node's transform.
    Transform(NodeId, Transform),
    /// Shows or hides a node.
    Visible(NodeId, bool),
    /// Enables or disables a node.
    Enabled(NodeId, bool),
    /// Sets all of a node's properties.
    Properties(NodeId, Properties),
    /// Changes what a node is.
    Content(NodeId, Content),
    /// Sets a node's morph weights.
    MorphWeights(NodeId, Vec<f32>),
    /// Replaces a material.
    Material(MaterialId, Box<Material>),
}

/// What an edit sets.
type Subject = (Discriminant<Edit>, u32);

impl Edit {
    fn subject(&self) -> Subject {
        let index = match self {
            Self::Transform(node, _) | Self::Visible(node, _) | Self::Enabled(node, _) => node.index(),
            Self::Properties(node, _) | Self::Content(node, _) | Self::MorphWeights(node, _) => node.index(),
            Self::Material(material, _) => material.index(),
        };
        (discriminant(self), index)
    }

    /// The edit that sets the same thing to what it is now.
    fn current(&self, scene: &Scene) -> Result<Self> {
        Ok(match *self {
            Self::Transform(node, _) => Self::Transform(node, scene.transform(node)?),
            Self::Visible(node, _) => Self::Visible(node, scene.properties(node)?.visible),
            Self::Enabled(node, _) => Self::Enabled(node, scene.properties(node)?.enabled),
            Self::Properties(node, _) => Self::Properties(node, *scene.properties(node)?),
            Self::Content(node, _) => Self::Content(node, scene.content(node)?.clone()),
            Self::MorphWeights(node, _) => Self::MorphWeights(node, scene.morph_weights(node)?.to_vec()),
            Self::Material(id, _) => Self::Material(id, Box::new(scene.material(id)?.clone())),
        })
    }

    /// Returns the edit that takes this one back.
    fn apply(self, scene: &mut Scene) -> Result<Self> {
        let old = self.current(scene)?;
        match self {
            _ if self == old => {}
            Self::Transform(node, transform) => scene.set_transform(node, transform)?,
            Self::Visible(node, visible) => scene.set_visible(node, visible)?,
            Self::Enabled(node, enabled) => scene.set_enabled(node, enabled)?,
            Self::Properties(node, new) => scene.update_properties(node, |properties| *properties = new)?,
            Self::Content(node, content) => scene.set_content(node, content)?,
            Self::MorphWeights(node, weights) => scene.set_morph_weights(node, &weights)?,
            Self::Material(id, material) => drop(scene.replace_material(id, *material)?),
        }
        Ok(old)
    }
}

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
    done: VecDeque<Vec<Edit>>,
    undone: Vec<Vec<Edit>>,
    /// What takes back the step in progress, and the things that it has touched.
    open: (Vec<Edit>, FxHashSet<Subject>),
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
            match edit.apply(scene) {
                Ok(old) => olds.push(old),
                Err(error) => {
                    take_back(scene, olds);
                    return Err(error);
                }
            }
        }
        let (step, subjects) = &mut self.open;
        step.extend(olds.into_iter().filter(|old| subjects.insert(old.subject())));
        Ok(())
    }

    /// Ends the step in progress. One that leaves everything as it was is forgotten.
    pub fn commit(&mut self, scene: &Scene) {
        let (step, _) = std::mem::take(&mut self.open);
        if step.iter().any(|old| old.current(scene).is_ok_and(|now| now != *old)) {
            self.undone.clear();
            self.done.push_back(step);
            self.done.drain(..self.done.len().saturating_sub(Self::MAX_STEPS));
        }
    }

    /// Takes back the step in progress.
    pub fn cancel(&mut self, scene: &mut Scene) {
        take_back(scene, std::mem::take(&mut self.open).0);
    }

    /// Takes back the last step, and returns whether there was one. What has since been removed is passed over.
    pub fn undo(&mut self, scene: &mut Scene) -> bool {
        self.commit(scene);
        self.done.pop_back().map(|step| self.undone.push(take_back(scene, step))).is_some()
    }

    /// Makes the last undone step again, and returns whether there was one.
    pub fn redo(&mut self, scene: &mut Scene) -> bool {
        self.commit(scene);
        self.undone.pop().map(|step| self.done.push_back(take_back(scene, step))).is_some()
    }

    /// Whether there is a finished step to undo.
    pub fn can_undo(&self) -> bool {
        !self.done.is_empty()
    }

    /// Whether there is a step to redo.
    pub fn can_redo(&self) -> bool {
        !self.undone.is_empty()
    }
}

/// Applies a step from its end, and returns the step that does the reverse.
fn take_back(scene: &mut Scene, step: Vec<Edit>) -> Vec<Edit> {
    step.into_iter().rev().filter_map(|edit| edit.apply(scene).ok()).collect()
}
