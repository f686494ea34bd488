//! A view's [`Visibility`], worked out for each slot of a scene and kept up to date.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use crate::color::Color;
use crate::handle::NodeId;
use crate::list::{Geometry, Item, Phase, RenderList};
use crate::scene::{Marking, Scene};
use crate::view::Visibility;

// The lists that a node or one of its ancestors is in.
const HIDDEN: u32 = 1;
const ISOLATED: u32 = 2;
const GHOST: u32 = 4;

/// How a view shows a node or an instance.
#[derive(Debug, Clone, Copy, PartialEq)]
#[expect(missing_docs, reason = "the fields are those of `Ghost`")]
pub enum Showing {
    Plain,
    Ghost { tint: Color, pickable: bool },
    Hidden,
}

/// What one view shows of one scene.
#[derive(Debug, Default)]
pub struct Shown {
    visibility: Visibility,
    marking: Marking,
    /// Counts the changes to what the lists mean.
    rules: u64,
}

impl Shown {
    /// Up to date.
    pub fn new(scene: &Scene, visibility: &Visibility) -> Self {
        let mut shown = Self::default();
        shown.update(scene, visibility);
        shown
    }

    /// Follows the scene and the view.
    pub fn update(&mut self, scene: &Scene, visibility: &Visibility) {
        let rules =
            |of: &Visibility| (of.isolated.is_some(), of.ghost.as_ref().map(|it| (it.inverted, it.tint, it.pickable)));
        self.rules += u64::from(rules(visibility) != rules(&self.visibility));
        let marks = (*visibility != self.visibility).then(|| {
            let Visibility { hidden, isolated, ghost } = visibility;
            let (isolated, ghost) = (isolated.as_deref(), ghost.as_ref().map(|ghost| &ghost.nodes[..]));
            let lists: [(Option<&[NodeId]>, u32); 3] = [(Some(hidden), HIDDEN), (isolated, ISOLATED), (ghost, GHOST)];
            let mut marks = FxHashMap::default();
            for (nodes, list) in lists {
                for &node in nodes.unwrap_or_default() {
                    *marks.entry((node, None)).or_default() |= list;
                }
            }
            marks
        });
        self.visibility.clone_from(visibility);
        self.marking.update(scene, marks, |above, own| above | own);
    }

    /// What it was last given.
    pub fn visibility(&self) -> &Visibility {
        &self.visibility
    }

    /// Changes whenever the answer for a slot may have. The first part changes with the meaning of the view's lists.
    pub fn version(&self) -> [u64; 2] {
        [self.rules, self.marking.version]
    }

    /// The chunks with a slot that has joined or left a list since the second part of a version.
    pub fn chunks_changed_since(&self, version: u64) -> Vec<u32> {
        self.marking.stamps.since(version)
    }

    /// Whether the slots that are in no list are plain.
    pub fn leaves_the_rest(&self) -> bool {
        self.in_lists(0) == Showing::Plain
    }

    /// How a slot is shown.
    #[inline]
    pub fn showing(&self, slot: u32) -> Showing {
        self.in_lists(self.marking.get(slot))
    }

    #[inline]
    fn in_lists(&self, lists: u32) -> Showing {
        match &self.visibility.ghost {
            _ if lists & HIDDEN != 0 || (self.visibility.isolated.is_some() && lists & ISOLATED == 0) => {
                Showing::Hidden
            }
            Some(ghost) if (lists & GHOST != 0) != ghost.inverted => {
                Showing::Ghost { tint: ghost.tint, pickable: ghost.pickable }
            }
            _ => Showing::Plain,
        }
    }

    /// Whether an item of a phase is not drawn in it. A sheet has an item in each phase, and its pixels choose between them.
    #[inline]
    pub fn leaves_out(&self, list: &RenderList, item: &Item) -> bool {
        let (showing, state) = (self.showing(item.slot), list.state(item));
        match showing {
            Showing::Plain => false,
            _ if state.geometry == Geometry::Flat => {
                showing == Showing::Hidden && list.flat.sheets.get(item.mesh).is_some_and(|sheet| !sheet.is_group())
            }
            Showing::Ghost { .. } => state.blend.is_opaque(),
            Showing::Hidden => true,
        }
    }

    /// The items of a phase, in traversal order. The blended ones include the ghosts, in the states of ghosts.
    pub fn items<'a>(&self, scene: &'a Scene, phase: Phase) -> Cow<'a, [Item]> {
        let list = scene.render_list();
        let Some(ghost) = self.visibility.ghost.as_ref().filter(|_| phase == Phase::Blended) else {
            return list.items(phase).into();
        };
        let is_ghost = |item: &Item| matches!(self.showing(item.slot), Showing::Ghost { .. });
        let is_solid = |item: &Item| list.state(item).blend.is_opaque() && list.state(item).geometry != Geometry::Flat;
        let mut items = match ghost.inverted {
            true => list.drawn().copied().collect(),
            false => {
                scene.items_below(ghost.nodes.iter().copied().filter(|&node| scene.contains(node))).unwrap_or_default()
            }
        };
        items.retain(|item| is_solid(item) && is_ghost(item));
        items.extend_from_slice(list.items(phase));
        items.sort_by_key(Item::key);
        for item in items.iter_mut().filter(|item| is_ghost(item)) {
            item.state = list.ghost_states[item.state as usize];
        }
        items.into()
    }
}
