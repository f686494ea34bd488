//! Selection outlines that belong to a view, and so leave the scene as it is.

use std::sync::Arc;

use crate::handle::NodeId;
use crate::sdf::SelectionOutline;

/// A line around some nodes and their subtrees, in one [`View`](crate::View). Clones share the list of nodes.
#[derive(Debug, Clone, PartialEq)]
pub struct Highlight {
    /// A `Vec` and not a slice, as `Arc` then compares clones by address.
    nodes: Arc<Vec<NodeId>>,
    instances: Arc<Vec<(NodeId, u32)>>,
    line: SelectionOutline,
    shows_covered: bool,
}

impl Highlight {
    /// Outlines these nodes. Those that are not in the scene are passed over.
    pub fn new(nodes: impl IntoIterator<Item = NodeId>, line: SelectionOutline) -> Self {
        Self { nodes: Arc::new(nodes.into_iter().collect()), instances: Arc::default(), line, shows_covered: false }
    }

    /// Sets whether it also marks where others cover its nodes, with a faint fill. That costs a second id pass, and holds for a
    /// view's first 32 highlights.
    #[must_use]
    pub fn show_covered(self, shows_covered: bool) -> Self {
        Self { shows_covered, ..self }
    }

    /// What [`show_covered`](Self::show_covered) has set.
    pub fn get_show_covered(&self) -> bool {
        self.shows_covered
    }

    /// Outlines these instances too, each given by its node and its index.
    #[must_use]
    pub fn with_instances(self, instances: impl IntoIterator<Item = (NodeId, u32)>) -> Self {
        Self { instances: Arc::new(instances.into_iter().collect()), ..self }
    }

    /// The instances.
    pub fn instances(&self) -> &[(NodeId, u32)] {
        &self.instances
    }

    /// The nodes.
    pub fn nodes(&self) -> &[NodeId] {
        &self.nodes
    }

    /// Their line.
    pub fn line(&self) -> SelectionOutline {
        self.line
    }

    pub(crate) fn validate(&self) -> Result<(), String> {
        crate::sdf::Effects { selection: Some(self.line), ..Default::default() }.validate(false)
    }
}
