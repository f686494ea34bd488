//! An entry of the view's `sections`.

use scumble_scene::Section;
use serde::Deserialize;

use super::values::{ColorValue, Numbers, set};

#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, expecting = "a section")]
pub(super) struct SectionKeys {
    point: Option<Numbers<f64, 3>>,
    normal: Numbers<f64, 3>,
    capped: Option<bool>,
    cap_color: Option<ColorValue>,
    corner: Option<bool>,
}

impl From<SectionKeys> for Section {
    fn from(keys: SectionKeys) -> Self {
        let mut section = Self::new(keys.point.map_or([0.0; 3], |point| point.0), keys.normal.0);
        set(&mut section.capped, keys.capped);
        set(&mut section.corner, keys.corner);
        section.cap_color = keys.cap_color.map(Into::into);
        section
    }
}
