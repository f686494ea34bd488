//! CSS transforms. Those in three dimensions are multiplied out and then seen face on, with no perspective.

use cssparser::Parser;
use glam::{DMat4, DVec2, DVec3};

use super::numbers::Metrics;
use super::syntax::{Parsed, accept, accept_comma, invalid, keyword, parse_all};

/// The properties that transform an element, from the outermost.
pub(super) const PROPERTIES: [&str; 4] = ["translate", "rotate", "scale", "transform"];

/// Reads transforms whose percentages refer to a box of this size.
pub(super) struct Transforms<'a> {
    pub metrics: &'a Metrics,
    pub size: DVec2,
}

/// A transform as SVG spells it.
pub(super) fn attribute(matrix: DMat4) -> String {
    let DMat4 { x_axis: x, y_axis: y, w_axis: origin, .. } = matrix;
    format!("matrix({} {} {} {} {} {})", x.x, x.y, y.x, y.y, origin.x, origin.y)
}

fn from_2d([a, b, c, d, x, y]: [f64; 6]) -> DMat4 {
    DMat4::from_cols_array_2d(&[[a, b, 0.0, 0.0], [c, d, 0.0, 0.0], [0.0, 0.0, 1.0, 0.0], [x, y, 0.0, 1.0]])
}

fn rotation(axis: DVec3, degrees: f64) -> DMat4 {
    axis.try_normalize().map_or(DMat4::IDENTITY, |axis| DMat4::from_axis_angle(axis, degrees.to_radians()))
}

/// Up to `most` values, and at least one. `read` is told the position of each.
fn list(input: &mut Parser<'_>, most: usize, read: impl Fn(&mut Parser<'_>, usize) -> Parsed<f64>) -> Parsed<Vec<f64>> {
    let mut values = vec![read(input, 0)?];
    while values.len() < most && !input.is_exhausted() {
        accept_comma(input);
        values.push(read(input, values.len())?);
    }
    Ok(values)
}

impl Transforms<'_> {
    /// The value of one of [`PROPERTIES`].
    pub fn matrix(&self, property: &str, text: &str) -> Option<DMat4> {
        if property == "transform"
            && let Ok(svgtypes::Transform { a, b, c, d, e, f }) = text.parse()
        {
            return Some(from_2d([a, b, c, d, e, f]));
        }
        parse_all(text, |input| match property {
            _ if accept(input, "none") => Ok(DMat4::IDENTITY),
            "translate" => self.translation(input),
            "rotate" => self.rotation(input),
            "scale" => self.scale(input),
            _ => self.functions(input),
        })
    }

    /// The value of `transform-origin`, from the corner of the box.
    pub fn origin(&self, text: &str) -> Option<DVec2> {
        parse_all(text, |input| {
            let mut origin = self.size / 2.0;
            for position in 0..2 {
                match input.try_parse(keyword).as_deref() {
                    Ok("left") => origin.x = 0.0,
                    Ok("right") => origin.x = self.size.x,
                    Ok("top") => origin.y = 0.0,
                    Ok("bottom") => origin.y = self.size.y,
                    Ok("center") => {}
                    Ok(_) => return invalid(),
                    Err(_) => origin[position] = self.metrics.length(input, self.size[position])?,
                }
                if input.is_exhausted() {
                    return Ok(origin);
                }
            }
            self.metrics.length(input, 0.0).map(|_depth| origin)
        })
    }

    fn functions(&self, input: &mut Parser<'_>) -> Parsed<DMat4> {
        let mut matrix = DMat4::IDENTITY;
        while !input.is_exhausted() {
            let name = input.expect_function()?.to_ascii_lowercase();
            matrix *= input.parse_nested_block(|input| self.function(&name, input))?;
        }
        Ok(matrix)
    }

    fn function(&self, name: &str, input: &mut Parser<'_>) -> Parsed<DMat4> {
        let metrics = self.metrics;
        let axis = match name.chars().last() {
            Some('x') => DVec3::X,
            Some('y') => DVec3::Y,
            _ => DVec3::Z,
        };
        let skew = |x: f64, y: f64| from_2d([1.0, y.to_radians().tan(), x.to_radians().tan(), 1.0, 0.0, 0.0]);
        Ok(match name {
            "translate" | "translate3d" => self.translation(input)?,
            "translatex" | "translatey" | "translatez" => {
                DMat4::from_translation(axis * metrics.length(input, axis.truncate().dot(self.size))?)
            }
            "scale" | "scale3d" => self.scale(input)?,
            "scalex" | "scaley" | "scalez" => DMat4::from_scale(DVec3::ONE + axis * (metrics.factor(input)? - 1.0)),
            "rotate" | "rotatex" | "rotatey" | "rotatez" => rotation(axis, metrics.degrees(input)?),
            "rotate3d" => self.rotation(input)?,
            "skewx" => skew(metrics.degrees(input)?, 0.0),
            "skewy" => skew(0.0, metrics.degrees(input)?),
            "skew" => {
                let angles = list(input, 2, |input, _| metrics.degrees(input))?;
                skew(angles[0], angles.get(1).copied().unwrap_or(0.0))
            }
            "matrix" | "matrix3d" => match list(input, 16, |input, _| metrics.factor(input))?[..] {
                [a, b, c, d, x, y] => from_2d([a, b, c, d, x, y]),
                ref all if all.len() == 16 && all[3] == 0.0 && all[7] == 0.0 => DMat4::from_cols_slice(all),
                _ => return invalid(),
            },
            _ => return invalid(),
        })
    }

    fn translation(&self, input: &mut Parser<'_>) -> Parsed<DMat4> {
        let mut offsets = list(input, 3, |input, axis| self.metrics.length(input, self.size.extend(0.0)[axis]))?;
        offsets.resize(3, 0.0);
        Ok(DMat4::from_translation(DVec3::from_slice(&offsets)))
    }

    fn scale(&self, input: &mut Parser<'_>) -> Parsed<DMat4> {
        let mut factors = list(input, 3, |input, _| self.metrics.factor(input))?;
        factors.resize(factors.len().max(2), factors[0]);
        factors.resize(3, 1.0);
        Ok(DMat4::from_scale(DVec3::from_slice(&factors)))
    }

    /// An angle, after an axis or none.
    fn rotation(&self, input: &mut Parser<'_>) -> Parsed<DMat4> {
        let named =
            [("x", DVec3::X), ("y", DVec3::Y), ("z", DVec3::Z)].into_iter().find(|(name, _)| accept(input, name));
        match list(input, 4, |input, _| self.metrics.degrees(input))?[..] {
            [degrees] => Ok(rotation(named.map_or(DVec3::Z, |(_, axis)| axis), degrees)),
            [x, y, z, degrees] => Ok(rotation(DVec3::new(x, y, z), degrees)),
            _ => invalid(),
        }
    }
}
