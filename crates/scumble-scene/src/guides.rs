//! What a view draws on its overlay to make a figure of it.

use crate::bounds::Aabb;
use crate::color::Color;
use crate::color_map::ColorMap;
use crate::dimension::{Dimension, Unit};
use crate::handle::NodeId;

/// The legend of a colour map: a bar with ticks, or a list of categories. It follows any change of the map.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct ColorBar {
    /// The node whose [map](crate::Scene::color_map) it shows. By default, that is the first that the view shows with one.
    pub node: Option<NodeId>,
    /// A map to show in place of any node's.
    pub color_map: Option<ColorMap>,
    /// By default, the name of the scalars.
    pub title: Option<String>,
    /// Where in the view it lies, from (0, 0) at the bottom left to (1, 1). By default it is in the middle of the right side.
    pub anchor: [f32; 2],
    /// Whether it runs from left to right, and not upwards.
    pub horizontal: bool,
}

impl Default for ColorBar {
    fn default() -> Self {
        Self { node: None, color_map: None, title: None, anchor: [1.0, 0.5], horizontal: false }
    }
}

setters!(ColorBar: node: NodeId, color_map: ColorMap, anchor: [f32; 2], horizontal: bool);

impl ColorBar {
    /// Sets the title.
    #[must_use]
    pub fn title(self, title: impl Into<String>) -> Self {
        Self { title: Some(title.into()), ..self }
    }
}

/// A bar of a round length. In perspective it is true at the depth of the scene's centre. Without a [unit](Guides::unit) the scene
/// is taken to be in metres, and a metric unit gets the prefix that suits.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct ScaleBar {
    /// As [`ColorBar::anchor`]; the bottom left corner by default.
    pub anchor: [f32; 2],
}

setters!(ScaleBar: anchor: [f32; 2]);

/// An axis with ticks for each of X, Y and Z, along those edges of a box that lie outside it in the picture.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct TickedAxes {
    /// The box; by default, the scene's bounds.
    pub bounds: Option<Aabb>,
    /// `x`, `y` and `z` by default.
    pub titles: [String; 3],
    /// Multiplies coordinates before they are written, as 1000 does to give millimetres.
    pub scale: f64,
}

impl Default for TickedAxes {
    fn default() -> Self {
        Self { bounds: None, titles: ["x", "y", "z"].map(String::from), scale: 1.0 }
    }
}

setters!(TickedAxes: bounds: Aabb, scale: f64);

impl TickedAxes {
    /// Sets the titles.
    #[must_use]
    pub fn titles(self, titles: [impl Into<String>; 3]) -> Self {
        Self { titles: titles.map(Into::into), ..self }
    }
}

/// What a view draws on its overlay to make a figure of it. Picks and labels see none of it.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Guides {
    /// The legends.
    pub color_bars: Vec<ColorBar>,
    /// The scale bar.
    pub scale_bar: Option<ScaleBar>,
    /// The axes.
    pub axes: Option<TickedAxes>,
    /// The measurements.
    pub dimensions: Vec<Dimension>,
    /// What those and the scale bar are written in. Without one, lengths are plain numbers of the scene's unit.
    pub unit: Option<Unit>,
    /// Of their lines and text. By default it is white on a dark background, and otherwise black.
    pub color: Option<Color>,
    /// The height of an em, in logical pixels, with which all else grows. 14 by default.
    pub text_size: f32,
}

impl Default for Guides {
    fn default() -> Self {
        Self {
            color_bars: Vec::new(),
            scale_bar: None,
            axes: None,
            dimensions: Vec::new(),
            unit: None,
            color: None,
            text_size: 14.0,
        }
    }
}

impl Guides {
    /// Whether there is nothing to draw.
    pub fn is_empty(&self) -> bool {
        self.color_bars.is_empty() && self.scale_bar.is_none() && self.axes.is_none() && self.dimensions.is_empty()
    }

    pub(crate) fn validate(&self) -> Result<(), &'static str> {
        self.color_bars.iter().flat_map(|bar| &bar.color_map).try_for_each(ColorMap::validate)?;
        let anchors = self.color_bars.iter().map(|bar| bar.anchor).chain(self.scale_bar.iter().map(|bar| bar.anchor));
        let is_finite = |bounds: Aabb| bounds.min.is_finite() && bounds.max.is_finite();
        let checks = [
            ((1.0..=1000.0).contains(&self.text_size), "the text of its guides must be from 1 to 1000 pixels high"),
            (self.color.is_none_or(Color::is_finite), "the colour of its guides is not finite"),
            (anchors.flatten().all(|share| (0.0..=1.0).contains(&share)), "a guide's anchor must be from 0 to 1"),
            (
                self.axes.iter().all(|axes| axes.scale.is_normal() && axes.scale > 0.0),
                "the scale of its axes must be positive",
            ),
            (self.axes.iter().all(|axes| axes.bounds.is_none_or(is_finite)), "the bounds of its axes are not finite"),
            (
                self.dimensions.iter().all(Dimension::is_valid),
                "a dimension needs finite numbers, and a circle a normal",
            ),
            (
                self.unit.iter().all(|unit| unit.length.is_normal() && unit.length > 0.0),
                "the length of its unit must be positive",
            ),
        ];
        checks.iter().find(|(holds, _)| !holds).map_or(Ok(()), |(_, cause)| Err(cause))
    }
}
