//! The keys of a node.

use std::collections::BTreeMap;

use scumble_scene::internal::methods::*;
use scumble_scene::{Content, Effects, Flags, Node, Overrides, Payload};
use serde::Deserialize;

use super::Reader;
use super::camera::CameraKeys;
use super::edges::EdgesKeys;
use super::effects::{EffectKeys, SelectionKeys, WhenHiddenValue};
use super::files::{ChoiceValue, FileValue};
use super::instances::{InstanceColumnsKeys, InstanceKeys};
use super::light::LightKeys;
use super::links::{Id, SkinKeys};
use super::marks::{AxesKeys, GridKeys, LinesKeys, PointShapeValue, PointsKeys, SpriteKeys};
use super::material::MaterialKeys;
use super::media::{SplatsKeys, VolumeKeys};
use super::mesh::MeshValue;
use super::particles::ParticlesKeys;
use super::sdf::SdfKeys;
use super::style::{AxisValue, SizeValue};
use super::switch::{Switch, switched};
use super::transform::TransformKeys;
use super::values::{ColorValue, Listed, Numbers, Part, set};
use super::vector::{PainterKeys, PathValue, TextValue};
use crate::error::{Fault, Result, ensure};

#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, expecting = "a node")]
pub(super) struct NodeKeys<'a> {
    name: Option<String>,
    pub metadata: Option<serde_json::Map<String, serde_json::Value>>,
    #[serde(borrow, default)]
    pub children: Vec<Part<'a, NodeKeys<'a>>>,
    pub id: Option<Id>,
    #[serde(default)]
    pub adopts: Vec<Id>,

    translation: Option<Numbers<f64, 3>>,
    rotation: Option<Numbers<f32, 4>>,
    scale: Option<Numbers<f32, 3>>,
    shear: Option<Numbers<f32, 3>>,
    matrix: Option<Numbers<f64, 16>>,
    look_at: Option<Numbers<f64, 3>>,

    // What the node is: at most one of these.
    #[serde(borrow)]
    mesh: Option<Part<'a, Listed<MeshValue>>>,
    #[serde(borrow)]
    parts: Option<Vec<PartKeys<'a>>>,
    #[serde(borrow)]
    camera: Option<Part<'a, CameraKeys>>,
    #[serde(borrow)]
    sdf: Option<Part<'a, Listed<SdfKeys<'a>>>>,
    pub file: Option<FileValue>,
    #[serde(borrow)]
    light: Option<Part<'a, LightKeys>>,
    #[serde(borrow)]
    path: Option<Part<'a, PathValue>>,
    #[serde(borrow)]
    text: Option<Part<'a, TextValue>>,
    #[serde(borrow)]
    lines: Option<Part<'a, LinesKeys>>,
    #[serde(borrow)]
    axes: Option<Part<'a, AxesKeys>>,
    #[serde(borrow)]
    pub points: Option<Part<'a, PointsKeys>>,
    #[serde(borrow)]
    sprite: Option<Part<'a, SpriteKeys>>,
    #[serde(borrow)]
    particles: Option<Part<'a, ParticlesKeys>>,
    #[serde(borrow)]
    grid: Option<Part<'a, GridKeys>>,
    #[serde(borrow)]
    pub splats: Option<Part<'a, SplatsKeys>>,
    #[serde(borrow)]
    pub volume: Option<Part<'a, VolumeKeys>>,

    #[serde(borrow)]
    material: Option<Part<'a, Listed<MaterialKeys>>>,
    pub skin: Option<SkinKeys>,
    #[serde(default)]
    morph_weights: Vec<f32>,
    tint: Option<ColorValue>,
    #[serde(borrow)]
    overrides: Option<Part<'a, OverridesKeys<'a>>>,
    payload: Option<Numbers<u32, 4>>,
    #[serde(borrow)]
    instances: Option<Vec<Part<'a, InstanceKeys>>>,
    #[serde(borrow)]
    instance_columns: Option<Part<'a, InstanceColumnsKeys>>,
    pub edges: Option<Switch<EdgesKeys>>,
    painter: Option<Switch<PainterKeys>>,
    #[serde(borrow)]
    clip: Option<Part<'a, PathValue>>,

    glow: Option<EffectKeys>,
    halo: Option<EffectKeys>,
    outline: Option<EffectKeys>,
    when_hidden: Option<WhenHiddenValue>,
    selection: Option<SelectionKeys>,

    visible: Option<bool>,
    enabled: Option<bool>,
    pickable: Option<bool>,
    sectioned: Option<bool>,
    layers: Option<u32>,
    render_layer: Option<i16>,
    order: Option<i32>,
    sort_bias: Option<f32>,
    flags: Option<Vec<FlagValue>>,
    instance_label: Option<u32>,
    class_label: Option<u32>,

    // Beside `file`.
    pub up: Option<AxisValue>,
    pub along: Option<AxisValue>,
    pub joints: Option<BTreeMap<String, f64>>,
    pub animations: Option<bool>,
    pub swaps: Option<SwapsKeys>,
    #[serde(borrow)]
    pub changes: Option<Vec<Part<'a, NodeKeys<'a>>>>,

    // In one of `changes`.
    pub node: Option<ChoiceValue>,
    pub removed: Option<bool>,
    pub reset: Option<Vec<String>>,
}

