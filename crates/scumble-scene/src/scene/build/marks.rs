//! The items of lines, points, sprites, particles and grids.

use super::items::Builder;
use crate::list::{Blend, DrawState, Geometry, MarkRole, MarkSource, Marks, TextureBinding};
use crate::marks::PointShape;
use crate::material::{AlphaMode, TextureSlot};
use crate::node::Content;
use crate::scene::traverse::Visit;
use crate::texture::{TextureRef, Wrap};

/// A sort bias that puts a grid behind all other blended items.
const FARTHEST: f32 = 1e30;

/// One item of a node: all that the render list depends on.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Layer {
    geometry: Geometry,
    /// Under an opaque tint, and under a translucent one.
    blend: [Blend; 2],
    texture: Option<TextureBinding>,
}

impl Layer {
    fn new(marks: Marks, alpha_mode: AlphaMode, translucent: bool, texture: Option<&TextureRef>) -> Self {
        let texture = texture.map(|used| TextureBinding {
            slot: TextureSlot::Color,
            texture: used.texture,
            sampler: used.sampler.with_wrap(Wrap::Clamp),
        });
        let blend = Blend::under_tints(alpha_mode, translucent || texture.is_some());
        Self { geometry: Geometry::Marks(marks), blend, texture }
    }
}

impl Builder<'_> {
    /// Adds the items of a node's marks, or of its instance in `slot`.
    pub(super) fn add_marks(&mut self, node: &Visit, slot: u32, content: &Content) {
        let Some((trail, own)) = content.mark_layers() else { return };
        let number = self.list.marks.put(node.slot.into(), node.slot, self.list.structure);
        let mut traits = node.traits;
        if own.geometry == Geometry::Grid {
            traits.sort_bias = FARTHEST;
        }
        for Layer { geometry, blend, texture } in trail.into_iter().chain([own]) {
            let blend = blend[usize::from(self.has_translucent_tint(node, slot))];
            let blend = if self.scene.overrides_at(node.slot).fades() { blend.faded() } else { blend };
            let textures = texture.map_or(0, |texture| self.list.texture_sets.index_of(texture.into()));
            let state = self.number_state(DrawState { textures, ..DrawState::plain(geometry, blend) });
            self.push(traits, slot, number, 0, state);
        }
    }
}

impl Content {
    /// The items that marks make: any trail, and then the marks themselves. `None` for other content.
    pub(crate) fn mark_layers(&self) -> Option<(Option<Layer>, Layer)> {
        let given = |role| Marks { source: MarkSource::Given, role };
        let has_translucent_map = self.mapped_scalars().is_some_and(|(map, _)| map.is_translucent());
        let own = |marks, alpha_mode, translucent: bool| {
            Layer::new(marks, alpha_mode, translucent || has_translucent_map, self.mark_texture())
        };
        Some(match self {
            Self::Lines(lines) => {
                let role = match lines.dashes.is_some() {
                    dashed if self.mapped_scalars().is_some() => MarkRole::MappedLine { dashed },
                    true => MarkRole::DashedLine,
                    false => MarkRole::Line,
                };
                (None, own(given(role), lines.alpha_mode, lines.color.a < 1.0 || lines.vertices().is_translucent()))
            }
            Self::Points(points) => {
                let translucent = points.color.a < 1.0 || points.vertices.is_translucent();
                (None, own(given(MarkRole::Point), points.alpha_mode, translucent || points.shape == PointShape::Soft))
            }
            Self::Sprite(sprite) => (None, own(given(MarkRole::Sprite), sprite.alpha_mode, sprite.color.a < 1.0)),
            Self::Particles(particles) => {
                let source = if particles.emitter.is_some() { MarkSource::Emitted } else { MarkSource::Given };
                let fading = if particles.alpha_mode == AlphaMode::Add { AlphaMode::Add } else { AlphaMode::Blend };
                let trail = Layer::new(Marks { source, role: MarkRole::Trail }, fading, true, None);
                let translucent =
                    particles.color.a < 1.0 || particles.shape == PointShape::Soft || particles.is_translucent();
                let marks = Marks { source, role: MarkRole::Particle };
                (particles.trail.map(|_| trail), own(marks, particles.alpha_mode, translucent))
            }
            Self::Grid(_) => (None, Layer { geometry: Geometry::Grid, blend: [Blend::Over; 2], texture: None }),
            _ => return None,
        })
    }
}
