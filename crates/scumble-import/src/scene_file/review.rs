//! The keys of a view's drawing, ground, dimensions and unit.

use scumble_scene::{Circle, Dimension, Drawing, DrawingStyle, Ground, HiddenEdges, Unit};
use serde::Deserialize;

use super::values::{ColorValue, Degrees, Numbers, TextOr, set, spellings};

#[derive(Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub(super) struct DrawingKeys {
    style: Option<DrawingStyleValue>,
    hidden_edges: Option<HiddenEdgesValue>,
    angle: Option<Degrees>,
    silhouettes: Option<bool>,
    hatching: Option<bool>,
    color: Option<ColorValue>,
    width: Option<f32>,
    paper: Option<ColorValue>,
}

impl From<DrawingKeys> for Drawing {
    fn from(keys: DrawingKeys) -> Self {
        let mut drawing = Self::new(keys.style.map(Into::into).unwrap_or_default());
        set(&mut drawing.hidden_edges, keys.hidden_edges);
        set(&mut drawing.angle, keys.angle.map(Degrees::radians));
        set(&mut drawing.silhouettes, keys.silhouettes);
        set(&mut drawing.hatching, keys.hatching);
        set(&mut drawing.color, keys.color);
        set(&mut drawing.width, keys.width);
        set(&mut drawing.paper, keys.paper);
        drawing
    }
}

#[derive(Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub(super) struct GroundKeys {
    height: Option<f64>,
    opacity: Option<f32>,
}

impl From<GroundKeys> for Ground {
    fn from(keys: GroundKeys) -> Self {
        let mut ground = Self::default();
        ground.height = keys.height;
        set(&mut ground.opacity, keys.opacity);
        ground
    }
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub(super) enum DimensionKeys {
    Distance(Numbers<Numbers<f64, 3>, 2>),
    Angle(Numbers<Numbers<f64, 3>, 3>),
    Diameter { center: Numbers<f64, 3>, normal: Numbers<f64, 3>, radius: f64 },
}

impl From<DimensionKeys> for Dimension {
    fn from(keys: DimensionKeys) -> Self {
        match keys {
            DimensionKeys::Distance(points) => Self::Distance(points.0.map(|point| point.0.into())),
            DimensionKeys::Angle(points) => Self::Angle(points.0.map(|point| point.0.into())),
            DimensionKeys::Diameter { center, normal, radius } => {
                Self::Diameter(Circle::new(center.0, normal.0, radius))
            }
        }
    }
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, expecting = r#"an object with "name" and "length""#)]
pub(super) struct UnitKeys {
    name: String,
    length: f64,
}

pub(super) fn unit(value: TextOr<String, UnitKeys>, old: Option<&Unit>) -> Unit {
    match value {
        TextOr::Text(name) => Unit::in_place_of(old, name),
        TextOr::Long(UnitKeys { name, length }) => Unit::new(name, length),
    }
}

spellings! {
    DrawingStyleValue for DrawingStyle { Shaded, HiddenLine, XRay }
    HiddenEdgesValue for HiddenEdges { Gone, Dashed }
}
