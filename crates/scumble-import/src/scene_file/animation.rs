//! The `animations` key.

use scumble_scene::{Interpolation, Keyframes, Track};
use serde::Deserialize;

use super::Reader;
use super::arrays::Array;
use super::files::nth;
use super::links::Id;
use super::values::spellings;
use crate::error::{Brief, Fault, Result};
use crate::model::ModelAnimation;
use crate::spelling;

#[derive(Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields, expecting = "an animation")]
pub(super) struct AnimationKeys {
    name: Option<String>,
    looping: bool,
    tracks: Vec<TrackKeys>,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, expecting = "a track")]
struct TrackKeys {
    node: Option<Id>,
    material: Option<usize>,
    value: String,
    keyframes: Vec<KeyframesKeys>,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, expecting = r#"an object with "times" and "values""#)]
struct KeyframesKeys {
    times: Array<f32>,
    values: Array<f64>,
    interpolation: Option<InterpolationValue>,
}

spellings! {
    InterpolationValue for Interpolation { Step, Linear, Cubic }
}

impl Reader<'_, '_> {
    pub(super) fn animation(&self, keys: AnimationKeys) -> Result<ModelAnimation> {
        let (tracks, material_tracks) = Default::default();
        let mut clip = ModelAnimation { name: keys.name, looping: keys.looping, tracks, material_tracks };
        for TrackKeys { node, material, value, keyframes } in keys.tracks {
            let unknown = || Fault::invalid(format_args!("{} is no value that a track can drive", Brief(&value)));
            let parts: Result<Vec<_>> = keyframes.into_iter().map(|keys| self.keyframes(keys)).collect();
            let track = Track::new(spelling::animated_named(&value).ok_or_else(unknown)?, parts?)?;
            match (node, material) {
                (Some(id), None) => clip.tracks.push((self.links.node(id)?, track)),
                (None, Some(index)) => {
                    clip.material_tracks.push((nth(&self.listed.materials, "material", index)?, track))
                }
                _ => return Err(Fault::invalid(r#"a track has either "node" or "material""#)),
            }
        }
        Ok(clip)
    }

    fn keyframes(&self, keys: KeyframesKeys) -> Result<Keyframes> {
        let (times, values) = (self.array(keys.times, |it| it)?, self.array(keys.values, |it| it)?);
        let interpolation = keys.interpolation.map_or(Interpolation::Linear, Into::into);
        let each = if interpolation == Interpolation::Cubic { 3 } else { 1 };
        let width = values.len() / (each * times.len()).max(1);
        Ok(Keyframes::new(times, width, values, interpolation)?)
    }
}
