//! What the render list is a list of.

/// A place in the traversal: the label of a node, and then a position among that node's items.
pub(crate) type Key = (u64, u32);

/// One mesh, or other drawable, of one node or instance.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Item {
    /// Of its node. Labels ascend in traversal order.
    pub(crate) label: u64,
    /// Ascends among a node's items. It is 0 for just one of each node that has a pick id.
    pub(crate) position: u32,
    /// Where its transform and look are.
    pub slot: u32,
    /// The index of its mesh; for another kind of geometry, a number of that kind's own.
    pub mesh: u32,
    /// The index of its material's parameters.
    pub material: u32,
    /// An index into [`RenderList::states`](super::RenderList::states).
    pub state: u32,
    /// An index into [`RenderList::traits`](super::RenderList::traits).
    pub traits: u32,
}

impl Item {
    /// In place of a state, for what draws nothing itself but can be picked, as a member of a painter group can.
    pub(crate) const UNDRAWN: u32 = u32::MAX;
    /// The same for a light.
    pub(crate) const LIGHT: u32 = u32::MAX - 1;
    /// The same for what is left out because its transform is not finite. Its `mesh` is the instance.
    pub(crate) const NOT_FINITE: u32 = u32::MAX - 2;

    /// Ascends in traversal order.
    #[inline]
    pub fn key(&self) -> (u64, u32) {
        (self.label, self.position)
    }

    #[inline]
    pub(crate) fn is_drawn(&self) -> bool {
        self.state < Self::NOT_FINITE
    }

    #[inline]
    pub(crate) fn is_candidate(&self) -> bool {
        self.position == 0
    }
}
