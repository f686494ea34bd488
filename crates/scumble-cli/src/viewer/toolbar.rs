//! The menus and tools along the top, and the keys that do the same.

use eframe::egui::{self, Button, Key, KeyboardShortcut, Modifiers, Ui};
use scumble::glam::DVec3;
use scumble::{Diagnostic, Edit, Ghost, NodeSet};
use scumble_egui::{Axes, Pivot, Tool};

use super::app::App;
use super::files::Output;
use super::{document, help, widgets};
use crate::Result;
use crate::inputs::{Axis, Inputs};

#[derive(Clone, Copy, PartialEq)]
enum Command {
    Open,
    Add,
    Reload,
    Save,
    SaveAs,
    Export,
    Screenshot,
    ScreenshotAs,
    Quit,
    Search,
    Hide,
    Isolate,
    Ghost,
    Duplicate,
    Delete,
    Play,
    Panels,
}

const SHIFT_COMMAND: Modifiers = Modifiers::COMMAND.plus(Modifiers::SHIFT);

/// egui ignores an extra Shift, so a key with it comes before the same one without.
const COMMANDS: [(Command, &str, Modifiers, Key); 17] = [
    (Command::Add, "Add to the scene…", SHIFT_COMMAND, Key::O),
    (Command::Open, "Open…", Modifiers::COMMAND, Key::O),
    (Command::Reload, "Reload", Modifiers::NONE, Key::F5),
    (Command::SaveAs, "Save as…", SHIFT_COMMAND, Key::S),
    (Command::Save, "Save", Modifiers::COMMAND, Key::S),
    (Command::Export, "Export as GLB…", Modifiers::COMMAND, Key::E),
    (Command::ScreenshotAs, "Save a screenshot as…", Modifiers::SHIFT, Key::F12),
    (Command::Screenshot, "Screenshot", Modifiers::NONE, Key::F12),
    (Command::Quit, "Quit", Modifiers::COMMAND, Key::Q),
    (Command::Search, "Search the nodes", Modifiers::COMMAND, Key::F),
    (Command::Hide, "Hide or show the selection", Modifiers::NONE, Key::H),
    (Command::Isolate, "Show only the selection, or all again", Modifiers::NONE, Key::I),
    (Command::Ghost, "Ghost all but the selection, or none", Modifiers::NONE, Key::O),
    (Command::Duplicate, "Duplicate the selection", Modifiers::COMMAND, Key::D),
    (Command::Delete, "Delete the selection", Modifiers::NONE, Key::Delete),
    (Command::Play, "Play or pause", Modifiers::NONE, Key::Space),
    (Command::Panels, "Hide or show the panels", Modifiers::NONE, Key::T),
];

const COLORINGS: [(Option<Diagnostic>, &str); 6] = [
    (None, "Shaded"),
    (Some(Diagnostic::DrawCalls), "Draw calls"),
    (Some(Diagnostic::Overdraw), "Overdraw"),
    (Some(Diagnostic::Depth), "Depth"),
    (Some(Diagnostic::Normals), "Normals"),
    (Some(Diagnostic::Ids), "Ids"),
];

fn item(ui: &mut Ui, name: &str, key: &str) -> bool {
    ui.add(Button::new(name).shortcut_text(key)).clicked()
}

