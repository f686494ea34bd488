//! Views that look like technical drawings.

use crate::color::Color;

/// What a [`Drawing`] makes of surfaces.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum DrawingStyle {
    /// They keep their materials and light.
    #[default]
    Shaded,
    /// They are blank [paper](field@Drawing::paper), and only hide what is behind them.
    HiddenLine,
    /// They are all translucent.
    XRay,
}

/// What a [`Drawing`] makes of the lines that surfaces hide.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum HiddenEdges {
    /// They are left out.
    Gone,
    /// They are dashed, and lighter.
    Dashed,
}

/// The lines that a view draws on meshes: their borders, creases and silhouettes, and the outlines of their cuts.
///
/// The lines are found in each frame, so the scene stays as it is. They are in no picks, labels or shadows. Such a view draws
/// meshes at full detail.
///
/// ```
/// # use scumble_scene::*;
/// # let scene = Scene::new();
/// let drawing = Drawing::new(DrawingStyle::HiddenLine).hidden_edges(HiddenEdges::Dashed);
/// let view = View::framing(&scene, [1280, 720]).drawing(drawing).standard(&scene, StandardView::Front);
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Drawing {
    /// How surfaces look.
    pub style: DrawingStyle,
    /// Gone by default, but in an x-ray.
    pub hidden_edges: HiddenEdges,
    /// An edge is a crease if its faces' normals differ by this many radians or more. The default is 30°, and 0 gives a wireframe.
    pub angle: f32,
    /// Whether curved surfaces are outlined where they turn away. True by default.
    pub silhouettes: bool,
    /// Whether caps are hatched, each unlike its neighbours. True by default.
    pub hatching: bool,
    /// Of lines and hatching; black by default.
    pub color: Color,
    /// Of lines, in logical pixels; 1 by default.
    pub width: f32,
    /// The colour of [blank](DrawingStyle::HiddenLine) surfaces; white by default.
    pub paper: Color,
}

setters! {
    Drawing: hidden_edges: HiddenEdges, angle: f32, silhouettes: bool, hatching: bool, color: impl Into<Color>, width: f32,
    paper: impl Into<Color>,
}

impl Default for Drawing {
    fn default() -> Self {
        Self::new(DrawingStyle::Shaded)
    }
}

impl Drawing {
    /// A style with its default settings.
    pub fn new(style: DrawingStyle) -> Self {
        Self {
            style,
            hidden_edges: if style == DrawingStyle::XRay { HiddenEdges::Dashed } else { HiddenEdges::Gone },
            angle: 30f32.to_radians(),
            silhouettes: true,
            hatching: true,
            color: Color::BLACK,
            width: 1.0,
            paper: Color::WHITE,
        }
    }

    pub(crate) fn validate(&self) -> Result<(), &'static str> {
        let checks = [
            ((0.0..=std::f32::consts::PI).contains(&self.angle), "the angle of its drawing must be from 0° to 180°"),
            (
                self.width > 0.0 && self.width <= 16.0,
                "the lines of its drawing must be above 0 and up to 16 pixels wide",
            ),
            (self.color.is_finite() && self.paper.is_finite(), "a colour of its drawing is not finite"),
        ];
        checks.iter().find(|(holds, _)| !holds).map_or(Ok(()), |(_, cause)| Err(cause))
    }
}
