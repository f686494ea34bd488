//! The `edges` key.

use scumble_scene::Edges;
use serde::Deserialize;

use super::style::SizeValue;
use super::values::{ColorValue, Degrees, set};

#[derive(Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub(super) struct EdgesKeys {
    angle: Option<Degrees>,
    color: Option<ColorValue>,
    width: Option<SizeValue>,
}

impl From<EdgesKeys> for Edges {
    fn from(keys: EdgesKeys) -> Self {
        let mut edges = Self::features();
        set(&mut edges.angle, keys.angle.map(Degrees::radians));
        set(&mut edges.color, keys.color);
        set(&mut edges.width, keys.width);
        edges
    }
}
