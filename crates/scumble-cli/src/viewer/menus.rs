//! The commands, with their names and keys, and the items that offer them.

use eframe::egui::{Button, Key, KeyboardShortcut, Modifiers, Ui};

#[derive(Clone, Copy, PartialEq)]
pub enum Command {
    Open,
    Add,
    Reload,
    Save,
    SaveAs,
    Export,
    Screenshot,
    Still,
    Quit,
    Search,
    Hide,
    Isolate,
    Ghost,
    ShowAll,
    Frame,
    Undo,
    Redo,
    Duplicate,
    Delete,
    Play,
    Panels,
    Measure,
    Section,
    Walk,
}

const SHIFT_COMMAND: Modifiers = Modifiers::COMMAND.plus(Modifiers::SHIFT);

/// egui ignores an extra Shift, so a key with it comes before the same one without.
pub const COMMANDS: &[(Command, &str, Modifiers, Key)] = &[
    (Command::Add, "Add to the scene…", SHIFT_COMMAND, Key::O),
    (Command::Open, "Open…", Modifiers::COMMAND, Key::O),
    (Command::Reload, "Reload", Modifiers::NONE, Key::F5),
    (Command::SaveAs, "Save as…", SHIFT_COMMAND, Key::S),
    (Command::Save, "Save", Modifiers::COMMAND, Key::S),
    (Command::Export, "Export as GLB…", Modifiers::COMMAND, Key::E),
    (Command::Still, "Export a still…", Modifiers::SHIFT, Key::F12),
    (Command::Screenshot, "Screenshot", Modifiers::NONE, Key::F12),
    (Command::Quit, "Quit", Modifiers::COMMAND, Key::Q),
    (Command::Search, "Search the nodes", Modifiers::COMMAND, Key::F),
    (Command::ShowAll, "Show all", Modifiers::SHIFT, Key::H),
    (Command::Hide, "Hide", Modifiers::NONE, Key::H),
    (Command::Isolate, "Isolate", Modifiers::NONE, Key::I),
    (Command::Ghost, "Ghost the others", Modifiers::NONE, Key::O),
    (Command::Frame, "Frame", Modifiers::NONE, Key::F),
    (Command::Redo, "Redo", SHIFT_COMMAND, Key::Z),
    (Command::Redo, "Redo", Modifiers::COMMAND, Key::Y),
    (Command::Undo, "Undo", Modifiers::COMMAND, Key::Z),
    (Command::Duplicate, "Duplicate", Modifiers::COMMAND, Key::D),
    (Command::Delete, "Delete", Modifiers::NONE, Key::Delete),
    (Command::Play, "Play or pause", Modifiers::NONE, Key::Space),
    (Command::Panels, "Hide or show the panels", Modifiers::NONE, Key::T),
    (Command::Measure, "Measure", Modifiers::NONE, Key::M),
    (Command::Section, "Section", Modifiers::NONE, Key::C),
    (Command::Walk, "Walk", Modifiers::NONE, Key::G),
];

pub fn item(ui: &mut Ui, name: &str, key: &str) -> bool {
    ui.add(Button::new(name).shortcut_text(key)).clicked()
}

/// Adds those that are clicked to `chosen`.
pub fn offer(ui: &mut Ui, offered: &[Command], chosen: &mut Vec<Command>) {
    for &(command, name, modifiers, key) in offered.iter().flat_map(|&one| COMMANDS.iter().find(|own| own.0 == one)) {
        let key = ui.format_shortcut(&KeyboardShortcut::new(modifiers, key));
        chosen.extend(item(ui, name, &key).then_some(command));
    }
}

/// The context menu of the picture and of the tree.
pub fn offer_for_selection(ui: &mut Ui, has_selection: bool, chosen: &mut Vec<Command>) {
    ui.add_enabled_ui(has_selection, |ui| offer(ui, &[Command::Hide, Command::Isolate, Command::Ghost], chosen));
    offer(ui, &[Command::ShowAll], chosen);
    ui.separator();
    offer(ui, &[Command::Frame], chosen);
}
