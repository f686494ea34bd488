//! From the points that a user has clicked to a dimension.

use crate::circle::Circle;
use crate::dimension::Dimension;
use crate::snap::Snap;

/// What is being measured.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Measure {
    /// Between two points.
    Distance,
    /// At the second of three.
    Angle,
    /// Of the circle that a point belongs to, or else of the one through three.
    Diameter,
}

impl Measure {
    /// The dimension that the last of some points give, once they are enough.
    pub fn of(self, snaps: &[Snap]) -> Option<Dimension> {
        match (self, snaps) {
            (Self::Distance, [.., from, to]) => Some(Dimension::Distance([from.position, to.position])),
            (Self::Angle, [.., a, b, c]) => Some(Dimension::Angle([a, b, c].map(|snap| snap.position))),
            (Self::Diameter, [.., Snap { circle: Some(circle), .. }]) => Some(Dimension::Diameter(*circle)),
            (Self::Diameter, [.., a, b, c]) => {
                Circle::through(&[a, b, c].map(|it| it.position), 1e-6).map(Dimension::Diameter)
            }
            _ => None,
        }
    }
}
