//! Reading and changing which nodes are painter groups and clips.

use super::{Change, Scene};
use crate::error::{Error, Result};
use crate::handle::NodeId;
use crate::vector::{Clip, Grouping, Painter};

impl Scene {
    /// The painter group that a node declares.
    pub fn painter(&self, node: NodeId) -> Result<Option<Painter>> {
        Ok(self.slots.groupings.get(self.slots.resolve(node)?).as_ref().and_then(|grouping| grouping.painter))
    }

    /// Makes a node and its subtree a painter group, or undoes that.
    pub fn set_painter(&mut self, node: NodeId, painter: Option<Painter>) -> Result<()> {
        self.regroup(node, painter, self.clip(node)?.cloned())
    }

    /// What a node clips itself and its subtree to.
    pub fn clip(&self, node: NodeId) -> Result<Option<&Clip>> {
        Ok(self.clip_at(self.slots.resolve(node)?))
    }

    /// Clips a node and its subtree, or undoes that.
    pub fn set_clip(&mut self, node: NodeId, clip: Option<Clip>) -> Result<()> {
        self.regroup(node, self.painter(node)?, clip)
    }

    /// The clip of the node in a slot.
    pub(crate) fn clip_at(&self, slot: u32) -> Option<&Clip> {
        self.slots.groupings.get(slot).as_ref()?.clip.as_ref()
    }

    fn regroup(&mut self, node: NodeId, painter: Option<Painter>, clip: Option<Clip>) -> Result<()> {
        let (slot, name) = (self.slots.resolve(node)?, self.name(node)?);
        let grouping = Grouping::checked(painter, clip).map_err(|cause| Error::invalid("node", name, cause))?;
        if *self.slots.groupings.get(slot) != grouping {
            self.slots.groupings.set(slot, grouping);
            self.restructure(Change::Subtree(slot));
        }
        Ok(())
    }
}
