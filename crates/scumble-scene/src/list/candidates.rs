//! The pick table: one candidate for each drawable node, in the order of the render list's traversal.
//!
//! It is a function of the scene's structure alone, so no view, layer mask or culling changes an id. A second array,
//! indexed by slot, takes a render item to its id and instance however the items were sorted.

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

/// What a slot is in a [`PickTable`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct SlotEntry {
    /// The id of its node; 0 if it is not drawn.
    pub id: u32,
    /// Its index among the node's instances, or [`Self::NO_INSTANCE`].
    pub instance: u32,
}

impl SlotEntry {
    /// Stands for the instance of a node that has none.
    pub const NO_INSTANCE: u32 = u32::MAX;
    pub(crate) const NOTHING: Self = Self { id: 0, instance: Self::NO_INSTANCE };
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
    pub(crate) slots: Vec<SlotEntry>,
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
        let id = self.slots.get(node.index() as usize)?.id;
        (self.resolve(id)?.node == node).then_some(id)
    }

    /// An entry for each of the scene's slots.
    pub(crate) fn slots(&self) -> &[SlotEntry] {
        &self.slots
    }
}
