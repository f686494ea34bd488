//! The `path`, `text`, `painter` and `clip` keys.

use scumble_scene::{BlendSpace, Clip, FillRule, Painter, PainterRole, Path, PathShape, Size, Stroke, Text, TextAlign};
use serde::Deserialize;

use super::Reader;
use super::font::FontValue;
use super::paint::{PaintValue, Point, paint, point};
use super::style::{CapValue, JoinValue, SizeValue};
use super::values::{Numbers, Part, TextOr, only, set, spellings};
use crate::error::{Result, ensure};

/// SVG path data, or the keys.
pub(super) type PathValue = TextOr<String, PathKeys>;
/// The string, or the keys.
pub(super) type TextValue = TextOr<String, TextKeys>;

#[derive(Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields, expecting = "a path")]
pub(super) struct PathKeys {
    // Its outline: one of these.
    d: Option<String>,
    rect: Option<Point>,
    circle: Option<f64>,
    ellipse: Option<Point>,
    polyline: Option<Vec<Point>>,
    polygon: Option<Vec<Point>>,

    corner_radius: Option<f64>,
    fill_rule: FillRuleValue,
    fill: Option<PaintValue>,
    stroke: Option<StrokeKeys>,
    stroke_behind: bool,
    unpainted: bool,
    // In place of all of these, for a clip.
    union: Option<Vec<PathKeys>>,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
enum FillRuleValue {
    #[default]
    NonZero,
    EvenOdd,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, expecting = "a stroke")]
struct StrokeKeys {
    color: Option<PaintValue>,
    width: Option<f64>,
    cap: Option<CapValue>,
    join: Option<JoinValue>,
    miter_limit: Option<f64>,
    dashes: Option<Vec<f64>>,
    dash_offset: Option<f64>,
}

