//! The `lines`, `axes`, `points`, `sprite` and `grid` keys.

use glam::Vec3;
use scumble_scene::{Color, Content, Dashes, Grid, Lines, PointShape, Points, Size, Sprite, Vertices};
use serde::Deserialize;

use super::Reader;
use super::arrays::{Array, ScalarsKeys, StoredVertices, Vectors};
use super::color_map::{ColorMapValue, color_map};
use super::material::{AlphaModeValue, alpha_mode};
use super::style::{CapValue, JoinValue, PixelsValue, SizeValue};
use super::texture::TextureValue;
use super::values::{ColorValue, Degrees, Numbers, set, spellings};
use crate::error::{Result, ensure};

impl Reader<'_, '_> {
    /// Nodes that name the same parts of the binary file share their vertices.
    pub(super) fn vertices(
        &mut self,
        positions: Vectors<3>,
        colors: Array<ColorValue>,
        sizes: Array<f32>,
        scalars: Vec<ScalarsKeys>,
    ) -> Result<Vertices> {
        let stored = StoredVertices::new([positions.span(), colors.span(), sizes.span()], &scalars);
        if let Some(known) = stored.as_ref().and_then(|stored| self.vertices.get(stored)) {
            return Ok(known.clone());
        }
        let vertices = Vertices::new(self.vectors::<3, Vec3>(positions)?).with_colors(self.colors(colors)?);
        let vertices = vertices.with_sizes(self.array(sizes, |it| it)?);
        let vertices = self.scalars(scalars)?.into_iter().fold(vertices, Vertices::with_scalars);
        self.vertices.extend(stored.map(|stored| (stored, vertices.clone())));
        Ok(vertices)
    }
}

#[derive(Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields, expecting = r#"an object with "positions""#)]
pub(super) struct LinesKeys {
    positions: Vectors<3>,
    colors: Array<ColorValue>,
    scalars: Vec<ScalarsKeys>,
    color_map: Option<ColorMapValue>,
    widths: Array<f32>,
    mode: LineModeValue,
    counts: Option<Array<u32>>,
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
    pub(super) fn content(self, reader: &mut Reader<'_, '_>) -> Result<Content> {
        ensure!(self.counts.is_none() || self.mode != LineModeValue::Pairs, r#""counts" cannot be used with "pairs""#);
        let counts = reader.array(self.counts.unwrap_or(Array::Written(vec![self.positions.len() as u32])), |it| it)?;
        let counts = counts.into_iter().map(|count| count as usize);
        let vertices = reader.vertices(self.positions, self.colors, self.widths, self.scalars)?;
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
        lines.color_map = color_map(self.color_map)?;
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
    PointShapeValue for PointShape { Disc, Square, Soft, Sphere }
}

#[derive(Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields, expecting = r#"an object with "positions""#)]
pub(super) struct PointsKeys {
    positions: Vectors<3>,
    colors: Array<ColorValue>,
    scalars: Vec<ScalarsKeys>,
    color_map: Option<ColorMapValue>,
    sizes: Array<f32>,
    size: Option<SizeValue>,
    color: Option<ColorValue>,
    shape: Option<PointShapeValue>,
    alpha_mode: Option<AlphaModeValue>,
    alpha_cutoff: Option<f32>,
    lift: Option<f32>,
}

impl PointsKeys {
    pub(super) fn content(self, reader: &mut Reader<'_, '_>) -> Result<Content> {
        let mut points = Points::new(reader.vertices(self.positions, self.colors, self.sizes, self.scalars)?);
        set(&mut points.size, self.size);
        set(&mut points.color, self.color);
        set(&mut points.shape, self.shape);
        set(&mut points.lift, self.lift);
        points.color_map = color_map(self.color_map)?;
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
    rotation: Option<Degrees>,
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
        set(&mut sprite.rotation, self.rotation.map(Degrees::radians));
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
