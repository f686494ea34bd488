//! The keys of one node, as far as it differs from what it would be without them: an empty node, or that of its file.

use glam::{DVec3, Mat4};
use scumble_scene::internal::methods::*;
use scumble_scene::{Content, Effects, Flags, Instance, Node, NodeId, Overrides, Part, Skin};

use super::json::{Json, Keys, Spell, put_differing};
use super::plan::Plan;
use super::writer::Writer;
use super::{marks, settings, vector};
use crate::error::{Fault, Result};

/// The most instances that are written one by one.
const MAX_LISTED: usize = 16;

/// The keys of a node, and the values that it has lost.
#[derive(Default)]
pub(super) struct Difference {
    pub keys: Keys,
    pub reset: Vec<&'static str>,
}

impl Difference {
    pub fn put<T: Spell + PartialEq>(&mut self, key: &'static str, value: &Option<T>, old: &Option<T>) {
        match value {
            _ if value == old => {}
            Some(value) => self.keys.put(key, value),
            None => self.reset.push(key),
        }
    }
}

impl Spell for Flags {
    fn spell(&self) -> Json {
        let all = [(Self::NO_BATCHING, "no-batching"), (Self::NO_CULLING, "no-culling")];
        Json::list(all.into_iter().filter(|(flag, _)| self.contains(*flag)).map(|(_, name)| name))
    }
}

impl<'a> Writer<'a> {
    /// All but a node's edges, skin and relatives. Its content is given without its edges.
    pub fn difference(&mut self, id: NodeId, node: &Node, old: &Node) -> Result<Difference> {
        let mut all = Difference::default();
        all.put("name", &node.name, &old.name);
        put_differing!(all.keys, node.transform, old.transform; translation, rotation, scale, shear);
        self.put_content(&mut all, id, &node.content, &self.scene.with_fallback_fonts(old.content.clone()))?;
        all.keys.put_unless("morph_weights", &node.morph_weights[..], &old.morph_weights);
        put_differing!(all.keys, node, old; tint, payload);
        if node.overrides != old.overrides {
            all.keys.put("overrides", self.overrides(node.overrides)?);
        }
        match &node.instances {
            instances if *instances == old.instances => {}
            Some(few) if few.len() <= MAX_LISTED => all.keys.put("instances", Json::list(few.iter().map(instance))),
            Some(many) => all.keys.put("instance_columns", self.instance_columns(many)),
            None => all.reset.push("instances"),
        }
        all.put("painter", &node.painter, &old.painter);
        all.put("clip", &node.clip, &old.clip);

        let [effects, old_effects] =
            [node, old].map(|node| node.effects.as_deref().copied().unwrap_or_else(Effects::default));
        let (properties, old_properties) = (&node.properties, &old.properties);
        macro_rules! put_optional {
            ($value:ident, $old:ident; $($field:ident),*) => { $(all.put(stringify!($field), &$value.$field, &$old.$field);)* };
        }
        put_optional!(effects, old_effects; glow, halo, outline, selection);
        put_differing!(all.keys, effects, old_effects; when_hidden);
        put_differing!(all.keys, properties, old_properties; visible, enabled, pickable, sectioned);
        put_optional!(properties, old_properties; layers, render_layer, order, sort_bias, flags, instance_label, class_label);
        put_differing!(all.keys, node, old; metadata);
        Ok(all)
    }

