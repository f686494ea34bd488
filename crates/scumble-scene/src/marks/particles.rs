//! Systems of particles, from an emitter or from the host, and their trails.

use super::{Checked, Emitter, PointShape, Vertices, check_paint, ensure, is_length};
use crate::bounds::Aabb;
use crate::color::Color;
use crate::material::AlphaMode;
use crate::style::Size;
use crate::texture::TextureRef;

/// A line behind each particle, in its colour, that fades towards its end. Picks and labels do not see it.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Trail {
    /// It is drawn at least one pixel wide.
    pub width: Size,
    /// How many seconds of an emitted particle's path it shows. A quarter by default.
    pub duration: f32,
    /// 8 by default. Behind the host's particles, each is one call of [`Particles::advance`].
    pub segments: u32,
}

impl Trail {
    /// The most segments in one trail.
    pub const MAX_SEGMENTS: u32 = 16;

    /// A trail of this width.
    pub fn new(width: impl Into<Size>) -> Self {
        Self { width: width.into(), duration: 0.25, segments: 8 }
    }

    fn validate(&self) -> Checked {
        ensure(is_length(self.width.value()), "the width of its trail is negative or not finite")?;
        ensure(is_length(self.duration), "the duration of its trail is negative or not finite")?;
        ensure((1..=Self::MAX_SEGMENTS).contains(&self.segments), "its trail must have from 1 to 16 segments")
    }
}

setters!(Trail: duration: f32, segments: u32);

/// Unlit billboards that are one draw and one pick id. When they are alpha-blended, they are drawn far to near.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Particles {
    /// Makes the particles. While it is `None`, they are the [`vertices`](Self::vertices).
    pub emitter: Option<Emitter>,
    vertices: Vertices,
    /// The latest first, each with as many positions as `vertices`.
    earlier: Vec<Vertices>,
    /// Their diameter; a tenth of a world unit by default.
    pub size: Size,
    /// White by default.
    pub color: Color,
    /// Their outline; soft by default.
    pub shape: PointShape,
    /// A picture that takes the place of the shape.
    pub texture: Option<TextureRef>,
    /// What alpha does. [`AlphaMode::Add`] needs no sorting.
    pub alpha_mode: AlphaMode,
    /// What each leaves behind it.
    pub trail: Option<Trail>,
}

impl Particles {
    /// Particles where the host puts them. A pick reports the index of the particle.
    pub fn new(vertices: impl Into<Vertices>) -> Self {
        Self {
            emitter: None,
            vertices: vertices.into(),
            earlier: Vec::new(),
            size: Size::World(0.1),
            color: Color::WHITE,
            shape: PointShape::Soft,
            texture: None,
            alpha_mode: AlphaMode::Auto,
            trail: None,
        }
    }

    /// Particles from an emitter.
    pub fn emitted(emitter: Emitter) -> Self {
        Self { emitter: Some(emitter), ..Self::new(Vertices::default()) }
    }

    /// Sets [`texture`](field@Self::texture).
    #[must_use]
    pub fn texture(self, texture: impl Into<TextureRef>) -> Self {
        Self { texture: Some(texture.into()), ..self }
    }

    /// The host's particles.
    pub fn vertices(&self) -> &Vertices {
        &self.vertices
    }

    /// Moves the host's particles on by one step. Trails run through the earlier positions, and start again when the
    /// number of particles changes.
    ///
    /// ```
    /// # use scumble_scene::*;
    /// # let mut scene = Scene::new();
    /// let mut swarm = Particles::new([[0.0, 0.0, 0.0]]).trail(Trail::new(Size::Pixels(2.0)));
    /// let node = scene.add(Node::particles(swarm.clone()))?;
    ///
    /// // In each step:
    /// swarm.advance([[0.1, 0.0, 0.0]]);
    /// scene.set_content(node, swarm.clone())?;
    /// # Ok::<(), Error>(())
    /// ```
    pub fn advance(&mut self, vertices: impl Into<Vertices>) {
        let old = std::mem::replace(&mut self.vertices, vertices.into());
        let kept = self.trail.filter(|_| old.len() == self.vertices.len()).map_or(0, |trail| trail.segments);
        self.earlier.insert(0, old);
        self.earlier.truncate(kept as usize);
    }

    /// Where the host's particles were, the latest first.
    pub(crate) fn earlier(&self) -> &[Vertices] {
        let segments = self.trail.filter(|_| self.emitter.is_none()).map_or(0, |trail| trail.segments as usize);
        &self.earlier[..self.earlier.len().min(segments)]
    }

    pub(crate) fn is_translucent(&self) -> bool {
        let of_emitter = |emitter: &Emitter| emitter.colors_over_life.iter().any(|color| color.a < 1.0);
        self.emitter.as_ref().map_or(self.vertices.is_translucent(), of_emitter)
    }

    /// The box around the centres and trails, and the largest factor on the size.
    pub(crate) fn reach(&self) -> (Aabb, f32) {
        match &self.emitter {
            Some(emitter) => {
                (emitter.bounds(), emitter.sizes_over_life.iter().copied().reduce(f32::max).unwrap_or(1.0))
            }
            None => {
                let bounds = self.earlier().iter().map(Vertices::bounds).fold(self.vertices.bounds(), Aabb::union);
                (bounds, self.vertices.largest_size())
            }
        }
    }

    pub(crate) fn validate(&self) -> Checked {
        self.vertices.validate()?;
        self.emitter.iter().try_for_each(Emitter::validate)?;
        self.trail.iter().try_for_each(Trail::validate)?;
        ensure(is_length(self.size.value()), "its size is negative or not finite")?;
        check_paint(self.color, self.alpha_mode)
    }
}

setters!(
    Particles: size: impl Into<Size>, color: impl Into<Color>, shape: PointShape, alpha_mode: AlphaMode, trail: Trail
);
