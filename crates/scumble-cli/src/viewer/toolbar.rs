//! The menus and tools along the top.

use eframe::egui::{self, Key, KeyboardShortcut, Modifiers, Ui};
use scumble::glam::DVec3;
use scumble::{Diagnostic, Measure};
use scumble_egui::{Axes, Mode, Pivot, Tool};

use super::app::App;
use super::menus::{Command, item, offer, offer_for_selection};
use super::{document, help, widgets};
use crate::inputs::{Axis, Inputs};

const COLORINGS: [(Option<Diagnostic>, &str); 6] = [
    (None, "Shaded"),
    (Some(Diagnostic::DrawCalls), "Draw calls"),
    (Some(Diagnostic::Overdraw), "Overdraw"),
    (Some(Diagnostic::Depth), "Depth"),
    (Some(Diagnostic::Normals), "Normals"),
    (Some(Diagnostic::Ids), "Ids"),
];

impl App {
    pub(super) fn toolbar(&mut self, ui: &mut Ui) {
        ui.horizontal_wrapped(|ui| {
            egui::containers::menu::menu_style(ui.style_mut());
            ui.spacing_mut().button_padding = egui::vec2(7.0, 3.0);
            ui.spacing_mut().item_spacing.x = 2.0;
            ui.menu_button("File", |ui| {
                offer(ui, &[Command::Open, Command::Add, Command::Reload], &mut self.commands);
                self.import_choices(ui);
                ui.separator();
                offer(ui, &[Command::Save, Command::SaveAs, Command::Export, Command::Still], &mut self.commands);
                ui.separator();
                offer(ui, &[Command::Quit], &mut self.commands);
            });
            ui.menu_button("Edit", |ui| {
                let history = &self.editor.history;
                for (command, is_possible) in [(Command::Undo, history.can_undo()), (Command::Redo, history.can_redo())]
                {
                    ui.add_enabled_ui(is_possible, |ui| offer(ui, &[command], &mut self.commands));
                }
                ui.separator();
                offer(ui, &[Command::Duplicate, Command::Delete], &mut self.commands);
                ui.separator();
                offer_for_selection(ui, !self.editor.selection().is_empty(), &mut self.commands);
                offer(ui, &[Command::Search, Command::Panels], &mut self.commands);
                ui.checkbox(&mut self.editor.select_covered, "A box selects what is covered too");
            });
            ui.menu_button("Camera", |ui| self.camera_items(ui));
            ui.menu_button("Help", |ui| {
                ui.set_width(320.0);
                help::show(ui);
            });
            ui.separator();
            self.tools(ui);
            ui.separator();
            widgets::choice(ui, "Diagnostic view", 92.0, &mut self.viewport.view.diagnostic, &COLORINGS);
            let screenshot = ui.button("Screenshot").on_hover_text("Save a PNG in the working folder (F12)");
            self.commands.extend(screenshot.clicked().then_some(Command::Screenshot));
        });
    }

    /// The choices that take a new import.
    fn import_choices(&mut self, ui: &mut Ui) {
        let (open, Some(first)) = (&self.document.inputs, self.document.files.first()) else { return };
        let mut chosen: Option<Inputs> = None;
        ui.separator();
        ui.menu_button("Up axis", |ui| {
            for (axis, name) in
                [(None, "As imported"), (Some(Axis::X), "X"), (Some(Axis::Y), "Y"), (Some(Axis::Z), "Z")]
            {
                if ui.radio(open.up == axis, name).clicked() {
                    chosen.insert(open.clone()).up = axis;
                }
            }
        });
        let mut list = |title, names: Vec<Option<&str>>, field: fn(&mut Inputs) -> &mut Option<String>| {
            ui.menu_button(title, |ui| {
                for (index, name) in names.into_iter().enumerate() {
                    let name = name.map_or(index.to_string(), str::to_owned);
                    if ui.button(widgets::one_line(&name)).clicked() {
                        *field(chosen.insert(open.clone())) = Some(name);
                    }
                }
            });
        };
        if first.scenes.len() > 1 {
            list("Scene", first.scenes.iter().map(Option::as_deref).collect(), |inputs| &mut inputs.scene);
        }
        if !first.variants.is_empty() {
            list("Variant", first.variants.iter().map(|name| Some(&**name)).collect(), |inputs| &mut inputs.variant);
        }
        chosen.into_iter().for_each(|inputs| self.files.start_loading(inputs));
    }

