//! What the viewer says: the bar along the bottom, and notes over the picture.

use std::path::Path;
use std::time::Duration;

use eframe::egui::{self, Align, Align2, Color32, Layout, Rect, RichText, Ui, UiBuilder, vec2};
use scumble::internal::Escaped;
use scumble::{Diagnostic, Measure};
use scumble_egui::Mode;

use super::app::App;
use super::outline;
use super::widgets::{bytes, counted, one_line};
use crate::terminal::significant;

/// How often the progress of a load is looked at.
const PROGRESS_INTERVAL: Duration = Duration::from_millis(150);
/// How many folders are offered at once. The next ones follow as those are allowed.
const MAX_OFFERS: usize = 4;

impl App {
    pub(super) fn status_bar(&mut self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                let (stats, nodes) = (self.document.own_stats(self.viewport.stats()), self.document.scene.len() - 1);
                ui.weak(format!("{}   {}", counted(nodes, "node"), counted(stats.draws, "draw")));
                self.warnings(ui);
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| self.activity(ui));
            });
        });
    }

    fn warnings(&self, ui: &mut Ui) {
        let warnings = &self.document.warnings;
        if warnings.is_empty() {
            return;
        }
        let title = counted(warnings.len(), "warning");
        ui.menu_button(RichText::new(title).color(ui.visuals().warn_fg_color), |ui| {
            ui.set_width(420.0);
            egui::ScrollArea::vertical().max_height(300.0).show(ui, |ui| {
                warnings.iter().take(200).for_each(|warning| _ = ui.add(egui::Label::new(warning).wrap()));
            });
        });
    }

    fn activity(&mut self, ui: &mut Ui) {
        let text = if let Some(load) = &self.files.load {
            ui.request_repaint_after(PROGRESS_INTERVAL);
            let file = load.progress.files().pop().unwrap_or_default();
            let name = file.file_name().unwrap_or_default().to_string_lossy();
            let text = format!("Loading {name}: {} so far", bytes(load.progress.bytes()));
            if ui.small_button("Cancel").clicked() {
                self.files.cancel_loading();
            }
            text
        } else if let Some(label) = self.files.tasks.iter().find_map(|(label, _)| *label) {
            format!("{label}…")
        } else if self.document.levels.are_being_built() {
            "Building levels of detail…".into()
        } else if let Some(snap) = self.viewport.snapped() {
            let unit = self.viewport.view.guides.unit.as_ref().map_or(1.0, |unit| unit.length);
            let position = snap.position.to_array().map(|it| format!("{:.3}", it / unit)).join(", ");
            format!("{}   at {position}", outline::label(&self.document.scene, snap.node))
        } else if let Some(hit) = self.viewport.hovered().filter(|_| self.viewport.mode == Mode::Select) {
            let instance = hit.instance.map(|index| format!(", instance {index}")).unwrap_or_default();
            let position = hit.position.to_array().map(significant).join(", ");
            let scalars = hit.primitive.and_then(|point| self.document.scene.point_scalars(hit.node, point).ok());
            let scalars =
                scalars.into_iter().flatten().map(|(name, value)| format!("   {name} {}", significant(value)));
            let mut scalars = String::from_iter(scalars);
            scalars.extend(
                hit.value(&self.document.scene)
                    .filter(|_| scalars.is_empty())
                    .map(|it| format!("   value {}", significant(it))),
            );
            format!("{}{instance}   at {position}{scalars}", outline::label(&self.document.scene, hit.node))
        } else {
            self.files.notice.clone().unwrap_or_else(|| hint(self.viewport.mode).into())
        };
        ui.add(egui::Label::new(one_line(&text)).truncate());
    }

    /// Shows what goes over the picture, which lies in `area`.
    pub(super) fn notes(&mut self, ui: &mut Ui, area: Rect) {
        let (painter, color) = (ui.painter_at(area), ui.visuals().strong_text_color());
        let say =
            |text| painter.text(area.center(), Align2::CENTER_CENTER, text, egui::FontId::proportional(18.0), color);
        if ui.input(|input| !input.raw.hovered_files.is_empty()) {
            painter.rect_filled(area, 0.0, Color32::from_black_alpha(150));
            say("Drop to open");
        } else if self.document.files.is_empty() {
            say(if self.files.load.is_some() { "Loading…" } else { "Drop a model here, or choose File › Open" });
        }
        let over = |ui: &mut Ui, layout| ui.new_child(UiBuilder::new().max_rect(area.shrink(10.0)).layout(layout));
        if self.viewport.view.diagnostic == Some(Diagnostic::Overdraw) {
            legend(&mut over(ui, Layout::left_to_right(Align::Max)));
        }
        let mut stack = over(ui, Layout::top_down(Align::Min));
        let width = (area.width() - 130.0).max(100.0);
        self.error_note(&mut stack, width);
        self.outside_note(&mut stack, width);
    }

    fn error_note(&mut self, ui: &mut Ui, width: f32) {
        let Some(message) = self.files.error.clone() else { return };
        note(ui, Color32::from_rgb(72, 26, 30), width, &message, |ui| {
            if let Some(folder) = self.files.outside.clone()
                && allow_button(ui, &folder)
            {
                self.files.retry_with(folder);
            }
            if ui.button("Dismiss").clicked() {
                self.files.dismiss_error();
            }
        });
    }

    /// Offers the folders of the textures and materials that were left out.
    fn outside_note(&mut self, ui: &mut Ui, width: f32) {
        if self.document.outside.is_empty() || self.files.error.is_some() || self.files.load.is_some() {
            return;
        }
        let message = "Some files were left out, because they lie outside the model's folder.";
        note(ui, Color32::from_rgb(74, 58, 20), width, message, |ui| {
            for folder in self.document.outside.iter().take(MAX_OFFERS) {
                if allow_button(ui, folder) {
                    self.files.load_allowing(self.document.inputs.clone(), folder.clone());
                }
            }
            if ui.button("Dismiss").clicked() {
                self.document.outside.clear();
            }
        });
    }
}

