//! What paths and text are painted with: a colour or a gradient.

use std::fmt;

use glam::{DAffine2, DVec2};
use scumble_scene::{Color, Gradient, GradientKind, GradientSpread, Paint};
use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer, StrDeserializer};
use serde::de::{Error, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::values::{ColorValue, Numbers, spellings};
use crate::error::{Fault, Result};

pub(super) type Point = Numbers<f64, 2>;

pub(super) fn point(numbers: Point) -> DVec2 {
    numbers.0.into()
}

pub(super) struct PaintValue(Paint);

/// White if the key is absent.
pub(super) fn paint(value: Option<PaintValue>) -> Paint {
    value.map_or(Color::WHITE.into(), |value| value.0)
}

impl<'de> Deserialize<'de> for PaintValue {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(AnyForm).map(Self)
    }
}

struct AnyForm;

impl<'de> Visitor<'de> for AnyForm {
    type Value = Paint;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a colour or a gradient")
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<Paint, E> {
        ColorValue::deserialize(StrDeserializer::new(text)).map(Paint::from)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, array: A) -> Result<Paint, A::Error> {
        ColorValue::deserialize(SeqAccessDeserializer::new(array)).map(Paint::from)
    }

    fn visit_map<A: MapAccess<'de>>(self, object: A) -> Result<Paint, A::Error> {
        GradientKeys::deserialize(MapAccessDeserializer::new(object))?
            .gradient()
            .map(Paint::from)
            .map_err(Error::custom)
    }
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, expecting = "a gradient")]
pub(super) struct GradientKeys {
    from: Option<Point>,
    to: Option<Point>,
    center: Option<Point>,
    radius: Option<f64>,
    focus: Option<Point>,
    focus_radius: Option<f64>,
    #[serde(default)]
    stops: Vec<(f32, ColorValue)>,
    spread: Option<SpreadValue>,
    matrix: Option<Numbers<f64, 6>>,
}

spellings! {
    SpreadValue for GradientSpread { Pad, Repeat, Reflect }
}

impl GradientKeys {
    fn gradient(self) -> Result<Gradient> {
        let is_radial = self.center.is_some() || self.focus.is_some() || self.focus_radius.is_some();
        let kind = match (self.from, self.to, self.radius) {
            (Some(from), Some(to), None) if !is_radial => GradientKind::Linear { from: point(from), to: point(to) },
            (None, None, Some(radius)) => {
                let (center, focus_radius) = (self.center.map_or(DVec2::ZERO, point), self.focus_radius.unwrap_or(0.0));
                GradientKind::Radial { focus: self.focus.map_or(center, point), focus_radius, center, radius }
            }
            _ => return Err(Fault::invalid(r#"a gradient is linear, with "from" and "to", or radial, with "radius""#)),
        };
        let spread = self.spread.map_or(GradientSpread::Pad, Into::into);
        let add = |gradient: Gradient, (offset, color): (f32, ColorValue)| gradient.stop(offset, color);
        let transform = self.matrix.map_or(DAffine2::IDENTITY, |matrix| DAffine2::from_cols_array(&matrix.0));
        Ok(self.stops.into_iter().fold(Gradient::new(kind).spread(spread).transform(transform), add))
    }
}
