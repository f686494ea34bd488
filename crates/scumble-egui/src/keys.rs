//! Keyboard shortcuts.

use egui::{Context, InputState, Key, Modifiers, Response};
use scumble::glam::DVec3;

use crate::gizmo::Tool;

/// When a viewport takes its keyboard shortcuts. It never does while text is being edited or a menu is open.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Shortcuts {
    /// Never: the host binds keys of its own.
    Off,
    /// While the pointer is over it, or dragging in it.
    #[default]
    WhenHovered,
    /// Wherever the pointer is, which suits a program with one viewport.
    Always,
}

#[derive(Debug, Clone, Copy)]
pub(crate) enum CameraKey {
    FrameAll,
    FrameSelection,
    LookFrom(DVec3),
    SwitchProjection,
}

#[derive(Debug, Clone, Copy)]
pub(crate) enum EditorKey {
    Tool(Option<Tool>),
    SwitchAxes,
    Deselect,
    Undo,
    Redo,
}

type Binding<T> = (Modifiers, Key, T);

pub(crate) const CAMERA: &[Binding<CameraKey>] = &[
    (Modifiers::NONE, Key::A, CameraKey::FrameAll),
    (Modifiers::NONE, Key::Home, CameraKey::FrameAll),
    (Modifiers::NONE, Key::F, CameraKey::FrameSelection),
    (Modifiers::NONE, Key::Num1, CameraKey::LookFrom(DVec3::Z)),
    (Modifiers::NONE, Key::Num3, CameraKey::LookFrom(DVec3::X)),
    (Modifiers::NONE, Key::Num7, CameraKey::LookFrom(DVec3::Y)),
    (Modifiers::COMMAND, Key::Num1, CameraKey::LookFrom(DVec3::NEG_Z)),
    (Modifiers::COMMAND, Key::Num3, CameraKey::LookFrom(DVec3::NEG_X)),
    (Modifiers::COMMAND, Key::Num7, CameraKey::LookFrom(DVec3::NEG_Y)),
    (Modifiers::NONE, Key::Num5, CameraKey::SwitchProjection),
];

/// egui ignores an extra Shift, so a binding with it comes before the same one without.
pub(crate) const EDITOR: &[Binding<EditorKey>] = &[
    (Modifiers::NONE, Key::Q, EditorKey::Tool(None)),
    (Modifiers::NONE, Key::W, EditorKey::Tool(Some(Tool::Move))),
    (Modifiers::NONE, Key::E, EditorKey::Tool(Some(Tool::Rotate))),
    (Modifiers::NONE, Key::R, EditorKey::Tool(Some(Tool::Scale))),
    (Modifiers::NONE, Key::X, EditorKey::SwitchAxes),
    (Modifiers::NONE, Key::Escape, EditorKey::Deselect),
    (Modifiers::COMMAND.plus(Modifiers::SHIFT), Key::Z, EditorKey::Redo),
    (Modifiers::COMMAND, Key::Y, EditorKey::Redo),
    (Modifiers::COMMAND, Key::Z, EditorKey::Undo),
];

impl Shortcuts {
    /// These, or none while another widget has the keyboard. `was_busy` remembers that for a frame, as egui ends an edit
    /// or closes a menu before the viewport sees the Escape that did it.
    pub(crate) fn unless_busy(self, context: &Context, was_busy: &mut bool) -> Self {
        let is_busy = context.text_edit_focused() || context.any_popup_open();
        let is_leaving = std::mem::replace(was_busy, is_busy) && context.input(|input| input.key_pressed(Key::Escape));
        if is_busy || is_leaving { Self::Off } else { self }
    }

    pub(crate) fn listen(self, response: &Response) -> bool {
        let listens = match self {
            Self::Off => false,
            Self::WhenHovered => response.contains_pointer() || response.is_pointer_button_down_on(),
            Self::Always => true,
        };
        listens && response.enabled()
    }

    /// Takes this frame's presses of some bindings out of egui's input, in the order that they came in.
    pub(crate) fn take<T: Copy>(self, response: &Response, bindings: &[Binding<T>]) -> Vec<T> {
        if !self.listen(response) {
            return Vec::new();
        }
        let bound = |event: &egui::Event| {
            let egui::Event::Key { key, modifiers, pressed: true, .. } = *event else { return None };
            let binding = bindings.iter().find(|binding| binding.1 == key && modifiers.matches_logically(binding.0));
            binding.map(|binding| binding.2)
        };
        response.ctx.input_mut(|InputState { events, .. }| {
            events.extract_if(.., |event| bound(event).is_some()).filter_map(|event| bound(&event)).collect()
        })
    }
}
