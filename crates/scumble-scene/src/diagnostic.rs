//! Pictures that show how a scene is drawn, in place of how it looks.

use crate::color::Color;

/// What a [`View`](crate::View) colours its pixels by, in place of materials and light.
///
/// Each describes the surfaces at a pixel's centre, blended and unpickable ones too. What is no surface, such as a glow,
/// the grid or the skybox, is left out. Nothing is smoothed or tone-mapped.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Diagnostic {
    /// The draw call of the nearest surface. Colours repeat after 32 draws.
    DrawCalls,
    /// How many surfaces cover the pixel, hidden or not, on the scale of [`OVERDRAW_COLORS`](Self::OVERDRAW_COLORS).
    Overdraw,
    /// The distance along the view axis, from white at the nearest pixel to almost black at the farthest.
    Depth,
    /// The normal in world space: each channel of the sRGB colour is half a component plus a half.
    Normals,
    /// The node or instance of the nearest surface.
    Ids,
}

impl Diagnostic {
    /// The colours of 1, 2, 4, 8, 16, and 32 or more surfaces. Counts between those get a mix.
    pub const OVERDRAW_COLORS: [Color; 6] = [
        Color::rgb(0.02, 0.05, 0.35),
        Color::rgb(0.0, 0.35, 0.5),
        Color::rgb(0.1, 0.6, 0.05),
        Color::rgb(0.9, 0.7, 0.02),
        Color::rgb(0.9, 0.05, 0.02),
        Color::rgb(1.0, 1.0, 1.0),
    ];
}
