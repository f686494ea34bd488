//! One press of the pointer, from its start to its end.
//!
//! egui tells a click from a drag by time as well as by distance, so a slow frame can make a click into neither. Here
//! only distance counts.

use egui::{Modifiers, PointerButton, Pos2, Response, Vec2};

/// How far, in points, a click may wander.
const CLICK_DISTANCE: f32 = 4.0;

#[derive(Debug, Clone, Copy)]
pub(crate) struct Gesture {
    pub button: PointerButton,
    /// As at its start.
    pub modifiers: Modifiers,
    pub from: Pos2,
    pub at: Pos2,
    /// The way that it went in this frame. The frame in which it becomes a drag has all of the way so far.
    pub step: Vec2,
    pub is_drag: bool,
    /// Whether a second finger has joined it at any time.
    pub is_pinch: bool,
    pub began: bool,
    pub ended: bool,
}

impl Gesture {
    /// The gesture of this frame, given that of the last.
    pub fn track(last: Option<Self>, response: &Response) -> Option<Self> {
        let mut gesture = match last.filter(|last| !last.ended) {
            Some(last) => Self { began: false, ..last },
            None => Self::begin(response)?,
        };
        let (at, is_pinch) = response.ctx.input(|input| (input.pointer.interact_pos(), input.multi_touch().is_some()));
        let before = if gesture.is_drag { gesture.at } else { gesture.from };
        let at = at.map_or(gesture.at, |at| in_layer(response, at));
        gesture.is_pinch |= is_pinch;
        gesture.is_drag |= is_pinch || at.distance(gesture.from) > CLICK_DISTANCE;
        gesture.step = if gesture.is_drag { at - before } else { Vec2::ZERO };
        // Not the response's own idea of it, which a finger that rests for a while ends.
        let is_down = response.ctx.input(|input| input.pointer.button_down(gesture.button));
        Some(Self { at, ended: !is_down, ..gesture })
    }

    fn begin(response: &Response) -> Option<Self> {
        use PointerButton::{Middle, Primary, Secondary};
        if !(response.is_pointer_button_down_on()
            || [Primary, Secondary, Middle].iter().any(|&b| response.clicked_by(b)))
        {
            return None;
        }
        // The press itself has the keys and the place of its moment, which the end of a slow frame may not.
        let press = |event: &egui::Event| match *event {
            egui::Event::PointerButton { pos, button, modifiers, pressed: true } => Some((pos, button, modifiers)),
            _ => None,
        };
        let (from, button, modifiers) = response.ctx.input(|input| input.events.iter().rev().find_map(press))?;
        let (from, step) = (in_layer(response, from), Vec2::ZERO);
        Some(Self {
            button,
            modifiers,
            from,
            at: from,
            step,
            is_drag: false,
            is_pinch: false,
            began: true,
            ended: false,
        })
    }

    pub fn is_click(&self) -> bool {
        self.ended && !self.is_drag
    }
}

/// A position in the window as the widget's layer has it, which may be scaled or shifted.
fn in_layer(response: &Response, position: Pos2) -> Pos2 {
    response.ctx.layer_transform_from_global(response.layer_id).map_or(position, |transform| transform * position)
}
