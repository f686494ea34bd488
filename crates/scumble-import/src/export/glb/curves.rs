//! Keyframes as a glTF sampler takes them: some of a track's numbers, at times that increase from 0 or later.

use std::ops::Range;

use scumble_scene::{Interpolation, Keyframes, Track};

pub(super) struct Curve {
    pub times: Vec<f32>,
    /// `width` for each value. A cubic keyframe has a slope, a value and a slope.
    pub numbers: Vec<f32>,
    pub width: usize,
    pub interpolation: Interpolation,
}

impl Curve {
    /// Columns that the track lacks are 0.
    pub fn of(track: &Track, columns: Range<usize>) -> Self {
        let (mut first, mut parts) = (0, Vec::new());
        for part in track.keyframes() {
            let own = first..first + part.width();
            first = own.end;
            parts.extend((own.start < columns.end && columns.start < own.end).then_some((own.start, part)));
        }
        let skipped = columns.start - parts.first().map_or(0, |&(first, _)| first);
        let pick = |value: &mut dyn Iterator<Item = f64>| {
            let numbers = value.skip(skipped).chain(std::iter::repeat(0.0)).take(columns.len());
            Vec::from_iter(numbers.map(|number| (number as f32).clamp(f32::MIN, f32::MAX)))
        };
        let (mut times, numbers, interpolation) = match parts[..] {
            [(_, part)] if is_as_gltf_allows(part) => {
                let values = part.values().chunks(part.width()).flat_map(|value| pick(&mut value.iter().copied()));
                (part.times().to_vec(), values.collect(), part.interpolation())
            }
            _ => {
                let mut times =
                    Vec::from_iter(parts.iter().flat_map(|(_, part)| part.times()).map(|time| time.max(0.0)));
                times.push(0.0);
                times.sort_by(f32::total_cmp);
                times.dedup();
                let at = |time: &f32| pick(&mut parts.iter().flat_map(|(_, part)| part.at(f64::from(*time))));
                let is_stepped = parts.iter().all(|(_, part)| part.interpolation() == Interpolation::Step);
                let numbers = times.iter().flat_map(at).collect();
                (times, numbers, if is_stepped { Interpolation::Step } else { Interpolation::Linear })
            }
        };
        for later in 1..times.len() {
            times[later] = times[later].max(times[later - 1].next_up());
        }
        Self { times, numbers, width: columns.len(), interpolation }
    }

    /// Its values, without the slopes between them.
    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut [f32]> {
        let is_cubic = usize::from(self.interpolation == Interpolation::Cubic);
        self.numbers.chunks_mut(self.width).skip(is_cubic).step_by(1 + 2 * is_cubic)
    }
}

fn is_as_gltf_allows(part: &Keyframes) -> bool {
    part.times()[0] >= 0.0 && (part.times().len() > 1 || part.interpolation() != Interpolation::Cubic)
}
