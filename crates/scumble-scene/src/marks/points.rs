//! Clouds of points.

use super::{Checked, Vertices, check_paint, ensure, is_length};
use crate::color::Color;
use crate::color_map::ColorMap;
use crate::material::AlphaMode;
use crate::style::Size;

/// The outline of a point or a particle.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum PointShape {
    /// A circle.
    #[default]
    Disc,
    /// A square along the screen's axes.
    Square,
    /// A circle whose alpha falls from the centre as (1 − r²)². It is blended.
    Soft,
    /// A circle that is shaded as a ball under a light at the camera. It is flat in depth.
    Sphere,
}

/// Unlit points that face the camera. A pick reports the index of the point.
///
/// ```
/// # use scumble_scene::*;
/// let vertices = Vertices::new([[0.0, 0.0, 0.0], [1.0, 0.0, 0.0]]).with_sizes([1.0, 2.5]);
/// Scene::new().add(Node::points(Points::new(vertices).size(Size::Pixels(4.0)).color(Color::CYAN)))?;
/// # Ok::<(), Error>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Points {
    /// Where they are, with any colour and size of their own.
    pub vertices: Vertices,
    /// Their diameter; 3 pixels by default. A point is drawn at least one pixel wide, unless its size is 0.
    pub size: Size,
    /// White by default.
    pub color: Color,
    /// Colours them by their [scalars](Vertices::with_scalars), in place of their vertices' colours.
    pub color_map: Option<ColorMap>,
    /// Their outline.
    pub shape: PointShape,
    /// What alpha does. Blended points are drawn far to near.
    pub alpha_mode: AlphaMode,
    /// Moves them towards the camera, for the depth test alone, by the length that this many logical pixels have at
    /// their distance. The default of 1 shows a point that lies on a surface.
    pub lift: f32,
}

impl Points {
    /// Points with the default look.
    pub fn new(vertices: impl Into<Vertices>) -> Self {
        Self {
            vertices: vertices.into(),
            size: Size::Pixels(3.0),
            color: Color::WHITE,
            color_map: None,
            shape: PointShape::Disc,
            alpha_mode: AlphaMode::Auto,
            lift: 1.0,
        }
    }

    pub(crate) fn validate(&self) -> Checked {
        self.vertices.validate()?;
        self.color_map.iter().try_for_each(ColorMap::validate)?;
        ensure(is_length(self.size.value()), "its size is negative or not finite")?;
        ensure(self.lift.is_finite(), "its lift is not finite")?;
        check_paint(self.color, self.alpha_mode)
    }
}

setters!(Points: size: impl Into<Size>, color: impl Into<Color>, color_map: ColorMap, shape: PointShape, alpha_mode: AlphaMode, lift: f32);
