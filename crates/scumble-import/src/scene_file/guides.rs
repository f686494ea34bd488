//! The keys of a view that make a figure of it.

use std::fmt;

use scumble_scene::{Aabb, ColorBar, ColorMap, EyeDome, ScaleBar, TickedAxes};
use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{Error, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::color_map::{ColorMapValue, changed};
use super::links::Id;
use super::values::{Numbers, set};
use crate::error::Result;

#[derive(Clone, Copy, Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub(super) struct EyeDomeKeys {
    strength: Option<f32>,
    radius: Option<f32>,
}

impl From<EyeDomeKeys> for EyeDome {
    fn from(keys: EyeDomeKeys) -> Self {
        let mut dome = Self::default();
        set(&mut dome.strength, keys.strength);
        set(&mut dome.radius, keys.radius);
        dome
    }
}

#[derive(Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields, expecting = "a colour bar")]
pub(super) struct ColorBarKeys {
    pub node: Option<Id>,
    color_map: Option<ColorMapValue>,
    title: Option<String>,
    anchor: Option<Numbers<f32, 2>>,
    horizontal: bool,
}

impl ColorBarKeys {
    /// Without its node.
    pub fn bar(self) -> Result<ColorBar> {
        let mut bar = ColorBar::default().horizontal(self.horizontal);
        bar.color_map = self.color_map.map(|value| changed(Some(ColorMap::default()), value)).transpose()?;
        bar.title = self.title;
        bar.anchor = self.anchor.map_or(if self.horizontal { [0.5, 0.0] } else { bar.anchor }, Into::into);
        Ok(bar)
    }
}

/// `false`, `true`, one bar, or a list of them.
pub(super) struct ColorBarsValue(pub Vec<ColorBarKeys>);

impl<'de> Deserialize<'de> for ColorBarsValue {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(AnyForm).map(Self)
    }
}

struct AnyForm;

impl<'de> Visitor<'de> for AnyForm {
    type Value = Vec<ColorBarKeys>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("true, false, a colour bar or a list of them")
    }

    fn visit_bool<E: Error>(self, on: bool) -> Result<Self::Value, E> {
        Ok(Vec::from_iter(on.then(ColorBarKeys::default)))
    }

    fn visit_map<A: MapAccess<'de>>(self, object: A) -> Result<Self::Value, A::Error> {
        ColorBarKeys::deserialize(MapAccessDeserializer::new(object)).map(|keys| vec![keys])
    }

    fn visit_seq<A: SeqAccess<'de>>(self, array: A) -> Result<Self::Value, A::Error> {
        Vec::deserialize(SeqAccessDeserializer::new(array))
    }
}

#[derive(Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub(super) struct ScaleBarKeys {
    anchor: Option<Numbers<f32, 2>>,
}

impl From<ScaleBarKeys> for ScaleBar {
    fn from(keys: ScaleBarKeys) -> Self {
        let mut bar = Self::default();
        set(&mut bar.anchor, keys.anchor);
        bar
    }
}

#[derive(Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub(super) struct ViewAxesKeys {
    bounds: Option<Numbers<Numbers<f64, 3>, 2>>,
    titles: Option<[String; 3]>,
    scale: Option<f64>,
}

impl From<ViewAxesKeys> for TickedAxes {
    fn from(keys: ViewAxesKeys) -> Self {
        let mut axes = Self::default();
        axes.bounds = keys.bounds.map(|Numbers([min, max])| Aabb { min: min.0.into(), max: max.0.into() });
        set(&mut axes.titles, keys.titles);
        set(&mut axes.scale, keys.scale);
        axes
    }
}
