//! Animations. A channel whose node is not in the imported scene is dropped.

use std::collections::hash_map::{Entry, HashMap};

use glam::{Quat, Vec3};
use scumble_scene::{Interpolation, Track};

use super::document::Document;
use super::schema::{AnimationSampler, label};
use crate::error::{Fault, Result, Within};
use crate::importer::Importer;
use crate::model::ModelAnimation;

pub(super) fn read(
    importer: &mut Importer<'_>,
    document: &Document<'_>,
    placed: &[Option<usize>],
) -> Result<Vec<ModelAnimation>> {
    // Channels that move many nodes alike share one track.
    let (mut animations, mut made) = (Vec::new(), HashMap::new());
    for (index, animation) in document.json.animations.iter().enumerate() {
        let mut tracks = Vec::new();
        for (n, channel) in animation.channels.iter().enumerate() {
            let name = || format!("{}, channel {n}", label("animation", index, &animation.name));
            // A channel with no node belongs to an extension, which has had its warning.
            let Some(target) = channel.target.node else { continue };
            let Some(node) = *target.of(placed, "node").within(name)? else { continue };
            let (sampler, path) =
                (channel.sampler.of(&animation.samplers, "sampler").within(name)?, &channel.target.path);
            let track = match made.entry((sampler.input, sampler.output, &sampler.interpolation, path)) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) => new.insert(track(document, sampler, path).within(name)?),
            };
            match track {
                Some(Ok(track)) => tracks.push((node, track.clone())),
                Some(Err(cause)) => importer.warn(document.path, format_args!("{}: {cause}; it is left out", name())),
                None => importer.warn(document.path, format_args!("animations of {path:?} are ignored")),
            }
        }
        animations.push(ModelAnimation { name: animation.name.clone(), tracks });
    }
    Ok(animations)
}

/// `None` for an unknown path. The inner error is for keyframes that make no sense, which need not cost the model.
fn track(
    document: &Document<'_>,
    sampler: &AnimationSampler,
    path: &str,
) -> Result<Option<scumble_scene::Result<Track>>> {
    let (interpolation, values_per_keyframe) = match sampler.interpolation.as_deref() {
        Some("STEP") => (Interpolation::Step, 1),
        None | Some("LINEAR") => (Interpolation::Linear, 1),
        Some("CUBICSPLINE") => (Interpolation::Cubic, 3),
        Some(other) => return Err(Fault::invalid(format_args!("unknown interpolation {other:?}"))),
    };
    let (times, output) = (document.read_flat::<f32>(sampler.input, 1, None)?, sampler.output);
    Ok(Some(match path {
        "translation" => {
            Track::translation(times, document.read(output)?.into_iter().map(Vec3::from_array), interpolation)
        }
        "rotation" => Track::rotation(times, document.read(output)?.into_iter().map(Quat::from_array), interpolation),
        "scale" => Track::scale(times, document.read::<3>(output)?, interpolation),
        "weights" => {
            let weights = document.read_flat(output, document.width(output)?, None)?;
            let targets = weights.len().div_ceil((times.len() * values_per_keyframe).max(1));
            Track::morph_weights(times, targets, weights, interpolation)
        }
        _ => return Ok(None),
    }))
}
