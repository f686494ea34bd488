//! The keys of a node, and the walk over the nested nodes.

use scumble_scene::internal::methods::*;
use scumble_scene::{Content, Edges, Effects, Flags, Instance, Node, Overrides, Payload, UpAxis};
use serde::Deserialize;

use super::Reader;
use super::edges::EdgesKeys;
use super::effects::{EffectKeys, SelectionKeys, WhenHiddenValue};
use super::light::LightKeys;
use super::marks::{AxesKeys, GridKeys, LinesKeys, PointsKeys, SpriteKeys};
use super::material::MaterialKeys;
use super::mesh::MeshValue;
use super::particles::ParticlesKeys;
use super::sdf::SdfKeys;
use super::style::SizeValue;
use super::switch::{Switch, switched};
use super::transform::transform;
use super::values::{ColorValue, Numbers, Part, set, spellings};
use super::vector::{PainterKeys, PathValue, TextValue};
use crate::error::{Fault, Result, ensure};
use crate::model::Model;

#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, expecting = "a node")]
pub(super) struct NodeKeys<'a> {
    name: Option<String>,
    #[serde(borrow, default)]
    children: Vec<Part<'a, NodeKeys<'a>>>,

    translation: Option<Numbers<f64, 3>>,
    rotation: Option<Numbers<f32, 4>>,
    scale: Option<Numbers<f32, 3>>,
    matrix: Option<Numbers<f64, 16>>,
    look_at: Option<Numbers<f64, 3>>,

    // What the node is: at most one of these.
    #[serde(borrow)]
    mesh: Option<Part<'a, MeshValue>>,
    #[serde(borrow)]
    sdf: Option<Part<'a, SdfKeys<'a>>>,
    file: Option<String>,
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
    points: Option<Part<'a, PointsKeys>>,
    #[serde(borrow)]
    sprite: Option<Part<'a, SpriteKeys>>,
    #[serde(borrow)]
    particles: Option<Part<'a, ParticlesKeys>>,
    #[serde(borrow)]
    grid: Option<Part<'a, GridKeys>>,

    #[serde(borrow)]
    material: Option<Part<'a, MaterialKeys>>,
    up: Option<AxisValue>,
    tint: Option<ColorValue>,
    #[serde(borrow)]
    overrides: Option<Part<'a, OverridesKeys<'a>>>,
    payload: Option<Numbers<u32, 4>>,
    #[serde(borrow)]
    instances: Option<Vec<Part<'a, InstanceKeys>>>,
    edges: Option<Switch<EdgesKeys>>,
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
    layers: Option<u32>,
    render_layer: Option<i16>,
    order: Option<i32>,
    sort_bias: Option<f32>,
    flags: Option<Vec<FlagValue>>,
    instance_label: Option<u32>,
    class_label: Option<u32>,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, expecting = "an instance")]
struct InstanceKeys {
    translation: Option<Numbers<f64, 3>>,
    rotation: Option<Numbers<f32, 4>>,
    scale: Option<Numbers<f32, 3>>,
    matrix: Option<Numbers<f64, 16>>,
    look_at: Option<Numbers<f64, 3>>,
    tint: Option<ColorValue>,
    payload: Option<Numbers<u32, 4>>,
    visible: Option<bool>,
    instance_label: Option<u32>,
    class_label: Option<u32>,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, expecting = "overrides")]
struct OverridesKeys<'a> {
    tint: Option<ColorValue>,
    #[serde(borrow)]
    material: Option<Part<'a, MaterialKeys>>,
    line_width: Option<SizeValue>,
    point_size: Option<SizeValue>,
}

#[derive(Clone, Copy, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
enum FlagValue {
    NoBatching,
    NoCulling,
}

spellings! {
    AxisValue for UpAxis { X, Y, Z }
}

