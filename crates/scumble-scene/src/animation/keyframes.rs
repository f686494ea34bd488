//! Keyframes of one value, interpolated as glTF defines it.
//!
//! A time falls between two keyframes, found by bisection. Every interpolation but that of linear rotations is then a
//! weighted sum of up to four stored vectors, so one routine serves values of any width.

use std::sync::Arc;

use glam::{DQuat, DVec4, Quat};

use crate::error::{Error, Result};

/// How a value gets from one keyframe to the next.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Interpolation {
    /// It jumps there when the next keyframe is reached.
    Step,
    /// At a steady rate. Rotations take the shorter way.
    #[default]
    Linear,
    /// Along a Hermite spline. Each keyframe has three values: the incoming slope per second, the value itself, and
    /// the outgoing slope.
    Cubic,
}

impl Interpolation {
    fn values_per_keyframe(self) -> usize {
        if self == Self::Cubic { 3 } else { 1 }
    }
}

/// Some numbers that change with time. Clones share their data.
///
/// Times are in seconds and must not decrease; two equal times make a jump.
#[derive(Debug, Clone, PartialEq)]
pub struct Keyframes {
    interpolation: Interpolation,
    times: Arc<[f32]>,
    /// `width` numbers to a value.
    numbers: Arc<[f64]>,
    width: usize,
}

impl Keyframes {
    /// Keyframes whose values are `width` numbers each, one value after another.
    pub fn new(
        times: impl Into<Arc<[f32]>>,
        width: usize,
        numbers: impl IntoIterator<Item = impl Into<f64>>,
        interpolation: Interpolation,
    ) -> Result<Self> {
        Self { interpolation, times: times.into(), numbers: numbers.into_iter().map(Into::into).collect(), width }
            .checked()
    }

    /// One value for all time.
    pub fn constant(value: &[f32]) -> Result<Self> {
        Self::new([0.0], value.len(), value.iter().copied(), Interpolation::Step)
    }

    fn checked(self) -> Result<Self> {
        let (keyframes, found) = (self.times.len(), self.numbers.len());
        let needed = (keyframes * self.interpolation.values_per_keyframe()).saturating_mul(self.width);
        let cause = if keyframes == 0 {
            "it has no keyframes".to_owned()
        } else if !(self.times.iter().all(|time| time.is_finite()) && self.times.is_sorted()) {
            "its times must be finite and must not decrease".to_owned()
        } else if found != needed {
            format!("its {keyframes} keyframes need {needed} numbers, not {found}")
        } else if !self.numbers.iter().all(|number| number.is_finite()) {
            "a value is not finite".to_owned()
        } else {
            return Ok(self);
        };
        Err(Error::invalid("track", None, cause))
    }

    /// The time of the last keyframe.
    pub(super) fn end(&self) -> f64 {
        self.times[self.times.len() - 1].into()
    }

    /// The time of each keyframe.
    pub fn times(&self) -> &[f32] {
        &self.times
    }

    /// The numbers of all values, in a row.
    pub fn values(&self) -> &[f64] {
        &self.numbers
    }

    /// How a value gets from one keyframe to the next.
    pub fn interpolation(&self) -> Interpolation {
        self.interpolation
    }

    /// How many numbers a value has.
    pub fn width(&self) -> usize {
        self.width
    }

    /// The same with a jump at each keyframe.
    pub(super) fn stepped(self) -> Self {
        let numbers = match self.interpolation {
            Interpolation::Cubic => {
                self.numbers.chunks(self.width.max(1)).skip(1).step_by(3).flatten().copied().collect()
            }
            _ => self.numbers,
        };
        Self { interpolation: Interpolation::Step, numbers, ..self }
    }

    /// The numbers at a time.
    pub fn at(&self, time: f64) -> impl Iterator<Item = f64> {
        let span = self.span(time);
        (0..self.width).map(move |component| self.interpolate(&span, component))
    }

    fn span(&self, time: f64) -> Span {
        // Compared as they are stored, so that asking for 0.1 s reaches a keyframe written as 0.1.
        let reached = self.times.partition_point(|&keyframe| keyframe <= time as f32);
        let (from, to) = (reached.saturating_sub(1), reached.min(self.times.len() - 1));
        let start = f64::from(self.times[from]);
        let seconds = f64::from(self.times[to]) - start;
        let fraction = if seconds > 0.0 { ((time - start) / seconds).clamp(0.0, 1.0) } else { 0.0 };
        Span { from, to, seconds, fraction }
    }

    fn interpolate(&self, &Span { from, to, seconds, fraction: t }: &Span, component: usize) -> f64 {
        let number = |value: usize| self.numbers[value * self.width + component];
        match self.interpolation {
            Interpolation::Step => number(from),
            Interpolation::Linear => number(from) + (number(to) - number(from)) * t,
            Interpolation::Cubic => {
                let (start, slope_out) = (number(3 * from + 1), number(3 * from + 2));
                let (slope_in, end) = (number(3 * to), number(3 * to + 1));
                let eased = t * t * (3.0 - 2.0 * t);
                start + (end - start) * eased + seconds * t * (1.0 - t) * (slope_out * (1.0 - t) - slope_in * t)
            }
        }
    }

    /// The value at a time, for a width of 4, as a rotation.
    pub(super) fn rotation_at(&self, time: f64) -> Quat {
        let span = &self.span(time);
        let unit = |vector: DVec4| DQuat::from_vec4(vector.normalize_or(DVec4::W));
        let rotation = if self.interpolation == Interpolation::Linear {
            let at = |keyframe: usize| unit(DVec4::from_slice(&self.numbers[4 * keyframe..]));
            at(span.from).slerp(at(span.to), span.fraction)
        } else {
            unit(DVec4::from_array(std::array::from_fn(|component| self.interpolate(span, component))))
        };
        rotation.as_quat()
    }
}

/// Where a time falls. Before the first keyframe and after the last, `from` and `to` are both that keyframe.
struct Span {
    from: usize,
    to: usize,
    seconds: f64,
    fraction: f64,
}
