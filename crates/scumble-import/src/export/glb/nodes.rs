//! The hierarchy, with what hangs on each node.

use glam::{DVec3, Mat4, Vec3, Vec4};
use rustc_hash::{FxHashMap, FxHashSet};
use scumble_scene::{Color, Content, Instance, NodeId, PainterRole, Projection, Properties, Scene, Skin, Transform};
use serde_json::json;

use super::document::{Document, Target, at};
use super::meshes::{Made, Meshes};
use super::{optics, transforms};
use crate::error::Result;

/// How far from their node instances may lie before single precision would show.
const NEAR: f64 = 4096.0;

/// Where a node of the scene is in the file.
#[derive(Default)]
pub(super) struct Placed {
    pub node: usize,
    /// The nodes that have its mesh.
    pub bearers: Vec<usize>,
    pub mesh: Option<Made>,
    pub light: Option<usize>,
    pub camera: Option<usize>,
}

pub(super) struct Nodes<'a, 'd> {
    pub scene: &'a Scene,
    pub document: &'d mut Document,
    pub meshes: Meshes<'a>,
    pub placed: FxHashMap<NodeId, Placed>,
    /// The nodes whose transforms a clip drives.
    pub moving: FxHashSet<NodeId>,
}

impl Nodes<'_, '_> {
    /// Adds every node, below the file's node `top`.
    pub fn add_all(&mut self, top: usize) -> Result<()> {
        let scene = self.scene;
        for id in scene.nodes() {
            let parent = scene.parent(id)?.map_or(top, |parent| self.placed[&parent].node);
            let placed = self.add(id, parent)?;
            self.placed.insert(id, placed);
        }
        let mut skins = FxHashMap::default();
        for id in scene.nodes() {
            let Placed { node, mesh, .. } = self.placed[&id];
            let Some((skin, mesh)) = scene.skin(id)?.zip(mesh.filter(|mesh| mesh.is_skinned)) else { continue };
            let is_own = mesh.needs_node || skin.joints().iter().any(|(joint, _)| !scene.contains(*joint));
            let key = (skin.joints().as_ptr().addr(), is_own.then_some(node));
            let index = *skins.entry(key).or_insert_with(|| self.add_skin(skin, node, mesh.needs_node));
            for &bearer in &self.placed[&id].bearers {
                self.document.entry("nodes", bearer)["skin"] = index.into();
            }
        }
        Ok(())
    }

    fn add(&mut self, id: NodeId, parent: usize) -> Result<Placed> {
        let (scene, name) = (self.scene, self.scene.name(id)?);
        self.note_losses(id)?;
        let mut transform = scene.transform(id)?;
        if self.moving.contains(&id) && std::mem::take(&mut transform.shear) != Vec3::ZERO {
            self.document.lose("shear on a node that is animated, which is left out", name);
        }
        let (Properties { visible, enabled, .. }, is_finite) = (*scene.properties(id)?, transform.is_finite());
        let is_picture = scene.painter(id)?.is_none_or(|painter| painter.role == PainterRole::Picture);
        let node = transforms::add(self.document, parent, if is_finite { &transform } else { &Transform::IDENTITY });
        let mut placed = Placed { node, ..Placed::default() };
        match scene.content(id)? {
            Content::Light(light) => placed.light = Some(optics::light(self.document, light, name)),
            Content::Camera(lens) => placed.camera = self.camera(lens, scene.world_transform(id)?.translation, name),
            _ => self.add_mesh(id, &mut placed)?,
        }
        let entry = self.document.entry("nodes", node);
        let is_shown = visible && enabled && is_finite && is_picture;
        let values = [
            ("name", name.map(Into::into)),
            ("extras", Some(scene.metadata(id)?).filter(|it| !it.is_empty()).map(|it| it.to_json())),
            ("camera", placed.camera.map(Into::into)),
            ("extensions/KHR_lights_punctual/light", placed.light.map(Into::into)),
            ("extensions/KHR_node_visibility/visible", (!is_shown).then_some(false.into())),
        ];
        for (path, value) in values.into_iter().filter_map(|(path, value)| Some((path, value?))) {
            *at(entry, path) = value;
        }
        Ok(placed)
    }

    pub fn camera(&mut self, projection: &Projection, eye: DVec3, name: Option<&str>) -> Option<usize> {
        let bounds = self.scene.bounds();
        let reach = (bounds.center().distance(eye) + bounds.size().length()) as f32;
        optics::camera(self.document, projection, if reach.is_normal() { reach } else { 1.0 }, name)
    }

    fn note_losses(&mut self, id: NodeId) -> Result<()> {
        let (scene, name) = (self.scene, self.scene.name(id)?);
        let kind = match scene.content(id)? {
            Content::Path(_) => Some("a path, which is left out"),
            Content::Text(_) => Some("text, which is left out"),
            Content::Sdf(_) => Some("a signed-distance shape (sdf), which is left out"),
            Content::Sprite(_) => Some("a sprite, which is left out"),
            Content::Particles(_) => Some("particles, which are left out"),
            Content::Splats(_) => Some("splats, which are left out"),
            Content::Volume(_) => Some("a volume, which is left out"),
            Content::Grid(_) => Some("a grid, which is left out"),
            _ => None,
        };
        kind.into_iter().for_each(|what| self.document.lose(what, name));
        let own = scene.properties(id)?;
        let has_label =
            |it: Instance| it.instance_label.or(it.class_label).is_some() || it.payload != Default::default();
        let is_labelled = own.instance_label.or(own.class_label).is_some() || scene.payload(id)? != Default::default();
        let is_ordered =
            own.layers.is_some() || own.render_layer.is_some() || own.order.is_some() || own.sort_bias.is_some();
        let others = [
            (
                is_labelled || scene.instances(id)?.any(|(_, it)| has_label(it)),
                "labels and payloads, which are left out",
            ),
            (
                is_ordered || !own.pickable || !own.sectioned,
                "layers, orders and whether a node can be picked or cut, which are left out",
            ),
            (*scene.effects(id)? != Default::default(), "glows, halos and outlines, which are left out"),
            (
                scene.painter(id)?.is_some() || scene.clip(id)?.is_some(),
                "painter groups and clips, which have no effect",
            ),
        ];
        others.into_iter().for_each(|(is_there, what)| self.document.lose_if(is_there, what, name));
        Ok(())
    }

