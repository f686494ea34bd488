//! The panel that shows and edits the node that was selected last.

use eframe::egui::{self, Ui};
use scumble::glam::{DVec3, EulerRot, Quat};
use scumble::{AlphaMode, Content, Edit, LightKind, MaterialId, Node, NodeId, Scene, Transform};
use scumble_egui::Editor;

use super::outline;
use super::widgets::{self, color_button, number_field, row, section, slider_row, text_row};
use crate::Result;
use crate::facts::{self, Facts};
use crate::terminal::significant;

/// Of each of a node's lists.
const MAX_LISTED: usize = 64;
/// A subtree with more nodes shows no size, which would take too long to find in each frame of a drag.
const MAX_MEASURED: usize = 10_000;

#[derive(Default)]
pub struct Inspector {
    /// Whether a step of the history is open for the edits made here.
    editing: bool,
    /// The degrees last shown for a rotation. Working them out again would make them jump at a quarter turn.
    angles: Option<(Quat, DVec3)>,
    /// The size of a node's subtree, at a version of the scene.
    size: Option<((NodeId, u64), DVec3)>,
}

impl Inspector {
    /// Returns whether anything was edited.
    pub fn show(&mut self, ui: &mut Ui, scene: &mut Scene, editor: &mut Editor) -> Result<bool> {
        let Some(&node) = editor.selection().last().filter(|&&node| scene.contains(node)) else {
            section(ui, "Nothing is selected", super::help::show);
            return Ok(false);
        };
        let mut edits = Vec::new();
        self.summary(ui, scene, node, editor.selection().len())?;
        edits.extend(match editor.selected_instances(node).last() {
            Some(index) => {
                let mut instance = scene.instance(node, index)?;
                self.transform(ui, &format!("Instance {index}"), instance.transform).map(|transform| {
                    instance.transform = transform;
                    Edit::Instance(node, index, Some(instance))
                })
            }
            None => self.transform(ui, "Transform", scene.transform(node)?).map(|new| Edit::Transform(node, new)),
        });
        let mut properties = *scene.properties(node)?;
        if row(ui, "", |ui| ui.checkbox(&mut properties.sectioned, "Sections cut it")).changed() {
            edits.push(Edit::Properties(node, properties));
        }
        edits.extend(morph_weights(ui, scene, node)?);
        let content = scene.content(node)?;
        edits.extend(light(ui, content).map(|content| Edit::Content(node, content)));
        let shape = if let Content::Sdf(shape) = content { Some(shape.material) } else { None };
        let materials = content.parts().iter().map(|part| part.material).chain(shape);
        for id in materials.collect::<std::collections::BTreeSet<_>>().into_iter().take(MAX_LISTED) {
            edits.extend(ui.push_id(id, |ui| material(ui, scene, id)).inner?);
        }
        metadata(ui, scene, node)?;
        self.edit(scene, editor, edits)
    }

    /// Returns whether there were any.
    pub fn edit(&mut self, scene: &mut Scene, editor: &mut Editor, edits: Vec<Edit>) -> Result<bool> {
        let edited = !edits.is_empty();
        self.editing |= edited;
        editor.history.preview(scene, edits)?;
        Ok(edited)
    }

    pub fn is_editing(&self) -> bool {
        self.editing
    }

    /// A drag, or the typing of a number, is one step.
    pub fn end_step(&mut self, context: &egui::Context, scene: &Scene, editor: &mut Editor) {
        if self.editing && !context.input(|input| input.pointer.any_down()) && !context.text_edit_focused() {
            editor.history.commit(scene);
            self.editing = false;
        }
    }

    fn summary(&mut self, ui: &mut Ui, scene: &Scene, node: NodeId, selected: usize) -> Result {
        let (content, instances, skin) = (scene.content(node)?, scene.instance_count(node)?, scene.skin(node)?);
        let key = (node, scene.version());
        self.size.take_if(|(old, _)| *old != key);
        let measure = || {
            let is_small = scene.subtree(node).is_ok_and(|mut nodes| nodes.nth(MAX_MEASURED).is_none());
            if is_small { scene.subtree_bounds(node).unwrap_or_default().size() } else { DVec3::ZERO }
        };
        let (_, size) = *self.size.get_or_insert_with(|| (key, measure()));
        let (points, scalars) =
            (Some(facts::point_count(scene, node)?).filter(|&count| count > 0), scene.scalars(node)?);
        section(ui, &widgets::one_line(outline::label(scene, node)), |ui| {
            if selected > 1 {
                ui.weak(format!("The last of {} selected", widgets::count(selected)));
            }
            text_row(ui, "Kind", content.kind());
            let meshes = content.parts().iter().filter_map(|part| scene.mesh(part.mesh).ok());
            let triangles = meshes.map(|mesh| mesh.triangle_count()).reduce(|a, b| a + b);
            for (name, count) in [
                ("Triangles", triangles),
                ("Points", points),
                ("Instances", instances),
                ("Joints", skin.map(|skin| skin.joints().len())),
            ] {
                count.inspect(|&count| text_row(ui, name, widgets::count(count)));
            }
            for (index, scalars) in scalars.iter().enumerate().take(MAX_LISTED) {
                text_row(ui, if index == 0 { "Scalars" } else { "" }, scalars.name());
            }
            if size != DVec3::ZERO {
                text_row(ui, "Size", size.to_array().map(significant).join(" × "));
            }
        });
        Ok(())
    }

