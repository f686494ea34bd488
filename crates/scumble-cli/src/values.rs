//! Parsers for the values of flags. What they refuse is bad usage.

use std::ops::Range;
use std::path::Path;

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

/// `LOW,HIGH`.
pub fn range(text: &str) -> Result<[f64; 2], String> {
    let range = numbers(text)?.try_into().ok().filter(|[low, high]: &[f64; 2]| low < high);
    range.ok_or_else(|| "expected a low number and a higher one, such as -100,300".into())
}

/// `WxH`.
pub fn size(text: &str) -> Result<[u32; 2], String> {
    let side = |text: &str| text.trim().parse().ok().filter(|&pixels| pixels > 0);
    let size = text.split_once(['x', 'X', '×']).and_then(|(width, height)| Some([side(width)?, side(height)?]));
    size.ok_or_else(|| "expected a width and a height of at least 1, such as 1280x720".into())
}

/// `X,Y` in whole pixels.
pub fn pixel(text: &str) -> Result<[u32; 2], String> {
    let pixel = text.split_once(',').and_then(|(x, y)| Some([x.trim().parse().ok()?, y.trim().parse().ok()?]));
    pixel.ok_or_else(|| "expected a column and a row, counted from 0 at the top left, such as 640,360".into())
}

/// A number above 0.
pub fn positive(text: &str) -> Result<f64, String> {
    Some(number(text)?).filter(|&number| number > 0.0).ok_or_else(|| "expected a number above 0".into())
}

/// A whole number, which may end in K, M, G or T for a power of 1024.
pub fn amount(text: &str) -> Result<u64, String> {
    let upper = text.trim().to_ascii_uppercase();
    let unit = upper.trim_start_matches(|c: char| c.is_ascii_digit());
    let power = ["", "K", "M", "G", "T"].iter().position(|&known| known == unit.strip_suffix("IB").unwrap_or(unit));
    let number = upper[..upper.len() - unit.len()].parse::<u64>().ok();
    let amount = number.zip(power).and_then(|(number, power)| number.checked_mul(1 << (10 * power)));
    amount.ok_or_else(|| "expected a whole number, such as 5000000 or 512M".into())
}

/// `START:END` in seconds.
pub fn times(text: &str) -> Result<Range<f64>, String> {
    let (start, end) = text.split_once(':').ok_or("expected a start and an end in seconds, such as 0:2.5")?;
    Some(number(start)?..number(end)?)
        .filter(|times| !times.is_empty())
        .ok_or_else(|| "the end must be after the start".into())
}

/// `FIRST:END`, either of which may be left out.
pub fn frames(text: &str) -> Result<Range<u32>, String> {
    let bound = |text: &str, default| if text.trim().is_empty() { Some(default) } else { text.trim().parse().ok() };
    let frames = text.split_once(':').and_then(|(first, end)| Some(bound(first, 0)?..bound(end, u32::MAX)?));
    frames
        .filter(|frames| !frames.is_empty())
        .ok_or_else(|| "expected the first frame and the one after the last, such as 100:200".into())
}

/// A field of view in degrees, returned in radians.
pub fn fov(text: &str) -> Result<f32, String> {
    let degrees = number(text)? as f32;
    if degrees > 0.0 && degrees < 180.0 { Ok(degrees.to_radians()) } else { Err("expected between 0 and 180".into()) }
}

/// Degrees from 0 to 180, as radians.
pub fn bend(text: &str) -> Result<f32, String> {
    let degrees = Some(number(text)?).filter(|degrees| (0.0..=180.0).contains(degrees));
    Ok(degrees.ok_or("expected an angle from 0 to 180 degrees")?.to_radians() as f32)
}

/// A number from 0 on.
pub fn not_negative(text: &str) -> Result<f32, String> {
    Some(number(text)? as f32).filter(|&it| it >= 0.0 && it.is_finite()).ok_or_else(|| "expected 0 or more".into())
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

/// In any case.
pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|own| extensions.iter().any(|known| own.eq_ignore_ascii_case(known)))
}
