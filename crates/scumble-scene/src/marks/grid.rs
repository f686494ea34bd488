//! The ground grid.

use super::{Checked, ensure, is_length};
use crate::color::Color;
use crate::up::UpAxis;

/// Of X, Y and Z.
pub(super) const AXIS_COLORS: [Color; 3] =
    [Color::rgb(0.85, 0.08, 0.08), Color::rgb(0.12, 0.6, 0.06), Color::rgb(0.08, 0.22, 0.9)];

/// An endless grid across the scene's [up axis](crate::Scene::up), in the node's space. As the camera moves away its finest lines fade, and coarser ones take over.
///
/// It is a guide and no surface: it has no bounds, picks and labels do not see it, and it is drawn before other blended
/// content.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Grid {
    /// The side of the smallest cell, in the node's units. 1 by default.
    pub spacing: f32,
    /// The number of cells along the side of one of the next size. 10 by default.
    pub divisions: u32,
    /// Of a line, in logical pixels. 1 by default.
    pub width: f32,
    /// Of the coarser lines. The finest have half its alpha.
    pub color: Color,
    /// Of its two axes, which are red for X, green for Y and blue for Z by default. `None` draws them as other lines.
    pub axis_colors: Option<[Color; 2]>,
}

impl Default for Grid {
    fn default() -> Self {
        let (color, axis_colors) = (Color::rgba(0.3, 0.3, 0.3, 0.7), Some([AXIS_COLORS[0], AXIS_COLORS[2]]));
        Self { spacing: 1.0, divisions: 10, width: 1.0, color, axis_colors }
    }
}

impl Grid {
    /// The colours of its axes in a scene. A default one becomes that of the axis that it lies along there.
    pub(crate) fn axis_colors_for(&self, up: UpAxis) -> Option<[Color; 2]> {
        let mut colors = self.axis_colors?;
        let (changed, default) = match up {
            UpAxis::X => (&mut colors[0], AXIS_COLORS[0]),
            UpAxis::Y | UpAxis::NegativeY => return Some(colors),
            UpAxis::Z => (&mut colors[1], AXIS_COLORS[2]),
        };
        if changed.with_alpha(1.0) == default {
            *changed = AXIS_COLORS[1].with_alpha(changed.a);
        }
        Some(colors)
    }

    pub(crate) fn validate(&self) -> Checked {
        ensure(self.spacing.is_normal() && self.spacing > 0.0, "its spacing must be positive and finite")?;
        ensure((2..=100).contains(&self.divisions), "it must have from 2 to 100 divisions")?;
        ensure(is_length(self.width), "its width is negative or not finite")?;
        let mut colors = self.axis_colors.iter().flatten().chain([&self.color]);
        ensure(colors.all(|color| color.is_finite()), "one of its colours is not finite")
    }
}

setters!(Grid: spacing: f32, divisions: u32, width: f32, color: impl Into<Color>, axis_colors: Option<[Color; 2]>);
