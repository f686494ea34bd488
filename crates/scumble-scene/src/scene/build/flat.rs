//! Finds the painter groups and the clips that a traversal is within.

use super::Builder;
use crate::list::{Blend, ClipLink, DrawState, Geometry, Sheet, Step, Traits};
use crate::material::TextureSlot;
use crate::mesh::Topology;
use crate::node::{Content, Part};
use crate::scene::traverse::Visit;
use crate::scene::{NONE, Scene};
use crate::texture::Texels;
use crate::vector::Stance;

/// What holds for a node's subtree.
#[derive(Debug, Clone, Copy)]
struct Scope {
    depth: u32,
    /// The painter group, and the node's step in it.
    step: Option<(u32, u32)>,
    /// The node itself, if it clips.
    clips: Option<u32>,
    /// Its innermost clip, once an item has needed it.
    linked: Option<Option<u32>>,
}

/// Those ancestors of the node being visited, and itself, that are in a painter group or clip.
#[derive(Default)]
pub(super) struct Scopes(Vec<Scope>);

impl Scopes {
    #[inline]
    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

/// Whether a mesh is of triangles, and has no colour texture that only the host holds.
fn can_flatten(scene: &Scene, part: &Part) -> bool {
    let color = scene.material(part.material).ok().and_then(|material| material.textures.get(&TextureSlot::Color));
    let texture = color.and_then(|used| scene.texture(used.texture).ok());
    scene.mesh(part.mesh).is_ok_and(|mesh| mesh.topology == Topology::Triangles)
        && texture.is_none_or(|texture| !matches!(texture.texels, Texels::External))
}

impl Builder<'_> {
    /// Notes the groups and clips that end before a node, and any that it begins.
    pub(super) fn enter_scope(&mut self, node: &Visit) {
        while self.scopes.0.pop_if(|scope| scope.depth >= node.depth).is_some() {}
        let grouping = self.scene.slots.groupings.get(node.slot).as_deref();
        let mut parent = self.scopes.0.last().and_then(|scope| scope.step);
        if let Some(painter) = grouping.and_then(|grouping| grouping.painter)
            && (parent.is_none() || painter.stance().follows_view())
        {
            let group = self.list.flat.groups.len() as u32;
            self.list.flat.groups.push(Vec::new());
            // Each member has a layer mask of its own.
            self.list.traits.push(Traits { layers: u32::MAX, ..node.traits });
            self.add_sheet(node.slot, painter.stance(), Some(group));
            parent = Some((group, NONE));
        }
        let step =
            parent.map(|(group, parent)| (group, self.add_step(group, Step { slot: node.slot, parent, layers: 0 })));
        let clips = grouping.is_some_and(|grouping| grouping.clip.is_some()).then_some(node.slot);
        if step.is_some() || clips.is_some() {
            self.scopes.0.push(Scope { depth: node.depth, step, clips, linked: None });
        }
    }

    /// Makes a node, or its instance in `slot`, a member of the painter group that it is in, if it can be one.
    pub(super) fn join_group(&mut self, node: &Visit, slot: u32, content: &Content) -> bool {
        let Some((group, step)) = self.scopes.0.last().and_then(|scope| scope.step) else { return false };
        let joins = match content {
            Content::Path(_) => true,
            Content::Text(text) => !text.stance().follows_view(),
            Content::Mesh(_) | Content::Parts(_) => {
                self.scene.slots.deformers.get(node.slot).is_none()
                    && content.parts().iter().all(|part| can_flatten(self.scene, part))
            }
            _ => false,
        };
        if joins && slot == node.slot {
            self.list.flat.groups[group as usize][step as usize].layers = node.traits.layers;
        } else if joins {
            self.add_step(group, Step { slot, parent: step, layers: node.traits.layers });
        }
        joins
    }

    pub(super) fn add_sheet(&mut self, slot: u32, stance: Stance, group: Option<u32>) {
        let (number, clip) = (self.list.flat.sheets.len() as u32, self.innermost_clip());
        let layers = self.list.traits.last().map_or(0, |traits| traits.layers);
        self.list.flat.sheets.push(Sheet { slot, stance, clip, layers, group });
        for blend in [Blend::Masked, Blend::Over] {
            let state = self.number_state(DrawState::plain(Geometry::Flat, blend));
            self.push_in_state(slot, number, 0, state);
        }
    }

    /// The state of an item under the clips that are open. A sheet finds its clip by itself.
    pub(super) fn clipped_state(&mut self, slot: u32, state: u32) -> u32 {
        let unclipped = self.list.states[state as usize];
        let Some(clip) = (unclipped.geometry != Geometry::Flat).then(|| self.innermost_clip()).flatten() else {
            return state;
        };
        self.list.flat.clipped.push((slot, clip));
        self.number_state(DrawState { clipped: true, ..unclipped })
    }

    fn add_step(&mut self, group: u32, step: Step) -> u32 {
        let steps = &mut self.list.flat.groups[group as usize];
        steps.push(step);
        steps.len() as u32 - 1
    }

    /// Lists the open clips that are not listed yet. Those that cut only members of their own group never are.
    fn innermost_clip(&mut self) -> Option<u32> {
        let (scopes, clips) = (&mut self.scopes.0, &mut self.list.flat.clips);
        let known = scopes.iter().rposition(|scope| scope.linked.is_some());
        let mut innermost = known.and_then(|known| scopes[known].linked).flatten();
        for scope in &mut scopes[known.map_or(0, |known| known + 1)..] {
            if let Some(slot) = scope.clips {
                clips.push(ClipLink { slot, outer: innermost });
                innermost = Some(clips.len() as u32 - 1);
            }
            scope.linked = Some(innermost);
        }
        innermost
    }
}
