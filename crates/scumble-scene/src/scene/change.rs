//! What edits tell the render list.

/// What an edit has touched, by slot.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Change {
    /// A node is new, or has a new parent.
    Attached(u32),
    /// A node has left its parent.
    Detached(u32),
    /// Something that a node's descendants inherit.
    Subtree(u32),
    /// Whether a node is visible or enabled, and nothing else.
    Visibility(u32),
    /// A node's own items.
    Own(u32),
    /// Those of one of its instances, by index.
    Instance(u32, u32),
}

impl Change {
    pub(crate) fn slot(self) -> u32 {
        let (Self::Attached(slot)
        | Self::Detached(slot)
        | Self::Subtree(slot)
        | Self::Visibility(slot)
        | Self::Own(slot)
        | Self::Instance(slot, _)) = self;
        slot
    }
}
