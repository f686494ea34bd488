//! The `color_map` key.

use scumble_scene::internal::methods::*;
use scumble_scene::{Category, Color, ColorMap, ColorScale, Palette};
use serde::Deserialize;

use super::values::{ColorValue, Numbers, TextOr, set, spellings};
use crate::error::{Fault, Result};

/// The name of a palette, or the keys.
pub(super) type ColorMapValue = TextOr<String, ColorMapKeys>;

#[derive(Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields, expecting = "a colour map")]
pub(super) struct ColorMapKeys {
    scalars: Option<String>,
    palette: Option<TextOr<String, Vec<ColorValue>>>,
    range: Option<Numbers<f64, 2>>,
    scale: Option<ColorScaleValue>,
    categories: Option<Vec<CategoryKeys>>,
    nan_color: Option<ColorValue>,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, expecting = r#"an object with "value""#)]
struct CategoryKeys {
    value: i32,
    name: Option<String>,
    color: Option<ColorValue>,
}

spellings! {
    ColorScaleValue for ColorScale { Linear, Log, Categories }
}

impl From<CategoryKeys> for Category {
    fn from(keys: CategoryKeys) -> Self {
        let mut category = Self::new(keys.value);
        (category.name, category.color) = (keys.name, keys.color.map(Color::from));
        category
    }
}

/// Replaces the values of a map that a key names. Other scalars or another scale start from the defaults that suit them.
pub(super) fn changed(old: Option<ColorMap>, value: ColorMapValue) -> Result<ColorMap> {
    let keys = match value {
        TextOr::Text(name) => ColorMapKeys { palette: Some(TextOr::Text(name)), ..ColorMapKeys::default() },
        TextOr::Long(keys) => keys,
    };
    let scale = keys.scale.map(ColorScale::from).or(keys.categories.as_ref().map(|_| ColorScale::Categories));
    let mut map = old.unwrap_or_default().showing(keys.scalars.as_deref(), scale);
    set(&mut map.range, keys.range.map(|range| range.0));
    set(&mut map.categories, keys.categories.map(|all| Vec::from_iter(all.into_iter().map(Category::from))));
    set(&mut map.nan_color, keys.nan_color);
    match keys.palette {
        Some(TextOr::Text(name)) => map.palette = Palette::from_name(&name)?,
        Some(TextOr::Long(colors)) => map.palette = Palette::new(colors),
        None => {}
    }
    map.validate().map_err(Fault::invalid)?;
    Ok(map)
}

pub(super) fn color_map(value: Option<ColorMapValue>) -> Result<Option<ColorMap>> {
    value.map(|value| changed(None, value)).transpose()
}
