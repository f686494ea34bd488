//! The `particles` key.

use scumble_scene::{Content, Emitter, Particles, Size, Trail, Vertices};
use serde::Deserialize;

use super::Reader;
use super::arrays::{Array, ScalarsKeys, Vectors};
use super::marks::PointShapeValue;
use super::material::{AlphaModeValue, alpha_mode};
use super::style::SizeValue;
use super::texture::TextureValue;
use super::values::{ColorValue, Numbers, set};
use crate::error::{Result, ensure};

#[derive(Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields, expecting = r#"an object with "emitter" or "positions""#)]
pub(super) struct ParticlesKeys {
    emitter: Option<EmitterKeys>,
    positions: Vectors<3>,
    colors: Array<ColorValue>,
    scalars: Vec<ScalarsKeys>,
    sizes: Array<f32>,
    earlier_positions: Vec<Vectors<3>>,
    size: Option<SizeValue>,
    color: Option<ColorValue>,
    shape: Option<PointShapeValue>,
    texture: Option<TextureValue>,
    alpha_mode: Option<AlphaModeValue>,
    alpha_cutoff: Option<f32>,
    trail: Option<TrailKeys>,
}

#[derive(Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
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
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(untagged, expecting = "a lifetime is a number of seconds, or the shortest and the longest")]
enum LifetimeValue {
    Fixed(f32),
    Between([f32; 2]),
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, expecting = r#"an object with "time" and "count""#)]
struct BurstKeys {
    #[serde(default)]
    time: f64,
    count: u32,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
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
        let listed =
            [self.positions.len(), self.colors.len(), self.sizes.len(), self.earlier_positions.len()] != [0; 4];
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
            particles.advance(reader.vectors::<3, glam::Vec3>(positions)?);
        }
        if listed {
            particles.advance(reader.vertices(self.positions, self.colors, self.sizes, self.scalars)?);
        }
        particles.texture = reader.texture_reference(self.texture)?;
        set(&mut particles.size, self.size);
        set(&mut particles.color, self.color);
        set(&mut particles.shape, self.shape);
        Ok(particles.alpha_mode(alpha_mode(self.alpha_mode, self.alpha_cutoff)?).into())
    }
}
