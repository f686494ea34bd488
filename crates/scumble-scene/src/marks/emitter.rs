//! An emitter with no state: each particle is a function of the seed, its number and its age.
//!
//! The CPU finds which numbers can be alive at a time, in double precision, and the GPU does the rest. So any time can
//! be drawn at the same cost and in any order, and a late one is as exact as an early one.

use std::sync::Arc;

use glam::Vec3;

use super::{Checked, ensure, is_length};
use crate::bounds::Aabb;
use crate::color::Color;

/// Particles that are born together.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Burst {
    /// In seconds after the emitter's start.
    pub time: f64,
    /// How many.
    pub count: u32,
}

/// Particles with consecutive numbers, whose ages fall in even steps.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Brood {
    /// 0 for the steady stream, and from 1 on for the bursts.
    pub stream: u32,
    /// The number of the oldest in its stream.
    pub first: u32,
    /// How many there are. Those with short lives may be dead.
    pub count: u32,
    /// Of the oldest, in seconds.
    pub age: f32,
    /// How much younger each is than the one before.
    pub interval: f32,
}

/// Throws particles along parabolas, in its node's coordinates, as the [scene's time](crate::Scene::set_time) passes.
///
/// The same seed and time always give the same picture.
///
/// ```
/// # use scumble_scene::*;
/// let sparks = Emitter::new(500.0).lifetime(1.0, 2.0).velocity([0.0, 4.0, 0.0]).spread(1.5).gravity([0.0, -9.8, 0.0]);
/// let sparks = sparks.colors_over_life([Color::YELLOW, Color::RED.with_alpha(0.0)]);
/// let mut scene = Scene::new();
/// scene.add(Node::particles(Particles::emitted(sparks).size(0.05).alpha_mode(AlphaMode::Add)))?;
/// scene.set_time(1.5)?;
/// # Ok::<(), Error>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Emitter {
    /// Chooses the random numbers.
    pub seed: u32,
    /// Particles a second, evenly spaced, with the first at the start.
    pub rate: f64,
    /// The scene's time at which it starts. Below 0, it is already running at time 0.
    pub start: f64,
    /// For how many seconds the rate applies; `None` for ever.
    pub duration: Option<f64>,
    /// More particles, at given times.
    pub bursts: Vec<Burst>,
    /// The shortest and the longest life, in seconds. One second by default.
    pub lifetime: [f32; 2],
    /// The size of the box about the origin in which particles are born.
    pub extent: Vec3,
    /// The mean velocity at birth.
    pub velocity: Vec3,
    /// A velocity is anywhere in a ball of this radius about the mean.
    pub spread: f32,
    /// The acceleration.
    pub gravity: Vec3,
    /// Evenly spaced from birth to death, and interpolated. They multiply the particles' colour.
    pub colors_over_life: Arc<[Color]>,
    /// The same for their size.
    pub sizes_over_life: Arc<[f32]>,
}

impl Emitter {
    /// The most particles that one emitter can have alive.
    pub const MAX_PARTICLES: u32 = 16_000_000;

    /// An emitter of this many particles a second, which stay where they are born for one second.
    pub fn new(rate: f64) -> Self {
        Self {
            seed: 0,
            rate,
            start: 0.0,
            duration: None,
            bursts: Vec::new(),
            lifetime: [1.0; 2],
            extent: Vec3::ZERO,
            velocity: Vec3::ZERO,
            spread: 0.0,
            gravity: Vec3::ZERO,
            colors_over_life: Arc::default(),
            sizes_over_life: Arc::default(),
        }
    }

    /// Adds a burst of `count` particles, `time` seconds after the start.
    #[must_use]
    pub fn burst(mut self, time: f64, count: u32) -> Self {
        self.bursts.push(Burst { time, count });
        self
    }

    /// Sets the shortest and the longest life.
    #[must_use]
    pub fn lifetime(self, shortest: f32, longest: f32) -> Self {
        Self { lifetime: [shortest, longest], ..self }
    }