impl<'a> Reader<'a, '_> {
    pub(super) fn add_nodes(&mut self, roots: Vec<Part<'a, NodeKeys<'a>>>, model: &mut Model) -> Result<()> {
        let budget = self.importer.budget;
        // What is far too deep is refused before any node is read.
        // A level of nodes takes two brackets, as does one of the shapes in the last, and other keys take a few more.
        budget.check_nesting("nodes", (self.source.depth / 4).saturating_sub(16))?;
        // Each open node, with those of its children that are still to come.
        let mut open = vec![(None, roots.into_iter())];
        while let Some((parent, siblings)) = open.last_mut() {
            let (parent, Some(part)) = (*parent, siblings.next()) else {
                open.pop();
                continue;
            };
            let depth = open.len();
            open.push(self.with(&part, |reader, keys| {
                budget.check_nesting("nodes", depth)?;
                let node = reader.node(&keys)?;
                ensure!(keys.up.is_none() || keys.file.is_some(), r#""up" needs a "file""#);
                let file = keys.file.map(|file| reader.find("file", &file)).transpose()?;
                let included = file.map(|file| reader.importer.model(&file)).transpose()?;
                let included = included.map(|model| model.turned(keys.up.map(Into::into), reader.up));
                let index = model.add(parent, node, included);
                if keys.edges.is_some() {
                    let edges: Option<Edges> = switched(keys.edges);
                    edges.iter().try_for_each(Edges::validate).map_err(Fault::invalid)?;
                    model.edges.insert(index, edges);
                }
                Ok((Some(index), keys.children.into_iter()))
            })?);
        }
        Ok(())
    }

    fn node(&mut self, keys: &NodeKeys<'a>) -> Result<Node> {
        let mut node = Node::new(self.content(keys)?);
        node.name.clone_from(&keys.name);
        node.transform = transform(keys.translation, keys.rotation, keys.scale, keys.matrix, (keys.look_at, self.up))?;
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

        let properties = &mut node.properties;
        set(&mut properties.visible, keys.visible);
        set(&mut properties.enabled, keys.enabled);
        set(&mut properties.pickable, keys.pickable);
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
        node.check_shape()?;
        Ok(node)
    }

    fn overrides(&mut self, keys: OverridesKeys<'a>) -> Result<Overrides> {
        let mut overrides = Overrides::new();
        set(&mut overrides.tint, keys.tint);
        overrides.material = keys.material.as_ref().map(|part| self.material(Some(part))).transpose()?;
        (overrides.line_width, overrides.point_size) =
            (keys.line_width.map(Into::into), keys.point_size.map(Into::into));
        // The scene would refuse the same, but by then the line is not known.
        overrides.validate().map_err(Fault::invalid)?;
        Ok(overrides)
    }

    fn content(&mut self, keys: &NodeKeys<'a>) -> Result<Content> {
        let kinds = present([
            ("mesh", keys.mesh.is_some()),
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
        ]);
        ensure!(kinds.len() < 2, "a node cannot have both {:?} and {:?}; make one a child", kinds[0], kinds[1]);
        if let Some(mesh) = &keys.mesh {
            return Ok(Node::mesh(self.mesh(mesh)?, self.material(keys.material.as_ref())?).content);
        }
        if let Some(sdf) = &keys.sdf {
            return Ok(Node::sdf(self.sdf(sdf)?, self.material(keys.material.as_ref())?).content);
        }

        keys.material.iter().try_for_each(|material| material.parse(self.source).map(drop))?;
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
        let hands_down = content == Content::Empty && (keys.file.is_some() || !keys.children.is_empty());
        let looks = [
            ("material", keys.material.is_some() && keys.file.is_none()),
            ("tint", keys.tint.is_some() && !content.is_drawable() && !hands_down),
            ("instances", keys.instances.is_some() && !content.is_drawable()),
        ];
        for key in present(looks) {
            let node = keys.name.as_ref().map_or("a node".to_owned(), |name| format!("node {name:?}"));
            self.importer.warn(self.path, format_args!("{node} has no mesh, so its {key:?} has no effect"));
        }
        Ok(content)
    }

    /// The lines, points, sprite, particles or grid that a node has.
    fn marks(&mut self, keys: &NodeKeys<'a>) -> Result<Option<Content>> {
        let content = match keys {
            NodeKeys { lines: Some(part), .. } => self.with(part, |_, keys| keys.content()),
            NodeKeys { axes: Some(part), .. } => self.with(part, |_, keys| Ok(keys.content())),
            NodeKeys { points: Some(part), .. } => self.with(part, |_, keys| keys.content()),
            NodeKeys { sprite: Some(part), .. } => self.with(part, |reader, keys| keys.content(reader)),
            NodeKeys { particles: Some(part), .. } => self.with(part, |reader, keys| keys.content(reader)),
            NodeKeys { grid: Some(part), .. } => self.with(part, |_, keys| keys.content()),
            _ => return Ok(None),
        };
        content.map(Some)
    }
}

fn present<const N: usize>(keys: [(&str, bool); N]) -> Vec<&str> {
    keys.into_iter().filter_map(|(key, present)| present.then_some(key)).collect()
}

impl InstanceKeys {
    fn instance(self, up: UpAxis) -> Result<Instance> {
        let mut instance =
            Instance::new(transform(self.translation, self.rotation, self.scale, self.matrix, (self.look_at, up))?);
        set(&mut instance.tint, self.tint);
        set(&mut instance.payload, self.payload.map(|words| Payload(words.0)));
        set(&mut instance.visible, self.visible);
        (instance.instance_label, instance.class_label) = (self.instance_label, self.class_label);
        Ok(instance)
    }
}

impl From<FlagValue> for Flags {
    fn from(flag: FlagValue) -> Self {
        match flag {
            FlagValue::NoBatching => Self::NO_BATCHING,
            FlagValue::NoCulling => Self::NO_CULLING,
        }
    }
}
