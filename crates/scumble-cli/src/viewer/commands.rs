//! What the menus, the context menu and the keys can ask for.

use eframe::egui::{self, Ui};
use scumble::Measure;
use scumble_egui::Mode;

use super::app::{App, Tab};
use super::document::Document;
use super::files::Output;
use super::menus::{COMMANDS, Command};
use super::{cutting, showing};
use crate::Result;

impl App {
    /// Obeys this frame's keys, and what menus have asked for.
    pub(super) fn obey_all(&mut self, ui: &Ui) -> Result {
        // An edit in the middle of a drag would split it into two steps.
        if !ui.text_edit_focused()
            && ui.dragged_id().is_none()
            && self.saving.question.is_none()
            && self.still.is_none()
        {
            let is_held = |event: &egui::Event| matches!(event, egui::Event::Key { repeat: true, .. });
            let is_pressed = |modifiers, key| {
                ui.input_mut(|input| !input.events.iter().any(is_held) && input.consume_key(modifiers, key))
            };
            self.commands.extend(COMMANDS.iter().filter(|own| is_pressed(own.2, own.3)).map(|own| own.0));
        }
        std::mem::take(&mut self.commands).into_iter().try_for_each(|command| self.obey(ui, command))
    }

    fn obey(&mut self, ui: &Ui, command: Command) -> Result {
        if matches!(command, Command::Undo | Command::Redo | Command::Duplicate | Command::Delete | Command::Play) {
            self.document.explode(0.0)?;
        }
        let (Document { inputs, scene, timeline, grid, hidden, .. }, editor) = (&mut self.document, &mut self.editor);
        let (visibility, mode) = (&mut self.viewport.view.visibility, self.viewport.mode);
        let toggled = |wanted: Mode| {
            if std::mem::discriminant(&mode) == std::mem::discriminant(&wanted) { Mode::Select } else { wanted }
        };
        match command {
            Command::Open | Command::Add => self.files.ask_for_models(inputs, command == Command::Add),
            Command::Reload => self.files.reload(inputs),
            Command::Screenshot => self.save_screenshot(self.files.screenshot_name(&self.document.inputs), None),
            Command::Still => self.ask_for_still(),
            Command::Save => self.save(),
            Command::SaveAs => self.files.ask_where_to_save(inputs, Output::SceneFile),
            Command::Export => self.files.ask_where_to_save(inputs, Output::Glb),
            Command::Quit => ui.send_viewport_cmd(egui::ViewportCommand::Close),
            Command::Search => (self.tree.wants_search, self.shows_panels) = (true, true),
            Command::Hide => hidden.toggle_selection(scene, editor, visibility)?,
            Command::Isolate => showing::isolate(editor.selection(), *grid, visibility),
            Command::Ghost => showing::ghost_others(editor.selection(), *grid, visibility),
            Command::ShowAll => hidden.show_all(scene, editor, visibility)?,
            Command::Frame if editor.selection().is_empty() => self.viewport.frame_all(),
            Command::Frame => self.viewport.frame_nodes(editor.selection().iter().copied()),
            Command::Undo => _ = editor.history.undo(scene),
            Command::Redo => _ = editor.history.redo(scene),
            Command::Duplicate => editor.duplicate_selection(scene)?,
            Command::Delete => editor.remove_selection(scene)?,
            Command::Play => timeline.toggle(),
            Command::Panels => self.shows_panels = !self.shows_panels,
            Command::Measure => {
                (self.viewport.mode, self.tab) = (toggled(Mode::Measure(Measure::Distance)), Tab::Review)
            }
            Command::Walk => self.viewport.mode = toggled(Mode::Walk),
            Command::Section => {
                (self.viewport.mode, self.tab) = (toggled(Mode::Section), Tab::Review);
                let view = &mut self.viewport.view;
                if self.viewport.mode == Mode::Section && view.sections.is_empty() {
                    view.sections = cutting::Cut::Plane.through(scene, view);
                }
            }
        }
        ui.request_repaint();
        Ok(())
    }
}
