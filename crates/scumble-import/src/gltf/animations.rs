//! Animations. Each channel is followed to a value of the scene, and those that drive parts of one value make one track.
//!
//! A channel that makes no sense is left out with a warning. One whose object is not in the imported scene is not needed.

use std::collections::hash_map::{Entry, HashMap};

use scumble_scene::{Animated, Interpolation, Keyframes, MaterialId, Track};

use super::document::Document;
use super::nodes::Placed;
use super::pointers::{self, Destination, Object};
use super::schema::{Animation, AnimationSampler, Int, Target, label};
use crate::error::{ErrorKind, Fault, Result, Within};
use crate::importer::Importer;
use crate::model::ModelAnimation;

/// The most times in all that a file's tracks may be repeated for further nodes that share their object.
const MAX_REPEATS: usize = 1 << 22;

/// What the channels of a file can drive.
pub(super) struct Cast<'a> {
    pub placed: &'a Placed,
    /// By their index in the file.
    pub materials: &'a HashMap<usize, MaterialId>,
}

impl Cast<'_> {
    fn has(&self, object: Object) -> bool {
        match object {
            Object::Material(index) => self.materials.contains_key(&index),
            _ => self.placed.bearers.contains_key(&object),
        }
    }
}

/// A value that a clip drives, with the keyframes of each of its parts that a channel does.
struct Driven {
    destination: Destination,
    parts: Vec<Option<Keyframes>>,
}

/// All that decides a channel's keyframes.
#[derive(PartialEq, Eq, Hash)]
struct Source {
    input: Int,
    output: Int,
    interpolation: Interpolation,
    /// The bits of the part's own numbers and of its conversion.
    shape: (Vec<u32>, Option<[u32; 2]>),
}

struct Reader<'a, 'i, 'd> {
    importer: &'a mut Importer<'i>,
    document: &'a Document<'d>,
    cast: Cast<'a>,
    /// Channels that move many nodes alike share their keyframes.
    made: HashMap<Source, scumble_scene::Result<Keyframes>>,
    repeats: usize,
}

pub(super) fn read(
    importer: &mut Importer<'_>,
    document: &Document<'_>,
    cast: Cast<'_>,
) -> Result<Vec<ModelAnimation>> {
    let mut reader = Reader { importer, document, cast, made: HashMap::new(), repeats: 0 };
    let animations = document.json.animations.iter().enumerate();
    animations.map(|(index, animation)| reader.clip(&label("animation", index, &animation.name), animation)).collect()
}

