//! The `lines`, `axes`, `points`, `sprite` and `grid` keys.

use scumble_scene::{Color, Content, Dashes, Grid, Lines, PointShape, Points, Size, Sprite, Vertices};
use serde::Deserialize;

use super::Reader;
use super::material::{AlphaModeValue, alpha_mode};
use super::style::{CapValue, JoinValue, PixelsValue, SizeValue};
use super::texture::TextureValue;
use super::values::{ColorValue, Numbers, set, spellings};
use crate::error::{Result, ensure};

pub(super) type Positions = Vec<Numbers<f32, 3>>;

pub(super) fn vertices(positions: Positions, colors: Vec<ColorValue>, sizes: Vec<f32>) -> Vertices {
    Vertices::new(positions.into_iter().map(|position| position.0)).with_colors(colors).with_sizes(sizes)
}

#[derive(Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields, expecting = r#"an object with "positions""#)]
pub(super) struct LinesKeys {
    positions: Positions,
    colors: Vec<ColorValue>,
    widths: Vec<f32>,
    mode: LineModeValue,
    counts: Option<Vec<usize>>,
    width: Option<SizeValue>,
    color: Option<ColorValue>,
    cap: Option<CapValue>,
    join: Option<JoinValue>,
    miter_limit: Option<f32>,
    dashes: Vec<SizeValue>,
    dash_offset: f32,
    alpha_mode: Option<AlphaModeValue>,
    alpha_cutoff: Option<f32>,
    lift: Option<f32>,
}

#[derive(Default, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
enum LineModeValue {
    #[default]
    Strip,
    Ring,
    Pairs,
}

impl LinesKeys {
    pub(super) fn content(self) -> Result<Content> {
        ensure!(self.counts.is_none() || self.mode != LineModeValue::Pairs, r#""counts" cannot be used with "pairs""#);
        let counts = self.counts.unwrap_or(vec![self.positions.len()]);
        let vertices = vertices(self.positions, self.colors, self.widths);
        let mut lines = match self.mode {
            LineModeValue::Strip => Lines::strips(vertices, counts),
            LineModeValue::Ring => Lines::rings(vertices, counts),
            LineModeValue::Pairs => Lines::pairs(vertices),
        };
        set(&mut lines.width, self.width);
        set(&mut lines.color, self.color);
        set(&mut lines.cap, self.cap);
        set(&mut lines.join, self.join);
        set(&mut lines.miter_limit, self.miter_limit);
        set(&mut lines.lift, self.lift);
        if !self.dashes.is_empty() {
            let sizes = || self.dashes.iter().map(|&length| Size::from(length));
            let in_pixels = sizes().any(|size| matches!(size, Size::Pixels(_)));
            let mixed = in_pixels && sizes().any(|size| matches!(size, Size::World(units) if units != 0.0));
            ensure!(!mixed, r#""dashes" must be all in pixels or all in world units"#);
            let mut dashes = Dashes::world(sizes().map(Size::value).collect::<Vec<_>>()).offset(self.dash_offset);
            dashes.in_pixels = in_pixels;
            lines.dashes = Some(dashes);
        }
        Ok(lines.alpha_mode(alpha_mode(self.alpha_mode, self.alpha_cutoff)?).into())
    }
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, expecting = r#"an object with "length" and "width""#)]
pub(super) struct AxesKeys {
    length: Option<f32>,
    width: Option<SizeValue>,
}

impl AxesKeys {
    pub(super) fn content(self) -> Content {
        let mut lines = Lines::axes(self.length.unwrap_or(1.0));
        set(&mut lines.width, self.width);
        lines.into()
    }
}

spellings! {
    PointShapeValue for PointShape { Disc, Square, Soft }
}

#[derive(Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields, expecting = r#"an object with "positions""#)]
pub(super) struct PointsKeys {
    positions: Positions,
    colors: Vec<ColorValue>,
    sizes: Vec<f32>,
    size: Option<SizeValue>,
    color: Option<ColorValue>,
    shape: Option<PointShapeValue>,
    alpha_mode: Option<AlphaModeValue>,
    alpha_cutoff: Option<f32>,
    lift: Option<f32>,
}

impl PointsKeys {
    pub(super) fn content(self) -> Result<Content> {
        let mut points = Points::new(vertices(self.positions, self.colors, self.sizes));
        set(&mut points.size, self.size);
        set(&mut points.color, self.color);
        set(&mut points.shape, self.shape);
        set(&mut points.lift, self.lift);
        Ok(points.alpha_mode(alpha_mode(self.alpha_mode, self.alpha_cutoff)?).into())
    }
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, expecting = "a sprite")]
pub(super) struct SpriteKeys {
    texture: Option<TextureValue>,
    region: Option<Numbers<f32, 4>>,
    height: Option<SizeValue>,
    aspect: Option<f32>,
    anchor: Option<Numbers<f32, 2>>,
    rotation: Option<f32>,
    color: Option<ColorValue>,
    alpha_mode: Option<AlphaModeValue>,
    alpha_cutoff: Option<f32>,
}

impl SpriteKeys {
    pub(super) fn content(self, reader: &mut Reader<'_, '_>) -> Result<Content> {
        let mut sprite = Sprite::default().alpha_mode(alpha_mode(self.alpha_mode, self.alpha_cutoff)?);
        (sprite.texture, sprite.aspect) = (reader.texture_reference(self.texture)?, self.aspect);
        set(&mut sprite.height, self.height);
        set(&mut sprite.anchor, self.anchor.map(|anchor| anchor.0));
        set(&mut sprite.rotation, self.rotation.map(f32::to_radians));
        set(&mut sprite.color, self.color);
        if let Some(Numbers([left, top, right, bottom])) = self.region {
            sprite = sprite.region([left, top], [right, bottom]);
        }
        Ok(sprite.into())
    }
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, expecting = "a grid")]
pub(super) struct GridKeys {
    spacing: Option<f32>,
    divisions: Option<u32>,
    width: Option<PixelsValue>,
    color: Option<ColorValue>,
    axis_colors: Option<Vec<ColorValue>>,
}

impl GridKeys {
    pub(super) fn content(self) -> Result<Content> {
        let mut grid = Grid::default();
        set(&mut grid.spacing, self.spacing);
        set(&mut grid.divisions, self.divisions);
        set(&mut grid.width, self.width.map(|width| width.0));
        set(&mut grid.color, self.color);
        if let Some(colors) = self.axis_colors {
            ensure!(matches!(colors.len(), 0 | 2), r#""axis_colors" has two colours, for X and Z, or none"#);
            grid.axis_colors = colors.first_chunk().map(|both: &[ColorValue; 2]| both.map(Color::from));
        }
        Ok(grid.into())
    }
}