    fn transform(&mut self, ui: &mut Ui, title: &str, old: Transform) -> Option<Transform> {
        let worked_out = || {
            let (z, y, x) = old.rotation.as_dquat().normalize().to_euler(EulerRot::ZYX);
            DVec3::new(x, y, z).map(f64::to_degrees)
        };
        let mut angles =
            self.angles.filter(|&(rotation, _)| rotation == old.rotation).map_or_else(worked_out, |own| own.1);
        let (mut new, mut scale) = (old, old.scale.as_dvec3());
        let size = self.size.map(|(_, size)| size.max_element()).filter(|&size| size > 0.0).unwrap_or(1.0);
        section(ui, title, |ui| {
            vector_row(ui, "Position", &mut new.translation, size / 200.0, "");
            if vector_row(ui, "Rotation", &mut angles, 0.5, "°") {
                let [x, y, z] = angles.to_array().map(|degrees| degrees.to_radians() as f32);
                new.rotation = Quat::from_euler(EulerRot::ZYX, z, y, x);
            }
            let speed = scale.abs().max_element().max(1e-6) / 200.0;
            if vector_row(ui, "Scale", &mut scale, speed, "") {
                new.scale = scale.as_vec3();
            }
            let mut shear = old.shear.as_dvec3();
            if shear != DVec3::ZERO && vector_row(ui, "Shear", &mut shear, 0.005, "") {
                new.shear = shear.as_vec3();
            }
        });
        self.angles = Some((new.rotation, angles));
        (new != old && new.is_finite()).then_some(new)
    }
}

/// Returns whether it was edited.
fn vector_row(ui: &mut Ui, name: &str, vector: &mut DVec3, speed: f64, unit: &str) -> bool {
    row(ui, name, |ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        let size = egui::vec2((ui.available_width() - 7.0) / 3.0, ui.spacing().interact_size.y);
        let mut changed = false;
        for (axis, letter) in ["X", "Y", "Z"].into_iter().enumerate() {
            let mut value = vector[axis];
            let field = |ui: &mut Ui| number_field(ui, &mut value, speed, unit);
            if ui.add_sized(size, field).accessible_name(format!("{name} {letter}")).changed() {
                (vector[axis], changed) = (value, true);
            }
        }
        changed
    })
}

/// The node's own, and what it has from its ancestors. Values can be selected, to copy an identifier.
fn metadata(ui: &mut Ui, scene: &Scene, node: NodeId) -> Result {
    let all = Facts(scene.inherited_metadata(node)?);
    if !all.is_empty() {
        section(ui, "Metadata", |ui| {
            for (key, value) in all.texts().take(MAX_LISTED) {
                let value = egui::Label::new(widgets::one_line(&value)).selectable(true).wrap();
                row(ui, &widgets::one_line(key), |ui| ui.add(value));
            }
        });
    }
    Ok(())
}

fn morph_weights(ui: &mut Ui, scene: &Scene, node: NodeId) -> Result<Option<Edit>> {
    let meshes = scene.content(node)?.parts().iter().filter_map(|part| scene.mesh(part.mesh).ok());
    let (targets, mut weights) =
        (meshes.map(|mesh| mesh.morph_targets.len()).max(), scene.morph_weights(node)?.to_vec());
    weights.resize(weights.len().max(targets.unwrap_or(0)), 0.0);
    let mut changed = false;
    if !weights.is_empty() {
        section(ui, "Morph weights", |ui| {
            for (index, weight) in weights.iter_mut().enumerate().take(MAX_LISTED) {
                changed |= slider_row(ui, &format!("Target {index}"), weight, 0.0..=1.0).changed();
            }
        });
    }
    Ok(changed.then_some(Edit::MorphWeights(node, weights)))
}

fn light(ui: &mut Ui, content: &Content) -> Option<Content> {
    let Content::Light(old) = content else { return None };
    let (mut light, speed) = (**old, f64::from(old.intensity).max(0.1) / 100.0);
    section(ui, "Light", |ui| {
        let unit = if light.kind == LightKind::Directional { " lx" } else { " cd" };
        row(ui, "Colour", |ui| color_button(ui, &mut light.color));
        row(ui, "Intensity", |ui| {
            widgets::with_digits(&mut light.intensity, |it| {
                number_field(ui, it, speed, unit).accessible_name("Intensity")
            })
        });
        light.intensity = light.intensity.clamp(0.0, f32::MAX);
    });
    (light != **old).then(|| Node::light(light).content)
}

fn material(ui: &mut Ui, scene: &Scene, id: MaterialId) -> Result<Option<Edit>> {
    let old = scene.material(id)?;
    let mut new = old.clone();
    let title = old.name.as_ref().map_or("Material".into(), |name| format!("Material: {}", widgets::one_line(name)));
    section(ui, &title, |ui| {
        row(ui, "Colour", |ui| color_button(ui, &mut new.color));
        // Otherwise the slider would do nothing.
        if slider_row(ui, "Alpha", &mut new.color.a, 0.0..=1.0).changed() && new.alpha_mode == AlphaMode::Opaque {
            new.alpha_mode = AlphaMode::Auto;
        }
        if !old.unlit {
            slider_row(ui, "Metallic", &mut new.metallic, 0.0..=1.0);
            slider_row(ui, "Roughness", &mut new.roughness, 0.0..=1.0);
            slider_row(ui, "Transmission", &mut new.transmission, 0.0..=1.0);
            row(ui, "Emission", |ui| color_button(ui, &mut new.emissive));
        }
        row(ui, "", |ui| [ui.checkbox(&mut new.double_sided, "Two-sided"), ui.checkbox(&mut new.unlit, "Unlit")]);
        for (slot, used) in &old.textures {
            let Ok(texture) = scene.texture(used.texture) else { continue };
            text_row(ui, "Texture", format!("{slot:?}, {} × {}", texture.size[0], texture.size[1]));
        }
    });
    Ok((new != *old).then(|| Edit::Material(id, new.into())))
}