/// Pairs of the number of one of a file's assets, and that of the one in this file's list that takes its place.
#[derive(Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields, expecting = r#"an object with "meshes" and "materials""#)]
pub(super) struct SwapsKeys {
    pub meshes: Vec<Numbers<usize, 2>>,
    pub materials: Vec<Numbers<usize, 2>>,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, expecting = r#"an object with "mesh" and "material""#)]
struct PartKeys<'a> {
    #[serde(borrow)]
    mesh: Part<'a, Listed<MeshValue>>,
    #[serde(borrow)]
    material: Option<Part<'a, Listed<MaterialKeys>>>,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, expecting = "overrides")]
struct OverridesKeys<'a> {
    tint: Option<ColorValue>,
    #[serde(borrow)]
    material: Option<Part<'a, Listed<MaterialKeys>>>,
    line_width: Option<SizeValue>,
    point_size: Option<SizeValue>,
    point_shape: Option<PointShapeValue>,
}

#[derive(Clone, Copy, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
enum FlagValue {
    NoBatching,
    NoCulling,
}

impl<'a> Reader<'a, '_> {
    /// What the keys say of the node itself.
    pub(super) fn node(&mut self, keys: &NodeKeys<'a>) -> Result<Node> {
        let mut node = Node::new(self.content(keys)?).morph_weights(&*keys.morph_weights);
        node.name.clone_from(&keys.name);
        node.metadata = keys.metadata.clone().into_iter().flatten().collect();
        let &NodeKeys { translation, rotation, scale, shear, matrix, look_at, .. } = keys;
        node.transform = TransformKeys { translation, rotation, scale, shear, matrix, look_at }.transform(self.up)?;
        node.painter = switched(keys.painter);
        node.clip = keys.clip.as_ref().map(|clip| self.clip(clip)).transpose()?;
        set(&mut node.tint, keys.tint);
        set(&mut node.overrides, keys.overrides.as_ref().map(|part| self.with(part, Self::overrides)).transpose()?);
        if keys.file.is_some() && keys.material.is_some() && node.overrides.material.is_none() {
            node.overrides.material = Some(self.material(keys.material.as_ref())?);
        }
        set(&mut node.payload, keys.payload.map(|words| Payload(words.0)));
        if let Some(instances) = &keys.instances {
            let instances = instances.iter().map(|part| self.with(part, |reader, keys| keys.instance(reader.up)));
            node.instances = Some(instances.collect::<Result<_>>()?);
        }
        if let Some(columns) = &keys.instance_columns {
            ensure!(keys.instances.is_none(), r#"a node has either "instances" or "instance_columns""#);
            node.instances = Some(self.with(columns, Self::instance_columns)?);
        }

        let properties = &mut node.properties;
        set(&mut properties.visible, keys.visible);
        set(&mut properties.enabled, keys.enabled);
        set(&mut properties.pickable, keys.pickable);
        set(&mut properties.sectioned, keys.sectioned);
        properties.layers = keys.layers;
        properties.render_layer = keys.render_layer;
        properties.order = keys.order;
        properties.sort_bias = keys.sort_bias;
        properties.flags = keys.flags.as_ref().map(|flags| flags.iter().copied().map(Flags::from).collect());
        properties.instance_label = keys.instance_label;
        properties.class_label = keys.class_label;

        let mut effects = Effects::default();
        [effects.glow, effects.halo, effects.outline] =
            [keys.glow, keys.halo, keys.outline].map(|band| band.map(Into::into));
        set(&mut effects.when_hidden, keys.when_hidden);
        effects.selection = keys.selection.map(Into::into);
        let node = node.effects(effects);
        // The scene would refuse the same, but by then the line is not known.
        if keys.node.is_none() {
            node.check_shape()?;
        }
        Ok(node)
    }

    fn overrides(&mut self, keys: OverridesKeys<'a>) -> Result<Overrides> {
        let mut overrides = Overrides::new();
        set(&mut overrides.tint, keys.tint);
        overrides.material = keys.material.as_ref().map(|part| self.material(Some(part))).transpose()?;
        (overrides.line_width, overrides.point_size) =
            (keys.line_width.map(Into::into), keys.point_size.map(Into::into));
        overrides.point_shape = keys.point_shape.map(Into::into);
        // The scene would refuse the same, but by then the line is not known.
        overrides.validate().map_err(Fault::invalid)?;
        Ok(overrides)
    }

    fn content(&mut self, keys: &NodeKeys<'a>) -> Result<Content> {
        let kinds = present([
            ("mesh", keys.mesh.is_some()),
            ("parts", keys.parts.is_some()),
            ("camera", keys.camera.is_some()),
            ("sdf", keys.sdf.is_some()),
            ("file", keys.file.is_some()),
            ("light", keys.light.is_some()),
            ("path", keys.path.is_some()),
            ("text", keys.text.is_some()),
            ("lines", keys.lines.is_some()),
            ("axes", keys.axes.is_some()),
            ("points", keys.points.is_some()),
            ("sprite", keys.sprite.is_some()),
            ("particles", keys.particles.is_some()),
            ("grid", keys.grid.is_some()),
            ("splats", keys.splats.is_some()),
            ("volume", keys.volume.is_some()),
        ]);
        ensure!(kinds.len() < 2, "a node cannot have both {:?} and {:?}; make one a child", kinds[0], kinds[1]);
        if let Some(mesh) = &keys.mesh {
            return Ok(Node::mesh(self.mesh(mesh)?, self.material(keys.material.as_ref())?).content);
        }
        if let Some(parts) = &keys.parts {
            let parts = parts.iter().map(|part| {
                let material = self.material(part.material.as_ref().or(keys.material.as_ref()))?;
                Ok(scumble_scene::Part { mesh: self.mesh(&part.mesh)?, material })
            });
            return parts.collect::<Result<_>>().map(Content::Parts);
        }
        if let Some(sdf) = &keys.sdf {
            return Ok(Node::sdf(self.sdf(sdf)?, self.material(keys.material.as_ref())?).content);
        }

        if let Some(material) = &keys.material
            && let Err(own) = material.among(&self.listed.materials, "material", self.source)?
        {
            own.parse(self.source)?;
        }
        if let Some(camera) = &keys.camera {
            return self.with(camera, |_, keys| keys.lens().map(Content::from));
        }
        let content = match (&keys.light, &keys.path, &keys.text) {
            (Some(light), ..) => self.with(light, |_, keys| Ok(Node::light(keys.light()?).content))?,
            (_, Some(path), _) => Node::path(self.path_shape(path)?).content,
            (.., Some(text)) => Node::text(self.lettering(text)?).content,
            _ => Content::Empty,
        };
        if let Some(marks) = self.marks(keys)? {
            let node = keys.name.as_ref().map_or("node".to_owned(), |name| format!("node {name:?}"));
            // The scene would refuse the same, but by then the line is not known.
            marks.validate_marks().map_err(|cause| Fault::invalid(format_args!("{node}: {cause}")))?;
            if keys.material.is_some() {
                let advice = format_args!(r#"has no effect; give "color" inside {:?}"#, kinds[0]);
                self.importer.warn(self.path, format_args!(r#"{node}: its "material" {advice}"#));
            }
            return Ok(marks);
        }
        // A node that shows nothing hands its tint down to all that is below it, and its material to its file.
        let has_subtree = keys.file.is_some() || !keys.children.is_empty() || !keys.adopts.is_empty();
        let (hands_down, is_change) = (content == Content::Empty && has_subtree, keys.node.is_some());
        let looks = [
            ("material", keys.material.is_some() && keys.file.is_none()),
            ("tint", keys.tint.is_some() && !content.is_drawable() && !hands_down && !is_change),
            ("instances", keys.instances.is_some() && !content.is_drawable() && !is_change),
        ];
        for key in present(looks) {
            let node = keys.name.as_ref().map_or("a node".to_owned(), |name| format!("node {name:?}"));
            self.importer.warn(self.path, format_args!("{node} has no mesh, so its {key:?} has no effect"));
        }
        Ok(content)
    }

    /// The lines, points, sprite, particles, grid, splats or volume that a node has.
    fn marks(&mut self, keys: &NodeKeys<'a>) -> Result<Option<Content>> {
        let content = match keys {
            NodeKeys { lines: Some(part), .. } => self.with(part, |reader, keys| keys.content(reader)),
            NodeKeys { axes: Some(part), .. } => self.with(part, |_, keys| Ok(keys.content())),
            NodeKeys { points: Some(part), .. } => self.with(part, |reader, keys| keys.content(reader)),
            NodeKeys { sprite: Some(part), .. } => self.with(part, |reader, keys| keys.content(reader)),
            NodeKeys { particles: Some(part), .. } => self.with(part, |reader, keys| keys.content(reader)),
            NodeKeys { grid: Some(part), .. } => self.with(part, |_, keys| keys.content()),
            NodeKeys { splats: Some(part), .. } => self.with(part, |reader, keys| keys.content(reader)),
            NodeKeys { volume: Some(part), node, .. } => {
                self.with(part, |reader, keys| keys.content(reader, node.is_some()))
            }
            _ => return Ok(None),
        };
        content.map(Some)
    }
}

fn present<const N: usize>(keys: [(&str, bool); N]) -> Vec<&str> {
    keys.into_iter().filter_map(|(key, present)| present.then_some(key)).collect()
}

impl From<FlagValue> for Flags {
    fn from(flag: FlagValue) -> Self {
        match flag {
            FlagValue::NoBatching => Self::NO_BATCHING,
            FlagValue::NoCulling => Self::NO_CULLING,
        }
    }
}