fn hint(mode: Mode) -> &'static str {
    match mode {
        Mode::Measure(Measure::Angle) => "Click one arm, the corner, and the other arm. Backspace takes back, Esc ends",
        Mode::Measure(Measure::Diameter) => "Click the rim of a bore, or three points. Backspace takes back, Esc ends",
        Mode::Measure(_) => "Click two points. Backspace takes back, Esc ends",
        Mode::Section => "Drag an arrow to move its plane, or a ring to tilt it. Esc ends",
        Mode::Walk => "W, A, S and D walk, Q and E sink and rise; drag to look, click to go there. Esc ends",
        _ => "Drag to orbit, right-drag to pan, scroll to zoom",
    }
}

/// A box with a message, and buttons below it.
fn note(ui: &mut Ui, color: Color32, width: f32, message: &str, buttons: impl FnOnce(&mut Ui)) {
    egui::Frame::popup(ui.style()).fill(color).inner_margin(10.0).show(ui, |ui| {
        ui.set_max_width(width);
        ui.label(RichText::new(message.chars().take(2000).collect::<String>()).color(Color32::WHITE));
        buttons(ui);
    });
}

/// Whether the user has allowed the folder. The button names it, as a file chose it.
fn allow_button(ui: &mut Ui, folder: &Path) -> bool {
    let label: String = format!("Allow {}", Escaped(&folder.to_string_lossy())).chars().take(500).collect();
    ui.add(egui::Button::new(label).wrap()).on_hover_text("Load again, and read files in this folder too").clicked()
}

fn legend(ui: &mut Ui) {
    for (color, name) in Diagnostic::OVERDRAW_COLORS.into_iter().zip(["1", "2", "4", "8", "16", "32+"]) {
        let (rect, _) = ui.allocate_exact_size(vec2(30.0, 18.0), egui::Sense::hover());
        let fill = egui::Rgba::from_rgb(color.r, color.g, color.b);
        let ink = if fill.intensity() > 0.35 { Color32::BLACK } else { Color32::WHITE };
        ui.painter().rect_filled(rect.expand2(vec2(4.0, 0.0)), 0.0, fill);
        ui.painter().text(rect.center(), Align2::CENTER_CENTER, name, egui::FontId::proportional(12.0), ink);
    }
    ui.add_space(4.0);
    ui.label("surfaces");
}
