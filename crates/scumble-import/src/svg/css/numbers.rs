//! Numbers, lengths and angles, with their units and `calc()`.

use std::f64::consts::{E, PI};

use cssparser::{Parser, Token};
use glam::DVec2;

use super::syntax::{Parsed, accept_delimiter, invalid};

/// The size of text that sets none, as in a browser.
pub(super) const DEFAULT_FONT_SIZE: f64 = 16.0;

/// What relative units stand for, in pixels.
#[derive(Clone, Copy)]
pub(super) struct Metrics {
    pub font_size: f64,
    pub root_font_size: f64,
    /// The size of the nearest view box.
    pub viewport: DVec2,
    /// The size of the document.
    pub window: DVec2,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Unit {
    None,
    Pixels,
    Degrees,
    /// A percentage, of which 1 is the whole.
    Fraction,
}

#[derive(Clone, Copy)]
pub(super) struct Quantity {
    pub value: f64,
    pub unit: Unit,
}

impl Quantity {
    fn number(value: f64) -> Self {
        Self { value, unit: Unit::None }
    }

    /// Its value, if it has this unit. SVG lets any unit be left out.
    fn in_unit(self, unit: Unit) -> Parsed<f64> {
        if self.unit == unit || self.unit == Unit::None { Ok(self.value) } else { invalid() }
    }

    fn combined(self, other: Self, operation: fn(f64, f64) -> f64) -> Parsed<Self> {
        let unit = if self.unit == Unit::None { other.unit } else { self.unit };
        Ok(Self { value: operation(self.value, other.in_unit(unit)?), unit })
    }
}

impl Metrics {
    pub fn of_window(window: DVec2) -> Self {
        Self { font_size: DEFAULT_FONT_SIZE, root_font_size: DEFAULT_FONT_SIZE, viewport: window, window }
    }

    /// A length in pixels, where 100% is `whole`.
    pub fn length(&self, input: &mut Parser<'_>, whole: f64) -> Parsed<f64> {
        Calculator { metrics: self, whole: Some(whole), names: &[] }.read(input)?.in_unit(Unit::Pixels)
    }

    pub fn degrees(&self, input: &mut Parser<'_>) -> Parsed<f64> {
        self.quantity(input, &[])?.in_unit(Unit::Degrees)
    }

    /// A number, or a percentage of 1.
    pub fn factor(&self, input: &mut Parser<'_>) -> Parsed<f64> {
        self.quantity(input, &[])?.in_unit(Unit::Fraction)
    }

    /// A quantity in which these names stand for numbers.
    pub fn quantity(&self, input: &mut Parser<'_>, names: &[(&str, f64)]) -> Parsed<Quantity> {
        Calculator { metrics: self, whole: None, names }.read(input)
    }

    fn unit(&self, name: &str) -> Option<Quantity> {
        let degrees = |value| Some(Quantity { value, unit: Unit::Degrees });
        let value = match name {
            "deg" => return degrees(1.0),
            "grad" => return degrees(0.9),
            "rad" => return degrees(180.0 / PI),
            "turn" => return degrees(360.0),
            "px" => 1.0,
            "in" => 96.0,
            "cm" => 96.0 / 2.54,
            "mm" => 96.0 / 25.4,
            "q" => 96.0 / 101.6,
            "pt" => 96.0 / 72.0,
            "pc" => 16.0,
            "em" => self.font_size,
            // CSS allows this estimate where the font's own measures are not at hand.
            "ex" | "ch" => self.font_size / 2.0,
            "rem" => self.root_font_size,
            "vw" | "svw" | "lvw" | "dvw" => self.window.x / 100.0,
            "vh" | "svh" | "lvh" | "dvh" => self.window.y / 100.0,
            "vmin" => self.window.min_element() / 100.0,
            "vmax" => self.window.max_element() / 100.0,
            _ => return None,
        };
        Some(Quantity { value, unit: Unit::Pixels })
    }
}

struct Calculator<'a> {
    metrics: &'a Metrics,
    /// The pixels in 100%, if a percentage is a length.
    whole: Option<f64>,
    names: &'a [(&'a str, f64)],
}

