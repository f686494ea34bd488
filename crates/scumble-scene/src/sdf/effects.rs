//! What is drawn around a node's silhouette, and what shows of it where it is hidden.

use super::size_fault;
use crate::color::Color;
use crate::style::Size;

/// What shows of a shape or an effect where something is in front of it.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[non_exhaustive]
pub enum WhenHidden {
    /// Nothing.
    #[default]
    Hide,
    /// It shows through, with its alpha multiplied by this, from 0 to 1.
    Dim(f32),
    /// All of it: it ignores depth, and is drawn on top.
    Show,
}

/// A band of colour outside a shape's silhouette.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Effect {
    /// At the silhouette.
    pub color: Color,
    /// How far it extends. World units are not scaled with the node here, so a stretched shape has an even band.
    pub width: Size,
    /// `None` is the shape's own.
    pub when_hidden: Option<WhenHidden>,
}

impl Effect {
    /// A band that is hidden as its shape is.
    pub fn new(color: impl Into<Color>, width: impl Into<Size>) -> Self {
        Self { color: color.into(), width: width.into(), when_hidden: None }
    }

    /// Sets what shows where something is in front.
    #[must_use]
    pub fn when_hidden(self, when_hidden: WhenHidden) -> Self {
        Self { when_hidden: Some(when_hidden), ..self }
    }

    /// The width in world units and in pixels, of which one is 0.
    pub(crate) fn widths(&self) -> [f32; 2] {
        match self.width {
            Size::World(units) => [units, 0.0],
            Size::Pixels(pixels) => [0.0, pixels],
        }
    }
}

/// A line around what is visible of a node and its subtree, of whatever kind they are.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct SelectionOutline {
    /// The line's colour.
    pub color: Color,
    /// Its width in logical pixels, up to [`MAX_PIXELS`](Self::MAX_PIXELS).
    pub pixels: f32,
}

impl SelectionOutline {
    /// The widest line.
    pub const MAX_PIXELS: f32 = 64.0;

    /// A line of this colour and width.
    pub fn new(color: impl Into<Color>, pixels: f32) -> Self {
        Self { color: color.into(), pixels }
    }
}

/// A node's effects. All but the selection are for signed-distance shapes alone, and are not inherited.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[non_exhaustive]
pub struct Effects {
    /// Blends over what is behind, with an alpha that falls as `(1 - distance / width)²`.
    pub halo: Option<Effect>,
    /// Adds light with the same falloff, over the halo.
    pub glow: Option<Effect>,
    /// A solid band, over both.
    pub outline: Option<Effect>,
    /// What shows of the shape where something is in front of it.
    pub when_hidden: WhenHidden,
    /// Outlines the node and its subtree.
    pub selection: Option<SelectionOutline>,
}

impl Effects {
    pub(crate) const NONE: Self =
        Self { halo: None, glow: None, outline: None, when_hidden: WhenHidden::Hide, selection: None };

    /// The halo, the glow and the outline, each with what shows of it where it is hidden.
    pub(crate) fn bands(&self) -> [Option<(Effect, WhenHidden)>; 3] {
        [self.halo, self.glow, self.outline]
            .map(|band| band.map(|band| (band, band.when_hidden.unwrap_or(self.when_hidden))))
    }

    /// The greatest width in world units, and the greatest in pixels.
    pub(crate) fn widths(&self) -> [f32; 2] {
        let widths = self.bands().into_iter().flatten().map(|(band, _)| band.widths());
        widths.fold([0.0; 2], |most, width| [most[0].max(width[0]), most[1].max(width[1])])
    }

    pub(crate) fn validate(&self, is_shape: bool) -> Result<(), String> {
        if !is_shape && (Self { selection: None, ..*self }) != Self::NONE {
            return Err("only a signed-distance shape can have a glow, halo or outline, or show when hidden; \
                        a selection outlines any node"
                .into());
        }
        let bands = self.bands().into_iter().flatten();
        let mut colors = bands.clone().map(|(band, _)| band.color).chain(self.selection.map(|line| line.color));
        if !colors.all(Color::is_finite) {
            return Err("an effect's colour is not finite".into());
        }
        if let Some(fault) = bands.clone().find_map(|(band, _)| size_fault("an effect's width", band.widths())) {
            return Err(fault);
        }
        for when_hidden in bands.map(|(_, when_hidden)| when_hidden).chain([self.when_hidden]) {
            if let WhenHidden::Dim(alpha) = when_hidden
                && !(0.0..=1.0).contains(&alpha)
            {
                return Err(format!("what is hidden is dimmed by a number from 0 to 1, not {alpha}"));
            }
        }
        match self.selection {
            Some(SelectionOutline { pixels, .. }) if !(0.0..=SelectionOutline::MAX_PIXELS).contains(&pixels) => {
                Err(format!("a selection is from 0 to {} pixels wide, not {pixels}", SelectionOutline::MAX_PIXELS))
            }
            _ => Ok(()),
        }
    }
}
