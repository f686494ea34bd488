//! The sizes, caps, joins and axes that several kinds of node share.

use scumble_scene::{Size, StrokeCap, StrokeJoin, UpAxis};
use serde::Deserialize;
use serde_json::Value;

use super::values::spellings;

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

/// A size that can only be in pixels, such as `"2px"`.
#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "SizeValue")]
pub(super) struct PixelsValue(pub f32);

impl TryFrom<SizeValue> for PixelsValue {
    type Error = &'static str;

    fn try_from(value: SizeValue) -> Result<Self, Self::Error> {
        if let Size::Pixels(pixels) = value.0 {
            Ok(Self(pixels))
        } else {
            Err(r#"this size is in pixels, such as "2px""#)
        }
    }
}

impl From<SizeValue> for Size {
    fn from(value: SizeValue) -> Self {
        value.0
    }
}

spellings! {
    AxisValue for UpAxis { X, Y, Z, NegativeY }
    CapValue for StrokeCap { Butt, Round, Square }
    JoinValue for StrokeJoin { Miter, Round, Bevel }
}
