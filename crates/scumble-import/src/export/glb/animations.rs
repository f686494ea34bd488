//! Clips. What glTF's own channels cannot drive goes through `KHR_animation_pointer`.

use std::collections::BTreeMap;
use std::ops::Range;

use glam::Quat;
use scumble_scene::{Animated, Animation, Color, Interpolation, Track};
use serde_json::{Value, json};

use super::curves::Curve;
use super::document::{Document, Target, at, named};
use super::factors::{self, FACTORS};
use super::nodes::{Nodes, Placed};
use super::{optics, transforms};

/// A value of the file that a track drives.
struct Driven {
    list: &'static str,
    index: usize,
    path: String,
    columns: Range<usize>,
    tint: Color,
}

impl Driven {
    fn new(list: &'static str, index: usize, path: &str, columns: Range<usize>) -> Self {
        Self { list, index, path: path.into(), columns, tint: Color::WHITE }
    }

    fn is_core(&self) -> bool {
        self.list == "nodes" && !self.path.contains('/')
    }

    fn target(&self) -> Value {
        let pointer = format!("/{}/{}/{}", self.list, self.index, self.path);
        match self.is_core() {
            true => json!({ "node": self.index, "path": self.path }),
            false => json!({ "path": "pointer", "extensions": { "KHR_animation_pointer": { "pointer": pointer } } }),
        }
    }
}

pub(super) fn add(nodes: &mut Nodes<'_, '_>, clip: &Animation) {
    let name = clip.name.as_deref();
    // Of two tracks of one value, the later wins.
    let mut channels = BTreeMap::new();
    let of_nodes = clip.tracks.iter().map(|(node, track)| (in_node(&nodes.placed[node], track.animated()), track));
    let of_materials = clip.material_tracks.iter().map(|(material, track)| {
        let copies = nodes.meshes.materials.copies.get(material).into_iter().flatten();
        (copies.flat_map(|&(index, tint)| in_material(index, tint, track.animated())).collect(), track)
    });
    for (all, track) in Vec::from_iter(of_nodes.chain(of_materials)) {
        for driven in all {
            let entry = nodes.document.entry(driven.list, driven.index);
            if track.animated() == Animated::Visible && at(entry, &driven.path).is_null() {
                *at(entry, &driven.path) = true.into();
            }
            // A track does nothing to what lacks its value.
            if driven.is_core() || entry.pointer(&format!("/{}", driven.path)).is_some() {
                channels.insert((driven.list, driven.index, driven.path.clone()), (driven, track));
            } else if matches!(track.animated(), Animated::LightRange | Animated::Aspect) {
                nodes.document.lose("a track of a value that is not set, which is left out", name);
            }
        }
    }
    if channels.is_empty() {
        return nodes.document.lose("a clip that drives nothing in the file, which is left out", name);
    }
    nodes.document.lose_if(clip.looping, "that a clip loops, which is left to its player", name);
    let samplers = Value::from_iter(channels.values().map(|(driven, track)| sampler(nodes.document, driven, track)));
    let channel =
        |(sampler, (driven, _)): (usize, &(Driven, _))| json!({ "sampler": sampler, "target": driven.target() });
    let channels = Value::from_iter(channels.values().enumerate().map(channel));
    nodes.document.add("animations", named(json!({ "samplers": samplers, "channels": channels }), name));
}

fn in_node(placed: &Placed, animated: Animated) -> Vec<Driven> {
    let targets = placed.mesh.map_or(0, |mesh| mesh.morph_targets);
    let own = |path, width| vec![Driven::new("nodes", placed.node, path, 0..width)];
    let weights =
        |path: &str, width| placed.bearers.iter().map(|&node| Driven::new("nodes", node, path, 0..width)).collect();
    let light =
        |path, width| Vec::from_iter(placed.light.map(|index| Driven::new(optics::LIGHTS, index, path, 0..width)));
    let lens = |paths: &[(&str, usize)]| {
        let of =
            |index| paths.iter().map(move |&(path, column)| Driven::new("cameras", index, path, column..column + 1));
        placed.camera.into_iter().flat_map(of).collect()
    };
    match animated {
        Animated::Translation => own("translation", 3),
        Animated::Rotation => own("rotation", 4),
        Animated::Scale => own("scale", 3),
        Animated::Visible => own("extensions/KHR_node_visibility/visible", 1),
        Animated::MorphWeights if targets > 0 => weights("weights", targets),
        Animated::MorphWeight(target) => weights(&format!("weights/{target}"), 1),
        Animated::LightColor => light("color", 3),
        Animated::LightIntensity => light("intensity", 1),
        Animated::LightRange => light("range", 1),
        Animated::InnerAngle => light("spot/innerConeAngle", 1),
        Animated::OuterAngle => light("spot/outerConeAngle", 1),
        Animated::Fov => lens(&[("perspective/yfov", 0)]),
        Animated::Aspect => lens(&[("perspective/aspectRatio", 0)]),
        Animated::HalfSize => lens(&[("orthographic/xmag", 0), ("orthographic/ymag", 1)]),
        Animated::NearAndFar => lens(&[
            ("perspective/znear", 0),
            ("perspective/zfar", 1),
            ("orthographic/znear", 0),
            ("orthographic/zfar", 1),
        ]),
        _ => Vec::new(),
    }
}

fn in_material(index: usize, tint: Color, animated: Animated) -> Vec<Driven> {
    let driven = |path: &str, columns| Driven::new("materials", index, path, columns);
    match animated {
        Animated::AlphaCutoff => vec![driven("alphaCutoff", 0..1)],
        Animated::UvTransform(slot) => {
            let texture = factors::texture_path(slot).unwrap_or_default();
            let parts = [("offset", 0..2), ("rotation", 2..3), ("scale", 3..5)];
            parts
                .map(|(key, columns)| driven(&format!("{texture}/extensions/KHR_texture_transform/{key}"), columns))
                .into()
        }
        _ => {
            let tint = if animated == Animated::Color { tint } else { Color::WHITE };
            let factors = FACTORS.iter().filter(|factor| factor.animated == animated);
            factors.map(|factor| Driven { tint, ..driven(&factor.path(), factor.columns.clone()) }).collect()
        }
    }
}

fn sampler(document: &mut Document, driven: &Driven, track: &Track) -> Value {
    let mut curve = Curve::of(track, driven.columns.clone());
    for value in curve.numbers.chunks_mut(curve.width) {
        value.iter_mut().zip(driven.tint.to_array()).for_each(|(number, factor)| *number *= factor);
    }
    if track.animated() == Animated::Rotation {
        curve.values_mut().for_each(|value| transforms::unit(Quat::from_slice(value)).write_to_slice(value));
    }
    let output = match track.animated() {
        Animated::Visible => {
            document.accessor(&Vec::from_iter(curve.numbers.iter().map(|&it| u8::from(it != 0.0))), 1, Target::Other)
        }
        Animated::MorphWeights => document.accessor(&curve.numbers, 1, Target::Other),
        _ => document.accessor(&curve.numbers, curve.width, Target::Other),
    };
    let interpolation = match curve.interpolation {
        Interpolation::Step => "STEP",
        Interpolation::Cubic => "CUBICSPLINE",
        _ => "LINEAR",
    };
    json!({ "input": document.bounded_accessor(&curve.times, 1, Target::Other), "output": output, "interpolation": interpolation })
}
