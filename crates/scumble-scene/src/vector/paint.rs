//! What fills and strokes are painted with.

use std::sync::Arc;

use glam::{DAffine2, DVec2};

use crate::color::Color;

/// A colour or a gradient.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Paint {
    /// One colour.
    Color(Color),
    /// Colours that vary with position.
    Gradient(Arc<Gradient>),
}

impl<C: Into<Color>> From<C> for Paint {
    fn from(color: C) -> Self {
        Self::Color(color.into())
    }
}

impl From<Gradient> for Paint {
    fn from(gradient: Gradient) -> Self {
        Self::Gradient(Arc::new(gradient))
    }
}

impl Paint {
    pub(super) fn validate(&self) -> Result<(), String> {
        match self {
            Self::Color(color) if !color.is_finite() => Err("a colour is not finite".into()),
            Self::Color(_) => Ok(()),
            Self::Gradient(gradient) => gradient.validate().map_err(|cause| format!("a gradient {cause}")),
        }
    }
}

/// Where a gradient's offsets 0 and 1 lie.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub enum GradientKind {
    /// Along a line.
    Linear {
        /// Offset 0.
        from: DVec2,
        /// Offset 1.
        to: DVec2,
    },
    /// From one circle to another.
    Radial {
        /// The centre of the circle at offset 0.
        focus: DVec2,
        /// Its radius.
        focus_radius: f64,
        /// The centre of the circle at offset 1.
        center: DVec2,
        /// Its radius.
        radius: f64,
    },
}

/// What a gradient does beyond its ends.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum GradientSpread {
    /// It keeps the colour of the nearer end.
    #[default]
    Pad,
    /// It starts again.
    Repeat,
    /// It runs back and forth.
    Reflect,
}

/// Colours that blend into one another across a shape, in the [`BlendSpace`](crate::BlendSpace) of its painter group.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Gradient {
    /// Where it lies.
    pub kind: GradientKind,
    /// Offsets and their colours, at least one. An offset below an earlier one counts as equal to it.
    pub stops: Vec<(f32, Color)>,
    /// What it does beyond its ends.
    pub spread: GradientSpread,
    /// From the coordinates of `kind` to the node's.
    pub transform: DAffine2,
}

impl Gradient {
    /// A gradient of this kind, with no stops yet.
    pub fn new(kind: GradientKind) -> Self {
        Self { kind, stops: Vec::new(), spread: GradientSpread::Pad, transform: DAffine2::IDENTITY }
    }

    /// A gradient along a line, with no stops yet.
    pub fn linear(from: impl Into<DVec2>, to: impl Into<DVec2>) -> Self {
        Self::new(GradientKind::Linear { from: from.into(), to: to.into() })
    }

    /// A gradient from the centre of a circle to its rim, with no stops yet.
    pub fn radial(center: impl Into<DVec2>, radius: f64) -> Self {
        let center = center.into();
        Self::new(GradientKind::Radial { focus: center, focus_radius: 0.0, center, radius })
    }

    /// Adds a stop.
    #[must_use]
    pub fn stop(mut self, offset: f32, color: impl Into<Color>) -> Self {
        self.stops.push((offset, color.into()));
        self
    }

    /// Sets what it does beyond its ends.
    #[must_use]
    pub fn spread(self, spread: GradientSpread) -> Self {
        Self { spread, ..self }
    }

    /// Sets the transform.
    #[must_use]
    pub fn transform(self, transform: DAffine2) -> Self {
        Self { transform, ..self }
    }

    fn validate(&self) -> Result<(), &'static str> {
        let (points, radii) = match self.kind {
            GradientKind::Linear { from, to } => (from + to, DVec2::ZERO),
            GradientKind::Radial { focus, focus_radius, center, radius } => {
                (focus + center, DVec2::new(focus_radius, radius))
            }
        };
        let finite_stops = self.stops.iter().all(|(offset, color)| offset.is_finite() && color.is_finite());
        if self.stops.is_empty() {
            Err("needs at least one stop")
        } else if !((points + radii).is_finite() && self.transform.is_finite() && finite_stops) {
            Err("has a number that is not finite")
        } else if radii.min_element() < 0.0 {
            Err("cannot have a negative radius")
        } else {
            Ok(())
        }
    }
}
