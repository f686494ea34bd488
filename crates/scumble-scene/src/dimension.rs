//! Measurements, and the units that they are written in.

use glam::DVec3;

use crate::circle::Circle;

/// The symbols of common units, with their lengths in metres.
const KNOWN: [(&str, f64); 10] = [
    ("km", 1e3),
    ("m", 1.0),
    ("cm", 1e-2),
    ("mm", 1e-3),
    ("µm", 1e-6),
    ("um", 1e-6),
    ("nm", 1e-9),
    ("in", 0.0254),
    ("ft", 0.3048),
    ("ft", 1200.0 / 3937.0),
];

/// What lengths are written in.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Unit {
    /// It follows each number.
    pub name: String,
    /// How long it is in the scene.
    pub length: f64,
}

impl Unit {
    /// A unit that is `length` long in the scene: "mm" is 0.001 in a scene of metres, and 1 in one of millimetres.
    pub fn new(name: impl Into<String>, length: f64) -> Self {
        Self { name: name.into(), length }
    }

    /// The unit of so many metres, in a scene of metres. If there is no common one, it is the metre.
    pub fn of_metres(metres: f64) -> Self {
        let known = KNOWN.into_iter().find(|(_, own)| (metres / own - 1.0).abs() < 1e-6);
        known.map_or(Self::new("m", 1.0), |(name, length)| Self::new(name, length))
    }

    /// Another unit in the same scene. Unless both symbols are common ones, the name is taken for that of the scene's own unit.
    #[doc(hidden)]
    pub fn in_place_of(old: Option<&Self>, name: impl Into<String>) -> Self {
        let new = Self::new(name, 1.0);
        let length = old.and_then(|old| Some(old.length / old.metres()? * new.metres()?));
        Self { length: length.unwrap_or(1.0), ..new }
    }

    /// Its length in metres, if its symbol is a common one.
    pub fn metres(&self) -> Option<f64> {
        KNOWN.into_iter().find(|(name, _)| *name == self.name).map(|(_, metres)| metres)
    }
}

/// A measurement in the world, which a view [draws](crate::View::dimension) over all else.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub enum Dimension {
    /// Between two points.
    Distance([DVec3; 2]),
    /// At the second of three points.
    Angle([DVec3; 3]),
    /// Of a circle.
    Diameter(Circle),
}

impl Dimension {
    /// A length in the scene's unit, or an angle in radians.
    pub fn value(&self) -> f64 {
        match *self {
            Self::Distance([from, to]) => from.distance(to),
            Self::Angle([from, vertex, to]) => {
                (from - vertex).cross(to - vertex).length().atan2((from - vertex).dot(to - vertex))
            }
            Self::Diameter(circle) => 2.0 * circle.radius,
        }
    }

    /// As it is drawn, such as "Ø 180.000 mm". A length has three decimals or, below 1, six digits.
    pub fn text(&self, unit: Option<&Unit>) -> String {
        let length = self.value() / unit.map_or(1.0, |unit| unit.length);
        let decimals = if length > 0.0 && length < 0.999_999_5 {
            (5.0 - (length * 1.000_000_5).log10().floor()).min(12.0)
        } else {
            3.0
        };
        let sign = match self {
            Self::Angle(_) => return format!("{:.2}°", self.value().to_degrees()),
            Self::Distance(_) => "",
            Self::Diameter(_) => "Ø ",
        };
        let text = format!("{sign}{length:.*} {}", decimals as usize, unit.map_or("", |unit| &unit.name));
        text.trim_end().into()
    }

    /// The same in a world that is turned about its origin.
    pub(crate) fn turned(self, turn: glam::DQuat) -> Self {
        match self {
            Self::Distance(points) => Self::Distance(points.map(|point| turn * point)),
            Self::Angle(points) => Self::Angle(points.map(|point| turn * point)),
            Self::Diameter(own) => Self::Diameter(Circle::new(turn * own.center, turn * own.normal, own.radius)),
        }
    }

    pub(crate) fn is_valid(&self) -> bool {
        let are_finite = |points: &[DVec3]| points.iter().all(|point| point.as_vec3().is_finite());
        match self {
            Self::Distance(points) => are_finite(points),
            Self::Angle(points) => are_finite(points),
            Self::Diameter(Circle { center, normal, radius }) => {
                are_finite(&[*center]) && normal.try_normalize().is_some() && (0.0..1e38).contains(radius)
            }
        }
    }
}
