//! What the scene and its render list need to know of marks: their validity, draw states and bounds.

use glam::{DVec3, Vec2};

use super::{Checked, PointShape, ensure};
use crate::bounds::Aabb;
use crate::list::{Blend, Builder, DrawState, Geometry, TextureBinding, Visit};
use crate::material::{AlphaMode, TextureSlot};
use crate::mesh::{MeshRecord, Topology};
use crate::node::Content;
use crate::scene::Scene;
use crate::style::Size;
use crate::texture::{TextureRef, Wrap};

/// A sort bias that puts a grid behind all other blended items.
const FARTHEST: f32 = 1e30;

/// Where the vertices of marks come from.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum MarkSource {
    /// The node's content lists them. An item's number is its place in the render list's marks.
    Given,
    /// An emitter makes them. An item's number is its place in the render list's marks.
    Emitted,
    /// A mesh of lines or points. An item's number is the mesh.
    Mesh {
        /// Whether a skin or morph weights move them.
        deformed: bool,
    },
}

/// What marks are drawn and picked as.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum MarkRole {
    Line,
    DashedLine,
    Edge,
    Trail,
    Point,
    Particle,
    Sprite,
}

/// The geometry of marks, as far as it decides the shader.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Marks {
    /// Where the vertices come from.
    pub source: MarkSource,
    /// What is made of them.
    pub role: MarkRole,
}

impl Geometry {
    /// The geometry that a mesh is drawn as.
    #[inline]
    pub(crate) fn of_mesh(record: &MeshRecord, deformed: bool) -> Self {
        let source = MarkSource::Mesh { deformed };
        match record.mesh.topology {
            Topology::Triangles => Self::Mesh { deformed },
            Topology::Lines if record.is_edges() => Self::Marks(Marks { source, role: MarkRole::Edge }),
            Topology::Lines => Self::Marks(Marks { source, role: MarkRole::Line }),
            Topology::Points => Self::Marks(Marks { source, role: MarkRole::Point }),
        }
    }
}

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

impl Content {
    /// The texture of a sprite or of particles.
    #[doc(hidden)]
    pub fn mark_texture(&self) -> Option<&TextureRef> {
        match self {
            Self::Sprite(sprite) => sprite.texture.as_ref(),
            Self::Particles(particles) => particles.texture.as_ref(),
            _ => None,
        }
    }

    /// The items that marks make: any trail, and then the marks themselves. `None` for other content.
    pub(crate) fn mark_layers(&self) -> Option<(Option<Layer>, Layer)> {
        let given = |role| Marks { source: MarkSource::Given, role };
        let own = |marks, alpha_mode, translucent| Layer::new(marks, alpha_mode, translucent, self.mark_texture());
        Some(match self {
            Self::Lines(lines) => {
                let role = if lines.dashes.is_some() { MarkRole::DashedLine } else { MarkRole::Line };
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

    /// What is wrong with marks, if anything. Other content passes.
    #[doc(hidden)]
    pub fn validate_marks(&self) -> Checked {
        let mapped = self.mark_texture().is_none_or(|texture| texture.uv_transform.is_finite());
        ensure(mapped, "the region or transform of its texture is not finite")?;
        match self {
            Self::Lines(lines) => lines.validate(),
            Self::Points(points) => points.validate(),
            Self::Sprite(sprite) => sprite.validate(),
            Self::Particles(particles) => particles.validate(),
            Self::Grid(grid) => grid.validate(),
            _ => Ok(()),
        }
    }
}

impl Builder<'_> {
    /// Adds the items of a node's marks, or of its instance in `slot`.
    pub(crate) fn add_marks(&mut self, node: &Visit, slot: u32, content: &Content) {
        let Some((trail, own)) = content.mark_layers() else { return };
        if self.list.marks.last() != Some(&node.slot) {
            self.list.marks.push(node.slot);
        }
        if own.geometry == Geometry::Grid {
            self.list.traits.push(crate::list::Traits { sort_bias: FARTHEST, ..node.traits });
        }
        for Layer { geometry, blend, texture } in trail.into_iter().chain([own]) {
            let blend = blend[usize::from(self.has_translucent_tint(node, slot))];
            let textures = texture.map_or(0, |texture| self.number_textures(texture.into()));
            let state = self.number_state(DrawState { textures, ..DrawState::plain(geometry, blend) });
            self.push_in_state(slot, self.list.marks.len() as u32 - 1, 0, state);
        }
    }
}

impl Scene {
    /// The width of a sprite over its height.
    #[doc(hidden)]
    pub fn aspect_of(&self, sprite: &super::Sprite) -> f32 {
        let texture = sprite.texture.and_then(|used| self.texture(used.texture).ok());
        sprite.aspect_with(texture.map_or([1, 1], |texture| texture.size))
    }

    /// The box around a slot's marks, with their sizes if those are in world units.
    pub(crate) fn mark_bounds(&self, slot: u32) -> Aabb {
        let (bounds, size, factor) = match self.content_at(slot) {
            Content::Lines(lines) => (lines.vertices().bounds(), lines.width, lines.vertices().largest_size()),
            Content::Points(points) => (points.vertices.bounds(), points.size, points.vertices.largest_size()),
            Content::Particles(particles) => {
                let (bounds, largest) = particles.reach();
                (bounds, particles.size, largest)
            }
            Content::Sprite(sprite) => {
                let corner = sprite.anchor.max(1.0 - sprite.anchor) * Vec2::new(self.aspect_of(sprite), 1.0);
                (Aabb::from_points([DVec3::ZERO]), sprite.height, 2.0 * corner.max_element())
            }
            _ => return Aabb::EMPTY,
        };
        let radius = if let Size::World(size) = size { f64::from(size) * f64::from(factor) / 2.0 } else { 0.0 };
        Aabb { min: bounds.min - radius, max: bounds.max + radius }
    }
}
