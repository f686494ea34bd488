//! The panel for a design review: styles, cuts, measurements and saved views.

use eframe::egui::{self, TextEdit, Ui};
use scumble::{Dimension, Drawing, DrawingStyle, HiddenEdges, SavedView, Unit, View};
use scumble_egui::{Mode, Viewport};

use super::cutting;
use super::document::{self, Document};
use super::widgets::{choice_row, number_slider, one_line, row, section};
use crate::Result;

const UNITS: [&str; 7] = ["µm", "mm", "cm", "m", "km", "in", "ft"];

pub fn show(ui: &mut Ui, document: &mut Document, viewport: &mut Viewport) -> Result {
    let mut amount = document.explosion_amount();
    section(ui, "Drawing", |ui| {
        style(ui, &mut viewport.view);
        row(ui, "Explode", |ui| number_slider(ui, &mut amount, 0.0..=2.0));
    });
    section(ui, "Sections", |ui| {
        if cutting::show(ui, &document.scene, &mut viewport.view) {
            viewport.mode = Mode::Section;
        }
    });
    section(ui, "Measurements", |ui| measurements(ui, &mut viewport.view));
    section(ui, "Saved views", |ui| saved_views(ui, &mut document.saved_views, &mut viewport.view));
    document.explode(amount.clamp(0.0, 100.0))
}

fn style(ui: &mut Ui, view: &mut View) {
    use DrawingStyle::{HiddenLine, Shaded, XRay};
    let styles =
        [(None, "Plain"), (Some(Shaded), "With edges"), (Some(HiddenLine), "Hidden line"), (Some(XRay), "X-ray")];
    let mut style = view.drawing.map(|drawing| drawing.style);
    choice_row(ui, "Style", &mut style, &styles);
    if style != view.drawing.map(|drawing| drawing.style) {
        view.drawing = style.map(Drawing::new);
    }
    let Some(drawing) = &mut view.drawing else { return };
    ui.horizontal_wrapped(|ui| {
        let mut is_dashed = drawing.hidden_edges == HiddenEdges::Dashed;
        if ui.checkbox(&mut is_dashed, "Hidden edges").changed() {
            drawing.hidden_edges = if is_dashed { HiddenEdges::Dashed } else { HiddenEdges::Gone };
        }
        ui.checkbox(&mut drawing.silhouettes, "Silhouettes");
        ui.checkbox(&mut drawing.hatching, "Hatching");
    });
}

fn measurements(ui: &mut Ui, view: &mut View) {
    let guides = &mut view.guides;
    let old = guides.unit.as_ref().map(|unit| unit.name.clone());
    let others = UNITS.into_iter().chain(old.as_deref().filter(|name| !UNITS.contains(name)));
    let (choices, mut name) =
        (Vec::from_iter([(None, "None")].into_iter().chain(others.map(|it| (Some(it), it)))), old.as_deref());
    choice_row(ui, "Unit", &mut name, &choices);
    if name != old.as_deref() {
        guides.unit = name.map(|name| Unit::in_place_of(guides.unit.as_ref(), name));
    }
    if guides.dimensions.is_empty() {
        ui.weak("Press M, and click on the model.");
    }
    guides.dimensions.retain(|dimension| {
        let kind = match dimension {
            Dimension::Angle(_) => "Angle",
            Dimension::Diameter(_) => "Diameter",
            _ => "Distance",
        };
        let text = dimension.text(guides.unit.as_ref());
        !row(ui, kind, |ui| {
            ui.add(egui::Label::new(&text).selectable(true));
            ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| remove_button(ui, &text)).inner
        })
    });
}

fn remove_button(ui: &mut Ui, what: &str) -> bool {
    ui.small_button("×").accessible_name(format!("Remove {what}")).on_hover_text("Remove").clicked()
}

fn capture(name: &str, view: &View) -> SavedView {
    let mut saved = SavedView::new(name, view);
    saved.camera = document::shaped(view);
    saved
}

fn saved_views(ui: &mut Ui, all: &mut Vec<SavedView>, view: &mut View) {
    let mut number = 0;
    all.retain_mut(|saved| {
        number += 1;
        let line = ui.horizontal(|ui| {
            let name = one_line(&saved.name);
            if ui.button("Go").accessible_name(format!("Go to {name}")).clicked() {
                *view = view.clone().restore(saved);
            }
            let rest = ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
                let removes = remove_button(ui, &name);
                if ui.small_button("Update").on_hover_text("Replace it with what is shown now").clicked() {
                    *saved = capture(&saved.name, view);
                }
                let field = TextEdit::singleline(&mut saved.name).desired_width(f32::INFINITY);
                ui.add(field.id_salt(number)).accessible_name(format!("Name of view {number}"));
                removes
            });
            rest.inner
        });
        !line.inner
    });
    if ui.button("Save this view").on_hover_text("With its sections, style, hidden parts and measurements").clicked() {
        let name =
            (1..).map(|number| format!("View {number}")).find(|name| all.iter().all(|saved| saved.name != *name));
        all.push(capture(&name.unwrap_or_default(), view));
    }
}
