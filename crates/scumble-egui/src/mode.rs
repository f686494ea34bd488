//! What the pointer is for.

use scumble::Measure;

/// What a viewport's pointer does besides moving the camera. Esc goes back to the default.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Mode {
    /// It hovers and clicks and, with an [`Editor`](crate::Editor), selects and drags the gizmo.
    #[default]
    Select,
    /// It snaps, and its clicks add a [dimension](scumble::Guides::dimensions) to the view. Backspace takes the last back.
    Measure(Measure),
    /// It drags the view's sections by their arrows, and turns the last of those by its rings.
    Section,
    /// It turns the head, and a click goes to a place. W, A, S and D or the arrows walk, Q and E sink and rise, and Shift hurries.
    Walk,
}
