//! What a viewport tells its host.

use egui::{Modifiers, PointerButton};
use scumble::{Dimension, Hit, NodeId};

/// What came of showing a [`Viewport`](crate::Viewport) for one frame.
#[derive(Debug)]
#[non_exhaustive]
pub struct ViewportResponse {
    /// egui's own response for the viewport's rectangle.
    pub response: egui::Response,
    /// What happened, in order.
    pub events: Vec<Event>,
    /// Whether the scene was drawn again. If not, the last picture still held, and may have been refined.
    pub redrawn: bool,
}

/// Something that happened in a viewport. Picks are answered by the GPU, so their events come a frame or two after the
/// input that caused them.
#[derive(Debug)]
#[non_exhaustive]
pub enum Event {
    /// Another node or instance is under the pointer, or none is.
    Hovered(Option<Hit>),
    /// The scene or its background was clicked or tapped. A click on the gizmo or on a joint is not reported.
    Clicked(Click),
    /// The viewport moved the camera.
    CameraMoved,
    /// The user changed the [selection](crate::Editor::selection).
    SelectionChanged,
    /// A drag of the gizmo or of a joint moved nodes in this frame.
    #[non_exhaustive]
    Transforming {
        /// Those whose own transforms changed. They may be other than the selection: a joint's parent, or a skin's joints.
        nodes: Vec<NodeId>,
    },
    /// That drag has ended.
    #[non_exhaustive]
    Transformed {
        /// Those that it moved.
        nodes: Vec<NodeId>,
        /// Whether they are back where they began. If not, the drag is a step in the [history](crate::Editor::history).
        cancelled: bool,
    },
    /// Clicks have made a dimension, which is now the view's last.
    Measured(Dimension),
    /// A drag has changed the view's section with this index.
    SectionMoved(usize),
    /// A shortcut undid a step.
    Undone,
    /// A shortcut redid a step.
    Redone,
    /// The scene could not be drawn or picked. The viewport shows the message until it can be drawn again.
    Failed(scumble::Error),
}

/// A click or a tap.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Click {
    /// What was under the pointer.
    pub hit: Option<Hit>,
    /// Which button.
    pub button: PointerButton,
    /// The keys that were held.
    pub modifiers: Modifiers,
    /// Whether it is the second of a double click.
    pub double: bool,
}
