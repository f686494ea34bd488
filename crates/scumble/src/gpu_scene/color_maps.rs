//! Colour maps and their scalars, as `color_maps.wesl` reads them.

use scumble_scene::internal::ColorTable;
use scumble_scene::internal::methods::*;
use scumble_scene::{ColorMap, ColorScale, ScalarValues, Scalars};

use super::rows::Row;

/// `NO_VALUE` in `color_maps.wesl`, and the most that any other is.
const NO_VALUE: f32 = 3e38;
const LARGEST: f64 = 1e37;

/// A number as a high and a low part.
pub(super) fn split(number: f64) -> [u32; 2] {
    let high = number.clamp(-LARGEST, LARGEST) as f32;
    [high, (number.clamp(-LARGEST, LARGEST) - f64::from(high)) as f32].map(f32::to_bits)
}

/// What is taken from each value before it is stored, so that times and coordinates keep their digits.
pub(crate) fn offset_of(scalars: &Scalars) -> f64 {
    match (scalars.values(), scalars.range()) {
        (ScalarValues::F64(_), Some([low, high])) if high - low < low.abs() => low,
        _ => 0.0,
    }
}

/// A value as it is stored.
#[inline]
pub(crate) fn stored(value: Option<f64>, offset: f64) -> f32 {
    value.filter(|value| !value.is_nan()).map_or(NO_VALUE, |value| (value - offset).clamp(-LARGEST, LARGEST) as f32)
}

/// The row of a range.
pub(super) fn range_row(scale: ColorScale, [low, high]: [f64; 2]) -> Row {
    let span = if scale == ColorScale::Log { (high / low).ln() } else { high - low };
    let [low, rest] = split(low);
    [low, rest, split(span)[0], 0]
}

/// A map whose table starts at a word. Without a range, it takes that of each mesh.
pub(super) fn rows(map: &ColorMap, table: &ColorTable, word: u32) -> [Row; 2] {
    // The `KIND_` constants.
    let kind = match (map.scale, table.first) {
        (ColorScale::Categories, Some(_)) => 2,
        (ColorScale::Categories, None) => 3,
        (ColorScale::Log, _) => 1,
        _ => 0,
    };
    let mut range = map.range.map_or([0, 0, (-1f32).to_bits(), 0], |range| range_row(map.scale, range));
    range[3] = kind;
    let (nan_color, first) = (u32::from_le_bytes(map.nan_color.to_srgba8()), table.first.unwrap_or(0).cast_unsigned());
    [range, [nan_color, table.colors.len() as u32, first, word]]
}

/// The same for one list of scalars, followed by a row with their offset.
pub(crate) fn rows_for(map: &ColorMap, scalars: &Scalars, table: &ColorTable, word: u32) -> [Row; 3] {
    let [range, colors] = rows(&map.clone().range(map.range_with(scalars)), table, word);
    let [high, low] = split(offset_of(scalars));
    [range, colors, [high, low, 0, 0]]
}