impl Calculator<'_> {
    fn read(&self, input: &mut Parser<'_>) -> Parsed<Quantity> {
        let quantity = self.term(input)?;
        if quantity.value.is_finite() { Ok(quantity) } else { invalid() }
    }

    fn term(&self, input: &mut Parser<'_>) -> Parsed<Quantity> {
        match input.next()?.clone() {
            Token::Number { value, .. } => Ok(Quantity::number(value.into())),
            Token::Percentage { unit_value, .. } => Ok(match self.whole {
                Some(whole) => Quantity { value: f64::from(unit_value) * whole, unit: Unit::Pixels },
                None => Quantity { value: unit_value.into(), unit: Unit::Fraction },
            }),
            Token::Dimension { value, unit, .. } => {
                let Some(one) = self.metrics.unit(&unit.to_ascii_lowercase()) else { return invalid() };
                Ok(Quantity { value: f64::from(value) * one.value, ..one })
            }
            Token::Ident(name) => {
                let mut names = self.names.iter().chain(&[("pi", PI), ("e", E)]);
                let found = names.find(|(known, _)| name.eq_ignore_ascii_case(known));
                found.map_or_else(invalid, |&(_, value)| Ok(Quantity::number(value)))
            }
            Token::ParenthesisBlock => input.parse_nested_block(|input| self.sum(input)),
            Token::Function(name) => {
                let arguments =
                    input.parse_nested_block(|input| input.parse_comma_separated(|input| self.sum(input)))?;
                function(&name.to_ascii_lowercase(), &arguments)
            }
            _ => invalid(),
        }
    }

    fn sum(&self, input: &mut Parser<'_>) -> Parsed<Quantity> {
        let mut sum = self.product(input)?;
        loop {
            if accept_delimiter(input, '+') {
                sum = sum.combined(self.product(input)?, |a, b| a + b)?;
            } else if accept_delimiter(input, '-') {
                sum = sum.combined(self.product(input)?, |a, b| a - b)?;
            } else {
                return Ok(sum);
            }
        }
    }

    fn product(&self, input: &mut Parser<'_>) -> Parsed<Quantity> {
        let mut product = self.term(input)?;
        loop {
            if accept_delimiter(input, '*') {
                product = product.combined(self.term(input)?, |a, b| a * b)?;
            } else if accept_delimiter(input, '/') {
                let divisor = self.term(input)?;
                let unit = if divisor.unit == product.unit { Unit::None } else { product.unit };
                product = Quantity { value: product.value / divisor.in_unit(product.unit)?, unit };
            } else {
                return Ok(product);
            }
        }
    }
}

fn function(name: &str, arguments: &[Quantity]) -> Parsed<Quantity> {
    let radians = |angle: Quantity| if angle.unit == Unit::Degrees { angle.value.to_radians() } else { angle.value };
    let fold = |first: Quantity, others: &[Quantity], operation| {
        others.iter().try_fold(first, |result, &other| result.combined(other, operation))
    };
    match (name, arguments) {
        ("calc", &[only]) => Ok(only),
        ("min", &[first, ref others @ ..]) => fold(first, others, f64::min),
        ("max", &[first, ref others @ ..]) => fold(first, others, f64::max),
        ("hypot", &[first, ref others @ ..]) => fold(first, others, f64::hypot),
        ("clamp", &[least, value, most]) => value.combined(most, f64::min)?.combined(least, f64::max),
        ("abs", &[only]) => Ok(Quantity { value: only.value.abs(), ..only }),
        ("round", &[value, step]) => value.combined(step, |value, step| (value / step + 0.5).floor() * step),
        ("mod", &[value, step]) => value.combined(step, |value, step| value - (value / step).floor() * step),
        ("rem", &[value, step]) => value.combined(step, |value, step| value % step),
        ("pow", &[base, exponent]) => base.combined(exponent, f64::powf),
        ("sqrt", &[only]) => Ok(Quantity::number(only.value.sqrt())),
        ("sin", &[angle]) => Ok(Quantity::number(radians(angle).sin())),
        ("cos", &[angle]) => Ok(Quantity::number(radians(angle).cos())),
        ("tan", &[angle]) => Ok(Quantity::number(radians(angle).tan())),
        ("atan2", &[y, x]) => Ok(Quantity { value: y.value.atan2(x.value).to_degrees(), unit: Unit::Degrees }),
        _ => invalid(),
    }
}
