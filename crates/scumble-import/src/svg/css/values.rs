//! A property's value as usvg can read it: colours in hex, and lengths in pixels unless it knows their units.

use std::borrow::Cow;

use cssparser::Parser;
use glam::DVec2;
use percent_encoding::percent_decode_str;
use rustc_hash::FxHashMap;
use usvg::roxmltree::Node;

use super::colors::{self, Palette};
use super::numbers::{DEFAULT_FONT_SIZE, Metrics};
use super::properties::{Axis, Kind, Property};
use super::syntax::{Parsed, accept, accept_comma, excerpt, invalid, keyword, parse_all};
use super::transforms::Transforms;
use super::variables::has_variables;
use super::work::Work;

/// The first element with each id.
pub(super) type Ids<'a> = FxHashMap<&'a str, Node<'a, 'a>>;

/// The element that a URL names within the document, with its id.
pub(super) fn target<'a>(ids: &Ids<'a>, url: &str) -> Option<(&'a str, Node<'a, 'a>)> {
    let id = url.trim().strip_prefix('#')?;
    let (id, element) =
        ids.get_key_value(id).or_else(|| ids.get_key_value(&*percent_decode_str(id).decode_utf8_lossy()))?;
    Some((*id, *element))
}

pub(super) fn warn_of_link(work: &Work, user: &str, url: &str) {
    let url = excerpt(url);
    work.warn("link", format!("{user} refers to {url}, which is not an element of the right kind in this file"));
}

/// Whether a value is one that the property takes.
pub(super) fn is_valid(property: &Property, text: &str) -> bool {
    let (metrics, ids, work) = (Metrics::of_window(DVec2::ONE), Ids::default(), Work::for_file(0));
    let values = Values { palette: Palette::default(), metrics: &metrics, ids: &ids, work: &work };
    has_variables(text) || values.read(property, text).is_some()
}

/// Reads the values of one element.
pub(super) struct Values<'v, 'a> {
    pub palette: Palette,
    pub metrics: &'v Metrics,
    pub ids: &'v Ids<'a>,
    pub work: &'v Work,
}

impl Values<'_, '_> {
    /// `None` if the value is not one that the property takes. Transforms are only checked, as they need a box.
    pub fn read<'t>(&self, property: &Property, text: &'t str) -> Option<Cow<'t, str>> {
        let transforms = Transforms { metrics: self.metrics, size: DVec2::ONE };
        let is_as_usvg_reads_it = match property.kind {
            Kind::Verbatim | Kind::Unsupported(_) => true,
            Kind::Transform => transforms.matrix(property.name, text).is_some(),
            Kind::TransformOrigin => transforms.origin(text).is_some(),
            Kind::Lengths(..) => svgtypes::LengthListParser::from(text).all(|length| length.is_ok()),
            _ => false,
        };
        if is_as_usvg_reads_it {
            return Some(text.into());
        }
        parse_all(text, |input| self.convert(property, input)).map(Cow::Owned)
    }

    fn convert(&self, property: &Property, input: &mut Parser<'_>) -> Parsed<String> {
        match property.kind {
            Kind::Color => self.color(input),
            Kind::Paint => self.paint(property, input),
            Kind::Factor => Ok((self.metrics.factor(input)? as f32).to_string()),
            Kind::Lengths(axis, keywords) => one_of(input, keywords).or_else(|_| self.lengths(axis, input)),
            Kind::FontSize => Ok(self.font_size(input)?.to_string()),
            Kind::FontWeight => one_of(input, &["normal", "bold", "bolder", "lighter"])
                .or_else(|_| Ok(((self.metrics.factor(input)? / 100.0).round().clamp(1.0, 9.0) * 100.0).to_string())),
            Kind::Keyword(keywords) => one_of(input, keywords),
            Kind::Keywords => {
                let mut words = vec![keyword(input)?];
                words.extend(std::iter::from_fn(|| input.try_parse(keyword).ok()));
                Ok(words.join(" "))
            }
            Kind::Link(_) if accept(input, "none") => Ok("none".into()),
            Kind::Link(name) => {
                let url = input.expect_url()?;
                Ok(self.link(&url, &[name]).unwrap_or_else(|| self.missing(property, &url)))
            }
            Kind::PathData if accept(input, "none") => Ok(String::new()),
            Kind::PathData => {
                input.expect_function_matching("path")?;
                input.parse_nested_block(|input| Ok(input.expect_string()?.to_string()))
            }
            Kind::Verbatim | Kind::Unsupported(_) | Kind::Transform | Kind::TransformOrigin => invalid(),
        }
    }

    fn color(&self, input: &mut Parser<'_>) -> Parsed<String> {
        colors::read(input, self.palette, self.metrics).map(colors::hex)
    }

    fn paint(&self, property: &Property, input: &mut Parser<'_>) -> Parsed<String> {
        // `currentColor` stays, since a descendant that inherits it may have another colour.
        let plain = |input: &mut Parser<'_>| one_of(input, &["none", "currentColor"]).or_else(|_| self.color(input));
        let Ok(url) = input.try_parse(Parser::expect_url) else {
            return one_of(input, &["context-fill", "context-stroke"]).or_else(|_| plain(input));
        };
        let fallback = if input.is_exhausted() { None } else { Some(plain(input)?) };
        Ok(match (self.link(&url, &["linearGradient", "radialGradient", "pattern"]), fallback) {
            (Some(link), Some(fallback)) => format!("{link} {fallback}"),
            (Some(only), None) | (None, Some(only)) => only,
            (None, None) => self.missing(property, &url),
        })
    }

    fn link(&self, url: &str, names: &[&str]) -> Option<String> {
        let (id, element) = target(self.ids, url)?;
        names.contains(&element.tag_name().name()).then(|| format!("url(\"#{id}\")"))
    }

    fn missing(&self, property: &Property, url: &str) -> String {
        warn_of_link(self.work, property.name, url);
        "none".into()
    }

    fn lengths(&self, axis: Axis, input: &mut Parser<'_>) -> Parsed<String> {
        let whole = match axis {
            Axis::X => self.metrics.viewport.x,
            Axis::Y => self.metrics.viewport.y,
            Axis::Diagonal => self.metrics.viewport.length() / std::f64::consts::SQRT_2,
            Axis::FontSize => self.metrics.font_size,
        };
        let mut lengths = Vec::new();
        while !input.is_exhausted() {
            lengths.push((self.metrics.length(input, whole)? as f32).to_string());
            accept_comma(input);
        }
        Ok(lengths.join(" "))
    }

    /// In pixels. The metrics are still those of the parent.
    fn font_size(&self, input: &mut Parser<'_>) -> Parsed<f64> {
        let inherited = self.metrics.font_size;
        Ok(match input.try_parse(keyword).as_deref() {
            Ok("xx-small") => 9.0,
            Ok("x-small") => 10.0,
            Ok("small") => 13.0,
            Ok("medium") => DEFAULT_FONT_SIZE,
            Ok("large") => 18.0,
            Ok("x-large") => 24.0,
            Ok("xx-large") => 32.0,
            Ok("xxx-large") => 48.0,
            Ok("smaller") => inherited / 1.2,
            Ok("larger") => inherited * 1.2,
            Ok(_) => return invalid(),
            Err(_) => self.metrics.length(input, inherited)?,
        })
    }
}

/// One of these keywords, as it is spelt here.
fn one_of(input: &mut Parser<'_>, keywords: &[&str]) -> Parsed<String> {
    keywords.iter().find(|keyword| accept(input, keyword)).map_or_else(invalid, |&keyword| Ok(keyword.to_owned()))
}