    fn add_mesh(&mut self, id: NodeId, placed: &mut Placed) -> Result<()> {
        let is_shown = |instance: &Instance| instance.visible && instance.transform.is_finite();
        let instances = Vec::from_iter(self.scene.instances(id)?.map(|(_, instance)| instance).filter(is_shown));
        let is_instanced = self.scene.instance_count(id)?.is_some();
        if !self.scene.content(id)?.is_drawable() || (is_instanced && instances.is_empty()) {
            return Ok(());
        }
        placed.mesh = self.meshes.of(self.document, id, instances.iter().any(|it| it.tint.a < 1.0))?;
        let Some(mesh) = placed.mesh else { return Ok(()) };
        placed.bearers = if is_instanced { self.add_instances(placed.node, instances) } else { vec![placed.node] };
        let mut weights = self.scene.morph_weights(id)?.to_vec();
        weights.resize(mesh.morph_targets, 0.0);
        for &bearer in &placed.bearers {
            let entry = self.document.entry("nodes", bearer);
            entry["mesh"] = mesh.index.into();
            if !weights.is_empty() {
                entry["weights"] = json!(weights);
            }
        }
        Ok(())
    }

    /// Returns the nodes that are to have the mesh. A sheared instance needs one of its own.
    fn add_instances(&mut self, node: usize, instances: Vec<Instance>) -> Vec<usize> {
        let (plain, sheared): (Vec<_>, Vec<_>) = instances.into_iter().partition(|it| it.transform.shear == Vec3::ZERO);
        let mut bearers = Vec::new();
        if let Some(first) = plain.first() {
            let origin = Some(first.transform.translation).filter(|it| it.length() > NEAR);
            let moved = origin.map(|origin| transforms::add(self.document, node, &Transform::from_translation(origin)));
            self.instance(*bearers.push_mut(moved.unwrap_or(node)), &plain, origin.unwrap_or_default());
        }
        for Instance { transform, tint, .. } in sheared {
            let bearer = *bearers.push_mut(transforms::add(self.document, node, &transform));
            if tint != Color::WHITE {
                self.instance(bearer, &[Instance::at(DVec3::ZERO).tint(tint)], DVec3::ZERO);
            }
        }
        bearers
    }

    /// Tints are written as three.js has them.
    fn instance(&mut self, node: usize, instances: &[Instance], origin: DVec3) {
        let mut attributes = json!({});
        let mut put = |key: &str, numbers: Vec<f32>| {
            attributes[key] = self.document.accessor(&numbers, numbers.len() / instances.len(), Target::Other).into();
        };
        let all = || instances.iter().map(|instance| instance.transform);
        put("TRANSLATION", all().flat_map(|it| (it.translation - origin).as_vec3().to_array()).collect());
        put("ROTATION", all().flat_map(|it| transforms::unit(it.rotation).to_array()).collect());
        put("SCALE", all().flat_map(|it| it.scale.to_array()).collect());
        if instances.iter().any(|instance| instance.tint != Color::WHITE) {
            let channels = if instances.iter().all(|instance| instance.tint.a == 1.0) { 3 } else { 4 };
            put("_COLOR_0", instances.iter().flat_map(|it| it.tint.to_array().into_iter().take(channels)).collect());
        }
        *at(self.document.entry("nodes", node), "extensions/EXT_mesh_gpu_instancing/attributes") = attributes;
    }

    /// A joint that is gone is replaced by the mesh's node. glTF names no node twice, so empty children stand in.
    fn add_skin(&mut self, skin: &Skin, node: usize, needs_node: bool) -> usize {
        let found = |(joint, matrix): &(NodeId, Mat4)| self.placed.get(joint).map(|it| (it.node, *matrix));
        let all = skin.joints().iter().map(found).chain(needs_node.then_some(None));
        let (mut joints, mut matrices, mut seen) = (Vec::new(), Vec::new(), FxHashSet::from_iter([node]));
        for (joint, matrix) in Vec::from_iter(all.map(|joint| joint.unwrap_or((node, Mat4::IDENTITY)))) {
            joints.push(if seen.insert(joint) { joint } else { self.document.add_node(joint, json!({})) });
            let mut rows = if matrix.is_finite() { matrix.transpose() } else { Mat4::IDENTITY };
            rows.w_axis = Vec4::W;
            matrices.extend(rows.transpose().to_cols_array());
        }
        let matrices = self.document.accessor(&matrices, 16, Target::Other);
        self.document.add("skins", json!({ "joints": joints, "inverseBindMatrices": matrices }))
    }
}
