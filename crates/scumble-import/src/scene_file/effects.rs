//! The keys `glow`, `halo`, `outline`, `when_hidden` and `selection`.

use scumble_scene::{Color, Effect, SelectionOutline, WhenHidden};
use serde::Deserialize;

use super::style::{PixelsValue, SizeValue};
use super::values::ColorValue;

#[derive(Clone, Copy, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, expecting = r#"an object with "color" and "width""#)]
pub(super) struct EffectKeys {
    color: Option<ColorValue>,
    width: Option<SizeValue>,
    when_hidden: Option<WhenHiddenValue>,
}

impl From<EffectKeys> for Effect {
    fn from(keys: EffectKeys) -> Self {
        let width = keys.width.map_or(0.1.into(), scumble_scene::Size::from);
        let mut effect = Self::new(keys.color.map_or(Color::WHITE, Into::into), width);
        effect.when_hidden = keys.when_hidden.map(Into::into);
        effect
    }
}

/// `"hide"`, `"show"`, or the factor to dim by.
#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "serde_json::Value")]
pub(super) struct WhenHiddenValue(WhenHidden);

impl TryFrom<serde_json::Value> for WhenHiddenValue {
    type Error = String;

    fn try_from(value: serde_json::Value) -> Result<Self, String> {
        match (value.as_str(), value.as_f64()) {
            (Some("hide"), _) => Ok(Self(WhenHidden::Hide)),
            (Some("show"), _) => Ok(Self(WhenHidden::Show)),
            (_, Some(alpha)) => Ok(Self(WhenHidden::Dim(alpha as f32))),
            _ => Err(format!(r#""when_hidden" is "hide", "show" or a number from 0 to 1, not {value}"#)),
        }
    }
}

impl From<WhenHiddenValue> for WhenHidden {
    fn from(value: WhenHiddenValue) -> Self {
        value.0
    }
}

#[derive(Clone, Copy, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, expecting = r#"an object with "color" and "width""#)]
pub(super) struct SelectionKeys {
    color: Option<ColorValue>,
    width: Option<PixelsValue>,
}

impl From<SelectionKeys> for SelectionOutline {
    fn from(keys: SelectionKeys) -> Self {
        Self::new(keys.color.map_or(Color::rgb(1.0, 0.4, 0.0), Into::into), keys.width.map_or(2.0, |width| width.0))
    }
}
