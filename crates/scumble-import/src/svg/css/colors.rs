//! Colours. The `color` crate reads and converts those of CSS Color 4; the ones that are made from others, or from
//! `calc()`, are brought to that form here.

use std::fmt::Write;

use color::{AlphaColor, ColorSpaceTag, DynamicColor, HueDirection, Srgb, parse_color};
use cssparser::{Parser, Token};

use super::numbers::{Metrics, Unit};
use super::syntax::{Parsed, accept, accept_comma, accept_delimiter, invalid, keyword, rest};

/// What colours depend on.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Palette {
    /// `currentColor`, in sRGB.
    pub current: [u8; 4],
    /// Whether `color-scheme` allows only the dark one.
    pub dark: bool,
}

impl Default for Palette {
    fn default() -> Self {
        Self { current: [0, 0, 0, 255], dark: false }
    }
}

/// A colour in sRGB. One beyond that gamut is clipped, as in browsers.
pub(super) fn read(input: &mut Parser<'_>, palette: Palette, metrics: &Metrics) -> Parsed<[u8; 4]> {
    let color = Reader { palette, metrics }.color(input)?;
    // SVG 1.1 lets a colour for print follow the one for screens.
    if input.try_parse(|input| input.expect_function_matching("icc-color")).is_ok() {
        input.parse_nested_block(|input| Parsed::Ok(rest(input)))?;
    }
    Ok(color.to_alpha_color::<Srgb>().to_rgba8().to_u8_array())
}

pub(super) fn hex(color: [u8; 4]) -> String {
    format!("#{:08x}", u32::from_be_bytes(color))
}

fn plain(text: &str) -> Parsed<DynamicColor> {
    parse_color(text).or_else(|_| invalid())
}

fn space_named(name: &str) -> Parsed<ColorSpaceTag> {
    match name {
        "rgb" | "rgba" => Ok(ColorSpaceTag::Srgb),
        "hsl" | "hsla" => Ok(ColorSpaceTag::Hsl),
        "hwb" => Ok(ColorSpaceTag::Hwb),
        "rec2020" => Ok(ColorSpaceTag::Rec2020),
        _ => name.parse().or_else(|_| invalid()),
    }
}

/// What a relative colour calls the channels of its origin.
fn channel_names(space: ColorSpaceTag) -> [&'static str; 3] {
    match space {
        ColorSpaceTag::Hsl => ["h", "s", "l"],
        ColorSpaceTag::Hwb => ["h", "w", "b"],
        ColorSpaceTag::Lab | ColorSpaceTag::Oklab => ["l", "a", "b"],
        ColorSpaceTag::Lch | ColorSpaceTag::Oklch => ["l", "c", "h"],
        ColorSpaceTag::XyzD50 | ColorSpaceTag::XyzD65 => ["x", "y", "z"],
        _ => ["r", "g", "b"],
    }
}

struct Reader<'a> {
    palette: Palette,
    metrics: &'a Metrics,
}

/// One of the two colours of a mix, with its share if it states one.
struct Ingredient {
    color: DynamicColor,
    share: Option<f64>,
}