    /// Sets [`colors`](Self::colors_over_life).
    #[must_use]
    pub fn colors_over_life(self, colors: impl IntoIterator<Item = impl Into<Color>>) -> Self {
        Self { colors_over_life: colors.into_iter().map(Into::into).collect(), ..self }
    }

    /// Sets [`sizes`](Self::sizes_over_life).
    #[must_use]
    pub fn sizes_over_life(self, sizes: impl IntoIterator<Item = f32>) -> Self {
        Self { sizes_over_life: sizes.into_iter().collect(), ..self }
    }

    /// The particles that can be alive at a time.
    pub(crate) fn broods(&self, time: f64) -> impl Iterator<Item = Brood> {
        let (running, longest) = (time - self.start, f64::from(self.lifetime[1]));
        let first = (((running - longest) * self.rate).floor() + 1.0).max(0.0);
        let last = self.duration.map_or(f64::INFINITY, |duration| (duration * self.rate).ceil());
        let end = ((running * self.rate).floor() + 1.0).min(last);
        let steady = (self.rate > 0.0 && end > first).then(|| Brood {
            stream: 0,
            first: (first % 2f64.powi(32)) as u32,
            count: (end - first).min(Self::MAX_PARTICLES.into()) as u32,
            age: (running - first / self.rate) as f32,
            interval: self.rate.recip().min(longest) as f32,
        });
        let bursts = (1..).zip(&self.bursts).filter_map(move |(stream, &Burst { time, count })| {
            let brood = Brood { stream, first: 0, count, age: (running - time) as f32, interval: 0.0 };
            (0.0..longest).contains(&(running - time)).then_some(brood)
        });
        steady.into_iter().chain(bursts)
    }

    /// The box that particles stay in at all times, so that framing and sorting do not change as they fly.
    pub(super) fn bounds(&self) -> Aabb {
        let (gravity, life) = (self.gravity.as_dvec3(), f64::from(self.lifetime[1]));
        let extremes = [-1.0, 1.0].into_iter().flat_map(|side: f32| {
            let (origin, velocity) =
                ((self.extent / 2.0 * side).as_dvec3(), (self.velocity + self.spread * side).as_dvec3());
            let apex = (-velocity / gravity).map(|time| if time > 0.0 { time.min(life) } else { 0.0 });
            [glam::DVec3::ZERO, apex, glam::DVec3::splat(life)].map(|t| origin + (velocity + gravity * t / 2.0) * t)
        });
        Aabb::from_points(extremes)
    }

    pub(crate) fn validate(&self) -> Checked {
        let [shortest, longest] = self.lifetime;
        ensure(self.rate.is_finite() && self.rate >= 0.0, "its rate is negative or not finite")?;
        let times = self.start.is_finite() && self.bursts.iter().all(|burst| burst.time.is_finite());
        ensure(times, "its start or the time of a burst is not finite")?;
        ensure(self.duration.is_none_or(|duration| duration >= 0.0), "its duration is negative or not a number")?;
        let lives = shortest > 0.0 && shortest <= longest && longest.is_finite();
        ensure(lives, "its lifetime must be positive and finite, with the shortest first")?;
        let vectors = [self.extent, self.velocity, self.gravity].iter().all(|vector| vector.is_finite());
        ensure(vectors, "its extent, velocity or gravity is not finite")?;
        ensure(is_length(self.spread), "its spread is negative or not finite")?;
        ensure(self.colors_over_life.iter().all(|color| color.is_finite()), "one of its colours is not finite")?;
        ensure(self.sizes_over_life.iter().all(|&size| is_length(size)), "one of its sizes is negative or not finite")?;
        let steady = self.rate * self.duration.unwrap_or(f64::INFINITY).min(longest.into());
        let most = steady + self.bursts.iter().map(|burst| f64::from(burst.count)).sum::<f64>();
        ensure(most <= Self::MAX_PARTICLES.into(), "its rate times its lifetime, plus its bursts, exceeds 16 million")
    }
}

setters!(
    Emitter: seed: u32, rate: f64, start: f64, duration: f64, extent: impl Into<Vec3>, velocity: impl Into<Vec3>,
    spread: f32, gravity: impl Into<Vec3>
);
