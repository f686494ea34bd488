//! The `path`, `text`, `painter` and `clip` keys.

use std::path::PathBuf;

use glam::DVec2;
use scumble_scene::{
    BlendSpace, Clip, FillRule, Font, Gradient, GradientKind, Paint, Painter, Path, PathShape, Size, Spread, Stroke,
    Text, TextAlign,
};
use serde::Deserialize;

use super::Reader;
use super::style::{CapValue, JoinValue, SizeValue};
use super::values::{ColorValue, Numbers, Part, TextOr, set};
use crate::error::{Fault, Result, Within, ensure};
use crate::files;

type Point = Numbers<f64, 2>;

/// SVG path data, or the keys.
pub(super) type PathValue<'a> = TextOr<String, PathKeys<'a>>;
/// The string, or the keys.
pub(super) type TextValue<'a> = TextOr<String, TextKeys<'a>>;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a path")]
pub(super) struct PathKeys<'a> {
    // Its outline: one of these.
    d: Option<String>,
    rect: Option<Point>,
    circle: Option<f64>,
    ellipse: Option<Point>,
    polyline: Option<Vec<Point>>,
    polygon: Option<Vec<Point>>,

    corner_radius: Option<f64>,
    fill_rule: RuleValue,
    #[serde(borrow)]
    fill: Option<Part<'a, GradientKeys>>,
    #[serde(borrow)]
    stroke: Option<Part<'a, StrokeKeys<'a>>>,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "lowercase")]
enum RuleValue {
    #[default]
    NonZero,
    EvenOdd,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a stroke")]
struct StrokeKeys<'a> {
    #[serde(borrow)]
    color: Option<Part<'a, GradientKeys>>,
    width: Option<f64>,
    cap: Option<CapValue>,
    join: Option<JoinValue>,
    miter_limit: Option<f64>,
    dashes: Option<Vec<f64>>,
    dash_offset: Option<f64>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a gradient")]
struct GradientKeys {
    from: Option<Point>,
    to: Option<Point>,
    center: Option<Point>,
    radius: Option<f64>,
    focus: Option<Point>,
    focus_radius: Option<f64>,
    #[serde(default)]
    stops: Vec<(f32, ColorValue)>,
    #[serde(default)]
    spread: SpreadValue,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum SpreadValue {
    #[default]
    Pad,
    Repeat,
    Reflect,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a text")]
pub(super) struct TextKeys<'a> {
    string: String,
    size: Option<SizeValue>,
    #[serde(borrow)]
    color: Option<Part<'a, GradientKeys>>,
    font: Option<TextOr<String, Vec<String>>>,
    wrap: Option<f64>,
    align: AlignValue,
    line_height: Option<f64>,
    anchor: Option<Point>,
    offset: Option<Point>,
    facing_camera: bool,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum AlignValue {
    #[default]
    Start,
    End,
    Left,
    Center,
    Right,
    Justify,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "true, false or a painter group")]
pub(super) struct PainterKeys {
    opacity: Option<f32>,
    blend_space: Option<SpaceValue>,
    facing_camera: Option<bool>,
    in_pixels: Option<bool>,
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
enum SpaceValue {
    Linear,
    Srgb,
}

impl<'a> Reader<'a, '_> {
    pub(super) fn path_shape(&mut self, part: &Part<'a, PathValue<'a>>) -> Result<PathShape> {
        self.with(part, |reader, value| {
            let keys = PathKeys::of(value);
            let (path, rule) = keys.outline()?;
            let mut shape = PathShape::new(path).fill_rule(rule);
            if keys.fill.is_some() || keys.stroke.is_none() {
                shape = shape.fill(reader.paint(keys.fill.as_ref())?);
            }
            match &keys.stroke {
                Some(stroke) => Ok(shape.stroke(reader.with(stroke, Self::stroke)?)),
                None => Ok(shape),
            }
        })
    }