impl Reader<'_> {
    fn color(&self, input: &mut Parser<'_>) -> Parsed<DynamicColor> {
        match input.next()?.clone() {
            Token::Hash(digits) | Token::IDHash(digits) => plain(&format!("#{digits}")),
            Token::Ident(name) => self.named(&name.to_ascii_lowercase()),
            Token::Function(name) => input.parse_nested_block(|input| match name.to_ascii_lowercase().as_str() {
                "light-dark" => {
                    let light = self.color(input)?;
                    input.expect_comma()?;
                    let dark = self.color(input)?;
                    Ok(if self.palette.dark { dark } else { light })
                }
                "color-mix" => self.mix(input),
                // White and black contrast equally with this luminance.
                "contrast-color" => {
                    plain(if self.color(input)?.relative_luminance() > 0.179 { "#000" } else { "#fff" })
                }
                name => self.channels(name, input),
            }),
            _ => invalid(),
        }
    }

    fn named(&self, name: &str) -> Parsed<DynamicColor> {
        let [paper, ink] = if self.palette.dark { ["#121212", "#fff"] } else { ["#fff", "#000"] };
        plain(match name {
            "currentcolor" => {
                let [r, g, b, a] = self.palette.current;
                return Ok(DynamicColor::from_alpha_color(AlphaColor::from_rgba8(r, g, b, a)));
            }
            "canvas" | "field" | "window" => paper,
            "canvastext" | "fieldtext" | "buttontext" | "windowtext" => ink,
            "buttonface" => "#efefef",
            "graytext" | "buttonborder" => "#808080",
            "linktext" => "#00e",
            "visitedtext" => "#551a8b",
            "activetext" => "#f00",
            "mark" => "#ff0",
            "marktext" => "#000",
            "accentcolor" | "highlight" | "selecteditem" => "#0075ff",
            "accentcolortext" | "highlighttext" | "selecteditemtext" => "#fff",
            name => name,
        })
    }

    /// A colour such as `rgb(…)`, whose channels may be calculated, also from those of another colour.
    fn channels(&self, function: &str, input: &mut Parser<'_>) -> Parsed<DynamicColor> {
        let origin = if accept(input, "from") { Some(self.color(input)?) } else { None };
        let named_space = if function == "color" { Some(keyword(input)?) } else { None };
        let space = space_named(named_space.as_deref().unwrap_or(function))?;

        let mut names = Vec::new();
        let mut alpha = 1.0;
        if let Some(origin) = origin {
            let channels = origin.convert(space).components.map(f64::from);
            let scale = if function.starts_with("rgb") { 255.0 } else { 1.0 };
            alpha = channels[3];
            names.extend(channel_names(space).into_iter().zip(channels.map(|channel| channel * scale)));
            names.push(("alpha", alpha));
        }

        let mut text = format!("{function}({}", named_space.unwrap_or_default());
        for _ in 0..3 {
            _ = write!(text, " {}", self.channel(input, &names)?);
            accept_comma(input);
        }
        accept_delimiter(input, '/');
        let alpha = if input.is_exhausted() { alpha.to_string() } else { self.channel(input, &names)? };
        plain(&format!("{text} / {alpha})"))
    }

    fn channel(&self, input: &mut Parser<'_>, names: &[(&str, f64)]) -> Parsed<String> {
        if accept(input, "none") {
            return Ok("none".into());
        }
        let quantity = self.metrics.quantity(input, names)?;
        match quantity.unit {
            Unit::None | Unit::Degrees => Ok((quantity.value as f32).to_string()),
            Unit::Fraction => Ok(format!("{}%", (quantity.value * 100.0) as f32)),
            Unit::Pixels => invalid(),
        }
    }

    fn mix(&self, input: &mut Parser<'_>) -> Parsed<DynamicColor> {
        let (mut space, mut direction) = (ColorSpaceTag::Oklab, HueDirection::Shorter);
        if accept(input, "in") {
            space = space_named(&keyword(input)?)?;
            if let Ok(name) = input.try_parse(keyword) {
                direction = match name.as_str() {
                    "shorter" => HueDirection::Shorter,
                    "longer" => HueDirection::Longer,
                    "increasing" => HueDirection::Increasing,
                    "decreasing" => HueDirection::Decreasing,
                    _ => return invalid(),
                };
                input.expect_ident_matching("hue")?;
            }
            input.expect_comma()?;
        }
        let first = self.ingredient(input)?;
        input.expect_comma()?;
        let second = self.ingredient(input)?;

        let first_share = first.share.unwrap_or(1.0 - second.share.unwrap_or(0.5));
        let second_share = second.share.unwrap_or(1.0 - first_share);
        let total = first_share + second_share;
        let progress = if total > 0.0 { second_share / total } else { 0.5 };
        let mixed = first.color.interpolate(second.color, space, direction).eval(progress as f32);
        Ok(mixed.multiply_alpha(total.min(1.0) as f32))
    }

    fn ingredient(&self, input: &mut Parser<'_>) -> Parsed<Ingredient> {
        let share = |input: &mut Parser<'_>| input.try_parse(|input| self.metrics.factor(input)).ok();
        let before = share(input);
        let color = self.color(input)?;
        Ok(Ingredient { color, share: before.or_else(|| share(input)).map(|share| share.clamp(0.0, 1.0)) })
    }
}
