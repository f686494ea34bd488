//! Parsers for the values of flags. What they refuse is bad usage.

use scumble::Color;
use scumble::glam::DVec3;

/// A finite number.
pub fn number(text: &str) -> Result<f64, String> {
    let number = text.trim().parse().ok().filter(|number: &f64| (*number as f32).is_finite());
    number.ok_or_else(|| format!("{text:?} is not a finite number"))
}

fn numbers(text: &str) -> Result<Vec<f64>, String> {
    text.trim().trim_start_matches('[').trim_end_matches(']').split(',').map(number).collect()
}

/// `X,Y,Z`.
pub fn point(text: &str) -> Result<DVec3, String> {
    numbers(text)?.try_into().map(DVec3::from_array).map_err(|_| "expected three numbers, such as 0,1.5,-4".into())
}

/// `WxH`.
pub fn size(text: &str) -> Result<[u32; 2], String> {
    let side = |text: &str| text.trim().parse().ok().filter(|&pixels| pixels > 0);
    let size = text.split_once(['x', 'X', '×']).and_then(|(width, height)| Some([side(width)?, side(height)?]));
    size.ok_or_else(|| "expected a width and a height of at least 1, such as 1280x720".into())
}

/// A field of view in degrees, returned in radians.
pub fn fov(text: &str) -> Result<f32, String> {
    let degrees = number(text)? as f32;
    if degrees > 0.0 && degrees < 180.0 { Ok(degrees.to_radians()) } else { Err("expected between 0 and 180".into()) }
}

/// From 0 to 1.
pub fn fraction(text: &str) -> Result<f32, String> {
    let fraction = number(text)? as f32;
    if (0.0..=1.0).contains(&fraction) { Ok(fraction) } else { Err("expected from 0 to 1".into()) }
}

/// sRGB hex, or linear `R,G,B` or `R,G,B,A`.
pub fn color(text: &str) -> Result<Color, String> {
    let color = match numbers(text).as_deref() {
        Ok(&[r, g, b]) => Some(Color::rgb(r as f32, g as f32, b as f32)),
        Ok(&[r, g, b, a]) => Some(Color::rgba(r as f32, g as f32, b as f32, a as f32)),
        _ => text.parse().ok(),
    };
    color.ok_or_else(|| "expected sRGB hex such as '#3366ff', or 3 or 4 linear numbers such as 0,0,0,1".into())
}