#[derive(Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields, expecting = "a text")]
pub(super) struct TextKeys {
    string: String,
    size: Option<SizeValue>,
    color: Option<PaintValue>,
    font: Option<TextOr<String, Vec<FontValue>>>,
    wrap: Option<f64>,
    align: Option<AlignValue>,
    line_height: Option<f64>,
    anchor: Option<Point>,
    offset: Option<Point>,
    facing_camera: bool,
    halo: Option<TextHaloKeys>,
    hide_whole: bool,
    avoid_overlap: bool,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, expecting = r#"an object with "color" and "width""#)]
struct TextHaloKeys {
    color: Option<PaintValue>,
    width: Option<f64>,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub(super) struct PainterKeys {
    opacity: Option<f32>,
    blend_space: Option<BlendSpaceValue>,
    facing_camera: Option<bool>,
    in_pixels: Option<bool>,
    screen: Option<Numbers<f32, 2>>,
    role: Option<RoleValue>,
}

#[derive(Clone, Copy, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
enum RoleValue {
    Picture,
    LuminanceMask,
    AlphaMask,
    Pattern(Point),
}

impl From<RoleValue> for PainterRole {
    fn from(role: RoleValue) -> Self {
        match role {
            RoleValue::Picture => Self::Picture,
            RoleValue::LuminanceMask => Self::LuminanceMask,
            RoleValue::AlphaMask => Self::AlphaMask,
            RoleValue::Pattern(size) => Self::Pattern(size.0),
        }
    }
}

spellings! {
    AlignValue for TextAlign { Start, End, Left, Center, Right, Justify }
    BlendSpaceValue for BlendSpace { Linear, Srgb }
}

impl From<PainterKeys> for Painter {
    fn from(keys: PainterKeys) -> Self {
        let mut painter = Self::new();
        set(&mut painter.opacity, keys.opacity);
        set(&mut painter.facing_camera, keys.facing_camera);
        set(&mut painter.in_pixels, keys.in_pixels);
        set(&mut painter.role, keys.role);
        painter.screen = keys.screen.map(Into::into);
        painter.blend_space = keys.blend_space.map(Into::into);
        painter
    }
}

impl From<StrokeKeys> for Stroke {
    fn from(keys: StrokeKeys) -> Self {
        let mut stroke = Self::new(paint(keys.color), keys.width.unwrap_or(0.01));
        set(&mut stroke.cap, keys.cap);
        set(&mut stroke.join, keys.join);
        set(&mut stroke.miter_limit, keys.miter_limit);
        set(&mut stroke.dashes, keys.dashes);
        set(&mut stroke.dash_offset, keys.dash_offset);
        stroke
    }
}

impl<'a> Reader<'a, '_> {
    pub(super) fn path_shape(&mut self, part: &Part<'a, PathValue>) -> Result<PathShape> {
        self.with(part, |_, value| {
            let keys = PathKeys::of(value);
            ensure!(keys.union.is_none(), r#""union" is for a clip"#);
            let (path, rule) = keys.outline()?;
            let mut shape = PathShape::new(path).fill_rule(rule).stroke_behind(keys.stroke_behind);
            if keys.fill.is_some() || (keys.stroke.is_none() && !keys.unpainted) {
                shape = shape.fill(paint(keys.fill));
            }
            Ok(keys.stroke.into_iter().map(Stroke::from).fold(shape, PathShape::stroke))
        })
    }

    pub(super) fn clip(&mut self, part: &Part<'a, PathValue>) -> Result<Clip> {
        self.with(part, |_, value| {
            let keys = PathKeys::of(value);
            ensure!(keys.fill.is_none() && keys.stroke.is_none(), r#"a clip has no "fill" or "stroke""#);
            let paths = keys.union.as_deref().unwrap_or(std::slice::from_ref(&keys));
            paths.iter().map(PathKeys::outline).collect::<Result<Vec<_>>>().map(Clip::union)
        })
    }

    pub(super) fn lettering(&mut self, part: &Part<'a, TextValue>) -> Result<Text> {
        self.with(part, |reader, value| {
            let keys = match value {
                TextOr::Text(string) => TextKeys { string, ..TextKeys::default() },
                TextOr::Long(keys) => keys,
            };
            let align = keys.align.map_or(TextAlign::Start, Into::into);
            let mut text = Text::new(keys.string).fill(paint(keys.color)).align(align);
            text = keys.size.into_iter().map(Size::from).fold(text, Text::size);
            text = keys.wrap.into_iter().fold(text, Text::wrap);
            text = keys.line_height.into_iter().fold(text, Text::line_height);
            text = keys.anchor.into_iter().map(point).fold(text, Text::anchor);
            text = keys.offset.into_iter().map(point).fold(text, Text::offset);
            text = text.hide_whole(keys.hide_whole).avoid_overlap(keys.avoid_overlap);
            if let Some(TextHaloKeys { color, width }) = keys.halo {
                let width = width.unwrap_or(f64::from(text.get_size().value()) / 8.0);
                text = text.halo(paint(color), width);
            }
            let fonts = match keys.font {
                Some(TextOr::Text(font)) => vec![TextOr::Text(font)],
                Some(TextOr::Long(fonts)) => fonts,
                None => Vec::new(),
            };
            fonts
                .into_iter()
                .try_fold(text.facing_camera(keys.facing_camera), |text, font| Ok(text.font(reader.font(font)?)))
        })
    }
}

impl PathKeys {
    fn of(value: PathValue) -> Self {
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
            ("d", self.d.as_deref().map(str::parse).transpose()?),
            ("rect", self.rect.map(rect)),
            ("circle", self.circle.map(Path::circle)),
            ("ellipse", self.ellipse.map(point).map(Path::ellipse)),
            ("polyline", self.polyline.as_ref().map(|points| Path::polyline(points.iter().copied().map(point)))),
            ("polygon", self.polygon.as_ref().map(|points| Path::polygon(points.iter().copied().map(point)))),
        ];
        let path = only("a path", outlines)?;
        Ok((path, if matches!(self.fill_rule, FillRuleValue::EvenOdd) { FillRule::EvenOdd } else { FillRule::NonZero }))
    }
}
