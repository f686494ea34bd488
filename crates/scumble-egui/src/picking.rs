//! Questions to the GPU about what is under the pointer. None of them is waited for.

use std::collections::VecDeque;

use egui::{Pos2, Rect};
use egui_wgpu::RenderState;
use scumble::{Hit, PickQuery, Scene, SelectQuery, Selected, SelectedPoints, Snap, Surroundings, Ticket, View};

use crate::device;
use crate::editor::Editor;
use crate::event::Click;
use crate::gizmo::Object;
use crate::picture::stamp_of;

/// How far from the pointer, in points, a line or a point is still found.
const RADIUS: f32 = 3.0;

/// What a pick is for.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Purpose {
    Hover,
    /// The point that the camera is to move about, for a gesture that started here.
    Anchor(Pos2),
    /// Its hit is still to be filled in.
    Click(Click),
}

pub(crate) enum Answer {
    Pick(Purpose, Option<Hit>),
    Snap {
        snap: Option<Snap>,
        is_click: bool,
    },
    /// The nodes and instances in a box, and whether they are to be selected or deselected.
    Area(Vec<Object>, bool),
    /// The same for single points.
    Points(Vec<SelectedPoints>, bool),
}

enum Question {
    Pick(Purpose, Ticket<Option<Hit>>),
    /// Whether it is for a click.
    Snap(bool, Ticket<Surroundings>),
    Area(Ticket<Vec<Selected>>, bool),
    Points(Ticket<Vec<SelectedPoints>>, bool),
}

/// What a question is about.
#[derive(Clone, Copy)]
pub(crate) struct Subject<'a> {
    pub gpu: &'a RenderState,
    pub scene: &'a Scene,
    pub view: &'a View,
    pub rect: Rect,
}

impl Subject<'_> {
    fn in_view(&self, position: Pos2) -> [f32; 2] {
        (position - self.rect.min).into()
    }
}

#[derive(Default)]
pub(crate) struct Picker {
    /// Answered in this order, so that quick clicks take effect in theirs.
    questions: VecDeque<Question>,
    /// All that the last hover depended on.
    hover: Option<(Pos2, bool, [u64; 2], View)>,
}

impl Picker {
    pub fn is_waiting(&self) -> bool {
        !self.questions.is_empty()
    }

    pub fn pick(&mut self, subject: Subject<'_>, position: Pos2, purpose: Purpose) -> scumble::Result<()> {
        let (Subject { gpu, scene, view, .. }, query) = (subject, PickQuery::at(subject.in_view(position)));
        let ticket = device::submit(gpu, |renderer, encoder| renderer.pick(encoder, scene, view, query.radius(RADIUS)));
        self.questions.push_back(Question::Pick(purpose, ticket?));
        Ok(())
    }

    pub fn snap(&mut self, subject: Subject<'_>, position: Pos2, is_click: bool) -> scumble::Result<()> {
        let (Subject { gpu, scene, view, .. }, query) = (subject, PickQuery::at(subject.in_view(position)));
        let ticket = device::submit(gpu, |renderer, encoder| renderer.surroundings(encoder, scene, view, query));
        self.questions.push_back(Question::Snap(is_click, ticket?));
        Ok(())
    }

    /// Asks what is under the pointer, or what it snaps to, unless that is known or another question is under way.
    pub fn hover(&mut self, subject: Subject<'_>, position: Pos2, snaps: bool) -> scumble::Result<()> {
        let hover = Some((position, snaps, stamp_of(subject.scene), subject.view.clone()));
        if self.is_waiting() || self.hover == hover {
            return Ok(());
        }
        self.hover = hover;
        if snaps { self.snap(subject, position, false) } else { self.pick(subject, position, Purpose::Hover) }
    }

    pub fn forget_hover(&mut self) {
        self.hover = None;
        self.questions
            .retain(|question| !matches!(question, Question::Pick(Purpose::Hover, _) | Question::Snap(false, _)));
    }

    pub fn area(&mut self, subject: Subject<'_>, area: Rect, editor: &Editor, selects: bool) -> scumble::Result<()> {
        let query = SelectQuery::rectangle(subject.in_view(area.min), subject.in_view(area.max));
        let (query, Subject { gpu, scene, view, .. }) = (query.hidden_too(editor.select_covered), subject);
        self.questions.push_back(device::submit(gpu, |renderer, encoder| -> scumble::Result<_> {
            match editor.select_points {
                true => Ok(Question::Points(renderer.select_points(encoder, scene, view, &query)?, selects)),
                false => Ok(Question::Area(renderer.select(encoder, scene, view, &query)?, selects)),
            }
        })?);
        Ok(())
    }

    /// The next answer, if it has arrived. Nodes that were removed meanwhile are left out.
    pub fn poll(&mut self, scene: &Scene) -> Option<scumble::Result<Answer>> {
        let answer = match self.questions.front_mut()? {
            Question::Pick(purpose, ticket) => {
                ticket.poll()?.map(|hit| Answer::Pick(*purpose, hit.filter(|hit| scene.contains(hit.node))))
            }
            Question::Snap(is_click, ticket) => {
                ticket.poll()?.map(|seen| Answer::Snap { snap: seen.snap(scene), is_click: *is_click })
            }
            Question::Points(ticket, selects) => ticket.poll()?.map(|found| Answer::Points(found, *selects)),
            Question::Area(ticket, selects) => ticket.poll()?.map(|found| {
                let nodes =
                    found.iter().map(|found| (found.node, found.instance)).filter(|&(node, _)| scene.contains(node));
                Answer::Area(nodes.collect(), *selects)
            }),
        };
        self.questions.pop_front();
        Some(answer)
    }
}
