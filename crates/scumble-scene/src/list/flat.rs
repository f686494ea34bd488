//! The render list's share of flat content: which nodes make up each surface, and which clips cut each item.
//!
//! A *sheet* is a painter group, or a path or text outside any. It is two items: an opaque one for the pixels that it
//! covers fully, and a blended one for the rest.

use rustc_hash::FxHashMap;

use super::numbered::Numbered;
use crate::vector::Stance;

/// One flat surface.
#[derive(Debug)]
pub struct Sheet {
    /// The node or instance in whose plane it lies.
    pub slot: u32,
    /// How it departs from that plane.
    pub stance: Stance,
    /// The slot of the innermost node that clips it from outside.
    pub clip: Option<u32>,
    /// The views that may see it.
    pub layers: u32,
    /// For a painter group, its subtree in traversal order.
    pub(crate) steps: Vec<Step>,
}

impl Sheet {
    /// Whether it is a painter group.
    pub fn is_group(&self) -> bool {
        !self.steps.is_empty()
    }

    /// A node can be a group, and a sheet of its own within that.
    pub(crate) fn key(slot: u32, is_group: bool) -> u64 {
        u64::from(slot) | u64::from(is_group) << 32
    }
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

/// What a render list knows of flat content and clips. It is empty for a scene that has neither.
#[derive(Debug, Default)]
pub struct FlatList {
    /// An item's `mesh` is one of these numbers.
    pub sheets: Numbered<Sheet>,
    /// For each slot with items that are clipped, its innermost clip and their number.
    pub(crate) clipped: FxHashMap<u32, (u32, u32)>,
    /// For each node that clips, the one around it.
    pub(crate) outer_clips: FxHashMap<u32, Option<u32>>,
    /// The clock at the last change to what is clipped, or to a clip.
    pub reclipped: u64,
    /// The clipped items, those of sheets too.
    pub(super) clipped_count: u32,
}

impl FlatList {
    /// Whether a clip cuts any sheet or other item from outside.
    pub fn has_clips(&self) -> bool {
        self.clipped_count > 0
    }

    /// The slot of each item in a clipped state, with its innermost clip.
    pub fn clipped(&self) -> impl Iterator<Item = (u32, u32)> {
        self.clipped.iter().map(|(&slot, &(clip, _))| (slot, clip))
    }

    /// The slot of every clip that cuts something from outside, and of those around it, each with the one around it.
    pub fn clips(&self) -> FxHashMap<u32, Option<u32>> {
        let mut clips = FxHashMap::default();
        let of_sheets = self.sheets.iter().filter_map(|(_, sheet)| sheet.clip);
        for innermost in self.clipped().map(|(_, clip)| clip).chain(of_sheets) {
            let mut next = Some(innermost);
            while let Some(clip) = next.filter(|clip| !clips.contains_key(clip)) {
                next = self.outer_clips[&clip];
                clips.insert(clip, next);
            }
        }
        clips
    }
}
