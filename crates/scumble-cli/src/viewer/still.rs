//! Screenshots, and the question that comes before one of a chosen size.

use std::path::PathBuf;

use eframe::egui::{self, Context, DragValue, Id, Modal};
use scumble::View;

use super::app::App;
use super::files::{Output, Still};
use super::widgets::{choice_row, row};

const MOST_PIXELS_TO_A_SIDE: u32 = 32_768;

impl Still {
    /// It shows at least what the view does.
    fn of(self, mut view: View) -> View {
        let growth = (self.size[0] as f32 / view.size[0] as f32).min(self.size[1] as f32 / view.size[1] as f32);
        view.camera = super::document::shaped(&view);
        view.scale_factor *= if self.is_scaled { growth } else { 1.0 };
        view.size = self.size;
        view.quality(self.quality)
    }
}

impl App {
    pub(super) fn ask_for_still(&mut self) {
        let view = &self.viewport.view;
        self.still = Some(Still {
            size: view.size.map(|side| 2 * side),
            is_scaled: true,
            quality: view.quality.max(self.viewport.resting_quality),
        });
    }

    /// With `None`, it is the picture in the window.
    pub(super) fn save_screenshot(&mut self, path: PathBuf, still: Option<Still>) {
        let (scene, view) = self.own_picture();
        let view = still.into_iter().fold(view, |view, still| still.of(view));
        self.files.save_screenshot(scene, view, path);
    }

    pub(super) fn show_still_question(&mut self, context: &Context) {
        let Some(mut still) = self.still.take() else { return };
        let shape = f64::from(self.viewport.view.size[1]) / f64::from(self.viewport.view.size[0]);
        let modal = Modal::new(Id::unique("still")).show(context, |ui| {
            ui.set_width(300.0);
            ui.heading("Export a still");
            let mut field = |name, side: &mut u32| {
                row(ui, name, |ui| {
                    ui.add(DragValue::new(side).range(1..=MOST_PIXELS_TO_A_SIDE).suffix(" px"))
                        .accessible_name(name)
                        .changed()
                })
            };
            if field("Width", &mut still.size[0]) {
                still.size[1] = (f64::from(still.size[0]) * shape).round() as u32;
            }
            field("Height", &mut still.size[1]);
            let qualities = [(1, "Draft"), (16, "Good"), (64, "Fine"), (still.quality, "As the view has it")];
            choice_row(
                ui,
                "Quality",
                &mut still.quality,
                &qualities[..3 + usize::from(![1, 16, 64].contains(&qualities[3].0))],
            );
            ui.checkbox(&mut still.is_scaled, "Lines and text grow with it");
            ui.add_space(8.0);
            let buttons = |ui: &mut egui::Ui| {
                ["Save in the working folder", "Save as…", "Cancel"].map(|it| ui.button(it).clicked())
            };
            ui.horizontal(buttons).inner
        });
        match modal.inner {
            [true, ..] => self.save_screenshot(self.files.screenshot_name(&self.document.inputs), Some(still)),
            [_, true, _] => self.files.ask_where_to_save(&self.document.inputs, Output::Still(still)),
            [.., cancels] if cancels || modal.should_close() => {}
            _ => self.still = Some(still),
        }
    }
}