impl Reader<'_, '_, '_> {
    fn clip(&mut self, name: &str, animation: &Animation) -> Result<ModelAnimation> {
        let (mut values, mut positions) = (Vec::<Driven>::new(), HashMap::<(Object, Animated), usize>::new());
        for (n, channel) in animation.channels.iter().enumerate() {
            let name = || format!("{name}, channel {n}");
            let destination = match self.destination(&channel.target).within(name)? {
                Ok(destination) if self.cast.has(destination.object) => destination,
                Ok(_) => continue,
                Err(cause) => {
                    self.importer.warn(self.document.path, format_args!("{}: {cause}; it is left out", name()));
                    continue;
                }
            };
            let sampler = channel.sampler.of(&animation.samplers, "sampler").within(name)?;
            let keyframes = match self.keyframes(sampler, &destination).within(name)? {
                Ok(keyframes) => keyframes,
                Err(cause) => {
                    let pointer =
                        channel.target.pointer().map_or(String::new(), |pointer| format!("pointer {pointer:?}: "));
                    self.importer
                        .warn(self.document.path, format_args!("{}: {pointer}{cause}; it is left out", name()));
                    continue;
                }
            };
            let part = destination.part;
            let position = *positions.entry((destination.object, destination.animated)).or_insert(values.len());
            if position == values.len() {
                values.push(Driven { parts: vec![None; destination.parts.len()], destination });
            }
            values[position].parts[part] = Some(keyframes);
        }

        let mut clip = ModelAnimation {
            name: animation.name.clone(),
            looping: false,
            tracks: Vec::new(),
            material_tracks: Vec::new(),
        };
        for driven in values {
            self.add_track(&mut clip, driven).within(|| name)?;
        }
        Ok(clip)
    }

    /// The inner error is for a target that cannot be followed, which need not cost the model.
    fn destination(&self, target: &Target) -> Result<Result<Destination, String>> {
        let json = &self.document.json;
        Ok(match (target.pointer(), target.node) {
            (Some(pointer), _) => {
                pointers::follow(json, pointer).map_err(|cause| format!("pointer {pointer:?}: {cause}"))
            }
            (None, Some(node)) => {
                node.of(&json.nodes, "node")?;
                pointers::in_node(node.0, &target.path).ok_or_else(|| format!("the path {:?} is unknown", target.path))
            }
            (None, None) => Err("it has neither a node nor a pointer".to_owned()),
        })
    }

    /// The inner error is for keyframes that make no sense.
    fn keyframes(&mut self, sampler: &AnimationSampler, to: &Destination) -> Result<scumble_scene::Result<Keyframes>> {
        let interpolation = match sampler.interpolation.as_deref() {
            Some("STEP") => Interpolation::Step,
            None | Some("LINEAR") => Interpolation::Linear,
            Some("CUBICSPLINE") => Interpolation::Cubic,
            Some(other) => return Err(Fault::invalid(format_args!("unknown interpolation {other:?}"))),
        };
        let shape = (bytemuck::cast_slice(&to.parts[to.part]).to_vec(), to.conversion.map(bytemuck::cast));
        let source = Source { input: sampler.input, output: sampler.output, interpolation, shape };
        Ok(match self.made.entry(source) {
            Entry::Occupied(known) => known.get().clone(),
            Entry::Vacant(new) => new.insert(decode(self.document, sampler, interpolation, to)?).clone(),
        })
    }

    fn add_track(&mut self, clip: &mut ModelAnimation, Driven { destination, parts }: Driven) -> Result<()> {
        let parts = parts.into_iter().zip(&destination.parts);
        let parts = parts.map(|(driven, own)| driven.map_or_else(|| Keyframes::constant(own), Ok));
        let track = Track::new(destination.animated, parts.collect::<scumble_scene::Result<Vec<_>>>()?)?;
        if let Object::Material(index) = destination.object {
            clip.material_tracks.push((self.cast.materials[&index], track));
            return Ok(());
        }
        let nodes = &self.cast.placed.bearers[&destination.object];
        self.repeats += nodes.len() - 1;
        if self.repeats > MAX_REPEATS {
            let cause = format!(
                "the file's channels would be copied more than {MAX_REPEATS} times, for the nodes that share them"
            );
            return Err(Fault::new(ErrorKind::Limit, cause));
        }
        self.document.budget.spend_on::<(usize, Track)>(nodes.len())?;
        clip.tracks.extend(nodes.iter().map(|&node| (node, track.clone())));
        Ok(())
    }
}

fn decode(
    document: &Document<'_>,
    sampler: &AnimationSampler,
    interpolation: Interpolation,
    destination: &Destination,
) -> Result<scumble_scene::Result<Keyframes>> {
    let times = document.read_flat::<f32>(sampler.input, 1, None)?;
    let stored = document.width(sampler.output)?;
    let mut numbers = document.read_flat::<f32>(sampler.output, stored, None)?;
    // A cubic keyframe is a slope, a value and a slope.
    let per_keyframe = if interpolation == Interpolation::Cubic { 3 } else { 1 };
    let is_value = |element: usize| element % per_keyframe == per_keyframe / 2;
    let own = &destination.parts[destination.part];
    let width = match own.len() {
        0 => numbers.len().div_ceil((times.len() * per_keyframe).max(1)),
        width => width,
    };

    // Exporters give colours an alpha too many or too few.
    if matches!((stored, own.len()), (3, 4) | (4, 3)) && !matches!(destination.object, Object::Node(_)) {
        let alpha = |element: usize| own.get(3).map(|&alpha| if is_value(element) { alpha } else { 0.0 });
        let colors = numbers.chunks(stored).enumerate();
        numbers = colors.flat_map(|(element, color)| color[..3].iter().copied().chain(alpha(element))).collect();
    }
    if let Some([factor, offset]) = destination.conversion {
        for (element, value) in numbers.chunks_mut(width).enumerate() {
            for number in value.iter_mut().take(3) {
                *number = *number * factor + if is_value(element) { offset } else { 0.0 };
            }
        }
    }
    Ok(Keyframes::new(times, width, numbers, interpolation))
}
