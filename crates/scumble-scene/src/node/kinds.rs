//! The nodes of marks, splats, volumes and signed-distance shapes, and the checks on them.

use super::{Content, Node};
use crate::color::Color;
use crate::color_map::ColorMap;
use crate::error::{Error, Result};
use crate::handle::MaterialId;
use crate::marks::{Checked, Grid, Lines, Particles, Points, Sprite, ensure};
use crate::scalars::Scalars;
use crate::sdf::{Effect, Effects, Sdf, SdfShape, SelectionOutline, WhenHidden};
use crate::splats::Splats;
use crate::style::Size;
use crate::texture::TextureRef;
use crate::volume::Volume;

macro_rules! contents {
    ($($type:ident => $name:ident),*) => {$(
        impl From<$type> for Content {
            fn from($name: $type) -> Self {
                Self::$type(Box::new($name))
            }
        }

        impl Node {
            #[doc = concat!("A node that shows [`", stringify!($type), "`].")]
            pub fn $name($name: $type) -> Self {
                Self::new($name.into())
            }
        }
    )*};
}

contents!(Lines => lines, Points => points, Sprite => sprite, Particles => particles, Grid => grid);
contents!(Splats => splats, Volume => volume);

impl Content {
    /// The texture of a sprite or of particles.
    pub(crate) fn mark_texture(&self) -> Option<&TextureRef> {
        match self {
            Self::Sprite(sprite) => sprite.texture.as_ref(),
            Self::Particles(particles) => particles.texture.as_ref(),
            _ => None,
        }
    }

    /// The colour map of points or lines, and the scalars that it shows, if they have both.
    pub(crate) fn mapped_scalars(&self) -> Option<(&ColorMap, &Scalars)> {
        let (map, vertices) = match self {
            Self::Points(points) => (points.color_map.as_ref()?, &points.vertices),
            Self::Lines(lines) => (lines.color_map.as_ref()?, lines.vertices()),
            _ => return None,
        };
        Some((map, map.chosen(vertices.scalars().iter())?))
    }

    /// What is wrong with marks, if anything. Other content passes.
    pub(crate) fn validate_marks(&self) -> Checked {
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

impl Node {
    /// A node that shows a signed-distance shape.
    ///
    /// ```
    /// # use scumble_scene::*;
    /// let mut scene = Scene::new();
    /// let blue = scene.add_material(Material::new(Color::BLUE))?;
    /// let ball = scene.add(Node::sdf(Sdf::sphere(1.0), blue).glow(Color::CYAN, 0.3))?;
    /// scene.set_sdf(ball, Sdf::sphere(1.0).smooth_subtract(Sdf::cylinder(0.4, 3.0), 0.1))?;
    /// # Ok::<(), Error>(())
    /// ```
    pub fn sdf(sdf: Sdf, material: MaterialId) -> Self {
        Self::new(Content::Sdf(Box::new(SdfShape { sdf, material })))
    }

    /// Fails if a scene would refuse the node's shape or its effects.
    pub(crate) fn check_shape(&self) -> Result<()> {
        let name = self.name.as_deref();
        if let Content::Sdf(shape) = &self.content {
            shape.sdf.validate().map_err(|cause| Error::invalid("node", name, cause))?;
        }
        self.effects.iter().try_for_each(|effects| check_effects(effects, &self.content, name))
    }
}

impl Node {
    /// Sets all of the node's effects.
    #[must_use]
    pub fn effects(self, effects: Effects) -> Self {
        Self { effects: (effects != Effects::NONE).then(|| Box::new(effects)), ..self }
    }

    /// Gives a shape a [glow](Effects::glow).
    #[must_use]
    pub fn glow(self, color: impl Into<Color>, width: impl Into<Size>) -> Self {
        self.with_effect(|effects| effects.glow = Some(Effect::new(color, width)))
    }

    /// Gives a shape a [halo](Effects::halo).
    #[must_use]
    pub fn halo(self, color: impl Into<Color>, width: impl Into<Size>) -> Self {
        self.with_effect(|effects| effects.halo = Some(Effect::new(color, width)))
    }

    /// Gives a shape an [outline](Effects::outline).
    #[must_use]
    pub fn outline(self, color: impl Into<Color>, width: impl Into<Size>) -> Self {
        self.with_effect(|effects| effects.outline = Some(Effect::new(color, width)))
    }

    /// Sets what shows of a shape, and of its effects, where something is in front.
    #[must_use]
    pub fn when_hidden(self, when_hidden: WhenHidden) -> Self {
        self.with_effect(|effects| effects.when_hidden = when_hidden)
    }

    /// Draws a [`SelectionOutline`] around the node and its subtree.
    #[must_use]
    pub fn selected(self, color: impl Into<Color>, pixels: f32) -> Self {
        self.with_effect(|effects| effects.selection = Some(SelectionOutline::new(color, pixels)))
    }

    fn with_effect(mut self, set: impl FnOnce(&mut Effects)) -> Self {
        set(self.effects.get_or_insert_default());
        self
    }
}

pub(crate) fn check_effects(effects: &Effects, content: &Content, name: Option<&str>) -> Result<()> {
    effects.validate(matches!(content, Content::Sdf(_))).map_err(|cause| Error::invalid("node", name, cause))
}