impl App {
    pub(super) fn toolbar(&mut self, ui: &mut Ui) -> Result {
        let mut commands = Vec::new();
        // An edit in the middle of a drag would split it into two steps.
        if !ui.text_edit_focused() && ui.dragged_id().is_none() && self.saving.question.is_none() {
            let is_held = |event: &egui::Event| matches!(event, egui::Event::Key { repeat: true, .. });
            let is_pressed = |modifiers, key| {
                ui.input_mut(|input| !input.events.iter().any(is_held) && input.consume_key(modifiers, key))
            };
            commands.extend(COMMANDS.iter().filter(|own| is_pressed(own.2, own.3)).map(|own| own.0));
        }
        let mut offer = |ui: &mut Ui, offered: &[Command]| {
            for &(command, name, modifiers, key) in
                offered.iter().flat_map(|&one| COMMANDS.iter().find(|own| own.0 == one))
            {
                let key = ui.format_shortcut(&KeyboardShortcut::new(modifiers, key));
                commands.extend(item(ui, name, &key).then_some(command));
            }
        };
        let mut takes_screenshot = false;
        ui.horizontal_wrapped(|ui| {
            egui::containers::menu::menu_style(ui.style_mut());
            ui.spacing_mut().button_padding = egui::vec2(7.0, 3.0);
            ui.spacing_mut().item_spacing.x = 2.0;
            ui.menu_button("File", |ui| {
                offer(ui, &[Command::Open, Command::Add, Command::Reload]);
                self.import_choices(ui);
                ui.separator();
                offer(ui, &[Command::Save, Command::SaveAs, Command::Export, Command::ScreenshotAs]);
                ui.separator();
                offer(ui, &[Command::Quit]);
            });
            ui.menu_button("Edit", |ui| {
                self.undo_items(ui);
                ui.separator();
                offer(ui, &[Command::Duplicate, Command::Delete]);
                ui.separator();
                offer(ui, &[Command::Search, Command::Hide, Command::Isolate, Command::Ghost, Command::Panels]);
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
            takes_screenshot =
                ui.button("Screenshot").on_hover_text("Save a PNG in the working folder (F12)").clicked();
        });
        commands.extend(takes_screenshot.then_some(Command::Screenshot));
        commands.into_iter().try_for_each(|command| self.obey(ui, command))
    }

    fn obey(&mut self, ui: &Ui, command: Command) -> Result {
        let document::Document { inputs, scene, timeline, grid, .. } = &mut self.document;
        let (selection, visibility) = (self.editor.selection().to_vec(), &mut self.viewport.view.visibility);
        let with_grid =
            Some(selection.iter().copied().chain([*grid]).collect::<NodeSet>()).filter(|nodes| nodes.len() > 1);
        match command {
            Command::Open | Command::Add => self.files.ask_for_models(inputs, command == Command::Add),
            Command::Reload => self.files.reload(inputs),
            Command::Screenshot => self.save_screenshot(self.files.screenshot_name(&self.document.inputs)),
            Command::ScreenshotAs => self.files.ask_where_to_save(inputs, Output::Screenshot),
            Command::Save => self.save(),
            Command::SaveAs => self.files.ask_where_to_save(inputs, Output::SceneFile),
            Command::Export => self.files.ask_where_to_save(inputs, Output::Glb),
            Command::Quit => ui.send_viewport_cmd(egui::ViewportCommand::Close),
            Command::Search => (self.tree.wants_search, self.shows_panels) = (true, true),
            Command::Hide => {
                let shows = !selection.iter().any(|&node| scene.properties(node).is_ok_and(|own| own.visible));
                self.editor.history.apply(scene, selection.into_iter().map(|node| Edit::Visible(node, shows)))?;
            }
            Command::Isolate => {
                visibility.isolated = with_grid.filter(|nodes| visibility.isolated.as_ref() != Some(nodes))
            }
            Command::Ghost => {
                let ghost = with_grid.map(|nodes| Ghost::all_but(nodes.iter().copied()));
                visibility.ghost = ghost.filter(|ghost| visibility.ghost.as_ref() != Some(ghost));
            }
            Command::Duplicate => self.editor.duplicate_selection(scene)?,
            Command::Delete => self.editor.remove_selection(scene)?,
            Command::Play => timeline.toggle(),
            Command::Panels => self.shows_panels = !self.shows_panels,
        }
        Ok(())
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

    fn undo_items(&mut self, ui: &mut Ui) {
        let (history, scene) = (&mut self.editor.history, &mut self.document.scene);
        let [undo, redo] =
            [Modifiers::COMMAND, SHIFT_COMMAND].map(|held| ui.format_shortcut(&KeyboardShortcut::new(held, Key::Z)));
        if ui.add_enabled_ui(history.can_undo(), |ui| item(ui, "Undo", &undo)).inner {
            history.undo(scene);
        }
        if ui.add_enabled_ui(history.can_redo(), |ui| item(ui, "Redo", &redo)).inner {
            history.redo(scene);
        }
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
        let gizmo = &mut self.editor.gizmo;
        for (tool, name, key) in [
            (None, "Select", "Q"),
            (Some(Tool::Move), "Move", "W"),
            (Some(Tool::Rotate), "Rotate", "E"),
            (Some(Tool::Scale), "Scale", "R"),
        ] {
            ui.selectable_value(&mut gizmo.tool, tool, name).on_hover_text(key);
        }
        ui.separator();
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
