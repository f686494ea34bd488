//! Makes a file's colours linear. They may run up to 1, 255 or 65,535, and no format says which, so their values do.

use scumble_scene::Color;

/// Marks an alpha that the file does not give.
pub(super) const NO_ALPHA: f32 = f32::NAN;

/// Decodes all of one file's sRGB colours together, as a dark part alone would not show their range. `are_integers`
/// says that they are stored as such.
pub(super) fn decode(colors: &mut [[f32; 4]], are_integers: bool) {
    let full = full_value(colors.iter().flat_map(|color| &color[..3]).copied(), are_integers);
    // Alpha often has a type and a range of its own.
    let opaque = full_value(colors.iter().map(|color| color[3]), false);
    // Some programs write an alpha of 0 where they mean none.
    let has_alpha = colors.iter().any(|color| color[3] > 0.0);
    let fraction = |value: f32, full: f32| if value > 0.0 { (value / full).min(1.0) } else { 0.0 };
    for color in colors {
        let [r, g, b, a] = *color;
        let alpha = if has_alpha && !a.is_nan() { fraction(a, opaque) } else { 1.0 };
        *color = Color::srgb(fraction(r, full), fraction(g, full), fraction(b, full)).with_alpha(alpha).to_array();
    }
}

/// The number that stands for full intensity among these.
fn full_value(values: impl Iterator<Item = f32>, are_integers: bool) -> f32 {
    let mut greatest: f32 = 0.0;
    let mut has_fractions = false;
    for value in values.filter(|value| value.is_finite()) {
        greatest = greatest.max(value);
        has_fractions = has_fractions || value.fract() != 0.0;
    }
    // Values that were worked out, as by baking light, may overshoot their range.
    match greatest {
        ..16.0 if has_fractions => 1.0,
        ..=1.0 if !are_integers => 1.0,
        ..512.0 => 255.0,
        _ => 65535.0,
    }
}