    fn camera_items(&mut self, ui: &mut Ui) {
        let (viewport, selection) = (&mut self.viewport, self.editor.selection());
        if item(ui, "Frame everything", "A") {
            viewport.frame_all();
        }
        if ui.add_enabled_ui(!selection.is_empty(), |ui| item(ui, "Frame the selection", "F")).inner {
            viewport.frame_nodes(selection.iter().copied());
        }
        let is_orthographic = viewport.view.camera.projection.is_orthographic();
        if item(ui, if is_orthographic { "Perspective" } else { "Orthographic" }, "5") {
            viewport.set_orthographic(!is_orthographic);
        }
        ui.separator();
        for (names, key, side) in [
            (["Front", "Back"], Key::Num1, DVec3::Z),
            (["Right", "Left"], Key::Num3, DVec3::X),
            (["Top", "Bottom"], Key::Num7, DVec3::Y),
        ] {
            for (name, held, side) in [(names[0], Modifiers::NONE, side), (names[1], Modifiers::COMMAND, -side)] {
                let key = ui.format_shortcut(&KeyboardShortcut::new(held, key));
                if item(ui, name, &key) {
                    viewport.look_from(self.document.scene.up().of_y_up(side));
                }
            }
        }
        let cameras: Vec<_> = self.document.files.iter().flat_map(|file| &file.cameras).collect();
        if !cameras.is_empty() {
            ui.separator();
        }
        egui::ScrollArea::vertical().max_height(240.0).show(ui, |ui| {
            for (index, viewpoint) in cameras.into_iter().enumerate() {
                let name = viewpoint.name().map_or(format!("The file's camera {index}"), widgets::one_line);
                if let (true, Ok(camera)) = (ui.button(name).clicked(), viewpoint.camera(&self.document.scene)) {
                    viewport.view.camera = document::fitted(camera);
                }
            }
        });
    }

    fn tools(&mut self, ui: &mut Ui) {
        let (gizmo, mode) = (&mut self.editor.gizmo, &mut self.viewport.mode);
        for (tool, name, key) in [
            (None, "Select", "Q"),
            (Some(Tool::Move), "Move", "W"),
            (Some(Tool::Rotate), "Rotate", "E"),
            (Some(Tool::Scale), "Scale", "R"),
        ] {
            if ui.selectable_label((*mode, gizmo.tool) == (Mode::Select, tool), name).on_hover_text(key).clicked() {
                (*mode, gizmo.tool) = (Mode::Select, tool);
            }
        }
        ui.separator();
        let is_measuring = matches!(mode, Mode::Measure(_));
        for (command, is_on, name, key) in [
            (Command::Measure, is_measuring, "Measure", "M"),
            (Command::Section, *mode == Mode::Section, "Section", "C"),
            (Command::Walk, *mode == Mode::Walk, "Walk", "G"),
        ] {
            self.commands.extend(ui.selectable_label(is_on, name).on_hover_text(key).clicked().then_some(command));
        }
        ui.separator();
        if is_measuring {
            for (measure, name) in
                [(Measure::Distance, "Distance"), (Measure::Angle, "Angle"), (Measure::Diameter, "Diameter")]
            {
                ui.selectable_value(mode, Mode::Measure(measure), name);
            }
            return;
        }
        let switch = |ui: &mut Ui, on: &mut bool, name, hint| ui.toggle_value(on, name).on_hover_text(hint).changed();
        let (mut is_local, mut is_centred) = (gizmo.axes == Axes::Local, gizmo.pivot == Pivot::Center);
        if switch(ui, &mut is_local, "Local", "Use the node's own axes, not the world's (X)") {
            gizmo.axes = if is_local { Axes::Local } else { Axes::World };
        }
        if switch(
            ui,
            &mut is_centred,
            "Centre",
            "Turn and scale about the middle of the selection, not a node's origin",
        ) {
            gizmo.pivot = if is_centred { Pivot::Center } else { Pivot::Origin };
        }
        switch(ui, &mut gizmo.snap, "Snap", "Drag in whole steps (or hold Ctrl)");
        switch(ui, &mut self.editor.show_joints, "Joints", "Show skeletons; drag a joint to pose one");
    }
}
