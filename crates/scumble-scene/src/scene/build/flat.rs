//! Finds the painter groups and the clips that a traversal is within.

use super::items::Builder;
use crate::list::{Blend, DrawState, Geometry, Sheet, Step, Traits};
use crate::material::TextureSlot;
use crate::mesh::Topology;
use crate::node::{Content, Part};
use crate::scene::traverse::Visit;
use crate::scene::{NONE, Scene};
use crate::texture::Texels;
use crate::vector::Stance;

/// A sort bias that outweighs any depth, so that the order on the screen is that of the traversal.
const NEAREST: f32 = -1e30;

/// Whether a mesh is of triangles, and has no colour texture that only the host holds.
fn can_flatten(scene: &Scene, part: Part) -> bool {
    let color = scene.material(part.material).ok().and_then(|material| material.textures.get(&TextureSlot::Color));
    let texture = color.and_then(|used| scene.texture(used.texture).ok());
    scene.mesh(part.mesh).is_ok_and(|mesh| mesh.topology == Topology::Triangles)
        && texture.is_none_or(|texture| !matches!(texture.texels, Texels::External))
}

impl Builder<'_> {
    /// Begins any painter group that a node declares, and gives the node a step in the one that it is in.
    pub(super) fn enter_group(&mut self, node: &mut Visit) {
        if let Some(painter) = self.scene.slots.groupings.get(node.slot).as_ref().and_then(|grouping| grouping.painter)
            && (node.step.is_none() || painter.stance().follows_view())
        {
            // Each member has a layer mask of its own.
            let sheet = self.add_sheet(Traits { layers: u32::MAX, ..node.traits }, node.slot, painter.stance(), true);
            self.describe(node, node.slot, None);
            node.step = Some((sheet, NONE));
        }
        if let Some((sheet, parent)) = node.step {
            node.step = Some((sheet, self.add_step(sheet, Step { slot: node.slot, parent, layers: 0 })));
        }
    }

    /// A node under its own clip, if it has one.
    pub(super) fn within_clip(&mut self, mut node: Visit) -> Visit {
        if node.is_shown() && self.scene.clip_at(node.slot).is_some() {
            self.list.flat.outer_clips.insert(node.slot, node.traits.clip.replace(node.slot));
        }
        node
    }

    /// Makes a node, or its instance in `slot`, a member of the painter group that it is in, if it can be one.
    #[inline]
    pub(super) fn join_group(&mut self, node: &Visit, slot: u32, content: &Content) -> bool {
        let Some((sheet, step)) = node.step else { return false };
        let is_on_screen = self.list.flat.sheets.get(sheet).is_some_and(|sheet| sheet.stance.screen.is_some());
        let joins = match content {
            Content::Path(_) => true,
            Content::Text(text) => is_on_screen || !text.stance().follows_view(),
            Content::Mesh(_) | Content::Parts(_) => {
                self.scene.slots.deformers.get(node.slot).is_none()
                    && self.scene.parts_at(node.slot).all(|part| can_flatten(self.scene, part))
            }
            _ => false,
        };
        if joins && slot == node.slot {
            self.list.flat.sheets.get_mut(sheet).steps[step as usize].layers = node.traits.layers;
        } else if joins {
            self.add_step(sheet, Step { slot, parent: step, layers: node.traits.layers });
        }
        joins
    }

    /// Returns its number.
    pub(super) fn add_sheet(&mut self, mut traits: Traits, slot: u32, stance: Stance, is_group: bool) -> u32 {
        if stance.screen.is_some() {
            (traits.clip, traits.sort_bias) = (None, NEAREST);
        }
        let sheet = Sheet { slot, stance, clip: traits.clip, layers: traits.layers, steps: Vec::new() };
        let number = self.list.flat.sheets.put(Sheet::key(slot, is_group), sheet, self.list.structure);
        for blend in [Blend::Masked, Blend::Over] {
            let state =
                self.number_state(DrawState { on_top: stance.is_on_top(), ..DrawState::plain(Geometry::Flat, blend) });
            self.push(traits, slot, number, 0, state);
        }
        number
    }

    fn add_step(&mut self, sheet: u32, step: Step) -> u32 {
        let steps = &mut self.list.flat.sheets.get_mut(sheet).steps;
        steps.push(step);
        steps.len() as u32 - 1
    }
}