    fn put_content(&mut self, all: &mut Difference, id: NodeId, content: &Content, old: &Content) -> Result<()> {
        let has_its_texture = old.mark_texture().is_none_or(|used| self.pristine.textures.contains_key(&used.texture));
        // Reading makes one mesh of all that have the same built-in name.
        let mut key = |part: &Part| (self.built_in_name(part.mesh).ok().flatten().ok_or(part.mesh), part.material);
        let [parts, old_parts] = [content, old].map(|content| Vec::from_iter(content.parts().iter().map(&mut key)));
        let has_same_parts = !parts.is_empty() && parts == old_parts;
        if has_same_parts || (content == old && has_its_texture) {
            return Ok(());
        }
        let keys = &mut all.keys;
        // Arrays are borrowed from the scene's own copy.
        match (content, self.scene.content(id)?) {
            (Content::Empty, _) => all.reset.push("content"),
            _ if let [part] = content.parts() => keys.append(self.part(part)?),
            (Content::Parts(parts), _) => {
                keys.put("parts", Json::list(parts.iter().map(|part| self.part(part)).collect::<Result<Vec<_>>>()?));
            }
            (_, Content::Sdf(shape)) => {
                keys.put("sdf", self.shape(&shape.sdf));
                keys.put("material", self.material(shape.material)?);
            }
            (_, Content::Path(shape)) => keys.put("path", vector::path(shape)),
            (_, Content::Text(text)) => keys.put("text", self.text(text)?),
            (_, Content::Lines(lines)) => keys.put("lines", self.lines(lines)),
            (_, Content::Points(points)) => {
                let has_same_vertices = matches!(old, Content::Points(old) if old.vertices == points.vertices);
                keys.put("points", self.points(points, !has_same_vertices));
            }
            (_, Content::Splats(splats)) => {
                keys.put("splats", self.splats(splats, if let Content::Splats(old) = old { Some(old) } else { None }));
            }
            (_, Content::Volume(volume)) => {
                keys.put("volume", self.volume(volume, if let Content::Volume(old) = old { Some(old) } else { None }));
            }
            (_, Content::Sprite(sprite)) => keys.put("sprite", self.sprite(sprite)?),
            (_, Content::Particles(particles)) => keys.put("particles", self.particles(particles)?),
            (_, Content::Grid(grid)) => keys.put("grid", marks::grid(grid)),
            (_, Content::Light(light)) => keys.put("light", settings::light(light)),
            (_, Content::Camera(projection)) => keys.put("camera", settings::lens(projection)),
            (_, other) => return Err(Fault::invalid(format_args!("a scene file cannot hold {}", other.kind()))),
        }
        Ok(())
    }

    fn part(&mut self, part: &Part) -> Result<Keys> {
        Ok(Keys::default().with("mesh", self.mesh(part.mesh)?).with("material", self.material(part.material)?))
    }

    fn overrides(&mut self, overrides: Overrides) -> Result<Keys> {
        let mut keys = Keys::default().with("material", overrides.material.map(|id| self.material(id)).transpose()?);
        put_differing!(keys, overrides, Overrides::new(); tint, line_width, point_size, point_shape);
        Ok(keys)
    }

    fn instance_columns(&mut self, instances: &[Instance]) -> Keys {
        let translations = Vec::from_iter(instances.iter().map(|it| it.transform.translation));
        let mut keys = Keys::default().with("translations", self.binary.made_array(&translations));
        let (plain, label) = (Instance::at(DVec3::ZERO), |label: Option<u32>| label.map_or(-1, i64::from));
        macro_rules! columns {
            ($($key:literal => |$it:ident| $value:expr,)*) => {$(
                let value = |$it: &Instance| $value;
                if instances.iter().any(|it| value(it) != value(&plain)) {
                    keys.put($key, self.binary.made_array(&Vec::from_iter(instances.iter().map(value))));
                }
            )*};
        }
        columns! {
            "rotations" => |it| it.transform.rotation.to_array(),
            "scales" => |it| it.transform.scale,
            "shears" => |it| it.transform.shear,
            "tints" => |it| it.tint,
            "payloads" => |it| it.payload.0,
            "visible" => |it| u8::from(it.visible),
            "instance_labels" => |it| label(it.instance_label),
            "class_labels" => |it| label(it.class_label),
        }
        keys
    }

    pub fn skin(&mut self, skin: &Skin, plan: &Plan<'_>) -> Keys {
        let joints = skin.joints().iter().map(|(joint, _)| plan.ids.get(joint).map_or(-1, |&id| id as i64));
        let is_plain = skin.joints().iter().all(|(_, matrix)| *matrix == Mat4::IDENTITY);
        let matrices =
            Vec::from_iter(skin.joints().iter().filter(|_| !is_plain).map(|(_, matrix)| matrix.to_cols_array()));
        Keys::default().with("joints", Json::list(joints)).with("inverse_binds", self.binary.made_array(&matrices))
    }
}

fn instance(instance: &Instance) -> Keys {
    let (mut keys, plain) = (Keys::default(), Instance::at(DVec3::ZERO));
    put_differing!(keys, instance.transform, plain.transform; translation, rotation, scale, shear);
    put_differing!(keys, instance, plain; tint, payload, visible, instance_label, class_label);
    keys
}
