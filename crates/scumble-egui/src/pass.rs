//! One frame of a viewport, while it is under way.

use egui::{Response, Ui};
use egui_wgpu::RenderState;

use crate::event::Event;
use crate::gesture::Gesture;
use crate::keys::Shortcuts;
use crate::picking::Answer;

pub(crate) struct Pass<'a> {
    pub ui: &'a Ui,
    pub gpu: &'a RenderState,
    pub response: Response,
    pub gesture: Option<Gesture>,
    pub shortcuts: Shortcuts,
    pub events: Vec<Event>,
    /// Clicks, snaps and boxes that the GPU has answered.
    pub answers: Vec<Answer>,
}
