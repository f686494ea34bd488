//! Choices of shape and size that lines, paths and labels share.

/// The shape of a stroke's ends.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum StrokeCap {
    /// Cut off at the end.
    #[default]
    Butt,
    /// A half circle beyond the end.
    Round,
    /// A half square beyond the end.
    Square,
}

/// The shape of a stroke's corners.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum StrokeJoin {
    /// Pointed, or bevelled past the miter limit.
    #[default]
    Miter,
    /// Rounded.
    Round,
    /// Cut off.
    Bevel,
}

/// A length on the screen or in the scene. A plain number converts into world units.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub enum Size {
    /// In world units, times the node's scale unless its use says otherwise, so that it shrinks with distance.
    World(f32),
    /// In logical pixels, at any distance. A view's scale factor makes them physical ones.
    Pixels(f32),
}

impl Size {
    /// The number, whatever its unit.
    pub fn value(self) -> f32 {
        let (Self::World(value) | Self::Pixels(value)) = self;
        value
    }
}

impl From<f32> for Size {
    fn from(units: f32) -> Self {
        Self::World(units)
    }
}

/// Whether a number is finite and not negative.
pub(crate) fn is_length(value: f32) -> bool {
    value.is_finite() && value >= 0.0
}
