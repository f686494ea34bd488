//! The panel with a slider for each joint.

use std::f64::consts::PI;

use eframe::egui::{self, Slider, SliderClamping, Ui};
use scumble::import::Imported;
use scumble::{Edit, Joint, JointKind, Robot, Scene};

use super::widgets::{one_line, section};
use crate::Result;

/// Of the robots, and of the joints of each.
const MAX_LISTED: usize = 256;

pub fn any(files: &[Imported]) -> bool {
    all(files).next().is_some()
}

fn all(files: &[Imported]) -> impl Iterator<Item = &Robot> {
    files.iter().flat_map(|file| &file.robots).filter(|robot| !robot.joints().is_empty())
}

pub fn show(ui: &mut Ui, scene: &Scene, files: &[Imported]) -> Result<Vec<Edit>> {
    let mut changes = Vec::new();
    for (index, robot) in all(files).enumerate().take(MAX_LISTED) {
        let rows = |ui: &mut Ui| {
            for joint in robot.joints().iter().take(MAX_LISTED) {
                changes.extend(slider(ui, scene, joint).map(|value| (robot, joint, value)));
            }
            if ui.button("Zero all joints").clicked() {
                changes.extend(robot.free_joints().map(|joint| (robot, joint, 0.0)));
            }
        };
        ui.push_id(index, |ui| section(ui, &one_line(robot.name()), rows));
    }
    let mut edits = Vec::new();
    for (robot, joint, value) in changes {
        let moved = robot.transforms(&joint.name, value)?.into_iter().filter(|(node, _)| scene.contains(*node));
        edits.extend(moved.map(|(node, transform)| Edit::Transform(node, transform)));
    }
    Ok(edits)
}

/// Returns the value, if it was edited. Names are long, so each has a line of its own.
fn slider(ui: &mut Ui, scene: &Scene, joint: &Joint) -> Option<f64> {
    let (reach, unit) = if joint.kind == JointKind::Prismatic { (1.0, " m") } else { (PI, " rad") };
    let ([low, high], mut value) = (joint.limits.unwrap_or([-reach, reach]), joint.value(scene).ok()?);
    let label = ui.add(egui::Label::new(egui::RichText::new(one_line(&joint.name)).weak()).truncate());
    ui.spacing_mut().slider_width = (ui.available_width() - 90.0).max(30.0);
    let text = |value: f64, _| format!("{:.3}", (value * 1e3).round() / 1e3 + 0.0);
    let before = text(value, 0..=0);
    let slider =
        Slider::new(&mut value, low..=high).clamping(SliderClamping::Edits).custom_formatter(text).suffix(unit);
    let response =
        ui.add_enabled_ui(joint.mimic.is_none(), |ui| ui.label_inputs_by(label.id, |ui| ui.add(slider))).inner;
    let response = response.on_disabled_hover_text("It mimics another joint");
    // Leaving the field takes its text for the value.
    (response.changed() && (response.dragged() || before.parse() != Ok(value))).then_some(value)
}
