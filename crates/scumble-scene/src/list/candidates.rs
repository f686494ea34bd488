//! The pick table: one candidate for each drawable node, in the order of the render list's traversal.
//!
//! It is a function of the scene's structure alone, so no view, layer mask or culling changes an id.

use crate::handle::NodeId;

/// A drawable node, with what it inherits that picks and labels need.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct PickCandidate {
    /// The node.
    pub node: NodeId,
    /// Its [instance label](crate::Properties::instance_label).
    pub instance_label: u32,
    /// Its [class label](crate::Properties::class_label).
    pub class_label: u32,
    /// Its [layer mask](crate::Properties::layers).
    pub layers: u32,
    /// False if picks pass through it. It keeps its id, so that this switch shifts no other.
    pub pickable: bool,
}

/// The meaning of the ids in one frame: id `i + 1` is candidate `i`, and 0 is nothing.
///
/// Candidates come depth first, children in insertion order, without hidden and disabled subtrees. Ids shift when the
/// scene's structure changes, so keep a [`NodeId`] or a label from frame to frame, and never an id.
///
/// ```
/// # use scumble_scene::*;
/// let mut scene = Scene::new();
/// let (mesh, material) = (scene.add_mesh(Mesh::cube())?, scene.add_material(Material::default())?);
/// let car = scene.add(Node::empty().class_label(7))?;
/// let wheel = scene.add_child(car, Node::mesh(mesh, material))?;
///
/// let table = scene.pick_table();
/// assert_eq!(table.id_of(wheel), Some(1));
/// assert_eq!(table.resolve(1).map(|candidate| candidate.class_label), Some(7));
/// # Ok::<(), Error>(())
/// ```
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct PickTable {
    pub(crate) candidates: Vec<PickCandidate>,
    /// For each slot, that of its node; 0 if it is not drawn.
    pub(crate) ids: Vec<u32>,
}

impl PickTable {
    /// An empty table, to [`rebuild`](Self::rebuild). [`Scene::pick_table`](crate::Scene::pick_table) gives one that the scene keeps up to date.
    pub fn new() -> Self {
        Self::default()
    }

    /// Every candidate, in the order of their ids.
    pub fn candidates(&self) -> &[PickCandidate] {
        &self.candidates
    }

    /// The candidate with this id; `None` for 0.
    #[inline]
    pub fn resolve(&self, id: u32) -> Option<&PickCandidate> {
        self.candidates.get(id.checked_sub(1)? as usize)
    }

    /// A node's id; `None` if it is no candidate.
    pub fn id_of(&self, node: NodeId) -> Option<u32> {
        let id = self.id_at(node.index());
        (self.resolve(id)?.node == node).then_some(id)
    }

    /// The id of a slot's node.
    #[inline]
    pub(crate) fn id_at(&self, slot: u32) -> u32 {
        self.ids.get(slot as usize).copied().unwrap_or(0)
    }
}
