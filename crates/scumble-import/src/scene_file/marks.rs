//! The `lines`, `axes`, `points`, `sprite`, `particles` and `grid` keys.

use scumble_scene::{
    Color, Content, Dashes, Emitter, Grid, Lines, Particles, PointShape, Points, Size, Sprite, Trail, Vertices,
};
use serde::Deserialize;

use super::Reader;
use super::material::{AlphaModeValue, TextureValue, alpha_mode};
use super::style::{CapValue, JoinValue, SizeValue};
use super::values::{ColorValue, Numbers, set};
use crate::error::{Result, ensure};

type Positions = Vec<Numbers<f32, 3>>;

fn vertices(positions: Positions, colors: Vec<ColorValue>, sizes: Vec<f32>) -> Vertices {
    Vertices::new(positions.into_iter().map(|position| position.0)).with_colors(colors).with_sizes(sizes)
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = r#"an object with "positions""#)]
pub(super) struct LinesKeys {
    positions: Positions,
    colors: Vec<ColorValue>,
    widths: Vec<f32>,
    mode: ModeValue,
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
#[serde(rename_all = "kebab-case")]
enum ModeValue {
    #[default]
    Strip,
    Ring,
    Pairs,
}

impl LinesKeys {
    pub(super) fn content(self) -> Result<Content> {
        ensure!(self.counts.is_none() || self.mode != ModeValue::Pairs, r#""counts" cannot be used with "pairs""#);
        let counts = self.counts.unwrap_or(vec![self.positions.len()]);
        let vertices = vertices(self.positions, self.colors, self.widths);
        let mut lines = match self.mode {
            ModeValue::Strip => Lines::strips(vertices, counts),
            ModeValue::Ring => Lines::rings(vertices, counts),
            ModeValue::Pairs => Lines::pairs(vertices),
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

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
enum ShapeValue {
    Disc,
    Square,
    Soft,
}

impl From<ShapeValue> for PointShape {
    fn from(value: ShapeValue) -> Self {
        match value {
            ShapeValue::Disc => Self::Disc,
            ShapeValue::Square => Self::Square,
            ShapeValue::Soft => Self::Soft,
        }
    }
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = r#"an object with "positions""#)]
pub(super) struct PointsKeys {
    positions: Positions,
    colors: Vec<ColorValue>,
    sizes: Vec<f32>,
    size: Option<SizeValue>,
    color: Option<ColorValue>,
    shape: Option<ShapeValue>,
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

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = r#"an object with "emitter" or "positions""#)]
pub(super) struct ParticlesKeys {
    emitter: Option<EmitterKeys>,
    positions: Positions,
    colors: Vec<ColorValue>,
    sizes: Vec<f32>,
    earlier_positions: Vec<Positions>,
    size: Option<SizeValue>,
    color: Option<ColorValue>,
    shape: Option<ShapeValue>,
    texture: Option<TextureValue>,
    alpha_mode: Option<AlphaModeValue>,
    alpha_cutoff: Option<f32>,
    trail: Option<TrailKeys>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "an emitter")]
struct EmitterKeys {
    seed: u32,
    rate: f64,
    start: f64,
    duration: Option<f64>,
    bursts: Vec<BurstKeys>,
    lifetime: Option<LifetimeValue>,
    extent: Option<Numbers<f32, 3>>,
    velocity: Option<Numbers<f32, 3>>,
    spread: f32,
    gravity: Option<Numbers<f32, 3>>,
    colors_over_life: Vec<ColorValue>,
    sizes_over_life: Vec<f32>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "a lifetime is a number of seconds, or the shortest and the longest")]
enum LifetimeValue {
    Fixed(f32),
    Between([f32; 2]),
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = r#"an object with "time" and "count""#)]
struct BurstKeys {
    #[serde(default)]
    time: f64,
    count: u32,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a trail")]
struct TrailKeys {
    width: Option<SizeValue>,
    duration: Option<f32>,
    segments: Option<u32>,
}

impl EmitterKeys {
    fn emitter(self) -> Emitter {
        let emitter = Emitter::new(self.rate).seed(self.seed).start(self.start).spread(self.spread);
        let mut emitter = emitter.colors_over_life(self.colors_over_life).sizes_over_life(self.sizes_over_life);
        emitter.duration = self.duration;
        match self.lifetime {
            Some(LifetimeValue::Fixed(seconds)) => emitter.lifetime = [seconds; 2],
            Some(LifetimeValue::Between(range)) => emitter.lifetime = range,
            None => {}
        }
        set(&mut emitter.extent, self.extent.map(|numbers| numbers.0));
        set(&mut emitter.velocity, self.velocity.map(|numbers| numbers.0));
        set(&mut emitter.gravity, self.gravity.map(|numbers| numbers.0));
        self.bursts.iter().fold(emitter, |emitter, burst| emitter.burst(burst.time, burst.count))
    }
}

impl TrailKeys {
    fn trail(self) -> Trail {
        let mut trail = Trail::new(self.width.map_or(Size::Pixels(1.0), Size::from));
        set(&mut trail.duration, self.duration);
        set(&mut trail.segments, self.segments);
        trail
    }
}

impl ParticlesKeys {
    pub(super) fn content(self, reader: &mut Reader<'_, '_>) -> Result<Content> {
        let listed = self.positions.len() + self.colors.len() + self.sizes.len() + self.earlier_positions.len() > 0;
        ensure!(
            self.emitter.is_none() || !listed,
            r#"particles have either an "emitter" or their own "positions", "colors" and "sizes""#
        );
        let alike = self.earlier_positions.iter().all(|earlier| earlier.len() == self.positions.len());
        ensure!(alike, r#"each list of "earlier_positions" must be as long as "positions""#);

        let mut particles = Particles::new(Vertices::default());
        (particles.emitter, particles.trail) =
            (self.emitter.map(EmitterKeys::emitter), self.trail.map(TrailKeys::trail));
        for positions in self.earlier_positions.into_iter().rev() {
            particles.advance(vertices(positions, Vec::new(), Vec::new()));
        }
        particles.advance(vertices(self.positions, self.colors, self.sizes));
        particles.texture = reader.texture_reference(self.texture)?;
        set(&mut particles.size, self.size);
        set(&mut particles.color, self.color);
        set(&mut particles.shape, self.shape);
        Ok(particles.alpha_mode(alpha_mode(self.alpha_mode, self.alpha_cutoff)?).into())
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a grid")]
pub(super) struct GridKeys {
    spacing: Option<f32>,
    divisions: Option<u32>,
    width: Option<SizeValue>,
    color: Option<ColorValue>,
    axis_colors: Option<Vec<ColorValue>>,
}

impl GridKeys {
    pub(super) fn content(self) -> Result<Content> {
        let (mut grid, width) = (Grid::default(), self.width.map(Size::from));
        ensure!(!matches!(width, Some(Size::World(_))), r#"a grid's "width" is in pixels, such as "2px""#);
        set(&mut grid.spacing, self.spacing);
        set(&mut grid.divisions, self.divisions);
        set(&mut grid.width, width.map(Size::value));
        set(&mut grid.color, self.color);
        if let Some(colors) = self.axis_colors {
            ensure!(matches!(colors.len(), 0 | 2), r#""axis_colors" has two colours, for X and Z, or none"#);
            grid.axis_colors = colors.first_chunk().map(|both: &[ColorValue; 2]| both.map(Color::from));
        }
        Ok(grid.into())
    }
}
