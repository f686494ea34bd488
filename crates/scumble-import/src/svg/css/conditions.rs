//! The conditions of `@media` and `@supports`, for a screen in light mode that is as large as the document.

use std::cmp::Ordering;

use cssparser::{Parser, Token};
use selectors::SelectorList;
use selectors::parser::ParseRelative;

use super::numbers::Metrics;
use super::properties;
use super::selector::Grammar;
use super::syntax::{Parsed, accept, accept_delimiter, invalid, keyword, parse_all, rest};
use super::values;

/// Whether a list of media queries holds; `None` if that depends on one that cannot be read.
pub(super) fn media(text: &str, metrics: &Metrics) -> Option<bool> {
    if text.trim().is_empty() {
        return Some(true);
    }
    let queries = parse_all(text, |input| {
        input.parse_comma_separated(|input| Ok(parse_all(rest(input), |input| media_query(input, metrics))))
    })?;
    if queries.contains(&Some(true)) { Some(true) } else { queries.iter().all(Option::is_some).then_some(false) }
}

/// Whether an `@supports` condition holds; `None` if it cannot be read.
pub(super) fn supports(text: &str, grammar: &Grammar) -> Option<bool> {
    let test = |function: Option<&str>, input: &mut Parser<'_>| {
        if let Some(function) = function {
            let selectors = SelectorList::parse(grammar, &mut Parser::new(rest(input)), ParseRelative::No);
            return Ok(function.eq_ignore_ascii_case("selector") && selectors.is_ok());
        }
        let name = keyword(input)?;
        input.expect_colon()?;
        let value = rest(input);
        Ok(properties::find(&name).map_or(properties::is_of_browsers(&name), |it| values::is_valid(it, value)))
    };
    parse_all(text, |input| condition(input, &test))
}

/// Decides what lies in a pair of parentheses, or in a function of this name.
type Test<'a> = &'a dyn Fn(Option<&str>, &mut Parser<'_>) -> Parsed<bool>;

/// Tests joined by `not`, `and` and `or`.
fn condition(input: &mut Parser<'_>, test: Test<'_>) -> Parsed<bool> {
    let mut holds = operand(input, test)?;
    loop {
        if accept(input, "and") {
            holds &= operand(input, test)?;
        } else if accept(input, "or") {
            holds |= operand(input, test)?;
        } else {
            return Ok(holds);
        }
    }
}

fn operand(input: &mut Parser<'_>, test: Test<'_>) -> Parsed<bool> {
    let negated = accept(input, "not");
    let holds = match input.next()?.clone() {
        Token::Function(name) => input.parse_nested_block(|input| test(Some(&name), input))?,
        Token::ParenthesisBlock => input.parse_nested_block(|input| {
            input.try_parse(|input| condition(input, test)).or_else(|_| test(None, input))
        })?,
        _ => return invalid(),
    };
    Ok(holds != negated)
}

fn media_query(input: &mut Parser<'_>, metrics: &Metrics) -> Parsed<bool> {
    let test = |_: Option<&str>, input: &mut Parser<'_>| feature(input, metrics);
    if let Ok(holds) = input.try_parse(|input| condition(input, &test)) {
        return Ok(holds);
    }
    let negated = !accept(input, "only") && accept(input, "not");
    let mut holds = matches!(keyword(input)?.as_str(), "all" | "screen");
    if accept(input, "and") {
        holds &= condition(input, &test)?;
    }
    Ok(holds != negated)
}

fn feature(input: &mut Parser<'_>, metrics: &Metrics) -> Parsed<bool> {
    if let Ok(holds) = input.try_parse(|input| range(input, metrics)) {
        return Ok(holds);
    }
    let name = keyword(input)?;
    let has_value = input.try_parse(Parser::expect_colon).is_ok();
    if let Some(setting) = setting(&name, metrics) {
        return Ok(if has_value { keyword(input)? == setting } else { !matches!(setting, "none" | "no-preference") });
    }
    let name = name.trim_start_matches("-webkit-");
    let Some(found) = measure(name.trim_start_matches("min-").trim_start_matches("max-"), metrics) else {
        return invalid();
    };
    if !has_value {
        return Ok(found != 0.0);
    }
    let wanted = amount(input, metrics)?;
    Ok(found == wanted || name.starts_with(if found > wanted { "min-" } else { "max-" }))
}

/// A chain of comparisons, such as `100px <= width < 200px`.
fn range(input: &mut Parser<'_>, metrics: &Metrics) -> Parsed<bool> {
    let mut left = amount(input, metrics)?;
    let mut holds = true;
    loop {
        let signs = [('<', Ordering::Less), ('>', Ordering::Greater), ('=', Ordering::Equal)];
        let allowed: Vec<_> = signs.into_iter().filter(|(sign, _)| accept_delimiter(input, *sign)).collect();
        let right = amount(input, metrics)?;
        holds &= allowed.iter().any(|(_, order)| left.total_cmp(&right) == *order);
        if input.is_exhausted() {
            return Ok(holds);
        }
        left = right;
    }
}

/// A length, a ratio, a resolution, or the name of a feature that has one.
fn amount(input: &mut Parser<'_>, metrics: &Metrics) -> Parsed<f64> {
    let named = input.try_parse(|input| match input.next()? {
        Token::Ident(name) => measure(&name.to_ascii_lowercase(), metrics).map_or_else(invalid, Ok),
        Token::Dimension { value, unit, .. } if matches!(&**unit, "dppx" | "x") => Ok(f64::from(*value)),
        Token::Dimension { value, unit, .. } if &**unit == "dpi" => Ok(f64::from(*value) / 96.0),
        _ => invalid(),
    });
    let amount = named.or_else(|_| metrics.length(input, 0.0))?;
    Ok(if accept_delimiter(input, '/') { amount / metrics.factor(input)? } else { amount })
}

fn measure(feature: &str, metrics: &Metrics) -> Option<f64> {
    Some(match feature {
        "width" | "device-width" => metrics.window.x,
        "height" | "device-height" => metrics.window.y,
        "aspect-ratio" => metrics.window.x / metrics.window.y,
        "resolution" | "device-pixel-ratio" => 1.0,
        "color" => 8.0,
        "monochrome" => 0.0,
        _ => return None,
    })
}

fn setting(feature: &str, metrics: &Metrics) -> Option<&'static str> {
    Some(match feature {
        "prefers-color-scheme" => "light",
        "orientation" if metrics.window.x > metrics.window.y => "landscape",
        "orientation" => "portrait",
        "color-gamut" => "srgb",
        "dynamic-range" => "standard",
        "hover" | "any-hover" => "hover",
        "pointer" | "any-pointer" => "fine",
        "forced-colors" | "inverted-colors" | "scripting" | "-ms-high-contrast" => "none",
        _ if feature.starts_with("prefers-") => "no-preference",
        _ => return None,
    })
}