    pub(super) fn clip(&mut self, part: &Part<'a, PathValue<'a>>) -> Result<Clip> {
        self.with(part, |_, value| {
            let keys = PathKeys::of(value);
            ensure!(keys.fill.is_none() && keys.stroke.is_none(), r#"a clip has no "fill" or "stroke""#);
            keys.outline().map(|(path, rule)| Clip::new(path, rule))
        })
    }

    pub(super) fn painter(&mut self, part: &Part<'a, PainterKeys>) -> Result<Option<Painter>> {
        if let Ok(is_group) = part.text().parse::<bool>() {
            return Ok(is_group.then(Painter::new));
        }
        self.with(part, |_, keys| {
            let mut painter = Painter::new();
            set(&mut painter.opacity, keys.opacity);
            set(&mut painter.facing_camera, keys.facing_camera);
            set(&mut painter.in_pixels, keys.in_pixels);
            painter.blend_space = keys.blend_space.map(|space| match space {
                SpaceValue::Linear => BlendSpace::Linear,
                SpaceValue::Srgb => BlendSpace::Srgb,
            });
            Ok(Some(painter))
        })
    }

    pub(super) fn lettering(&mut self, part: &Part<'a, TextValue<'a>>) -> Result<Text> {
        self.with(part, |reader, value| {
            let keys = match value {
                TextOr::Text(string) => TextKeys { string, ..TextKeys::default() },
                TextOr::Long(keys) => keys,
            };
            let align = match keys.align {
                AlignValue::Start => TextAlign::Start,
                AlignValue::End => TextAlign::End,
                AlignValue::Left => TextAlign::Left,
                AlignValue::Center => TextAlign::Center,
                AlignValue::Right => TextAlign::Right,
                AlignValue::Justify => TextAlign::Justify,
            };
            let mut text = Text::new(keys.string).fill(reader.paint(keys.color.as_ref())?).align(align);
            text = keys.size.into_iter().map(Size::from).fold(text, Text::size);
            text = keys.wrap.into_iter().fold(text, Text::wrap);
            text = keys.line_height.into_iter().fold(text, Text::line_height);
            text = keys.anchor.into_iter().map(point).fold(text, Text::anchor);
            text = keys.offset.into_iter().map(point).fold(text, Text::offset);
            let fonts = match keys.font {
                Some(TextOr::Text(font)) => vec![font],
                Some(TextOr::Long(fonts)) => fonts,
                None => Vec::new(),
            };
            fonts
                .iter()
                .try_fold(text.facing_camera(keys.facing_camera), |text, font| Ok(text.font(reader.font(font)?)))
        })
    }

    fn font(&mut self, name: &str) -> Result<Font> {
        let path: PathBuf = files::identity(&self.find("font", name)?);
        if let Some(font) = self.importer.fonts.get(&path) {
            return Ok(font.clone());
        }
        let file = files::read(&path, self.importer.bytes).within(|| format!("font {name:?}"))?;
        let font = Font::from_bytes(file).within(|| format!("{name:?}"))?;
        Ok(self.importer.fonts.entry(path).or_insert(font).clone())
    }

    fn stroke(&mut self, keys: StrokeKeys<'a>) -> Result<Stroke> {
        let mut stroke = Stroke::new(self.paint(keys.color.as_ref())?, keys.width.unwrap_or(0.01));
        set(&mut stroke.cap, keys.cap);
        set(&mut stroke.join, keys.join);
        set(&mut stroke.miter_limit, keys.miter_limit);
        set(&mut stroke.dashes, keys.dashes);
        set(&mut stroke.dash_offset, keys.dash_offset);
        Ok(stroke)
    }

    /// A colour, or a gradient's keys; white without either.
    fn paint(&mut self, part: Option<&Part<'a, GradientKeys>>) -> Result<Paint> {
        match part {
            Some(part) if part.text().starts_with('{') => self.with(part, |_, keys| keys.gradient().map(Paint::from)),
            Some(part) => crate::json::parse::<ColorValue>(self.text, part.text()).map(Paint::from),
            None => Ok([1.0; 3].into()),
        }
    }
}

fn point(numbers: Point) -> DVec2 {
    numbers.0.into()
}

impl<'a> PathKeys<'a> {
    fn of(value: PathValue<'a>) -> Self {
        match value {
            TextOr::Text(data) => Self { d: Some(data), ..Self::default() },
            TextOr::Long(keys) => keys,
        }
    }

    fn outline(&self) -> Result<(Path, FillRule)> {
        ensure!(self.corner_radius.is_none() || self.rect.is_some(), r#""corner_radius" goes with "rect""#);
        let rect = |size: Point| {
            self.corner_radius.map_or_else(|| Path::rect(size.0), |radius| Path::rounded_rect(size.0, radius))
        };
        let outlines = [
            self.d.as_deref().map(str::parse).transpose()?,
            self.rect.map(rect),
            self.circle.map(Path::circle),
            self.ellipse.map(point).map(Path::ellipse),
            self.polyline.as_ref().map(|points| Path::polyline(points.iter().copied().map(point))),
            self.polygon.as_ref().map(|points| Path::polygon(points.iter().copied().map(point))),
        ];
        let mut given = outlines.into_iter().flatten();
        let (Some(path), None) = (given.next(), given.next()) else {
            return Err(Fault::invalid(
                r#"a path has one of "d", "rect", "circle", "ellipse", "polyline" and "polygon""#,
            ));
        };
        Ok((path, if matches!(self.fill_rule, RuleValue::EvenOdd) { FillRule::EvenOdd } else { FillRule::NonZero }))
    }
}

impl GradientKeys {
    fn gradient(self) -> Result<Gradient> {
        let is_radial = self.center.is_some() || self.focus.is_some() || self.focus_radius.is_some();
        let kind = match (self.from, self.to, self.radius) {
            (Some(from), Some(to), None) if !is_radial => GradientKind::Linear { from: point(from), to: point(to) },
            (None, None, Some(radius)) => {
                let (center, focus_radius) = (self.center.map_or(DVec2::ZERO, point), self.focus_radius.unwrap_or(0.0));
                GradientKind::Radial { focus: self.focus.map_or(center, point), focus_radius, center, radius }
            }
            _ => return Err(Fault::invalid(r#"a gradient is linear, with "from" and "to", or radial, with "radius""#)),
        };
        let spread = match self.spread {
            SpreadValue::Pad => Spread::Pad,
            SpreadValue::Repeat => Spread::Repeat,
            SpreadValue::Reflect => Spread::Reflect,
        };
        let add = |gradient: Gradient, (offset, color): (f32, ColorValue)| gradient.stop(offset, color);
        Ok(self.stops.into_iter().fold(Gradient::new(kind).spread(spread), add))
    }
}
