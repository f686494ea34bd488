//! Hands overrides down the hierarchy. Each node knows the nearest one above it that has any.

use rustc_hash::FxHashMap;

use super::slots::Column;
use super::{Change, Scene};
use crate::error::{Error, Result};
use crate::handle::NodeId;
use crate::node::{Content, Overrides, Part};

#[derive(Debug, Clone, Default)]
pub(super) struct Inherited {
    /// As they were set.
    pub(super) own: FxHashMap<u32, Overrides>,
    /// For each node, the nearest that hands something down, which may be itself; or the root.
    sources: Column<u32>,
    /// What each of those hands down, with all that is above it.
    combined: FxHashMap<u32, Overrides>,
}

impl Scene {
    /// What a node overrides in its subtree, as set on the node itself.
    pub fn overrides(&self, node: NodeId) -> Result<Overrides> {
        Ok(self.own_overrides(self.slots.resolve(node)?))
    }

    /// Changes the tint, material or sizes of a node and its whole subtree, those that join it later too.
    pub fn set_overrides(&mut self, node: NodeId, overrides: Overrides) -> Result<()> {
        let slot = self.slots.resolve(node)?;
        self.check_overrides(&overrides, self.name(node)?)?;
        if overrides != self.own_overrides(slot) {
            self.store_overrides(slot, overrides);
            self.hand_down(slot);
        }
        Ok(())
    }

    /// What holds for a node or an instance.
    #[inline]
    pub(crate) fn overrides_at(&self, slot: u32) -> &Overrides {
        if self.overrides.combined.is_empty() {
            return &Overrides::NONE;
        }
        let source = self.overrides.sources.get(self.slots.owner(slot).unwrap_or(slot));
        self.overrides.combined.get(source).unwrap_or(&Overrides::NONE)
    }

    /// The meshes of a node or an instance, in the materials that they are drawn in.
    #[inline]
    pub(crate) fn parts_at(&self, slot: u32) -> impl Iterator<Item = Part> {
        let material = self.overrides_at(slot).material;
        self.content_at(slot).parts().iter().map(move |part| match material {
            Some(material) if !self.is_edges(part) => Part { material, ..*part },
            _ => *part,
        })
    }

    pub(super) fn own_overrides(&self, slot: u32) -> Overrides {
        self.overrides.own.get(&slot).copied().unwrap_or_default()
    }

    pub(super) fn check_overrides(&self, overrides: &Overrides, name: Option<&str>) -> Result<()> {
        overrides.material.map(|material| self.material(material)).transpose()?;
        overrides.validate().map_err(|cause| Error::invalid("node", name, cause))
    }

    pub(super) fn store_overrides(&mut self, slot: u32, overrides: Overrides) {
        let old = match overrides == Overrides::NONE {
            true => self.overrides.own.remove(&slot),
            false => self.overrides.own.insert(slot, overrides),
        };
        for (material, change) in [(overrides.material, 1), (old.and_then(|old| old.material), -1)] {
            if let Some(material) = material {
                self.count_material_user(material, slot, change);
            }
        }
    }

    pub(super) fn has_had_overrides(&self) -> bool {
        self.overrides.sources.len() > 0
    }

    /// For a slot that is freed.
    pub(super) fn forget_overrides(&mut self, slot: u32) {
        if self.overrides.sources.take(slot) == slot {
            self.overrides.combined.remove(&slot);
        }
        self.store_overrides(slot, Overrides::NONE);
    }

    /// Works out what holds in a subtree again, as its top has other overrides or another parent.
    pub(super) fn hand_down(&mut self, top: u32) {
        let parent = self.slots.links[top as usize].parent;
        let sources = [top, parent].map(|slot| *self.overrides.sources.get(slot));
        if sources[0] != sources[1] || self.handed_down_by(top).is_some() {
            self.hand_down_afresh(top);
        }
    }

    /// The same, whatever may have happened above it.
    pub(super) fn hand_down_afresh(&mut self, top: u32) {
        let (old, stamp) = (*self.overrides_at(top), self.tick());
        let mut sizes_differ = false;
        let mut next = Some(top);
        while let Some(slot) = next {
            let mut source = *self.overrides.sources.get(self.slots.links[slot as usize].parent);
            if let Some(own) = self.handed_down_by(slot) {
                let above = self.overrides.combined.get(&source).unwrap_or(&Overrides::NONE);
                self.overrides.combined.insert(slot, above.then(&own));
                source = slot;
            } else if *self.overrides.sources.get(slot) == slot {
                self.overrides.combined.remove(&slot);
            }
            self.overrides.sources.set(slot, source);
            if slot == top {
                let new = *self.overrides_at(top);
                sizes_differ = (old.line_width, old.point_size) != (new.line_width, new.point_size);
                if (old.material, old.fades()) != (new.material, new.fades()) {
                    self.restructure(Change::Subtree(top));
                }
            }
            self.slots.restyle(slot, stamp);
            if sizes_differ && matches!(self.slots.contents[slot as usize], Content::Lines(_) | Content::Points(_)) {
                self.slots.note_edit(slot, self.clock);
            }
            next = self.slots.following(slot, top, true);
        }
    }

    /// A node that shows nothing has no other use for its tint.
    fn handed_down_by(&self, slot: u32) -> Option<Overrides> {
        let mut own = self.own_overrides(slot);
        if matches!(self.slots.contents[slot as usize], Content::Empty) {
            own.tint = own.tint * self.slots.looks.get(slot).tint;
        }
        Some(own).filter(|own| *own != Overrides::NONE)
    }
}
