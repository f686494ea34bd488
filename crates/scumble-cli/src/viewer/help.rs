//! The controls that no menu shows.

use eframe::egui::{Label, Ui};

use super::widgets::row;

const HELP: [(&str, &str); 11] = [
    ("Orbit", "Drag"),
    ("Pan", "Right, middle or Alt drag"),
    ("Zoom", "Wheel or pinch"),
    ("Select", "Click; Shift-click adds"),
    ("Box select", "Shift-drag adds, Ctrl-drag removes"),
    ("Hide, isolate", "Right-click, or H and I; Shift+H shows all"),
    ("Frame", "Double-click, or F; A for all"),
    ("Snap", "Hold Ctrl in a drag"),
    ("Cancel a drag", "Esc"),
    ("Open files", "Drop them; with Shift, add them"),
    ("Animate", "Space"),
];

pub fn show(ui: &mut Ui) {
    HELP.into_iter().for_each(|(aim, way)| _ = row(ui, aim, |ui| ui.add(Label::new(way).wrap())));
}
