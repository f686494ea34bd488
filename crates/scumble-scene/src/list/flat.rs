//! The render list's share of flat content: which nodes make up each surface, and which clips cut each item.
//!
//! A *sheet* is a painter group, or a path or text outside any. It is two items: an opaque one for the pixels that it
//! covers fully, and a blended one for the rest.

use crate::vector::Stance;

/// One flat surface.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Sheet {
    /// The node or instance in whose plane it lies.
    pub slot: u32,
    /// How it departs from that plane.
    pub stance: Stance,
    /// The innermost clip that cuts it from outside: an index into [`FlatList::clips`].
    pub clip: Option<u32>,
    /// The views that may see it.
    pub layers: u32,
    /// For a painter group, an index into the groups.
    pub(crate) group: Option<u32>,
}

/// A node or an instance within a painter group.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Step {
    pub(crate) slot: u32,
    /// The position of its parent's step; `NONE` for the group's own node.
    pub(crate) parent: u32,
    /// Its layer mask if it is a member, and otherwise 0.
    pub(crate) layers: u32,
}

/// A node that clips.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct ClipLink {
    /// The node.
    pub slot: u32,
    /// The clip around it, which comes earlier in the list.
    pub outer: Option<u32>,
}

/// What a render list knows of flat content and clips. It is empty for a scene that has neither.
#[derive(Debug, Default)]
pub struct FlatList {
    /// An item's `mesh` is an index into these.
    pub sheets: Vec<Sheet>,
    /// Every clip that cuts a sheet or another item from outside, and those around it.
    pub clips: Vec<ClipLink>,
    /// The slot of each item in a clipped state, with its innermost clip.
    pub clipped: Vec<(u32, u32)>,
    /// The subtree of each painter group, in traversal order.
    pub(crate) groups: Vec<Vec<Step>>,
}
