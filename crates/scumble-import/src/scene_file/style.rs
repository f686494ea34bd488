//! The sizes, caps and joins that several kinds of node share.

use scumble_scene::{Size, StrokeCap, StrokeJoin};
use serde::Deserialize;
use serde_json::Value;

/// A number of world units, or a string such as `"4px"`.
#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "Value")]
pub(super) struct SizeValue(Size);

impl TryFrom<Value> for SizeValue {
    type Error = String;

    fn try_from(value: Value) -> Result<Self, String> {
        let pixels = value.as_str().and_then(|text| text.trim().strip_suffix("px")?.trim_end().parse().ok());
        let size = pixels.map(Size::Pixels).or(value.as_f64().map(|units| Size::World(units as f32)));
        size.map(Self)
            .ok_or_else(|| format!(r#"a size is a number of world units or a string such as "4px", not {value}"#))
    }
}

impl From<SizeValue> for Size {
    fn from(value: SizeValue) -> Self {
        value.0
    }
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum CapValue {
    Butt,
    Round,
    Square,
}

impl From<CapValue> for StrokeCap {
    fn from(value: CapValue) -> Self {
        match value {
            CapValue::Butt => Self::Butt,
            CapValue::Round => Self::Round,
            CapValue::Square => Self::Square,
        }
    }
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum JoinValue {
    Miter,
    Round,
    Bevel,
}

impl From<JoinValue> for StrokeJoin {
    fn from(value: JoinValue) -> Self {
        match value {
            JoinValue::Miter => Self::Miter,
            JoinValue::Round => Self::Round,
            JoinValue::Bevel => Self::Bevel,
        }
    }
}
